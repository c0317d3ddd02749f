//! Poses and yaw arithmetic. All of the crate's trigonometry goes through libm.

use glam::Vec3;
use std::f32::consts::{PI, TAU};

/// A tenth of a millimetre: below this, rounding decides a vector's direction.
pub(crate) const TINY_LENGTH: f32 = 1e-4;

/// Where a character stands and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// The feet, in metres.
    pub position: Vec3,
    /// Radians anticlockwise seen from above; 0 faces -Z.
    pub yaw: f32,
}

impl Pose {
    /// A pose from a position and a yaw in radians.
    pub const fn new(position: Vec3, yaw: f32) -> Self {
        Self { position, yaw }
    }

    /// Transforms a point from the character's local space to world space.
    pub fn transform_point(self, local: Vec3) -> Vec3 {
        self.position + rotate(local, self.yaw)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.position.is_finite() && self.yaw.is_finite()
    }
}

/// Maps an angle in radians into (-π, π]. An angle already in that range is returned unchanged.
#[doc(alias = "NormalizeAxis")]
pub fn wrap(angle: f32) -> f32 {
    if angle > -PI && angle <= PI {
        return angle;
    }
    let wrapped = libm::remainderf(angle, TAU);
    if wrapped <= -PI { PI } else { wrapped }
}

/// The unit vector that a character with this yaw faces along.
pub fn forward(yaw: f32) -> Vec3 {
    rotate(Vec3::NEG_Z, yaw)
}

/// The unit vector to the right of a character with this yaw.
pub fn right(yaw: f32) -> Vec3 {
    rotate(Vec3::X, yaw)
}

/// Turns a vector about the vertical axis by `yaw` radians.
pub fn rotate(vector: Vec3, yaw: f32) -> Vec3 {
    YawRotation::new(yaw).apply(vector)
}

/// The yaw that faces `to` from `from`, or `None` if they are within 0.1 mm seen from above.
#[doc(alias = "FindLookAtRotation")]
pub fn look_at_yaw(from: Vec3, to: Vec3) -> Option<f32> {
    let line = flat(to - from);
    (line.is_finite() && line.length() >= TINY_LENGTH).then(|| wrap(libm::atan2f(-line.x, -line.z)))
}

pub(crate) fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// A rotation about the vertical axis, with its sine and cosine computed once.
#[derive(Clone, Copy)]
pub(crate) struct YawRotation {
    sin: f32,
    cos: f32,
}

impl YawRotation {
    pub fn new(yaw: f32) -> Self {
        let (sin, cos) = libm::sincosf(yaw);
        Self { sin, cos }
    }

    pub fn apply(self, vector: Vec3) -> Vec3 {
        Vec3::new(
            vector.x * self.cos + vector.z * self.sin,
            vector.y,
            vector.z * self.cos - vector.x * self.sin,
        )
    }
}
