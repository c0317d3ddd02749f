//! Stage 7: the edges of a sheet, and the borders between its areas, are traced cell by cell.

use std::ops::Range;

use glam::IVec2;

use super::Point;
use super::sheets::{Partition, Sheet};
use crate::bake::ground::{CORNERS, Footing, Ground, NONE, SIDES};
use crate::tile::Area;

/// What lies across an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    Wall,
    /// Another area of the same sheet.
    Area(Area),
    /// Another sheet, tile or chunk, which must find the same edge from its side.
    Seam(Option<u32>, Area),
}

/// A stretch of outline with `area` on its left, which meets others only at its ends.
pub(super) struct Chain {
    pub points: Range<usize>,
    pub area: Area,
    pub beyond: Beyond,
}

#[derive(Default)]
pub(super) struct Outline {
    pub points: Vec<Point>,
    pub chains: Vec<Chain>,
}

/// One side of one cell.
struct Edge {
    end: IVec2,
    beyond: Beyond,
    ends_chain: bool,
}

struct Tracer<'a> {
    sheet: &'a Sheet,
    partition: &'a Partition,
    ground: &'a Ground,
    areas: Vec<Option<Area>>,
    /// A bit for each side of each cell.
    traced: Vec<u8>,
}

pub(super) fn trace(sheet: &Sheet, partition: &Partition, ground: &Ground) -> Outline {
    let areas = sheet
        .floors
        .iter()
        .map(|&floor| (floor != NONE).then(|| ground.floors[floor as usize].area))
        .collect();
    let mut tracer = Tracer {
        sheet,
        partition,
        ground,
        areas,
        traced: vec![0; sheet.floors.len()],
    };
    let mut outline = Outline::default();
    let width = sheet.size.x as usize;
    // Every loop has an edge that faces east.
    for index in 0..sheet.floors.len() - 1 {
        if let Some(area) = tracer.areas[index]
            && tracer.areas[index + 1] != Some(area)
            && tracer.traced[index] & 1 == 0
        {
            let edges = tracer.follow(IVec2::new((index % width) as i32, (index / width) as i32));
            outline.add_loop(edges, area, sheet);
        }
    }
    outline
}

impl Tracer<'_> {
    fn area_at(&self, cell: IVec2) -> Option<Area> {
        self.areas[self.sheet.index(cell)]
    }

    fn beyond(&self, cell: IVec2, side: usize) -> Beyond {
        if let Some(area) = self.area_at(cell + SIDES[side]) {
            return Beyond::Area(area);
        }
        let floor = self.sheet.floors[self.sheet.index(cell)] as usize;
        match self
            .ground
            .step(floor, side)
            .map(|next| (next, self.ground.floors[next]))
        {
            Some((next, floor))
                if matches!(floor.footing, Footing::Open | Footing::OutOfBounds) =>
            {
                Beyond::Seam(self.partition.sheet_of(next), floor.area)
            }
            _ => Beyond::Wall,
        }
    }

    /// Goes once round, from the east side of `start`, keeping its area on the left.
    fn follow(&mut self, start: IVec2) -> Vec<Edge> {
        let own = self.area_at(start);
        let (mut cell, mut side) = (start, 0);
        let mut beyond = self.beyond(cell, side);
        let mut edges = Vec::new();
        loop {
            self.traced[self.sheet.index(cell)] |= 1 << side;
            let ahead = cell + SIDES[(side + 1) % 4];
            let diagonal = ahead + SIDES[side];
            let (next_cell, next_side) = if self.area_at(ahead) != own {
                (cell, (side + 1) % 4)
            } else if self.area_at(diagonal) == own {
                (diagonal, (side + 3) % 4)
            } else {
                (ahead, side)
            };
            let next_beyond = self.beyond(next_cell, next_side);
            // Two cells that touch only at this corner: a second outline passes through it.
            let pinched = next_cell == cell && self.area_at(diagonal) != self.area_at(ahead);
            let seam_turns = next_side != side && matches!(beyond, Beyond::Seam(..));
            edges.push(Edge {
                end: cell + CORNERS[side],
                beyond,
                ends_chain: next_beyond != beyond || pinched || seam_turns,
            });
            (cell, side, beyond) = (next_cell, next_side, next_beyond);
            if (cell, side) == (start, 0) {
                return edges;
            }
        }
    }
}

impl Outline {
    fn add_loop(&mut self, mut edges: Vec<Edge>, area: Area, sheet: &Sheet) {
        // A loop that meets nothing starts at its least corner, which any simplification would keep.
        let least = || (0..edges.len()).min_by_key(|&edge| edges[edge].end.to_array());
        let last = edges
            .iter()
            .position(|edge| edge.ends_chain)
            .or_else(least)
            .unwrap_or(0);
        let mut start = edges[last].end;
        edges.rotate_left(last + 1);
        for stretch in edges.split_inclusive(|edge| edge.ends_chain) {
            let beyond = stretch[0].beyond;
            // A border between areas is traced from both sides, and kept once.
            if !matches!(beyond, Beyond::Area(other) if other < area) {
                let first = self.points.len();
                self.points.push(sheet.outline_point(start));
                self.points
                    .extend(stretch.iter().map(|edge| sheet.outline_point(edge.end)));
                self.chains.push(Chain {
                    points: first..self.points.len(),
                    area,
                    beyond,
                });
            }
            start = stretch[stretch.len() - 1].end;
        }
    }
}
