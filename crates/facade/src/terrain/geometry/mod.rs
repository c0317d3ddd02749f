//! Rays, sweeps and overlaps: the seam that a game's physics fills, and the default behind it.

mod channels;
mod colliders;
mod prism;
mod scenery;
mod skyline;
mod solid;
mod wide_tree;

use glam::Vec3;

use crate::base::ActorId;

pub use channels::Channels;
pub(crate) use colliders::{Collider, Colliders};
pub(crate) use prism::Prism;
pub use scenery::{Scenery, Surface};
pub use solid::Solid;

/// What a ray, sweep or overlap may touch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Probe<'a> {
    /// Only geometry that blocks one of these counts.
    pub channels: Channels,
    /// Actors whose bodies must not count, such as the one who looks and the one looked at.
    pub ignore: &'a [ActorId],
}

impl<'a> Probe<'a> {
    /// A probe on `channels` that passes through the bodies of `ignore`.
    pub fn new(channels: Channels, ignore: &'a [ActorId]) -> Self {
        Self { channels, ignore }
    }
}

/// Answers questions about solid things. By default the level's own triangles and the obstacles
/// answer; a game gives its physics through [`Game::geometry`](crate::Game::geometry).
///
/// The methods are called from several threads, and a run repeats exactly only if they do.
pub trait Geometry: Sync {
    /// The share of the way from `from` to `to`, 0 to 1, at which a ray first hits something.
    fn ray(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32>;

    /// The share of the way at which `solid`, centred on the line, first hits something.
    fn sweep(&self, solid: Solid, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32>;

    /// Whether `solid`, centred on `center`, touches anything.
    fn overlaps(&self, solid: Solid, center: Vec3, probe: Probe<'_>) -> bool;

    /// Whether a ray hits anything. Override it where any hit is cheaper to find than the first.
    fn is_blocked(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> bool {
        self.ray(from, to, probe).is_some()
    }
}
