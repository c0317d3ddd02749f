//! The `platforms` of a scenario.

use glam::Vec2;

use crate::adapters::crowd_navmesh::{MAX_STOP_GAP, PlatformRoute};
use crate::base::{Fault, PathStep};
use crate::load::{Element, Mistake, Span};
use crate::terrain::{Platform, Scenery};
use crate::world::PlatformView;

/// The widest slab, in metres.
const MAX_SIZE: f32 = 1000.0;

/// `read_level` reads the value of a `level` field.
pub(super) fn read(
    span: &Span,
    read_level: impl FnOnce(&Span) -> Result<Scenery, Vec<Mistake>>,
) -> Result<Platform, Vec<Mistake>> {
    let mut element = Element::new(span)?;
    let blame = |fault: Fault| span.blame(&fault);
    let (size, level) = (element.parse::<Vec2>("size")?, element.field("level"));
    let (capacity, flags) = (element.parse("capacity")?, element.parse("flags")?);
    let route: PlatformRoute = element.take_rest()?;
    let mut platform = match (size, level) {
        (Some(size), None) => {
            for side in size.to_array() {
                let fits = side > 0.0 && side <= MAX_SIZE;
                Fault::unless("size", side, fits, "above 0 and at most 1000").map_err(blame)?;
            }
            Platform::slab(size, route)
        }
        (None, Some(level)) => Platform::new(read_level(&level)?, route),
        _ => {
            let cause = "a platform needs either a `size`, such as `(3, 3)`, or a `level`";
            return Err(span.mistake(cause).into());
        }
    };
    (platform.capacity, platform.flags) = (capacity, flags.unwrap_or(platform.flags));
    platform.check().map_err(blame)?;
    Ok(platform)
}

/// A mistake for each stop at which nobody can step on or off.
pub(super) fn loose_stops(platform: PlatformView<'_>, meshes: usize, span: &Span) -> Vec<Mistake> {
    let waypoints = platform.definition().route.waypoints.iter().enumerate();
    let stops = (0..).zip(waypoints.filter(|(_, waypoint)| waypoint.stop));
    let is_loose =
        |stop| (0..meshes).all(|mesh| platform.navigation().entrance(mesh, stop).is_none());
    let mistakes = stops
        .filter(|(stop, _)| is_loose(*stop))
        .map(|(_, (index, waypoint))| {
            let [x, y, z] = waypoint.position.to_array();
            let fault = Fault::new(format!(
                "the stop at ({x}, {y}, {z}) touches no ground: an edge of the platform must come \
            within {MAX_STOP_GAP} m of ground at its height, with no wall between. If nobody is to \
            get on or off there, give it `stop: false`"
            ));
            span.blame(&fault.at(vec![PathStep::Field("waypoints"), PathStep::Item(index)]))
        });
    mistakes.collect()
}
