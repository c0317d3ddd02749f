//! Adds keys to a track until straight lines between them follow the motion.

use glam::{DQuat, DVec3, DVec4};

use crate::error::check_limit;
use crate::{Cause, limits};

/// The error allowed in a track, in metres or radians: 2 mm at the bone, or at a metre along its
/// weapon.
const TOLERANCE: f64 = 0.002;
/// The span between two of the clip's keys is halved at most this often. That is enough for half
/// a turn on an arm of 100 m.
const MAX_HALVINGS: u8 = 8;
/// A span this short, in seconds, is a discontinuity, which more keys would not smooth.
const JUMP: f32 = 5e-4;

/// A key of either kind of track.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) time: f32,
    pub(super) position: DVec3,
    pub(super) rotation: DQuat,
    /// The actor's yaw. It is not wrapped, so it depends on the previous sample's.
    pub(super) yaw: f64,
}

/// Samples at `times`, and between them where needed. `sample` takes a time and the last yaw.
pub(super) fn refine(
    times: &[f32],
    sample: impl Fn(f32, f64) -> Result<Sample, Cause>,
) -> Result<Vec<Sample>, Cause> {
    let mut pending: Vec<(f32, u8)> = times[1..].iter().rev().map(|&time| (time, 0)).collect();
    let mut last = sample(times[0], 0.0)?;
    let mut samples = vec![last];
    while let Some((time, halvings)) = pending.pop() {
        let next = sample(time, last.yaw)?;
        let middle = last.time + (time - last.time) / 2.0;
        let may_halve = halvings < MAX_HALVINGS && middle - last.time > JUMP && middle < time;
        if may_halve && !is_straight(&last, &next, &sample)? {
            pending.extend([(time, halvings + 1), (middle, halvings + 1)]);
            continue;
        }
        check_limit("keys", samples.len() as u64 + 1, limits::KEYS)?;
        samples.push(next);
        last = next;
    }
    Ok(samples)
}

fn is_straight(
    from: &Sample,
    to: &Sample,
    sample: impl Fn(f32, f64) -> Result<Sample, Cause>,
) -> Result<bool, Cause> {
    // The middle alone would pass an S-curve, or a turn at an uneven rate.
    for fraction in [0.5, 0.25, 0.75] {
        let real = sample(from.time + (to.time - from.time) * fraction, from.yaw)?;
        let fraction = f64::from(fraction);
        let [straight, turned] =
            [from.rotation.lerp(to.rotation, fraction), real.rotation].map(DVec4::from);
        let errors = [
            from.position
                .lerp(to.position, fraction)
                .distance(real.position),
            2.0 * straight.distance(turned).min(straight.distance(-turned)),
            (from.yaw + (to.yaw - from.yaw) * fraction - real.yaw).abs(),
        ];
        if errors.iter().any(|&error| error > TOLERANCE) {
            return Ok(false);
        }
    }
    Ok(true)
}
