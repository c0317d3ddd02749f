//! The limits that walls put on a velocity.

use glam::Vec2;

use super::problem::{HalfPlane, HalfPlanes};
use crate::agent::{NearWalls, ON_WALL, WALL_HORIZON};
use crate::plane::right_of;

/// Adds a limit for each wall that is alongside, or that `preferred` leads into. Limits from
/// the ends of other walls would slow an agent at every corner that it means to pass.
pub(super) fn constrain(
    walls: &NearWalls,
    position: Vec2,
    preferred: Vec2,
    planes: &mut HalfPlanes,
) {
    for &[start, end] in &walls.segments {
        let length = start.distance(end);
        let direction = (end - start) / length;
        let normal = -right_of(direction);
        let (along, distance) = (
            (position - start).dot(direction),
            (position - start).dot(normal),
        );
        let approach = -preferred.dot(normal);
        let leads_in = approach * WALL_HORIZON > distance.max(0.0)
            && (0.0..=length).contains(&(along + preferred.dot(direction) * distance / approach));
        if distance > -ON_WALL && ((0.0..=length).contains(&along) || leads_in) {
            planes.push(HalfPlane {
                normal,
                offset: -distance.max(0.0) / WALL_HORIZON,
            });
        }
    }
}
