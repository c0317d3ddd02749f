//! The walkable floors of a tile, column by column, like Recast's compact heightfield. The voxel
//! stages make it and the polygon stages read it.

use std::ops::Range;

use glam::IVec2;

use super::plan::{Plan, Rectangle, SUBCELLS};
use crate::tile::Area;

/// The four sides of a cell, each a quarter turn from the last.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
pub(crate) const EAST: usize = 0;
pub(crate) const SOUTH: usize = 1;
pub(crate) const WEST: usize = 2;
pub(crate) const NORTH: usize = 3;
/// The corner of a cell at which each side ends, going anticlockwise.
pub(crate) const CORNERS: [IVec2; 4] = [IVec2::ONE, IVec2::Y, IVec2::ZERO, IVec2::X];
/// Marks a missing index.
pub(crate) const NONE: u32 = u32::MAX;

/// Whether an agent's centre may be on a floor, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloorState {
    Open,
    /// Too near a wall, a drop or an obstacle.
    Blocked,
    /// Walkable, but outside this bake's bounds.
    OutOfBounds,
    /// Part of an island that was too small.
    Dropped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Floor {
    pub height: i32,
    /// Capped at [`Plan::open_sky`].
    pub headroom: i32,
    pub area: Area,
    pub state: FloorState,
    /// Its column's place in its row of the window.
    pub x: u16,
}

/// Moves a corner of a floor in a narrow place off the grid, to the exact edge of the walkable
/// area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shift {
    pub cell: IVec2,
    /// The floor's height.
    pub height: i32,
    /// An index into [`CORNERS`].
    pub corner: usize,
    /// In [`SUBCELLS`].
    pub by: IVec2,
}

impl Shift {
    /// Under half a cell along each axis, so that the sides of cells can never cross.
    pub const MAX: i32 = SUBCELLS / 2 - 1;
}

/// A tile and a margin around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heightfield {
    pub tile: IVec2,
    /// The tile's own cells.
    pub inner: Rectangle,
    /// The tile's cells and the margin.
    pub window: Rectangle,
    pub width: usize,
    /// Where each column's floors start, and where the last one's end.
    pub starts: Vec<u32>,
    /// Lowest first within a column.
    pub floors: Vec<Floor>,
    /// For each floor and side, the neighbouring floor that an agent can step to.
    pub neighbors: Vec<[u32; 4]>,
    /// For floors of the tile itself.
    pub shifts: Vec<Shift>,
}

impl Heightfield {
    /// Makes it the empty heightfield of a tile, to which columns are then added.
    pub fn reset(&mut self, tile: IVec2, margin: i32, plan: &Plan) {
        self.tile = tile;
        self.inner = plan.cells_of(tile);
        self.window = self.inner.grown(margin);
        self.width = (plan.tile_cells + 2 * margin) as usize;
        self.starts.clear();
        self.starts.resize(self.width * self.width + 1, 0);
        self.floors.clear();
        self.floors.reserve(self.width * self.width * 5 / 4);
        self.neighbors.clear();
        self.shifts.clear();
    }

    #[inline]
    pub fn column_at(&self, cell: IVec2) -> usize {
        let local = cell - self.window.min;
        local.y as usize * self.width + local.x as usize
    }

    #[inline]
    pub fn floors_in(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    #[inline]
    pub fn floors_at(&self, cell: IVec2) -> Range<usize> {
        self.floors_in(self.column_at(cell))
    }

    pub fn floor_at(&self, cell: IVec2, height: i32) -> Option<usize> {
        self.floors_at(cell)
            .find(|&floor| self.floors[floor].height == height)
    }

    #[inline]
    pub fn is_open(&self, floor: usize) -> bool {
        self.floors[floor].state == FloorState::Open
    }

    #[inline]
    pub fn neighbor(&self, floor: usize, side: usize) -> Option<usize> {
        let next = self.neighbors[floor][side];
        (next != NONE).then_some(next as usize)
    }

    /// The floors of some cells of the window, a row at a time, each with its Z.
    #[inline]
    pub fn rows(&self, cells: Rectangle) -> impl Iterator<Item = (i32, Range<usize>)> {
        let Rectangle { min, max } = cells;
        (min.y..max.y + 1).map(move |z| {
            (
                z,
                self.floors_at(min.with_y(z)).start..self.floors_at(max.with_y(z)).end,
            )
        })
    }

    /// The cell of a floor in a row.
    #[inline]
    pub fn cell_of(&self, floor: usize, z: i32) -> IVec2 {
        IVec2::new(self.window.min.x + i32::from(self.floors[floor].x), z)
    }

    /// The floors that meet at the corner after `side`, going round from `floor` by that side.
    #[inline(always)]
    pub fn around_corner(&self, floor: usize, side: usize) -> [Option<usize>; 4] {
        let next = (side + 1) % 4;
        let (first, second) = (self.neighbor(floor, side), self.neighbor(floor, next));
        let across = first
            .and_then(|first| self.neighbor(first, next))
            .or_else(|| self.neighbor(second?, side));
        let first = first.or_else(|| self.neighbor(across?, (next + 2) % 4));
        let second = second.or_else(|| self.neighbor(across?, (side + 2) % 4));
        [Some(floor), first, across, second]
    }

    /// The mean height of the floors that meet at the corner after `side`.
    #[inline(always)]
    pub fn corner_height(&self, floor: usize, side: usize) -> i32 {
        let next = (side + 1) % 4;
        let height = |floor: u32| Some(self.floors.get(floor as usize)?.height);
        let [first, second] = [side, next].map(|side| self.neighbors[floor][side]);
        if let (Some(one), Some(other)) = (height(first), height(second))
            && let Some(across) = height(self.neighbors[first as usize][next])
        {
            return (self.floors[floor].height + one + other + across) >> 2;
        }
        self.corner_height_at_edge(floor, side)
    }

    #[cold]
    fn corner_height_at_edge(&self, floor: usize, side: usize) -> i32 {
        let [_, first, across, second] = self.around_corner(floor, side);
        let (mut sum, mut count) = (self.floors[floor].height, 1);
        for other in [first, second, across].into_iter().flatten() {
            sum += self.floors[other].height;
            count += 1;
        }
        sum.div_euclid(count)
    }
}
