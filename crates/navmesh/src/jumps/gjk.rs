//! Whether two convex shapes keep a distance, by the method of Gilbert, Johnson and Keerthi.

use glam::DVec3;

/// Shapes with a dozen corners need four or five.
const MAX_ITERATIONS: usize = 16;

/// Whether the convex hulls of two sets of points are at least `distance` apart.
///
/// It says so only when it has found a plane between them, so rounding errs towards `false`.
pub(super) fn are_apart(one: &[DVec3], other: &[DVec3], distance: f64) -> bool {
    let mut nearest = one[0] - other[0];
    let mut simplex = [nearest; 3];
    for _ in 0..MAX_ITERATIONS {
        let length = nearest.length();
        if length < distance {
            return false;
        }
        let point = furthest(one, -nearest) - furthest(other, nearest);
        if point.dot(nearest) >= distance * length {
            return true;
        }
        // The nearest point is now on one of the faces that the new point makes.
        let [a, b, c] = simplex;
        for face in [[point, a, b], [point, a, c], [point, b, c]] {
            let candidate = nearest_to_origin(face);
            if candidate.length_squared() < nearest.length_squared() {
                (nearest, simplex) = (candidate, face);
            }
        }
        if simplex == [a, b, c] {
            return false;
        }
    }
    false
}

#[inline]
fn furthest(points: &[DVec3], direction: DVec3) -> DVec3 {
    let mut best = (points[0].dot(direction), points[0]);
    for &point in &points[1..] {
        if point.dot(direction) > best.0 {
            best = (point.dot(direction), point);
        }
    }
    best.1
}

/// Edges from the first corner are enough, since it is the newest and the others were tried.
fn nearest_to_origin([a, b, c]: [DVec3; 3]) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let faces_origin = |from: DVec3, to: DVec3| from.cross(to).dot(normal) > 0.0;
    if faces_origin(a, b) && faces_origin(b, c) && faces_origin(c, a) {
        return normal * (a.dot(normal) / normal.length_squared());
    }
    let [first, second] = [b - a, c - a].map(|edge| {
        let along = -a.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
        a + edge * along.clamp(0.0, 1.0)
    });
    if first.length_squared() <= second.length_squared() {
        first
    } else {
        second
    }
}
