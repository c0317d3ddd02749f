//! The warping formulas, for one step that crosses no window edge.

use crate::montage::Warp;
use crate::pose::{TINY_LENGTH, YawRotation, flat};
use crate::root::RootSample;
use crate::target::ResolvedTarget;
use crate::{Aim, Rotation, Translation, look_at_yaw, rotate, wrap};
use glam::Vec3;

/// A hundredth of a degree: stretching less authored turn than this would amplify rounding.
const TINY_TURN: f32 = 0.01_f32.to_radians();

/// The state of a warp window while it is open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OpenWarp {
    pub index: u32,
    pub entered_at: Vec3,
    pub last_facing: Option<f32>,
    pub reported_missing: bool,
    pub distance_left: f32,
    pub angle_left: f32,
}

/// The character during an update. Its movement is stored apart from its origin, to keep precision
/// far from the world's origin.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub origin: Vec3,
    pub moved: Vec3,
    pub yaw: f32,
}

impl Body {
    fn line_to(&self, point: Vec3) -> Vec3 {
        point - self.origin - self.moved
    }
}

/// A span of the clip and its authored motion.
pub(crate) struct Step {
    pub from: f32,
    pub to: f32,
    pub real_seconds: f32,
    pub at_from: RootSample,
    pub at_to: RootSample,
    pub clip_to_world: YawRotation,
    pub scale: f32,
}

impl Step {
    pub fn authored_move(&self) -> Vec3 {
        self.in_world(self.at_to.position - self.at_from.position)
    }

    pub fn authored_turn(&self) -> f32 {
        self.at_to.yaw - self.at_from.yaw
    }

    fn in_world(&self, clip_vector: Vec3) -> Vec3 {
        self.clip_to_world.apply(clip_vector) * self.scale
    }

    /// This step's fraction of the time left until `end`.
    fn fraction_until(&self, end: f32) -> f32 {
        if self.to >= end {
            1.0
        } else {
            (self.to - self.from) / (end - self.from)
        }
    }
}

impl Warp {
    /// The step's movement in the world.
    pub fn translate(
        &self,
        open: &mut OpenWarp,
        step: &Step,
        body: &Body,
        target: Option<ResolvedTarget>,
    ) -> Vec3 {
        let window = &self.window;
        let authored = step.authored_move();
        let target = match (window.translation, target) {
            (Translation::Scale(x, y, z), _) => {
                let clip_move = step.at_to.position - step.at_from.position;
                return step.in_world(clip_move * Vec3::new(x, y, z));
            }
            (Translation::Off, _) | (_, None) => return authored,
            (_, Some(target)) => target,
        };
        let wanted = self.line_to_goal(open, step, body, target);
        let mut goal = wanted;
        if window.max_distance > 0.0 {
            let entry = self.project(body.line_to(open.entered_at));
            goal = entry + (goal - entry).clamp_length_max(window.max_distance);
        }
        let fraction = self.fraction(step);
        let mut moved = if window.translation == Translation::Simple {
            goal * fraction
        } else {
            let rest = step.in_world(self.at_end.position - step.at_from.position);
            self.project(authored) + (goal - self.project(rest)) * fraction
        };
        if window.max_speed_ratio > 0.0 && self.path_length() * step.scale >= TINY_LENGTH {
            moved =
                moved.clamp_length_max(window.max_speed_ratio * self.project(authored).length());
        }
        open.distance_left = (wanted - moved).length();
        if window.ignore_vertical {
            moved.with_y(authored.y)
        } else {
            moved
        }
    }

    /// The vector from the character to where it should be when the window ends.
    fn line_to_goal(
        &self,
        open: &mut OpenWarp,
        step: &Step,
        body: &Body,
        target: ResolvedTarget,
    ) -> Vec3 {
        let mut line = body.line_to(target.position);
        if self.window.land_at_clip_end {
            let warped_yaw = self
                .window
                .turns()
                .then(|| self.wanted_yaw(open, body, target));
            let yaw_at_end = warped_yaw
                .flatten()
                .unwrap_or(body.yaw + self.at_end.yaw - step.at_from.yaw);
            let afterwards = self.at_landing.position - self.at_end.position;
            line -= rotate(afterwards, yaw_at_end - self.at_end.yaw) * step.scale;
        }
        let line = self.project(line);
        let (distance, stop) = (line.length(), self.window.stop_distance);
        if distance <= stop {
            Vec3::ZERO
        } else {
            line * (1.0 - stop / distance)
        }
    }

    /// The fraction of the remaining correction that this step makes.
    fn fraction(&self, step: &Step) -> f32 {
        let window = &self.window;
        if step.to >= window.end {
            return 1.0;
        }
        let (done, left) = if self.path_length() < TINY_LENGTH {
            let eased = |time: f32| {
                window
                    .easing
                    .apply((time - window.start) / (window.end - window.start))
            };
            (eased(step.to) - eased(step.from), 1.0 - eased(step.from))
        } else if window.translation == Translation::Simple {
            let before = self.travelled(&step.at_from);
            (
                self.travelled(&step.at_to) - before,
                self.travelled(&self.at_end) - before,
            )
        } else {
            let whole = self.project(self.at_end.position - self.at_start.position);
            let length = whole.length();
            let axis = if length < TINY_LENGTH {
                Vec3::ZERO
            } else {
                whole / length
            };
            let along = |sample: &RootSample| (sample.position - step.at_from.position).dot(axis);
            (along(&step.at_to), along(&self.at_end))
        };
        if left < TINY_LENGTH {
            step.fraction_until(window.end)
        } else {
            (done / left).clamp(0.0, 1.0)
        }
    }

    /// The turn to add to the authored one. `before` and `after` are the body before and after the
    /// step's move.
    pub fn correct_yaw(
        &self,
        open: &mut OpenWarp,
        step: &Step,
        [before, after]: [&Body; 2],
        target: ResolvedTarget,
    ) -> f32 {
        let window = &self.window;
        if open.last_facing.is_none() && window.aim == Aim::Facing {
            // A first step that lands on the target should face the way it came.
            open.last_facing = look_at_yaw(Vec3::ZERO, before.line_to(target.position));
        }
        let Some(wanted) = self.wanted_yaw(open, after, target) else {
            open.angle_left = 0.0;
            return 0.0;
        };
        let turn_left = self.at_end.yaw - step.at_from.yaw;
        let error = wrap(wanted - (after.yaw + turn_left));
        let turned_by = window.end - (1.0 - window.time_multiplier) * (window.end - window.start);
        let even = error * step.fraction_until(turned_by);
        let cap = window.max_rate_degrees.to_radians() * step.real_seconds;
        let correction = match window.rotation {
            Rotation::Off => 0.0,
            Rotation::Scale if turn_left.abs() >= TINY_TURN => {
                error * (step.authored_turn() / turn_left)
            }
            Rotation::Slerp | Rotation::Scale => even,
            Rotation::ClampedRate => even.clamp(-cap, cap),
            Rotation::ConstantRate => error.clamp(-cap, cap),
        };
        open.angle_left = wrap(error - correction).abs();
        correction
    }

    /// The yaw that the character should have when the window ends.
    fn wanted_yaw(&self, open: &mut OpenWarp, body: &Body, target: ResolvedTarget) -> Option<f32> {
        let at_landing = match self.window.aim {
            Aim::Match => target.yaw?,
            Aim::Facing => {
                let facing = look_at_yaw(Vec3::ZERO, body.line_to(target.position));
                open.last_facing = facing.or(open.last_facing);
                open.last_facing.unwrap_or(body.yaw)
            }
        };
        Some(at_landing - (self.at_landing.yaw - self.at_end.yaw))
    }

    fn project(&self, vector: Vec3) -> Vec3 {
        if self.window.ignore_vertical {
            flat(vector)
        } else {
            vector
        }
    }

    fn travelled(&self, sample: &RootSample) -> f32 {
        if self.window.ignore_vertical {
            sample.travelled_flat
        } else {
            sample.travelled
        }
    }

    fn path_length(&self) -> f32 {
        self.travelled(&self.at_end) - self.travelled(&self.at_start)
    }
}
