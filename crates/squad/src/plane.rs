//! Geometry seen from above.

use glam::Vec3;

/// The level unit vector along `vector`, if it has one.
pub(crate) fn direction(vector: Vec3) -> Option<Vec3> {
    vector.with_y(0.0).try_normalize()
}

pub(crate) fn right_of(forward: Vec3) -> Vec3 {
    forward.cross(Vec3::Y)
}

pub(crate) fn flat_distance(a: Vec3, b: Vec3) -> f32 {
    (a - b).with_y(0.0).length()
}

pub(crate) fn distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let span = (end - start).with_y(0.0);
    let along = (point - start).dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
    flat_distance(point, start + span * along.clamp(0.0, 1.0))
}

/// `count` level unit vectors, evenly spread, of which the first is `first`.
pub(crate) fn compass(first: Vec3, count: usize) -> impl Iterator<Item = Vec3> + Clone {
    (0..count).map(move |index| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * index as f32 / count as f32);
        first * cos + right_of(first) * sin
    })
}
