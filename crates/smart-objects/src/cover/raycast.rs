//! What cover asks of the game.

use glam::Vec3;

/// Rays against whatever stops a shot, but for the bodies of agents. A closure will do.
pub trait Raycast {
    /// The fraction of the way from `from` to `to`, 0 to 1, at which a ray first hits something.
    fn cast(&self, from: Vec3, to: Vec3) -> Option<f32>;

    /// Whether a ray hits anything. Override it where any hit is cheaper to find than the first.
    fn is_blocked(&self, from: Vec3, to: Vec3) -> bool {
        self.cast(from, to).is_some()
    }
}

impl<F: Fn(Vec3, Vec3) -> Option<f32>> Raycast for F {
    fn cast(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self(from, to)
    }
}
