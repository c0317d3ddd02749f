//! The smart objects that a scenario places, by its own list and by its level's empty nodes.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::markers::pose_of;
use crate::base::check_ranges;
use crate::catalog::Catalog;
use crate::import::Marker;
use crate::load::{Element, Mistake, Span};
use crate::motion_warp::Pose;

/// A smart object that is there from the start. One is also placed on each empty node of a glTF
/// level that has its name, such as `Bench` or `Bench.001`.
#[derive(Serialize, Deserialize)]
struct ObjectPlacement {
    /// The name of its definition.
    object: String,
    /// Default (0, 0, 0).
    #[serde(default)]
    position: Vec3,
    /// How far it faces to the left of -Z.
    #[serde(default)]
    yaw_degrees: f32,
}

pub(super) fn listed(span: &Span, catalog: &Catalog) -> Result<(String, Pose), Vec<Mistake>> {
    let placed: ObjectPlacement = Element::new(span)?.take_rest()?;
    let checked = check_ranges(&placed).and_then(|()| catalog.objects.resolve(&placed.object));
    checked.map_err(|fault| span.blame(&fault))?;
    let pose = Pose::new(placed.position, placed.yaw_degrees.to_radians());
    Ok((placed.object, pose))
}

/// An object for each marker that is named after a kind, in any letter case.
pub(super) fn marked(markers: &[Marker], catalog: &Catalog) -> Vec<(String, Pose)> {
    let kinds = catalog.objects.names();
    let kinds: BTreeMap<_, _> = kinds.map(|it| (it.to_ascii_lowercase(), it)).collect();
    let kind = |name: &str| match catalog.objects.index(name) {
        Some(_) => Some(name.to_owned()),
        None => kinds.get(&name.to_ascii_lowercase()).map(|&it| it.into()),
    };
    let place = |marker: &Marker| {
        let name = kind(marker.name.trim()).or_else(|| kind(marker.stem_and_number().0))?;
        Some((name, pose_of(marker)))
    };
    markers.iter().filter_map(place).collect()
}
