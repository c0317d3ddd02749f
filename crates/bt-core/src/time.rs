//! Times on a brain's clock.

/// The deadline of a timer that is not running.
pub(crate) const NEVER: f64 = f64::INFINITY;

/// Clamps a duration so that it is safe to add to the clock.
#[inline]
pub(crate) fn duration(seconds: f32) -> f64 {
    if seconds > 0.0 {
        seconds.min(f32::MAX).into()
    } else {
        0.0
    }
}
