//! What the methods of avoidance are given, and what they answer.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::agent::MAX_WALLS;
use crate::neighbors::MAX_NEIGHBORS;
use crate::peer::Peer;

/// The velocities `v` with `v.dot(normal) >= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    pub normal: Vec2,
    pub offset: f32,
}

impl HalfPlane {
    /// How far outside a velocity is; negative inside.
    #[inline]
    pub fn violation(&self, velocity: Vec2) -> f32 {
        self.offset - velocity.dot(self.normal)
    }
}

pub(super) type HalfPlanes = ArrayVec<HalfPlane, { MAX_WALLS + MAX_NEIGHBORS }>;

/// A neighbour that could be hit within the horizon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threat {
    pub index: u32,
    pub offset: Vec2,
    pub distance: f32,
    /// The distance to keep, centre to centre.
    pub clearance: f32,
    pub velocity: Vec2,
    /// How much of the avoiding falls to the agent.
    pub fraction: f32,
}

/// What either method is asked to solve.
pub(super) struct Problem<'a> {
    pub velocity: Vec2,
    pub preferred: Vec2,
    pub max_speed: f32,
    /// How far ahead collisions are avoided, in seconds.
    pub horizon: f32,
    pub dt: f32,
    pub threats: &'a [Threat],
}

/// Hears how a velocity was chosen. A step uses `()`, which costs nothing.
pub(crate) trait Observer {
    fn constraint(&mut self, _plane: HalfPlane, _neighbor: Option<u32>) {}
    fn sample(&mut self, _velocity: Vec2, _penalty: f32) {}
}

impl Observer for () {}

/// What an agent would like to do in its company, before it dodges anyone.
pub(super) struct Decision<'a> {
    pub velocity: Vec2,
    /// Whom it is waiting behind.
    pub leader: Option<&'a Peer>,
    /// It, or someone it follows, has traffic across its way.
    pub contested: bool,
}
