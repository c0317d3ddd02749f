//! The values that an animation graph reads from a moving character.

use crate::{look_at_yaw, pose::flat, wrap};
use glam::Vec3;

/// The horizontal speed.
pub fn ground_speed(velocity: Vec3) -> f32 {
    flat(velocity).length()
}

/// Whether the character accelerates horizontally.
pub fn has_acceleration(acceleration: Vec3) -> bool {
    flat(acceleration) != Vec3::ZERO
}

/// Radians from facing to the direction of travel: 0 ahead or at rest, π straight back, and
/// **positive to the right**, which is the opposite sign to yaw.
pub fn calculate_direction(velocity: Vec3, yaw: f32) -> f32 {
    look_at_yaw(Vec3::ZERO, velocity).map_or(0.0, |heading| wrap(yaw - heading))
}

/// A character's locomotion values together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Locomotion {
    /// See [`ground_speed`].
    pub ground_speed: f32,
    /// See [`has_acceleration`].
    pub has_acceleration: bool,
    /// Radians; see [`calculate_direction`].
    pub direction: f32,
}

impl Locomotion {
    /// The values for a character with this motion and yaw.
    pub fn new(velocity: Vec3, acceleration: Vec3, yaw: f32) -> Self {
        Self {
            ground_speed: ground_speed(velocity),
            has_acceleration: has_acceleration(acceleration),
            direction: calculate_direction(velocity, yaw),
        }
    }
}
