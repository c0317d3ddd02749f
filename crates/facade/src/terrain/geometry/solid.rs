//! The shapes that can be swept and overlapped.

use glam::Vec3;
use parry3d::shape::{Ball, Capsule, Cuboid, Shape};
use serde::{Deserialize, Serialize};

/// An upright shape around a centre, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Solid {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A box along the world's axes.
    Box {
        /// Half its size on each axis.
        half_extents: Vec3,
    },
    /// A standing capsule.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half its height, caps included.
        half_height: f32,
    },
}

impl Solid {
    /// Lends the same shape as parry3d's, without allocating.
    pub fn with_shape<R>(self, using: impl FnOnce(&dyn Shape) -> R) -> R {
        /// A shape of this size covers any level, and parry3d panics on far larger ones.
        const LARGEST: f32 = 1e7;
        match self {
            Self::Sphere { radius } => using(&Ball::new(radius.min(LARGEST))),
            Self::Box { half_extents } => {
                using(&Cuboid::new(half_extents.min(Vec3::splat(LARGEST))))
            }
            Self::Capsule {
                radius,
                half_height,
            } => {
                let radius = radius.min(LARGEST);
                using(&Capsule::new_y(
                    (half_height - radius).clamp(0.0, LARGEST),
                    radius,
                ))
            }
        }
    }
}
