//! What squads ask of the game.

use glam::Vec3;

use crate::plane::flat_distance;

/// A walk that ends within this many metres of its goal has reached it, which allows for rounding.
const ARRIVED: f32 = 0.01;

/// The ground that an agent's center may stand on, such as a navmesh.
pub trait Ground {
    /// The nearest walkable point within `range` metres sideways, on the floor nearest in height.
    fn locate(&self, point: Vec3, range: f32) -> Option<Vec3>;

    /// Where a straight walk from the walkable point `from` ends: on the ground above or below
    /// `to`, or at the first wall or drop.
    fn cast(&self, from: Vec3, to: Vec3) -> Vec3;

    /// The length of the shortest walk between two walkable points, if it is at most `limit`, which
    /// is a few cells of a search or a flanking route.
    ///
    /// By default only a straight walk counts, so those can miss a door with less than a cell's
    /// width to spare. Override it with your pathfinder.
    fn walking_distance(&self, from: Vec3, to: Vec3, limit: f32) -> Option<f32> {
        let distance = from.distance(to);
        (distance <= limit && is_straight_walk(self, from, to)).then_some(distance)
    }
}

/// Whether one point can be seen from another. A closure will do.
pub trait LineOfSight {
    /// Whether nothing but agents lies between the two.
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool;
}

impl<F: Fn(Vec3, Vec3) -> bool> LineOfSight for F {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self(from, to)
    }
}

/// An endless plane at a height of 0, with nothing on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenGround;

impl Ground for OpenGround {
    fn locate(&self, point: Vec3, _: f32) -> Option<Vec3> {
        Some(point.with_y(0.0))
    }

    fn cast(&self, _: Vec3, to: Vec3) -> Vec3 {
        to.with_y(0.0)
    }
}

impl LineOfSight for OpenGround {
    fn is_clear(&self, _: Vec3, _: Vec3) -> bool {
        true
    }
}

/// Whether a straight walk gets to a walkable point, and not to the floor above or below it.
pub(crate) fn is_straight_walk(ground: &(impl Ground + ?Sized), from: Vec3, to: Vec3) -> bool {
    ground.cast(from, to).distance(to) <= ARRIVED
}

/// Whether a cast that ended at `end` met nothing on its way to `to`.
pub(crate) fn is_unobstructed(end: Vec3, to: Vec3) -> bool {
    flat_distance(end, to) <= ARRIVED
}
