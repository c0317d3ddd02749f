//! The generators and tests that come with the crate. They use the same traits as a game's own.

pub mod actors;
pub mod collision;
pub mod grids;
pub mod measures;
pub mod paths;
pub mod rings;
pub mod states;

/// Settings such as 0.1 are not exact in binary, so a ratio within this fraction of a whole number
/// counts as that number.
const TOLERANCE: f64 = 1e-6;

/// Metres from the feet to the middle of a person. Rays and shapes at the feet would touch the
/// ground that they stand on.
const WAIST_HEIGHT: f32 = 0.9;

/// Metres from the feet to a person's eyes.
const EYE_HEIGHT: f32 = 1.6;

/// How many whole steps fit in a length.
fn steps_within(length: f64, step: f32) -> u64 {
    (length / f64::from(step) * (1.0 + TOLERANCE)) as u64
}
