//! Measures the velocity of a body that the game moves.
//!
//! A frame has any number of fixed steps. So the velocity of a move made outside them is measured
//! over the frames' time, and not over the step that happens to see it.

use skirmish::glam::Vec3;

/// A sudden jump to this speed, in metres a second, is taken for a teleport.
const TELEPORT_SPEED: f32 = 100.0;

#[derive(Default)]
pub(crate) struct VelocityTracker {
    /// The feet at the end of the last fixed step.
    pub end: Option<Vec3>,
    /// How far it was moved between that step and this one.
    between_steps: Vec3,
    /// The velocity of such moves, which holds for every step of the frame.
    frame_velocity: Vec3,
    /// The position that the simulation was last given.
    given: Option<Vec3>,
    speed: f32,
}

impl VelocityTracker {
    /// `seconds` is the time of the frames that have ended since the last step.
    pub fn start_step(&mut self, feet: Option<Vec3>, seconds: f32) {
        let moved = feet
            .zip(self.end)
            .map_or(Vec3::ZERO, |(feet, end)| feet - end);
        self.between_steps = Vec3::ZERO;
        if seconds > 0.0 {
            (self.between_steps, self.frame_velocity) = (moved, moved / seconds);
        } else if moved != Vec3::ZERO {
            self.frame_velocity = Vec3::ZERO;
        }
    }

    /// The velocity of a move from the simulation's position to `feet`, or `None` for a teleport.
    pub fn velocity(&mut self, before: Vec3, feet: Vec3, dt: f32) -> Option<Vec3> {
        // A restore or an explicit teleport has already accounted for the move.
        if self.given.replace(feet) != Some(before) {
            (self.between_steps, self.frame_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        let velocity = (feet - before - self.between_steps) / dt + self.frame_velocity;
        let last_speed = std::mem::replace(&mut self.speed, velocity.length());
        if self.speed > TELEPORT_SPEED.max(2.0 * last_speed) {
            self.frame_velocity = Vec3::ZERO;
            return None;
        }
        Some(velocity)
    }
}
