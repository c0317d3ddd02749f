//! The two poses that an entity is interpolated between.

use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;

/// An entity's translation and rotation at the start and at the end of the last step.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub from: (Vec3, Quat),
    pub to: (Vec3, Quat),
}

impl Blend {
    /// A translation or rotation that the game has changed since the step is not interpolated.
    pub fn apply(self, mut transform: Transform, fraction: f32) -> Transform {
        let Self { from, to } = self;
        if transform.translation == to.0 && from.0 != to.0 {
            transform.translation = from.0 + (to.0 - from.0) * fraction;
        }
        if transform.rotation == to.1 && from.1 != to.1 {
            transform.rotation = from.1.lerp(to.1, fraction);
        }
        transform
    }
}
