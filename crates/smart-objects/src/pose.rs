//! Where an upright thing stands, and which way it faces.

use glam::Vec3;

use crate::error::{Error, check_point};

/// A position at the feet, and a direction along the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Pose {
    /// In metres. Default: the origin.
    pub position: Vec3,
    /// Its length and its Y are ignored. Default: -Z.
    pub facing: Vec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Pose {
    /// A pose from its two fields.
    pub const fn new(position: Vec3, facing: Vec3) -> Self {
        Self { position, facing }
    }

    /// A pose that faces -Z.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Vec3::NEG_Z)
    }

    /// A pose turned from -Z, anticlockwise seen from above.
    pub fn from_yaw_degrees(position: Vec3, degrees: f32) -> Self {
        let (sin, cos) = libm::sincosf(degrees.to_radians());
        Self::new(position, Vec3::new(-sin, 0.0, -cos))
    }

    /// The level unit vector ahead.
    pub fn forward(&self) -> Vec3 {
        self.facing.with_y(0.0).normalize_or(Vec3::NEG_Z)
    }

    /// The level unit vector to the right.
    pub fn right(&self) -> Vec3 {
        self.forward().cross(Vec3::Y)
    }

    /// Takes a point from this pose's space, where X is right and -Z is ahead, to the world.
    pub fn transform_point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotate(local)
    }

    /// Takes a pose from this pose's space to the world.
    pub fn transform(&self, local: Self) -> Self {
        Self::new(
            self.transform_point(local.position),
            self.rotate(local.forward()),
        )
    }

    fn rotate(&self, local: Vec3) -> Vec3 {
        self.right() * local.x + Vec3::Y * local.y - self.forward() * local.z
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_point("position", self.position)?;
        match self.facing.with_y(0.0).try_normalize() {
            Some(_) if self.facing.is_finite() => Ok(()),
            _ => Err(Error::InvalidFacing(self.facing)),
        }
    }
}
