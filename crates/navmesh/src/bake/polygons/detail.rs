//! Stage 11: polygons that are not flat keep the heights of the cells under them.

use glam::{IVec2, Vec2, Vec3};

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
}

/// The corners of cells around a polygon: at least two each way, and all within its layer.
fn frame(corners: &[Point], layer: &Layer) -> Rectangle {
    let places = corners.iter().map(|corner| Rectangle::at(corner.at));
    let Rectangle { min, max } = places.fold(Rectangle::EMPTY, Rectangle::union);
    let max = ((max + SUBCELLS - 1) / SUBCELLS).min(layer.size - 1);
    let min = (min / SUBCELLS).min(max - 1);
    Rectangle { min, max }
}

/// Visits the layer's corners that are strictly inside a convex polygon.
pub(super) fn for_each_inner_point(corners: &[Point], layer: &Layer, mut visit: impl FnMut(Point)) {
    let frame = frame(corners, layer);
    for y in frame.min.y + 1..frame.max.y {
        let line = y * SUBCELLS;
        let (mut first, mut last) = (frame.max.x, frame.min.x);
        let mut from = corners[corners.len() - 1].at;
        for to in corners.iter().map(|corner| corner.at) {
            let edge = to - from;
            if (from.y <= line) != (to.y <= line) {
                let shift = edge.x * (line - from.y);
                if edge.y > 0 {
                    last = (from.x + (shift - 1).div_euclid(edge.y)) / SUBCELLS;
                } else {
                    first = (from.x + (-shift).div_euclid(-edge.y)) / SUBCELLS + 1;
                }
            }
            from = to;
        }
        let row = &layer.heights[layer.index(IVec2::new(0, y))..];
        let inside = row
            .get(first as usize..(last + 1) as usize)
            .unwrap_or_default();
        for (x, &height) in (first..).zip(inside) {
            if height != UNKNOWN {
                visit(Point {
                    at: IVec2::new(x * SUBCELLS, line),
                    height,
                    is_shifted: false,
                });
            }
        }
    }
}

pub(super) fn record(
    polygons: &[Polygon],
    layer: &Layer,
    contours: &Contours,
    plan: &Plan,
    detail: &mut HeightDetail,
) {
    let uneven: Vec<bool> = polygons
        .iter()
        .map(|polygon| !layer.is_flat && !is_flat(&polygon.corners, layer, plan))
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
    let range = |frame: Rectangle| {
        // Less one, `UNKNOWN` wraps round to the greatest number, so neither end needs a branch.
        let (mut low, mut high) = (i32::MAX - 1, UNKNOWN);
        for row in rows(frame) {
            for &height in row {
                (low, high) = (low.min(height.wrapping_sub(1)), high.max(height));
            }
        }
        (low + 1, high)
    };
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

fn is_flat(corners: &[Point], layer: &Layer, plan: &Plan) -> bool {
    let plane = Plane::through(corners);
    // Rounding alone moves a height by a unit or two.
    let is_on_plane =
        |point: Point| plane.distance(point) <= (plan.resolution as f32 / 8.0).max(2.0);
    let mut is_flat = corners.iter().copied().all(is_on_plane);
    if is_flat {
        for_each_inner_point(corners, layer, |point| is_flat &= is_on_plane(point));
    }
    is_flat
}

/// The layer's heights, extended one cell past its contour, since polygons may overhang it.
fn padded_heights(layer: &Layer, contours: &Contours) -> Vec<i32> {
    let mut heights = layer.heights.clone();
    let whole = Rectangle {
        min: IVec2::ZERO,
        max: layer.size - 1,
    };
    for point in &contours.points {
        let Rectangle { min, max } = Rectangle::at(point.corner()).grown(1).intersection(whole);
        for y in min.y..max.y + 1 {
            for height in &mut heights[layer.index(min.with_y(y))..=layer.index(max.with_y(y))] {
                if *height == UNKNOWN {
                    *height = point.height;
                }
            }
        }
    }
    heights
}
