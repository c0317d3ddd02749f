//! Spawn points and patrol routes from the named empty nodes of a glTF level.

use glam::Vec3;

use crate::base::Fault;
use crate::import::Marker;
use crate::motion_warp::{Pose, look_at_yaw};

pub(super) fn pose_of(marker: &Marker) -> Pose {
    let yaw = look_at_yaw(Vec3::ZERO, marker.forward);
    Pose::new(marker.position, yaw.unwrap_or_default())
}

/// The markers that have this name with or without their numbers, in any letter case, in the order
/// of those numbers.
pub(super) fn poses_named(markers: &[Marker], name: &str) -> Result<Vec<Pose>, Fault> {
    let is_named = |marker: &&Marker| {
        let names = [marker.name.trim(), marker.stem_and_number().0];
        names.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    let mut named: Vec<_> = markers.iter().filter(is_named).collect();
    if named.is_empty() {
        let stems = markers.iter().map(|marker| marker.stem_and_number().0);
        return Err(Fault::unknown("empty node of the level", name, stems));
    }
    named.sort_by_key(|marker| marker.stem_and_number().1);
    Ok(named.into_iter().map(pose_of).collect())
}
