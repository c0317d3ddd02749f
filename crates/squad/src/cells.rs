//! The walkable ground as a graph of cells, found only as far as it is explored.
//!
//! A cell is the walkable point nearest to a point of a square lattice. So a corridor narrower than
//! the lattice has cells too, and each floor of a building has its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::error::{Error, check_point, check_range};
use crate::world::Ground;

/// In cells. No point is further from the lattice than half a diagonal.
const SNAP: f32 = 0.71;

/// In cells. Two diagonal neighbors that snapped away from each other are two diagonals apart.
pub(crate) const LONGEST_LINK: f32 = 3.0;

/// In metres. Points of one column that differ by less in height are on one floor.
const SAME_FLOOR: f32 = 0.25;

/// The most cells from the middle of a graph to its edge, which bounds its memory.
const MAX_RADIUS: f32 = 256.0;

/// In cells: how far from the ground a start or a goal may be.
const END_REACH: f32 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub position: Vec3,
    pub column: IVec2,
    /// Each neighbor with the walk to it, or `None` until they have been looked for.
    pub links: Option<Vec<(usize, f32)>>,
}

#[derive(Clone, Debug)]
pub(crate) struct CellGraph {
    pub cell_size: f32,
    /// The first is the origin of the lattice.
    pub cells: Vec<Cell>,
    columns: BTreeMap<[i32; 2], Vec<usize>>,
}

pub(crate) fn check_size(
    cell_size: f32,
    range_field: &'static str,
    range: f32,
) -> Result<(), Error> {
    check_range("cell_size", cell_size, 0.01, 1000.0)?;
    check_range(range_field, range, cell_size, MAX_RADIUS * cell_size)
}

pub(crate) fn locate_end(
    point: Vec3,
    cell_size: f32,
    ground: &(impl Ground + ?Sized),
) -> Result<Vec3, Error> {
    let point = check_point("position", point)?;
    ground
        .locate(point, END_REACH * cell_size)
        .ok_or(Error::OffGround(point))
}

fn block_round(column: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| column.wrapping_add(IVec2::new(index % 3 - 1, index / 3 - 1)))
}

impl CellGraph {
    pub fn new(origin: Vec3, cell_size: f32) -> Self {
        Self::from_cells(
            cell_size,
            [Cell {
                position: origin,
                column: IVec2::ZERO,
                links: None,
            }],
        )
    }

    pub fn from_cells(cell_size: f32, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut graph = Self {
            cell_size,
            cells: Vec::new(),
            columns: BTreeMap::new(),
        };
        for cell in cells {
            graph.add(cell);
        }
        graph
    }

    fn add(&mut self, cell: Cell) -> usize {
        let index = self.cells.len();
        self.columns
            .entry(cell.column.into())
            .or_default()
            .push(index);
        self.cells.push(cell);
        index
    }

    fn in_column(&self, column: IVec2) -> impl Iterator<Item = usize> {
        self.columns
            .get(&column.to_array())
            .into_iter()
            .flatten()
            .copied()
    }

    /// The known cells of the nine columns round a point, on every floor.
    pub fn near(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let column = ((point - self.cells[0].position).xz() / self.cell_size + 0.5).floor();
        block_round(column.as_ivec2()).flat_map(|column| self.in_column(column))
    }

    /// The known cells that could have a link to this one.
    pub fn beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        block_round(self.cells[cell].column).flat_map(|column| self.in_column(column))
    }

    pub fn links(&self, cell: usize) -> &[(usize, f32)] {
        self.cells[cell].links.as_deref().unwrap_or_default()
    }

    /// Finds a cell's neighbors if that is yet to do. Returns how often it asked the ground.
    pub fn expand(&mut self, cell: usize, ground: &(impl Ground + ?Sized)) -> u32 {
        if self.cells[cell].links.is_some() {
            return 0;
        }
        let (links, queries) = self.find_links(cell, ground, |_, _| true);
        self.cells[cell].links = Some(links);
        queries
    }

    /// A cell's neighbors with the walks to them, and how often it asked the ground. Of the cells
    /// that are known, it tries only those that are `wanted` at their distance in a straight line.
    pub fn find_links(
        &mut self,
        cell: usize,
        ground: &(impl Ground + ?Sized),
        wanted: impl Fn(usize, f32) -> bool,
    ) -> (Vec<(usize, f32)>, u32) {
        let (from, home) = (self.cells[cell].position, self.cells[cell].column);
        let (mut links, mut queries) = (Vec::with_capacity(8), 0);
        for column in block_round(home).filter(|&column| column != home) {
            let (known, position) = if let Some(known) = self.on_floor(column, from.y) {
                (Some(known), self.cells[known].position)
            } else {
                let point = self.cells[0].position.xz() + column.as_vec2() * self.cell_size;
                let point = Vec3::new(point.x, from.y, point.y);
                queries += 1;
                let Some(found) = ground.locate(point, SNAP * self.cell_size) else {
                    continue;
                };
                let known = self.on_floor(column, found.y);
                (known, known.map_or(found, |it| self.cells[it].position))
            };
            if known.is_some_and(|known| !wanted(known, from.distance(position))) {
                continue;
            }
            queries += 1;
            if let Some(distance) =
                ground.walking_distance(from, position, LONGEST_LINK * self.cell_size)
            {
                let neighbor = known.unwrap_or_else(|| {
                    self.add(Cell {
                        position,
                        column,
                        links: None,
                    })
                });
                links.push((neighbor, distance));
            }
        }
        (links, queries)
    }

    fn on_floor(&self, column: IVec2, height: f32) -> Option<usize> {
        (self.in_column(column))
            .find(|&cell| (self.cells[cell].position.y - height).abs() < SAME_FLOOR)
    }
}

/// Cells in order of a cost that is not negative, then of index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<(u32, usize)>>);

impl Queue {
    pub fn push(&mut self, cost: f32, cell: usize) {
        // The bits of such floats sort as their values do.
        self.0.push(Reverse((cost.to_bits(), cell)));
    }

    pub fn pop(&mut self) -> Option<(f32, usize)> {
        self.0
            .pop()
            .map(|Reverse((bits, cell))| (f32::from_bits(bits), cell))
    }
}
