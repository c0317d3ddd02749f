//! Turning outside montages. Angles are radians.

use crate::setters::setters;
use crate::{Pose, look_at_yaw, wrap};
use glam::Vec3;

/// A ten-thousandth of a degree: an eased turn would otherwise never finish.
const SNAP: f32 = 1e-4_f32.to_radians();

/// How an eased turn approaches its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Interpolation {
    /// [`interp_to`]: Unreal's form, which depends on the frame rate.
    #[default]
    Linear,
    /// [`interp_exp`]: the same at any frame rate.
    Exponential,
}

impl Interpolation {
    /// Turns `current` towards `target`, the short way round.
    pub fn turn(self, current: f32, target: f32, dt: f32, speed: f32) -> f32 {
        if dt <= 0.0 {
            return current;
        }
        let (error, fraction) = (wrap(target - current), self.fraction(dt, speed));
        wrap(if fraction >= 1.0 || error.abs() <= SNAP {
            target
        } else {
            current + error * fraction
        })
    }

    /// The fraction of the remaining distance that `dt` covers.
    pub(crate) fn fraction(self, dt: f32, speed: f32) -> f32 {
        match self {
            _ if speed <= 0.0 => 1.0,
            Self::Linear => (speed * dt).clamp(0.0, 1.0),
            Self::Exponential => -libm::expm1f(-speed * dt.max(0.0)),
        }
    }
}

/// Unreal's `RInterpTo` for one angle: covers `speed * dt` of the remaining turn. A speed of 0 or
/// less jumps to the target.
#[doc(alias = "RInterpTo")]
pub fn interp_to(current: f32, target: f32, dt: f32, speed: f32) -> f32 {
    Interpolation::Linear.turn(current, target, dt, speed)
}

/// As [`interp_to`], but the result does not depend on how time is divided into updates.
pub fn interp_exp(current: f32, target: f32, dt: f32, speed: f32) -> f32 {
    Interpolation::Exponential.turn(current, target, dt, speed)
}

/// Turns `current` towards `target` by at most `max_turn` radians.
pub fn turn_towards(current: f32, target: f32, max_turn: f32) -> f32 {
    let error = wrap(target - current);
    wrap(if error.abs() <= max_turn {
        target
    } else {
        current + max_turn.max(0.0).copysign(error)
    })
}

/// The yaw after turning towards the direction of travel at up to `max_rate` radians a second.
/// A character that stands still keeps its yaw.
pub fn orient_to_movement(yaw: f32, velocity: Vec3, dt: f32, max_rate: f32) -> f32 {
    look_at_yaw(Vec3::ZERO, velocity).map_or(yaw, |wanted| turn_towards(yaw, wanted, max_rate * dt))
}

/// The yaw after one update of easing towards `target` with [`interp_to`]. Height is ignored.
pub fn orient_to_target(pose: Pose, target: Vec3, dt: f32, speed: f32) -> f32 {
    look_at_yaw(pose.position, target)
        .map_or(pose.yaw, |wanted| interp_to(pose.yaw, wanted, dt, speed))
}

/// The result of one update of [`rotate_to_face`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// It already faces the target, and did not turn.
    Done,
    /// It is still turning. This is its new yaw.
    Turning(f32),
    /// The target is gone.
    Failed,
}

/// Turns with [`interp_to`] until the horizontal angle to `target` is within `precision` radians.
pub fn rotate_to_face(
    pose: Pose,
    target: Option<Vec3>,
    dt: f32,
    speed: f32,
    precision: f32,
) -> Turn {
    face(pose, target, precision, |wanted| {
        interp_to(pose.yaw, wanted, dt, speed)
    })
}

fn face(pose: Pose, target: Option<Vec3>, precision: f32, turn: impl Fn(f32) -> f32) -> Turn {
    let Some(target) = target.filter(|target| target.is_finite()) else {
        return Turn::Failed;
    };
    match look_at_yaw(pose.position, target) {
        Some(wanted) if wrap(wanted - pose.yaw).abs() > precision => Turn::Turning(turn(wanted)),
        _ => Turn::Done,
    }
}

/// A character's settings for turning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct FacingSettings {
    /// Degrees a second when turning towards the direction of travel. Default 360.
    pub turn_rate_degrees: f32,
    /// The interpolation speed when turning towards a target; 0 jumps. Default 5.
    pub orient_speed: f32,
    /// The easing of turns towards a target.
    pub interpolation: Interpolation,
    /// Degrees within which it counts as facing a target. Default 10.
    pub precision_degrees: f32,
    /// The top speed while strafing, in metres a second, if lower than usual.
    pub strafe_speed: Option<f32>,
}

impl Default for FacingSettings {
    fn default() -> Self {
        Self {
            turn_rate_degrees: 360.0,
            orient_speed: 5.0,
            interpolation: Interpolation::Linear,
            precision_degrees: 10.0,
            strafe_speed: None,
        }
    }
}

impl FacingSettings {
    /// [`rotate_to_face`] with these settings.
    pub fn rotate_to_face(&self, pose: Pose, target: Option<Vec3>, dt: f32) -> Turn {
        face(
            pose,
            target,
            self.precision_degrees.to_radians(),
            |wanted| self.ease(pose.yaw, wanted, dt),
        )
    }

    fn ease(&self, yaw: f32, wanted: f32, dt: f32) -> f32 {
        self.interpolation.turn(yaw, wanted, dt, self.orient_speed)
    }

    setters! {
        turn_rate_degrees: f32,
        orient_speed: f32,
        interpolation: Interpolation,
        precision_degrees: f32,
        strafe_speed: impl Into<Option<f32>>,
    }
}

/// What a character faces. Its yaw and top speed are both derived from this, so there is nothing to
/// reset after strafing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Facing {
    /// Its direction of travel.
    #[default]
    Movement,
    /// Its target, whichever way it is going. With no target it keeps its yaw.
    Strafing,
}

impl Facing {
    /// The yaw after `dt` seconds.
    pub fn turn(
        self,
        settings: &FacingSettings,
        pose: Pose,
        velocity: Vec3,
        target: Option<Vec3>,
        dt: f32,
    ) -> f32 {
        match self {
            Self::Movement => orient_to_movement(
                pose.yaw,
                velocity,
                dt,
                settings.turn_rate_degrees.to_radians(),
            ),
            Self::Strafing => target
                .and_then(|target| look_at_yaw(pose.position, target))
                .map_or(pose.yaw, |wanted| settings.ease(pose.yaw, wanted, dt)),
        }
    }

    /// The top speed in this mode, for a character whose usual top speed is `usual`.
    pub fn max_speed(self, settings: &FacingSettings, usual: f32) -> f32 {
        match (self, settings.strafe_speed) {
            (Self::Strafing, Some(speed)) => usual.min(speed),
            _ => usual,
        }
    }
}
