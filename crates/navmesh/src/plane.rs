//! Geometry as seen from above.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The 2D cross product. It is positive if `offset` points to the left of `direction`.
#[inline]
pub(crate) fn cross_2d(direction: Vec2, offset: Vec2) -> f32 {
    offset.perp_dot(direction)
}

/// The point of a segment that is nearest to `point`, ignoring heights.
#[inline]
pub(crate) fn nearest_on_segment(start: Vec3, end: Vec3, point: Vec2) -> Vec3 {
    let span = end - start;
    let along = (point - start.xz()).dot(span.xz());
    let whole = span.xz().length_squared();
    if along <= 0.0 {
        start
    } else if along >= whole {
        end
    } else {
        start + span * (along / whole)
    }
}

/// A bound on the rounding error of a point: a few `f32` steps at its distance from the origin.
#[inline]
pub(crate) fn tolerance_at(point: Vec2) -> f32 {
    (point.abs().max_element() + 32.0) * 2.0 * f32::EPSILON
}

/// Turns -0 into 0, because `min` and `max` choose between the two differently on each platform.
#[inline]
pub(crate) fn positive_zero(value: f32) -> f32 {
    value + 0.0
}
