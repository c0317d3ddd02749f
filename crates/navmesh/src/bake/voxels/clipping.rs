//! Cuts triangles into the rows and cells of the grid.

use std::ops::Range;

use glam::{DVec2, DVec3, I64Vec3, IVec2, Vec3Swizzles};
use wide::f64x2;

use crate::bake::plan::CELL;

pub(super) const WIDTH: f64 = CELL as f64;

/// Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits, far faster than `round` does.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

pub(super) fn round(value: f64) -> i32 {
    (value + ROUNDER).to_bits() as i32
}

/// Rounds both lanes down.
#[inline(always)]
fn round_down(values: f64x2) -> [i32; 2] {
    let nearest = (values + ROUNDER) - ROUNDER;
    let [a, b] = (nearest - (nearest.simd_gt(values) & f64x2::ONE) + ROUNDER).to_array();
    [a.to_bits() as i32, b.to_bits() as i32]
}

/// Cheaper than `clamp`, and values are never NaN.
pub(super) fn limit(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value < low { low } else { value };
    if raised > high { high } else { raised }
}

/// The cells that an interval covers along one axis, within the window's `first..=last`.
///
/// A wall exactly between two cells goes to the one behind it, so the floor in front keeps its cell.
#[inline(always)]
pub(super) fn cells_between(low: f64, high: f64, facing: f64, first: i32, last: i32) -> Range<i32> {
    let [from, to] =
        round_down(f64x2::from([low, high]) * f64x2::from([1.0 / WIDTH, -1.0 / WIDTH]));
    let (mut from, mut to) = (from, -to);
    if from == to {
        std::hint::cold_path();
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

    /// Its corners seen from above, rounded relative to the cell that it lies in.
    #[inline]
    pub fn rounded_in(&self, cell: IVec2) -> [IVec2; 2] {
        let rounded = |point: DVec3| {
            let offset = point.xz() - cell.as_dvec2() * WIDTH;
            cell * CELL + IVec2::new(round(offset.x), round(offset.y))
        };
        [rounded(self.min), rounded(self.max)]
    }
}

/// An edge of a triangle, with X and Y in two SIMD lanes.
#[derive(Clone, Copy)]
struct Edge {
    from: f64x2,
    span: f64x2,
    z: f64,
    depth: f64,
}

fn lanes(point: &DVec3) -> f64x2 {
    f64x2::from([point.x, point.y])
}

impl Edge {
    /// It keeps its direction, so that its crossings round as they do in [`clip`].
    #[inline(always)]
    fn new(from: &DVec3, to: &DVec3) -> Self {
        Self {
            from: lanes(from),
            span: lanes(to) - lanes(from),
            z: from.z,
            depth: to.z - from.z,
        }
    }

    #[inline(always)]
    fn crossing(&self, line: f64) -> f64x2 {
        self.from + self.span * f64x2::splat((line - self.z) / self.depth)
    }

    /// The least and the greatest of where this edge and another cross a line.
    #[inline(always)]
    fn section(&self, other: &Self, line: f64) -> [f64x2; 2] {
        let (a, b) = (self.crossing(line), other.crossing(line));
        [a.fast_min(b), a.fast_max(b)]
    }
}

/// The part of a triangle that lies in one row of cells.
#[derive(Clone, Default)]
pub(super) struct Row {
    /// The least and the greatest X and Y of the corners that [`clip`] would give.
    pub min: DVec2,
    pub max: DVec2,
    /// Within the window, even if there are none.
    pub cells: Range<i32>,
}

impl Row {
    /// The box around it, given its Z and the least and greatest Z of its triangle.
    #[inline]
    pub fn bounds(&self, z: i32, near: f64, far: f64) -> Bounds {
        let low = f64::from(z) * WIDTH;
        Bounds {
            min: self.min.extend(limit(low, near, far)),
            max: self.max.extend(limit(low + WIDTH, near, far)),
        }
    }
}

/// Replaces `found` with a triangle's parts in some rows that it reaches, within some columns.
/// `facing` is the X of its normal.
///
/// It is faster than [`clip`], since it finds where an edge crosses from row to row only once.
#[inline(never)]
pub(super) fn cut_into_rows(
    triangle: &[DVec3; 3],
    rows: Range<i32>,
    facing: f64,
    columns: Range<i32>,
    found: &mut Vec<Row>,
) {
    found.resize(rows.len(), Row::default());
    find_bounds(triangle, rows.start, found);
    for row in found {
        let cells = cells_between(row.min.x, row.max.x, facing, columns.start, columns.end - 1);
        row.cells = if cells.is_empty() {
            columns.start..columns.start
        } else {
            cells
        };
    }
}

/// No value is NaN, and the sign of a zero is lost in rounding, so `fast_min` and `fast_max` are
/// the same on every platform.
#[inline(always)]
fn find_bounds(triangle: &[DVec3; 3], first_row: i32, rows: &mut [Row]) {
    let [a, b, c] = triangle;
    // Turning the corners keeps the direction of each edge.
    let [first, next, previous] = if a.z <= b.z && a.z <= c.z {
        [a, b, c]
    } else if b.z <= c.z {
        [b, c, a]
    } else {
        [c, a, b]
    };
    let edges = [
        Edge::new(first, next),
        Edge::new(next, previous),
        Edge::new(previous, first),
    ];
    let (middle, last, long, before) = if next.z <= previous.z {
        (next, previous, edges[2], edges[0])
    } else {
        (previous, next, edges[0], edges[2])
    };
    let mut low = f64::from(first_row) * WIDTH;
    // Where the short edge next ends.
    let (mut short, mut turn) = if low <= middle.z {
        (before, middle.z)
    } else {
        (edges[1], last.z)
    };
    let mut is_past_middle = low > middle.z;
    let mut near = if low <= first.z {
        [lanes(first); 2]
    } else {
        long.section(&short, low)
    };
    for row in rows {
        let high = low + WIDTH;
        let far = 'far: {
            if high >= turn {
                if !is_past_middle {
                    near = [
                        near[0].fast_min(lanes(middle)),
                        near[1].fast_max(lanes(middle)),
                    ];
                    (short, turn, is_past_middle) = (edges[1], last.z, true);
                }
                if high >= last.z {
                    break 'far [lanes(last); 2];
                }
            }
            long.section(&short, high)
        };
        row.min = near[0].fast_min(far[0]).to_array().into();
        row.max = near[1].fast_max(far[1]).to_array().into();
        (near, low) = (far, high);
    }
}

/// Which centres of cells a triangle covers, seen from above.
///
/// A centre on an edge belongs to exactly one of the two triangles that share it.
pub(super) struct Coverage {
    /// The edge functions of cell (0, 0), one for each edge. None is negative at a covered centre.
    at_origin: I64Vec3,
    per_column: I64Vec3,
    per_row: I64Vec3,
}

impl Coverage {
    pub fn new(anticlockwise: [IVec2; 3]) -> Self {
        let [mut at_origin, mut per_column, mut per_row] = [I64Vec3::ZERO; 3];
        for edge in 0..3 {
            let from = anticlockwise[edge].as_i64vec2();
            let to = anticlockwise[(edge + 1) % 3].as_i64vec2();
            let tie = i64::from((from.x, from.y) < (to.x, to.y));
            at_origin[edge] = (to - from).perp_dot(i64::from(CELL / 2) - from) - tie;
            per_column[edge] = (from.y - to.y) * i64::from(CELL);
            per_row[edge] = (to.x - from.x) * i64::from(CELL);
        }
        Self {
            at_origin,
            per_column,
            per_row,
        }
    }

    /// Those of some cells in a row whose centres are covered.
    #[inline(always)]
    pub fn centers_in(&self, z: i32, mut cells: Range<i32>) -> Range<i32> {
        let row = self.at_origin + self.per_row * i64::from(z);
        let is_covered = |x: i32| {
            let sides = row + self.per_column * i64::from(x);
            sides.x | sides.y | sides.z >= 0
        };
        while !cells.is_empty() && !is_covered(cells.start) {
            cells.start += 1;
        }
        while cells.start + 1 < cells.end && !is_covered(cells.end - 1) {
            cells.end -= 1;
        }
        cells
    }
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
            cut_into_rows(&triangle, rows.clone(), facing, -9..9, &mut found);
            let found: Vec<_> = found.iter().zip(rows.clone()).map(|(row, z)| {
                let bounds = row.bounds(z, a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z));
                (z, bounds.min, bounds.max)
            }).collect();
            let expected = rows.map(|row| {
                let mut bounds = Bounds::EMPTY;
                clip::<2>(&triangle, row, |point| bounds.add(point));
                (row, bounds.min, bounds.max)
            });
            prop_assert_eq!(found, expected.collect::<Vec<_>>());
        }
    }
}
