//! Cuts triangles into the rows and cells of the grid.

use std::ops::Range;

use glam::{DVec3, IVec2, Vec3Swizzles};
use wide::f64x2;

use crate::bake::plan::CELL;

pub(super) const WIDTH: f64 = CELL as f64;

/// Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits, far faster than `round` does.
pub(super) fn round(value: f64) -> i32 {
    (value + 6_755_399_441_055_744.0).to_bits() as i32
}

fn round_down(value: f64) -> i32 {
    let nearest = round(value);
    nearest - i32::from(f64::from(nearest) > value)
}

/// Cheaper than `clamp`, and values are never NaN.
pub(super) fn limit(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value < low { low } else { value };
    if raised > high { high } else { raised }
}

/// The cells that an interval covers along one axis, within the window's `first..=last`.
///
/// A wall exactly between two cells goes to the one behind it, so the floor in front keeps its cell.
pub(super) fn cells_between(low: f64, high: f64, facing: f64, first: i32, last: i32) -> Range<i32> {
    let (mut from, mut to) = (round_down(low / WIDTH), -round_down(-high / WIDTH));
    if from == to {
        if facing > 0.0 { from -= 1 } else { to += 1 }
    }
    from.max(first)..to.min(last + 1)
}

/// Visits, in order, the corners of the part of a convex polygon that lies in one row or column.
#[inline]
pub(super) fn clip<const AXIS: usize>(polygon: &[DVec3], cell: i32, mut visit: impl FnMut(DVec3)) {
    let low = f64::from(cell) * WIDTH;
    let high = low + WIDTH;
    let Some(mut from) = polygon.last().copied() else {
        return;
    };
    for &to in polygon {
        let (start, end) = (from[AXIS], to[AXIS]);
        if !(start < low && end < low || start > high && end > high) {
            let crossing = |line: f64| {
                let mut point = from + (to - from) * ((line - start) / (end - start));
                point[AXIS] = line;
                point
            };
            if start < low || start > high {
                visit(crossing(limit(start, low, high)));
            }
            visit(if end < low || end > high {
                crossing(limit(end, low, high))
            } else {
                to
            });
        }
        from = to;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: DVec3::MAX,
        max: DVec3::MIN,
    };

    pub fn add(&mut self, point: DVec3) {
        self.min = self.min.min(point);
        self.max = self.max.max(point);
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn extent_in(&self, cell: IVec2) -> [u16; 4] {
        let corner = cell.as_dvec2() * WIDTH;
        let (min, max) = (self.min.xz() - corner, self.max.xz() - corner);
        [min.x, min.y, max.x, max.y].map(|offset| round(offset).clamp(0, CELL) as u16)
    }
}

/// Visits each of some rows that a triangle reaches, with the box around the corners that [`clip`]
/// would give. It is faster, since it finds where an edge crosses from row to row only once.
#[inline]
pub(super) fn for_each_row(
    triangle: [DVec3; 3],
    rows: Range<i32>,
    mut visit: impl FnMut(i32, Bounds),
) {
    let mut order = [0, 1, 2];
    for [a, b] in [[0, 1], [1, 2], [0, 1]] {
        if triangle[order[a]].z > triangle[order[b]].z {
            order.swap(a, b);
        }
    }
    let [first, middle, last] = order.map(|corner| triangle[corner]);
    // The boxes are of X and Y, in two SIMD lanes. No value is NaN, and the sign of a zero is lost
    // in rounding, so `fast_min` and `fast_max` are the same on every platform.
    let lanes = |point: DVec3| f64x2::from([point.x, point.y]);
    // An edge keeps its direction, so that its crossings round as they do in `clip`.
    let [long, before, after] = [[0, 2], [0, 1], [1, 2]].map(|[a, b]| {
        let [a, b] = [order[a], order[b]];
        let [from, to] = if (a + 1) % 3 == b { [a, b] } else { [b, a] }.map(|it| triangle[it]);
        (lanes(from), lanes(to - from), from.z, to.z - from.z)
    });
    let section = |line: f64| {
        let short = if line < middle.z { before } else { after };
        let [a, b] = [long, short]
            .map(|(from, span, z, depth)| from + span * f64x2::splat((line - z) / depth));
        [a.fast_min(b), a.fast_max(b)]
    };
    let mut low = f64::from(rows.start) * WIDTH;
    let mut near = if low <= first.z {
        [lanes(first); 2]
    } else {
        section(low)
    };
    for row in rows {
        let high = low + WIDTH;
        let far = if high >= last.z {
            [lanes(last); 2]
        } else {
            section(high)
        };
        let (mut min, mut max) = (near[0].fast_min(far[0]), near[1].fast_max(far[1]));
        if (low..=high).contains(&middle.z) {
            (min, max) = (min.fast_min(lanes(middle)), max.fast_max(lanes(middle)));
        }
        let [min, max] = [(min, low), (max, high)].map(|(lanes, z)| {
            let [x, y] = lanes.to_array();
            DVec3::new(x, y, limit(z, first.z, last.z))
        });
        visit(row, Bounds { min, max });
        (near, low) = (far, high);
    }
}

/// Those of some cells in a row whose centres a triangle covers, seen from above.
///
/// A centre on an edge belongs to exactly one of the two triangles that share it.
pub(super) fn centres_within(
    anticlockwise: [IVec2; 3],
    z: i32,
    mut cells: Range<i32>,
) -> Range<i32> {
    let [a, b, c] = anticlockwise.map(|corner| corner.as_i64vec2());
    let is_covered = |x: i32| {
        let centre = (IVec2::new(x, z) * CELL + CELL / 2).as_i64vec2();
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| {
            (to - from).perp_dot(centre - from) >= i64::from((from.x, from.y) < (to.x, to.y))
        })
    };
    while !cells.is_empty() && !is_covered(cells.start) {
        cells.start += 1;
    }
    while cells.len() > 1 && !is_covered(cells.end - 1) {
        cells.end -= 1;
    }
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// The coarse steps put many corners on the lines between rows, and many edges along them.
        #[test]
        fn each_row_has_the_box_that_clipping_gives(
            corners in prop::array::uniform3(prop::array::uniform3(-6..6_i32)),
            step in prop::sample::select(vec![37, CELL / 2, CELL, 301]),
            facing in -1.0..1.0_f64,
            first in -8..2_i32,
        ) {
            let triangle = corners.map(|it| DVec3::from_array(it.map(|it| f64::from(it * step))));
            let [a, b, c] = triangle;
            let rows = cells_between(a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z), facing, first, 9);
            let mut found = Vec::new();
            for_each_row(triangle, rows.clone(), |row, it| found.push((row, it.min, it.max)));
            let expected = rows.map(|row| {
                let mut bounds = Bounds::EMPTY;
                clip::<2>(&triangle, row, |point| bounds.add(point));
                (row, bounds.min, bounds.max)
            });
            prop_assert_eq!(found, expected.collect::<Vec<_>>());
        }
    }
}
