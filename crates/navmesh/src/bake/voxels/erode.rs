//! Stage 4: erosion. Floors whose centre is within the agent's radius of a wall or a drop are
//! blocked.
//!
//! Distances are measured to a box around the geometry within each cell, which is quick, and exact
//! for walls on the grid. Floors between two walls are marked for `narrows` to check.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::raster::Raster;
use crate::bake::heightfield::{FloorState, Heightfield, NONE, SIDES};
use crate::bake::plan::{CELL, Plan};

/// For how many cells past the end of a wall a floor still counts as having it on that side.
const PAST_CORNERS: usize = 2;

/// A side of a floor that has no neighbour.
#[derive(Clone, Copy)]
pub(super) struct BoundaryEdge {
    pub cell: IVec2,
    pub floor: usize,
    pub side: usize,
}

/// The boundary edges of a tile, and for each floor those within [`Plan::reach`] of it.
pub(super) struct Boundary {
    pub all: Vec<BoundaryEdge>,
    /// For each floor, the head of its list of entries, and a bit for each side that has edges.
    floors: Vec<(u32, u8)>,
    /// Linked lists: an index into `all`, and the floor's next entry.
    entries: Vec<(u32, u32)>,
}

impl Boundary {
    /// Whether a floor has boundary edges on two opposite sides.
    #[inline]
    pub fn is_between_walls(&self, floor: usize) -> bool {
        let sides = self.floors[floor].1;
        sides & sides >> 2 != 0
    }

    /// Indices into [`Self::all`].
    pub fn near(&self, floor: usize) -> impl Iterator<Item = usize> {
        let at = |entry: u32| self.entries.get(entry as usize);
        std::iter::successors(at(self.floors[floor].0), move |entry| at(entry.1))
            .map(|entry| entry.0 as usize)
    }

    #[inline(always)]
    fn add(&mut self, edge: usize, side: usize, floor: u32) {
        let (latest, sides) = &mut self.floors[floor as usize];
        let earlier = std::mem::replace(latest, self.entries.len() as u32);
        *sides |= 1 << side;
        self.entries.push((edge as u32, earlier));
    }

    /// Seen from the mouth of a turned door, the jambs are not quite on opposite sides.
    fn note_past_corner(&mut self, side: usize, mut floor: u32, neighbors: &[[u32; 4]]) {
        for _ in 0..PAST_CORNERS {
            floor = neighbors[floor as usize][side];
            let Some((_, sides)) = self.floors.get_mut(floor as usize) else {
                return;
            };
            *sides |= 1 << side;
        }
    }
}

/// The box around the wall or drop at a boundary edge, relative to the corner of the edge's cell.
#[derive(Clone, Copy)]
struct Blocker {
    min: IVec2,
    max: IVec2,
    is_drop: bool,
}

impl Blocker {
    /// The square of its distance from the centre of a cell, along one axis.
    #[inline]
    fn gap(self, axis: usize, cell: i32) -> i32 {
        let centre = cell * CELL + CELL / 2;
        let gap = (self.min[axis] - centre).max(centre - self.max[axis]);
        gap.max(0).pow(2)
    }
}

pub(super) fn erode(field: &mut Heightfield, raster: &Raster, plan: &Plan) -> Boundary {
    let mut all = Vec::new();
    for (z, row) in field.rows(field.window) {
        for (floor, neighbors) in row.clone().zip(&field.neighbors[row]) {
            if neighbors.contains(&NONE) {
                let cell = field.cell_of(floor, z);
                let is_edge = |&side: &usize| {
                    neighbors[side] == NONE && field.window.contains(cell + SIDES[side])
                };
                all.extend(
                    (0..4)
                        .filter(is_edge)
                        .map(|side| BoundaryEdge { cell, floor, side }),
                );
            }
        }
    }
    let widths = half_widths(plan);
    let mut boundary = Boundary {
        floors: vec![(NONE, 0); field.floors.len()],
        entries: Vec::with_capacity(all.len() * 24),
        all,
    };
    for index in 0..boundary.all.len() {
        let blocker = blocker(field, raster, boundary.all[index], plan);
        // A wall is in the next cell, but a drop may start anywhere in the boundary edge's own.
        let widths = &widths[usize::from(!blocker.is_drop)..];
        erode_from(index, blocker, widths, &mut boundary, field, plan);
    }
    boundary
}

/// For each row of cells from a given one, how many to either side have their centres within
/// reach of it.
fn half_widths(plan: &Plan) -> Vec<i32> {
    let gap = |cells: i32| (cells * CELL - CELL / 2).max(0).pow(2);
    let reach = plan.reach().pow(2);
    let half_width = |row: i32| (1..).take_while(|&it| gap(row) + gap(it) < reach).count();
    let rows = (0..).take_while(|&row| gap(row) < reach);
    rows.map(|row| half_width(row) as i32).collect()
}

/// Erodes the floors near a boundary edge. It walks straight back from the edge, and from each
/// floor on the way to the left and the right.
///
/// Following connections keeps a wall from eroding the floors above and below it. A walk that is
/// cut short has met another edge, which is nearer to the floors beyond and erodes them itself.
fn erode_from(
    index: usize,
    blocker: Blocker,
    half_widths: &[i32],
    boundary: &mut Boundary,
    field: &mut Heightfield,
    plan: &Plan,
) {
    let BoundaryEdge { floor, side, .. } = boundary.all[index];
    let neighbors = &field.neighbors;
    let (axis, back) = (side % 2, (side + 2) % 4);
    let radius_squared = plan.radius.pow(2);
    let mut erode = |floor: u32, distance_squared: i32| {
        let state = &mut field.floors[floor as usize].state;
        *state = select_unpredictable(
            distance_squared < radius_squared,
            FloorState::Blocked,
            *state,
        );
    };
    let mut middle = floor as u32;
    for (&half_width, row) in half_widths.iter().zip(0..) {
        let depth = blocker.gap(axis, row * SIDES[back][axis]);
        erode(middle, depth + blocker.gap(1 - axis, 0));
        boundary.add(index, side, middle);
        for (sideways, sign) in [(1 - axis, 1), (3 - axis, -1)] {
            let mut floor = middle;
            for cells in 1..half_width + 1 {
                floor = neighbors[floor as usize][sideways];
                if floor == NONE {
                    break;
                }
                erode(floor, depth + blocker.gap(1 - axis, sign * cells));
                boundary.add(index, side, floor);
                if row == 0 && neighbors[floor as usize][side] != NONE {
                    boundary.note_past_corner(side, floor, neighbors);
                }
            }
        }
        middle = neighbors[middle as usize][back];
        if middle == NONE {
            break;
        }
    }
}

fn blocker(field: &Heightfield, raster: &Raster, edge: BoundaryEdge, plan: &Plan) -> Blocker {
    let BoundaryEdge { cell, floor, side } = edge;
    let height = field.floors[floor].height;
    let beyond = SIDES[side] * CELL;
    let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
    let mut has_support = false;
    for fragment in raster.column(field.column_at(cell + SIDES[side])) {
        has_support |= fragment.span.is_within(plan.climb, height);
        if fragment.span.top > height + plan.climb && fragment.span.bottom < height + plan.height {
            let [left, near, right, far] = fragment.extent.map(i32::from);
            min = min.min(IVec2::new(left, near));
            max = max.max(IVec2::new(right, far));
        }
    }
    if has_support && min.x <= max.x {
        return Blocker {
            min: beyond + min,
            max: beyond + max,
            is_drop: false,
        };
    }
    // A drop, which starts where this cell's own surface ends.
    let surfaces = raster
        .column(field.column_at(cell))
        .filter(|fragment| fragment.span.is_surface_of(height, plan));
    let shortfall = surfaces.map(|fragment| {
        let [left, near, right, far] = fragment.extent.map(i32::from);
        [CELL - right, CELL - far, left, near][side]
    });
    let nearer = beyond - SIDES[side] * shortfall.min().unwrap_or(0);
    Blocker {
        min: beyond.min(nearer),
        max: beyond.max(nearer) + CELL,
        is_drop: true,
    }
}
