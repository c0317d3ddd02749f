//! Stage 4b: between two walls, the level's true shape decides which floors are open.
//!
//! The room for an agent's centre in a doorway can be a fraction of a cell wide, and pass between
//! the centres of cells. So there a floor is also open if the medial axis crosses it with room to
//! spare, and the corners of the outline are moved to where the clearance is just the radius.

use glam::{IVec2, Vec2};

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
    let mut narrow = Vec::new();
    for (z, row) in field.rows(field.inner.grown(1)) {
        for floor in boundary.between_walls(row) {
            // A floor at the very edge has no room anywhere in it.
            if !field.neighbors[floor].contains(&NONE) {
                narrow.push((field.cell_of(floor, z), floor));
            }
        }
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
    narrow.retain(|&(cell, floor)| field.inner.contains(cell) && field.is_open(floor));
    field.shifts = narrow
        .into_iter()
        .flat_map(|(cell, floor)| shifts(field, &mut walls, cell, floor, radius))
        .flatten()
        .collect();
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

/// Relative to the centre of the cell.
fn corner_position(corner: usize) -> Vec2 {
    (CORNERS[corner].as_vec2() - 0.5) * WIDTH
}

/// Whether the medial axis between two opposed walls crosses a side of the cell with enough room.
fn is_on_passage(walls: &[Wall], passable: f32) -> bool {
    let corners = [0, 1, 2, 3].map(|corner| {
        let at = corner_position(corner);
        (at, nearest(walls, at))
    });
    let are_opposed = |a: Vec2, b: Vec2| a.dot(b) < OPPOSED_COSINE * a.length() * b.length();
    (0..4).any(|side| {
        let mut ends = [corners[side], corners[(side + 1) % 4]];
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
fn shifts(
    field: &Heightfield,
    walls: &mut Walls,
    cell: IVec2,
    floor: usize,
    radius: f32,
) -> [Option<Shift>; 4] {
    let is_on_outline = [0, 1, 2, 3].map(|corner| {
        let around = field.around_corner(floor, corner);
        !around
            .iter()
            .all(|it| it.is_some_and(|it| field.is_open(it)))
    });
    let walls = is_on_outline
        .contains(&true)
        .then(|| walls.around(field, cell, floor, 0.0))
        .flatten();
    [0, 1, 2, 3].map(|corner| {
        let walls = walls.filter(|_| is_on_outline[corner])?;
        let offset = nearest(walls, corner_position(corner));
        let by = (offset - offset.normalize_or_zero() * radius) * (SUBCELLS as f32 / WIDTH);
        let most = IVec2::splat(Shift::MAX);
        Some(Shift {
            cell,
            height: field.floors[floor].height,
            corner,
            by: by.round().as_ivec2().clamp(-most, most),
        })
    })
}
