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
    /// Capped at the agent's height plus its climb, above which it makes no difference.
    pub headroom: i32,
    pub area: Area,
    pub state: FloorState,
}

impl Floor {
    /// Whether the two are within a climb and share enough headroom.
    #[inline]
    fn connects_to(self, other: Self, plan: &Plan) -> bool {
        let rise = other.height - self.height;
        rise.abs() <= plan.climb
            && self.headroom - rise >= plan.height
            && other.headroom + rise >= plan.height
    }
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
#[derive(Clone, Debug)]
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
    /// An empty heightfield, to which columns are then added.
    pub fn new(tile: IVec2, margin: i32, plan: &Plan) -> Self {
        let inner = plan.cells_of(tile);
        let width = (plan.tile_cells + 2 * margin) as usize;
        let mut starts = Vec::with_capacity(width * width + 1);
        starts.push(0);
        Self {
            tile,
            inner,
            window: inner.grown(margin),
            width,
            starts,
            floors: Vec::with_capacity(2 * width * width),
            neighbors: Vec::new(),
            shifts: Vec::new(),
        }
    }

    #[inline]
    pub fn end_column(&mut self) {
        self.starts.push(self.floors.len() as u32);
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

    /// The floors of the tile itself, a row at a time.
    pub fn inner_rows(&self) -> impl Iterator<Item = Range<usize>> {
        let Rectangle { min, max } = self.inner;
        (min.y..=max.y)
            .map(move |z| self.floors_at(min.with_y(z)).start..self.floors_at(max.with_y(z)).end)
    }

    /// Calls `visit` with each floor of some cells of the window, row after row.
    #[inline]
    pub fn for_each_floor(&self, cells: Rectangle, mut visit: impl FnMut(IVec2, usize)) {
        for z in cells.min.y..=cells.max.y {
            let first = self.column_at(IVec2::new(cells.min.x, z));
            for (column, x) in (first..).zip(cells.min.x..cells.max.x + 1) {
                for floor in self.floors_in(column) {
                    visit(IVec2::new(x, z), floor);
                }
            }
        }
    }

    /// Connects the floors of adjacent columns.
    pub fn connect_neighbors(&mut self, plan: &Plan) {
        let mut neighbors = vec![[NONE; 4]; self.floors.len()];
        let (floors, width) = (self.floors.as_slice(), self.width);
        for z in 0..width {
            for x in 0..width {
                let column = z * width + x;
                let own = self.floors_in(column);
                if own.is_empty() {
                    continue;
                }
                let east = if x + 1 < width {
                    self.floors_in(column + 1)
                } else {
                    0..0
                };
                let south = if z + 1 < width {
                    self.floors_in(column + width)
                } else {
                    0..0
                };
                for from in own {
                    let here = floors[from];
                    for (side, others) in [(EAST, east.clone()), (SOUTH, south.clone())] {
                        if let Some(to) = others
                            .into_iter()
                            .find(|&to| here.connects_to(floors[to], plan))
                        {
                            neighbors[from][side] = to as u32;
                            neighbors[to][side + 2] = from as u32;
                        }
                    }
                }
            }
        }
        self.neighbors = neighbors;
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
    #[inline]
    pub fn corner_height(&self, floor: usize, side: usize) -> i32 {
        let [_, first, across, second] = self.around_corner(floor, side);
        let (mut sum, mut count) = (self.floors[floor].height, 1);
        for other in [first, second, across].into_iter().flatten() {
            sum += self.floors[other].height;
            count += 1;
        }
        if count == 4 {
            sum >> 2
        } else {
            sum.div_euclid(count)
        }
    }
}
