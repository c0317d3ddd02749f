//! Geometry as seen from above.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Positive if `offset` points to the left of `direction`, and in proportion to both lengths.
#[inline]
pub(crate) fn leftness(direction: Vec2, offset: Vec2) -> f32 {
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

/// How far rounding may have moved a point: a few steps of an `f32` of its size.
#[inline]
pub(crate) fn rounding_at(point: Vec2) -> f32 {
    (point.abs().max_element() + 32.0) * 2.0 * f32::EPSILON
}

/// Turns -0 into 0. Given both, `min` and `max` return either, depending on the platform.
#[inline]
pub(crate) fn positive_zero(value: f32) -> f32 {
    value + 0.0
}
