//! Stage 11: polygons that are not flat keep the heights of the cells under them.

use std::hint::select_unpredictable;

use glam::Vec3;
use wide::i32x4;

use super::contours::Contours;
use super::layers::{Layer, UNKNOWN};
use super::plane::{Plane, Sampler, frame};
use super::point::{Point, Polygon};
use crate::bake::plan::{METRE, Plan, Rectangle, SUBCELLS};
use crate::tile::{HeightDetail, HeightGrid, PolygonDetail};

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
    let grid = detail.grids.len() as u32;
    detail
        .polygons
        .extend(polygons.iter().zip(uneven).map(|(polygon, uneven)| {
            uneven.then(|| {
                let (lowest, highest) =
                    height_range(rows(&heights, frame(&polygon.corners, layer), layer));
                PolygonDetail {
                    grid,
                    lowest: lowest as f32 / METRE,
                    highest: highest as f32 / METRE,
                }
            })
        }));
    detail.grids.push(height_grid(&heights, whole, layer, plan));
}

/// The part of a layer's heights that lies in a frame.
fn rows<'a>(
    heights: &'a [i32],
    frame: Rectangle,
    layer: &Layer,
) -> impl Iterator<Item = &'a [i32]> {
    let width = (frame.max.x - frame.min.x + 1) as usize;
    (frame.min.y..frame.max.y + 1)
        .map(move |y| &heights[layer.index(frame.min.with_y(y))..][..width])
}

fn height_grid(heights: &[i32], whole: Rectangle, layer: &Layer, plan: &Plan) -> HeightGrid {
    let (lowest, highest) = height_range(rows(heights, whole, layer));
    // Only a layer that rises more than 64 m within a tile loses precision.
    let shift = (i32::BITS - (highest - lowest).leading_zeros()).saturating_sub(u16::BITS);
    let mut samples = Vec::with_capacity(whole.count() as usize);
    for row in rows(heights, whole, layer) {
        samples.extend(
            row.iter()
                .map(|&height| ((height.max(lowest) - lowest) >> shift) as u16),
        );
    }
    let origin = plan.position_of((layer.origin + whole.min) * SUBCELLS);
    HeightGrid {
        origin: Vec3::new(origin.x, lowest as f32 / METRE, origin.y),
        spacing: plan.cell_size as f32,
        step: (1 << shift) as f32 / METRE,
        size: (whole.max - whole.min + 1).as_uvec2(),
        samples,
    }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bake::arbitrary;

    proptest! {
        #![proptest_config(arbitrary::config())]

        #[test]
        fn the_range_of_heights_leaves_out_the_unknown(
            heights in prop::collection::vec(prop_oneof![Just(UNKNOWN), -999..999], 30),
            width in prop::sample::select(vec![2, 3, 5, 6, 10]),
        ) {
            let known = || heights.iter().copied().filter(|&it| it != UNKNOWN);
            let expected = known().min().zip(known().max());
            prop_assume!(expected.is_some());
            prop_assert_eq!(Some(height_range(heights.chunks(width))), expected);
        }
    }
}
