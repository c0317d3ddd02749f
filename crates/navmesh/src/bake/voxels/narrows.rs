//! Stage 4b: between two walls, the level's true shape decides which floors are open.
//!
//! The room for an agent's centre in a doorway can be a fraction of a cell wide, and pass between
//! the centres of cells. So there a floor is also open if the medial axis crosses it with room to
//! spare, and the corners of the outline are moved to where the clearance is just the radius.

use glam::{IVec2, Vec2};
use wide::f32x4;

use super::erode::Boundary;
use super::fragments::Raster;
use super::walls::{Wall, Walls};
use crate::bake::heightfield::{CORNERS, FloorState, Heightfield, NONE, Shift};
use crate::bake::plan::{CELL, Plan, SUBCELLS};

const WIDTH: f32 = CELL as f32;
/// From the centre of a cell to its corners.
const HALF_DIAGONAL: f32 = WIDTH * std::f32::consts::FRAC_1_SQRT_2;
/// A body passes between two walls only if they are more than 100° apart as seen from it. The
/// medial axis also runs into the corners of rooms, where there is nothing to keep open.
const OPPOSED_COSINE: f32 = -0.17;
/// Finds the medial axis to within a 32nd of a cell.
const BISECTIONS: usize = 4;
/// Used as the nearest wall if every boundary edge turns out to be only a step.
const FAR: Vec2 = Vec2::splat(64.0 * WIDTH);

pub(super) fn refine(field: &mut Heightfield, raster: &Raster, boundary: &Boundary, plan: &Plan) {
    // With larger cells, the two sides of a gap that is too narrow could not be kept apart.
    if 2 * plan.radius < 3 * CELL {
        return;
    }
    let mut narrow = Vec::with_capacity(boundary.all.len());
    for (z, row) in field.rows(field.inner.grown(1)) {
        boundary.for_each_between_walls(row, |floor| {
            // A floor at the very edge has no room anywhere in it.
            if field.neighbors[floor].iter().all(|&it| it != NONE) {
                narrow.push((field.cell_of(floor, z), floor));
            }
        });
    }
    let mut walls = Walls::new(raster, boundary, plan);
    let (radius, passable) = (plan.radius as f32, passable_clearance(plan));
    for &(cell, floor) in &narrow {
        let is_open = walls
            .around(field, cell, floor, passable - HALF_DIAGONAL)
            .is_some_and(|walls| {
                nearest(walls, Vec2::ZERO).length_squared() >= radius * radius
                    || is_on_passage(walls, passable)
            });
        field.floors[floor].state = if is_open {
            FloorState::Open
        } else {
            FloorState::Blocked
        };
    }
    for (cell, floor) in narrow {
        if field.inner.contains(cell) && field.is_open(floor) {
            add_shifts(field, &mut walls, cell, floor, radius);
        }
    }
}

/// The clearance on the medial axis that opens a floor.
///
/// It is less than the clearance in a gap an eighth wider than the body. It is also large enough
/// that, at a gap a tenth narrower, the open points on the two sides are √5 cells apart, and so
/// never in adjacent cells.
fn passable_clearance(plan: &Plan) -> f32 {
    let radius = plan.radius as f32;
    Vec2::new(0.9 * radius, WIDTH * 1.14)
        .length()
        .max(1.06 * radius)
}

/// From a point to the nearest point of any wall.
fn nearest(walls: &[Wall], point: Vec2) -> Vec2 {
    let (mut nearest, mut least) = (FAR, FAR.length_squared());
    for offset in walls.iter().map(|wall| wall.offset_from(point)) {
        if offset.length_squared() < least {
            (nearest, least) = (offset, offset.length_squared());
        }
    }
    nearest
}

/// As [`nearest`], from all four corners of the cell at once.
fn nearest_to_corners(walls: &[Wall]) -> [Vec2; 4] {
    let corners = [
        corner_position(0),
        corner_position(1),
        corner_position(2),
        corner_position(3),
    ];
    let points = [
        f32x4::from(corners.map(|it| it.x)),
        f32x4::from(corners.map(|it| it.y)),
    ];
    let (mut xs, mut ys) = (f32x4::splat(FAR.x), f32x4::splat(FAR.y));
    let mut least = f32x4::splat(FAR.length_squared());
    for wall in walls {
        let [x, y] = wall.offsets_from(points);
        let squared = x * x + y * y;
        let is_nearer = squared.simd_lt(least);
        (xs, ys, least) = (
            is_nearer.select(x, xs),
            is_nearer.select(y, ys),
            least.fast_min(squared),
        );
    }
    std::array::from_fn(|corner| Vec2::new(xs.to_array()[corner], ys.to_array()[corner]))
}

/// Relative to the centre of the cell.
fn corner_position(corner: usize) -> Vec2 {
    (CORNERS[corner].as_vec2() - 0.5) * WIDTH
}

/// Whether the medial axis between two opposed walls crosses a side of the cell with enough room.
fn is_on_passage(walls: &[Wall], passable: f32) -> bool {
    let offsets = nearest_to_corners(walls);
    let corner = |corner: usize| (corner_position(corner), offsets[corner]);
    let are_opposed = |a: Vec2, b: Vec2| a.dot(b) < OPPOSED_COSINE * a.length() * b.length();
    (0..4).any(|side| {
        let mut ends = [corner(side), corner((side + 1) % 4)];
        if ends[0].1.dot(ends[1].1) > 0.0 {
            return false;
        }
        // The axis stays between the two ends as they close in on it.
        for _ in 0..BISECTIONS {
            let middle = ends[0].0.midpoint(ends[1].0);
            let to_wall = nearest(walls, middle);
            ends[usize::from(to_wall.dot(ends[1].1) > to_wall.dot(ends[0].1))] = (middle, to_wall);
        }
        let [(_, one), (_, other)] = ends;
        are_opposed(one, other) && one.length().max(other.length()) >= passable
    })
}

/// Moves those corners of an open floor that are on the outline.
fn add_shifts(field: &mut Heightfield, walls: &mut Walls, cell: IVec2, floor: usize, radius: f32) {
    let open_neighbor =
        |floor: usize, side: usize| field.neighbor(floor, side).filter(|&it| field.is_open(it));
    // A floor in a narrow place has all four neighbours.
    let is_on_outline: [bool; 4] = std::array::from_fn(|corner| {
        let next = (corner + 1) % 4;
        let (Some(first), Some(second)) =
            (open_neighbor(floor, corner), open_neighbor(floor, next))
        else {
            return true;
        };
        let across = field
            .neighbor(first, next)
            .or_else(|| field.neighbor(second, corner));
        !across.is_some_and(|it| field.is_open(it))
    });
    if !is_on_outline.contains(&true) {
        return;
    }
    let Some(offsets) = walls
        .around(field, cell, floor, 0.0)
        .map(nearest_to_corners)
    else {
        return;
    };
    for corner in (0..4).filter(|&corner| is_on_outline[corner]) {
        let offset = offsets[corner];
        let by = (offset - offset.normalize_or_zero() * radius) * (SUBCELLS as f32 / WIDTH);
        let most = IVec2::splat(Shift::MAX);
        field.shifts.push(Shift {
            cell,
            height: field.floors[floor].height,
            corner,
            by: by.round().as_ivec2().clamp(-most, most),
        });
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
        fn four_corners_at_once_find_the_walls_that_each_finds_alone(
            ends in prop::collection::vec(prop::array::uniform2((-9..9, -9..9)), 0..8),
        ) {
            let wall = |ends: [(i32, i32); 2]| Wall::new(ends.map(|end| IVec2::from(end) * 96));
            let walls: Vec<Wall> = ends.into_iter().map(wall).collect();
            let expected = [0, 1, 2, 3].map(|corner| nearest(&walls, corner_position(corner)));
            prop_assert_eq!(nearest_to_corners(&walls), expected);
        }
    }
}
