//! Steering is done as seen from above, with a `Vec2` holding X and Z.

use glam::{Vec2, Vec3};

#[inline]
pub(crate) fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

/// A horizontal vector.
#[inline]
pub(crate) fn lift(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}

#[inline]
pub(crate) fn flat_distance(from: Vec3, to: Vec3) -> f32 {
    flat(to - from).length()
}

/// A quarter turn clockwise, seen from above.
#[inline]
pub(crate) fn right_of(direction: Vec2) -> Vec2 {
    direction.perp()
}

/// The vector from `point` to the nearest point of a segment.
#[inline]
pub(crate) fn to_segment(point: Vec2, start: Vec2, end: Vec2) -> Vec2 {
    let (along, offset) = (end - start, point - start);
    let fraction = offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    along * fraction.clamp(0.0, 1.0) - offset
}

/// `f32::min` and `max` may return either of two zeros, depending on the processor. So a vector
/// that has been through them passes through this before it is kept, and no code reads a sign bit.
#[inline]
pub(crate) fn without_negative_zero(vector: Vec2) -> Vec2 {
    vector + Vec2::ZERO
}

/// Sixteen offsets of one length, evenly spread.
pub(crate) fn ring(radius: f32) -> impl Iterator<Item = Vec2> {
    const TURN: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);
    std::iter::successors(Some(Vec2::X * radius), |&offset| Some(TURN.rotate(offset))).take(16)
}
