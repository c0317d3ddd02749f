//! The cone in which shots scatter.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

/// The half angle of a shot's cone, in degrees. Data files can write a constant bare.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[doc(alias = "accuracy")]
pub enum Spread {
    /// A constant.
    Value(f32),
    /// The named curve at the ability's level.
    Curve(String),
    /// The current value of this attribute of the attacker.
    Attribute(String),
}

impl Default for Spread {
    fn default() -> Self {
        Self::Value(0.0)
    }
}

impl From<f32> for Spread {
    fn from(degrees: f32) -> Self {
        Self::Value(degrees)
    }
}

#[derive(Deserialize)]
enum Tagged<Number, Name> {
    Value(Number),
    Curve(Name),
    Attribute(Name),
}

/// Only for an `untagged` enum does RON keep the name before the brackets.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, `Curve(\"Name\")` or `Attribute(\"Name\")`"
)]
enum Written {
    Bare(f32),
    Alone(Tagged<f32, String>),
    InTuple(Tagged<(f32,), (String,)>),
}

impl<'de> Deserialize<'de> for Spread {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use {Tagged::*, Written::*};
        let written = if deserializer.is_human_readable() {
            Written::deserialize(deserializer)?
        } else {
            Alone(Tagged::deserialize(deserializer)?)
        };
        Ok(match written {
            Bare(value) | Alone(Value(value)) | InTuple(Value((value,))) => Self::Value(value),
            Alone(Curve(name)) | InTuple(Curve((name,))) => Self::Curve(name),
            Alone(Attribute(name)) | InTuple(Attribute((name,))) => Self::Attribute(name),
        })
    }
}

/// `velocity` turned to a direction within `half_angle` radians of it. Every direction of the cone
/// is as likely as any other.
pub(super) fn scatter(velocity: Vec3, half_angle: f32, random: u64) -> Vec3 {
    let Some(axis) = velocity.try_normalize().filter(|_| half_angle > 0.0) else {
        return velocity;
    };
    let fraction = |bits: u64| (bits & 0xff_ffff) as f32 / 0x100_0000 as f32;
    // The area of a cap of a sphere goes with the square of the sine of half its angle.
    let off_axis = 2.0 * libm::asinf(fraction(random).sqrt() * libm::sinf(half_angle / 2.0));
    let (sine, cosine) = libm::sincosf(off_axis);
    let (across, along) = libm::sincosf(TAU * fraction(random >> 32));
    let (first, second) = axis.any_orthonormal_pair();
    (axis * cosine + (first * along + second * across) * sine) * velocity.length()
}
