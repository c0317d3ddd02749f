//! The plane of a polygon, and how far the ground under the polygon is from it.

use glam::{IVec2, Vec2, Vec3};
use wide::{f32x4, i32x4};

use super::layers::{Layer, UNKNOWN};
use super::point::Point;
use crate::bake::plan::{Rectangle, SUBCELLS};

/// The plane that best fits a polygon's corners.
pub(super) struct Plane {
    anchor: Point,
    offset: f32,
    rise: Vec2,
}

impl Plane {
    pub fn through(corners: &[Point]) -> Self {
        let anchor = corners[0];
        let relative = |point: Point| {
            (point.at - anchor.at)
                .as_vec2()
                .extend((point.height - anchor.height) as f32)
        };
        let normal: Vec3 = corners
            .windows(2)
            .map(|pair| relative(pair[0]).cross(relative(pair[1])))
            .sum();
        let centre = corners.iter().copied().map(relative).sum::<Vec3>() / corners.len() as f32;
        let rise = -normal.truncate() / normal.z;
        Self {
            anchor,
            offset: centre.z - rise.dot(centre.truncate()),
            rise,
        }
    }

    /// Straight up or down.
    pub fn distance(&self, point: Point) -> f32 {
        let expected = self.offset + self.rise.dot((point.at - self.anchor.at).as_vec2());
        ((point.height - self.anchor.height) as f32 - expected).abs()
    }

    /// The greatest [`Self::distance`] of the known corners in a span of a row, four at a time.
    #[inline]
    fn greatest_distance(&self, [first, last]: [i32; 2], y: i32, layer: &Layer) -> f32 {
        let from = IVec2::new(first, y) * SUBCELLS - self.anchor.at;
        let lanes = i32x4::from([0, 1, 2, 3]);
        let mut across = f32x4::splat(from.x as f32)
            + f32x4::from([0.0, 1.0, 2.0, 3.0].map(|it| it * SUBCELLS as f32));
        let (down, mut greatest) = (self.rise.y * from.y as f32, f32x4::ZERO);
        let mut left = last + 1 - first;
        // The last four may reach into the next row, which the layer's border provides.
        for &heights in layer.heights[layer.index(IVec2::new(first, y))..]
            .as_chunks::<4>()
            .0
        {
            if left <= 0 {
                break;
            }
            let heights = i32x4::from(heights);
            let expected = self.offset + (across * self.rise.x + down);
            let distances = (f32x4::from_i32x4(heights - self.anchor.height) - expected).abs();
            let counts = heights.simd_gt(i32x4::splat(UNKNOWN)) & i32x4::splat(left).simd_gt(lanes);
            greatest = greatest.fast_max(distances & f32x4::from_bits(counts.cast_unsigned()));
            (across, left) = (across + (4 * SUBCELLS) as f32, left - 4);
        }
        let [a, b, c, d] = greatest.to_array();
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        greater(greater(a, b), greater(c, d))
    }
}

/// The corners of cells around a polygon: at least two each way, and all within its layer.
pub(super) fn frame(corners: &[Point], layer: &Layer) -> Rectangle {
    let places = corners.iter().map(|corner| Rectangle::at(corner.at));
    let Rectangle { min, max } = places.fold(Rectangle::EMPTY, Rectangle::union);
    let max = ((max + SUBCELLS - 1) / SUBCELLS).min(layer.size - 1);
    let min = (min / SUBCELLS).min(max - 1);
    Rectangle { min, max }
}

/// Finds where the ground inside a convex polygon is furthest from a plane.
#[derive(Default)]
pub(super) struct Sampler {
    /// For each row of corners, the first X that is strictly inside the polygon and the last.
    spans: Vec<[i32; 2]>,
}

impl Sampler {
    /// The first of the layer's corners inside the polygon that is furthest from the plane, if that
    /// is further than `tolerance`.
    pub fn furthest(
        &mut self,
        corners: &[Point],
        plane: &Plane,
        tolerance: f32,
        layer: &Layer,
    ) -> Option<Point> {
        // A sliver's plane can be upright after rounding, and then no distance from it is finite.
        if !(plane.rise.is_finite() && plane.offset.is_finite()) {
            return self.first_infinitely_far(corners, plane, layer);
        }
        let top = self.find_spans(corners, layer);
        let (mut furthest, mut found) = (tolerance, None);
        for (&span, y) in self.spans.iter().zip(top..) {
            let distance = plane.greatest_distance(span, y, layer);
            if distance > furthest {
                (furthest, found) = (distance, Some((span, y)));
            }
        }
        let ([first, last], y) = found?;
        (first..=last)
            .map(|x| layer.point(IVec2::new(x, y)))
            .find(|&point| point.height != UNKNOWN && plane.distance(point) == furthest)
    }

    #[cold]
    fn first_infinitely_far(
        &mut self,
        corners: &[Point],
        plane: &Plane,
        layer: &Layer,
    ) -> Option<Point> {
        let top = self.find_spans(corners, layer);
        let rows = self.spans.iter().zip(top..);
        rows.flat_map(|(&[first, last], y)| {
            (first..=last).map(move |x| layer.point(IVec2::new(x, y)))
        })
        .find(|&point| point.height != UNKNOWN && plane.distance(point).is_infinite())
    }

    /// Returns the row of the first span.
    fn find_spans(&mut self, corners: &[Point], layer: &Layer) -> i32 {
        let Rectangle { min, max } = frame(corners, layer);
        let top = min.y + 1;
        self.spans.clear();
        self.spans.resize((max.y - top) as usize, [max.x, min.x]);
        let mut from = corners[corners.len() - 1].at;
        for to in corners.iter().map(|corner| corner.at) {
            let row_from = |y: i32| ((y + SUBCELLS - 1) >> SUBCELLS.ilog2()).min(max.y).max(top);
            let (start, end) = if from.y < to.y {
                (from, to)
            } else {
                (to, from)
            };
            let (edge, first) = (end - start, row_from(start.y));
            let spans = &mut self.spans[(first - top) as usize..(row_from(end.y) - top) as usize];
            // The X of the edge in a row, times its depth. No coordinate is negative.
            let mut scaled = start.x * edge.y + edge.x * (first * SUBCELLS - start.y);
            let (is_east, scale) = (from.y < to.y, (edge.y * SUBCELLS).max(1));
            for span in spans {
                let cells = (scaled - i32::from(is_east)) / scale;
                span[usize::from(is_east)] = cells + i32::from(!is_east);
                scaled += edge.x * SUBCELLS;
            }
            from = to;
        }
        top
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bake::arbitrary;

    proptest! {
        #![proptest_config(arbitrary::config())]

        #[test]
        fn the_furthest_point_is_the_one_that_trying_every_corner_finds(
            heights in prop::collection::vec(prop_oneof![1 => Just(UNKNOWN), 9 => -40..40], 144),
            places in prop::array::uniform3((2..22, 2..22, -20..20)),
            tolerance in 0.0..50.0_f32,
        ) {
            let layer = Layer {
                origin: IVec2::ZERO,
                size: IVec2::splat(12),
                floors: Vec::new(),
                heights,
                east_edges: Vec::new(),
                is_flat: false,
                shifts: Vec::new(),
            };
            // Half cells put many corners on the edges.
            let mut corners = places.map(|(x, y, height)| Point {
                at: IVec2::new(x, y) * SUBCELLS / 2,
                height,
                is_shifted: false,
            });
            let turn = |[a, b]: [Point; 2], to: Point| (b.at - a.at).perp_dot(to.at - a.at);
            let area = turn([corners[0], corners[1]], corners[2]);
            prop_assume!(area != 0);
            if area < 0 {
                corners.reverse();
            }
            let ([a, b, c], plane) = (corners, Plane::through(&corners));
            let (mut expected, mut furthest) = (None, tolerance);
            for corner in (Rectangle { min: IVec2::ZERO, max: layer.size - 1 }).places() {
                let point = layer.point(corner);
                let is_inside = [[a, b], [b, c], [c, a]].iter().all(|&it| turn(it, point) > 0);
                if is_inside && point.height != UNKNOWN && plane.distance(point) > furthest {
                    (expected, furthest) = (Some(point), plane.distance(point));
                }
            }
            let found = Sampler::default().furthest(&corners, &plane, tolerance, &layer);
            prop_assert_eq!(found, expected);
        }
    }
}
