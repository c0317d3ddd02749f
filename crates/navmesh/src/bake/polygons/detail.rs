//! Stage 11: polygons that are not flat keep the heights of the cells under them.

use std::hint::select_unpredictable;

use glam::{IVec2, Vec2, Vec3};
use wide::{f32x4, i32x4};

use super::contours::Contours;
use super::layers::{Layer, UNKNOWN};
use super::point::{Point, Polygon};
use crate::bake::plan::{METRE, Plan, Rectangle, SUBCELLS};
use crate::tile::{HeightDetail, HeightGrid, PolygonDetail};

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
fn frame(corners: &[Point], layer: &Layer) -> Rectangle {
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

pub(super) fn record(
    polygons: &[Polygon],
    layer: &Layer,
    contours: &Contours,
    plan: &Plan,
    detail: &mut HeightDetail,
) {
    let mut sampler = Sampler::default();
    let uneven: Vec<bool> = polygons
        .iter()
        .map(|polygon| !layer.is_flat && !is_flat(&polygon.corners, layer, &mut sampler, plan))
        .collect();
    let frames = polygons
        .iter()
        .zip(&uneven)
        .filter(|(_, uneven)| **uneven)
        .map(|(polygon, _)| frame(&polygon.corners, layer));
    let Some(whole) = frames.reduce(Rectangle::union) else {
        detail.polygons.extend(polygons.iter().map(|_| None));
        return;
    };
    let heights = padded_heights(layer, contours);
    let rows = |frame: Rectangle| {
        let width = (frame.max.x - frame.min.x + 1) as usize;
        let heights = &heights;
        (frame.min.y..frame.max.y + 1)
            .map(move |y| &heights[layer.index(IVec2::new(frame.min.x, y))..][..width])
    };
    let range = |frame: Rectangle| height_range(rows(frame));
    let grid = detail.grids.len() as u32;
    detail
        .polygons
        .extend(polygons.iter().zip(uneven).map(|(polygon, uneven)| {
            uneven.then(|| {
                let (lowest, highest) = range(frame(&polygon.corners, layer));
                PolygonDetail {
                    grid,
                    lowest: lowest as f32 / METRE,
                    highest: highest as f32 / METRE,
                }
            })
        }));

    let (lowest, highest) = range(whole);
    // Only a layer that rises more than 64 m within a tile loses precision.
    let shift = (i32::BITS - (highest - lowest).leading_zeros()).saturating_sub(u16::BITS);
    let mut samples = Vec::with_capacity(whole.count() as usize);
    for row in rows(whole) {
        samples.extend(
            row.iter()
                .map(|&height| ((height.max(lowest) - lowest) >> shift) as u16),
        );
    }
    let origin = plan.position_of((layer.origin + whole.min) * SUBCELLS);
    detail.grids.push(HeightGrid {
        origin: Vec3::new(origin.x, lowest as f32 / METRE, origin.y),
        spacing: plan.cell_size as f32,
        step: (1 << shift) as f32 / METRE,
        size: (whole.max - whole.min + 1).as_uvec2(),
        samples,
    });
}

/// The lowest and the highest of the known heights in some rows.
fn height_range<'a>(rows: impl Iterator<Item = &'a [i32]>) -> (i32, i32) {
    // Less one, `UNKNOWN` wraps round to the greatest number, so neither end needs a branch.
    let (mut low, mut high) = (i32x4::splat(i32::MAX - 1), i32x4::splat(UNKNOWN));
    let mut add = |heights: [i32; 4]| {
        let heights = i32x4::from(heights);
        (low, high) = (low.min(heights - 1), high.max(heights));
    };
    for row in rows {
        row.as_chunks().0.iter().copied().for_each(&mut add);
        // A height may count twice.
        add(*row
            .last_chunk()
            .unwrap_or(&[row[0], row[1], row[row.len() - 1], UNKNOWN]));
    }
    (low.reduce_min() + 1, high.reduce_max())
}

fn is_flat(corners: &[Point], layer: &Layer, sampler: &mut Sampler, plan: &Plan) -> bool {
    let plane = Plane::through(corners);
    // Rounding alone moves a height by a unit or two.
    let tolerance = (plan.resolution as f32 / 8.0).max(2.0);
    corners.iter().all(|&it| plane.distance(it) <= tolerance)
        && sampler
            .furthest(corners, &plane, tolerance, layer)
            .is_none()
}

/// The layer's heights, extended one cell past its contour, since polygons may overhang it.
fn padded_heights(layer: &Layer, contours: &Contours) -> Vec<i32> {
    let mut heights = layer.heights.clone();
    let (width, count) = (layer.size.x as usize, heights.len());
    for point in &contours.points {
        // The layer's border leaves room before a corner of the contour, but not always after it.
        let corner = point.corner();
        let (first, columns) = (
            layer.index(corner - 1),
            2 + usize::from(corner.x + 1 < layer.size.x),
        );
        for row in [first, first + width, first + 2 * width]
            .into_iter()
            .filter(|&row| row < count)
        {
            for height in &mut heights[row..row + columns] {
                *height = select_unpredictable(*height == UNKNOWN, point.height, *height);
            }
        }
    }
    heights
}
