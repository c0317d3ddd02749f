//! Stage 4: erosion. Floors whose centre is within the agent's radius of a wall or a drop are
//! blocked.
//!
//! Distances are measured to a box around the geometry within each cell, which is quick, and exact
//! for walls on the grid. Floors between two walls are marked for `narrows` to check.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::IVec2;
use wide::u32x4;

use super::fragments::Raster;
use crate::bake::heightfield::{
    EAST, Floor, FloorState, Heightfield, NONE, NORTH, SIDES, SOUTH, WEST,
};
use crate::bake::plan::{CELL, Plan, Rectangle};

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
#[derive(Default)]
pub(super) struct Boundary {
    pub all: Vec<BoundaryEdge>,
    /// For each floor, the head of its list of entries.
    heads: Vec<u32>,
    /// For each floor, a bit for each side that has edges.
    sides: Vec<u8>,
    /// Linked lists: an index into `all`, and the floor's next entry. Only the first
    /// `entry_count` are in use.
    entries: Vec<(u32, u32)>,
    entry_count: usize,
}

impl Boundary {
    /// Visits those of some floors that have boundary edges on two opposite sides.
    #[inline]
    pub fn for_each_between_walls(&self, floors: Range<usize>, mut visit: impl FnMut(usize)) {
        // Few are, so eight are checked at a time. `sides` has spare bytes at its end for this.
        let words = self.sides[floors.start..].as_chunks().0;
        for (&word, first) in words.iter().zip(floors.clone().step_by(8)) {
            let sides = u64::from_le_bytes(word);
            let opposed = sides & sides >> 2;
            let mut found = (opposed | opposed >> 1) & u64::from_le_bytes([1; 8]);
            while found != 0
                && let floor = first + found.trailing_zeros() as usize / 8
                && floor < floors.end
            {
                visit(floor);
                found &= found - 1;
            }
        }
    }

    /// Indices into [`Self::all`].
    pub fn near(&self, floor: usize) -> impl Iterator<Item = usize> {
        let at = |entry: u32| self.entries.get(entry as usize);
        std::iter::successors(at(self.heads[floor]), move |entry| at(entry.1))
            .map(|entry| entry.0 as usize)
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

pub(super) fn erode(
    field: &mut Heightfield,
    raster: &Raster,
    boundary: &mut Boundary,
    plan: &Plan,
) {
    find_edges(field, &mut boundary.all);
    boundary.heads.clear();
    boundary.heads.resize(field.floors.len(), NONE);
    boundary.sides.clear();
    boundary.sides.resize(field.floors.len() + 8, 0);
    boundary.entry_count = 0;
    let widths = half_widths(plan);
    let most_entries = widths
        .iter()
        .map(|&half| 2 * half as usize + 1)
        .sum::<usize>();
    for index in 0..boundary.all.len() {
        if boundary.entry_count + most_entries > boundary.entries.len() {
            boundary
                .entries
                .resize(boundary.entry_count + 8 * most_entries, (0, 0));
        }
        let edge = boundary.all[index];
        let blocker = blocker(field, raster, edge, plan);
        // A wall is in the next cell, but a drop may start anywhere in the boundary edge's own.
        let widths = &widths[usize::from(!blocker.is_drop)..];
        let erode_from = [
            erode_from::<0>,
            erode_from::<1>,
            erode_from::<2>,
            erode_from::<3>,
        ][edge.side];
        erode_from(index, blocker, widths, boundary, field, plan);
    }
}

#[inline(never)]
fn find_edges(field: &Heightfield, edges: &mut Vec<BoundaryEdge>) {
    edges.clear();
    let Rectangle { min, max } = field.window;
    for (z, row) in field.rows(field.window) {
        let sides_within = u32::from(z < max.y) << SOUTH | u32::from(z > min.y) << NORTH;
        for (floor, &neighbors) in (row.start..).zip(&field.neighbors[row]) {
            // Only `NONE` has its highest bit set.
            let missing = u32x4::from(neighbors).cast_signed().to_bitmask();
            if missing == 0 {
                continue;
            }
            let cell = field.cell_of(floor, z);
            let mut sides = missing
                & (sides_within
                    | u32::from(cell.x < max.x) << EAST
                    | u32::from(cell.x > min.x) << WEST);
            while sides != 0 {
                let side = sides.trailing_zeros() as usize;
                edges.push(BoundaryEdge { cell, floor, side });
                sides &= sides - 1;
            }
        }
    }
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
fn erode_from<const SIDE: usize>(
    index: usize,
    blocker: Blocker,
    half_widths: &[i32],
    boundary: &mut Boundary,
    field: &mut Heightfield,
    plan: &Plan,
) {
    // With equal lengths, one check of an index serves all the lists, and also finds `NONE`.
    let neighbors = field.neighbors.as_slice();
    let mut walk = Walk::<SIDE> {
        edge: index as u32,
        neighbors,
        floors: &mut field.floors[..neighbors.len()],
        heads: &mut boundary.heads[..neighbors.len()],
        sides: &mut boundary.sides[..neighbors.len()],
        entries: &mut boundary.entries,
        entry_count: boundary.entry_count,
    };
    let (axis, back) = (SIDE % 2, (SIDE + 2) % 4);
    let first = boundary.all[index].floor;
    let mut middle = first;
    for (&half_width, row) in half_widths.iter().zip(0..) {
        if middle >= neighbors.len() {
            break;
        }
        let room = plan.radius.pow(2) - blocker.gap(axis, row * SIDES[back][axis]);
        walk.visit(middle, blocker.gap(1 - axis, 0) < room);
        // Sideways, a blocker lies within the cell of its edge.
        walk.go(
            middle,
            1 - axis,
            half_width,
            CELL / 2 - blocker.max[1 - axis],
            room,
        );
        walk.go(
            middle,
            3 - axis,
            half_width,
            blocker.min[1 - axis] - CELL / 2,
            room,
        );
        middle = neighbors[middle][back] as usize;
    }
    boundary.entry_count = walk.entry_count;
    note_past_corners::<SIDE>(first, half_widths[0], walk.sides, neighbors);
}

/// The lists that [`erode_from`] reads and writes.
struct Walk<'a, const SIDE: usize> {
    edge: u32,
    neighbors: &'a [[u32; 4]],
    floors: &'a mut [Floor],
    heads: &'a mut [u32],
    sides: &'a mut [u8],
    entries: &'a mut [(u32, u32)],
    entry_count: usize,
}

impl<const SIDE: usize> Walk<'_, SIDE> {
    #[inline(always)]
    fn visit(&mut self, floor: usize, is_blocked: bool) {
        let state = &mut self.floors[floor].state;
        *state = select_unpredictable(is_blocked, FloorState::Blocked, *state);
        self.sides[floor] |= 1 << SIDE;
        let next = std::mem::replace(&mut self.heads[floor], self.entry_count as u32);
        self.entries[self.entry_count] = (self.edge, next);
        self.entry_count += 1;
    }

    /// Visits up to so many floors on one side of a floor, whose centre is `gap` past the blocker.
    /// It blocks those where the square of that gap is less than `room`.
    #[inline(always)]
    fn go(&mut self, mut floor: usize, side: usize, steps: i32, mut gap: i32, room: i32) {
        for _ in 0..steps {
            floor = self.neighbors[floor][side] as usize;
            if floor >= self.neighbors.len() {
                break;
            }
            gap += CELL;
            self.visit(floor, gap * gap < room);
        }
    }
}

/// Seen from the mouth of a turned door, the jambs are not quite on opposite sides.
#[inline(always)]
fn note_past_corners<const SIDE: usize>(
    first: usize,
    half_width: i32,
    sides: &mut [u8],
    neighbors: &[[u32; 4]],
) {
    let step = |floor: usize, side: usize| {
        Some(neighbors[floor][side] as usize).filter(|&it| it < neighbors.len())
    };
    for sideways in [1 - SIDE % 2, 3 - SIDE % 2] {
        let mut beside = first;
        for _ in 0..half_width {
            let Some(next) = step(beside, sideways) else {
                break;
            };
            beside = next;
            let mut floor = beside;
            for _ in 0..PAST_CORNERS {
                let Some(next) = step(floor, SIDE) else {
                    break;
                };
                floor = next;
                sides[floor] |= 1 << SIDE;
            }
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
            let [least, most] = fragment.extent(cell + SIDES[side]);
            (min, max) = (min.min(least), max.max(most));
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
        let [min, max] = fragment.extent(cell);
        [CELL - max.x, CELL - max.y, min.x, min.y][side]
    });
    let nearer = beyond - SIDES[side] * shortfall.min().unwrap_or(0);
    Blocker {
        min: beyond.min(nearer),
        max: beyond.max(nearer) + CELL,
        is_drop: true,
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
        fn the_floors_between_walls_are_those_with_edges_on_opposite_sides(
            sides in prop::collection::vec(0..16_u8, 48),
            (first, count) in (0..20_usize, 0..=20_usize),
        ) {
            let is_between =
                |&floor: &usize| [0b0101, 0b1010].iter().any(|it| sides[floor] & it == *it);
            let expected: Vec<usize> = (first..first + count).filter(is_between).collect();
            let mut found = Vec::new();
            let boundary = Boundary { sides, ..Boundary::default() };
            boundary.for_each_between_walls(first..first + count, |floor| found.push(floor));
            prop_assert_eq!(found, expected);
        }
    }
}
