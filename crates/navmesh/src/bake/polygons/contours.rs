//! Stage 7: the contours of a layer, and the borders between its areas, are traced cell by cell.

use std::ops::Range;

use glam::IVec2;

use super::layers::{Layer, Partition};
use super::point::Point;
use crate::bake::heightfield::{CORNERS, FloorState, Heightfield, SIDES};
use crate::tile::Area;

/// What lies across an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    Wall,
    /// Another area of the same layer.
    Area(Area),
    /// Another layer, tile or chunk, which must find the same edge from its side.
    Seam(Option<u32>, Area),
}

/// A part of a contour with `area` on its left. It meets other chains only at its ends.
pub(super) struct Chain {
    pub points: Range<usize>,
    pub area: Area,
    pub beyond: Beyond,
}

pub(super) struct Contours {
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
    layer: &'a Layer,
    partition: &'a Partition,
    field: &'a Heightfield,
    /// A bit for each side of each cell.
    traced: Vec<u8>,
}

pub(super) fn trace(layer: &Layer, partition: &Partition, field: &Heightfield) -> Contours {
    let mut tracer = Tracer {
        layer,
        partition,
        field,
        traced: vec![0; layer.floors.len()],
    };
    let mut contours = Contours {
        points: Vec::with_capacity(6 * layer.east_edges.len()),
        chains: Vec::with_capacity(16),
    };
    let width = layer.size.x as usize;
    // Every loop has an edge that faces east.
    for &index in &layer.east_edges {
        if tracer.traced[index] & 1 == 0 {
            let area = field.floors[layer.floors[index] as usize].area;
            let edges = tracer.follow(IVec2::new((index % width) as i32, (index / width) as i32));
            contours.add_loop(edges, area, layer);
        }
    }
    contours
}

impl Tracer<'_> {
    fn area_at(&self, cell: IVec2) -> Option<Area> {
        let floor = self.layer.floors[self.layer.index(cell)];
        Some(self.field.floors.get(floor as usize)?.area)
    }

    fn beyond(&self, cell: IVec2, side: usize) -> Beyond {
        if let Some(area) = self.area_at(cell + SIDES[side]) {
            return Beyond::Area(area);
        }
        let floor = self.layer.floors[self.layer.index(cell)] as usize;
        match self
            .field
            .neighbor(floor, side)
            .map(|next| (next, self.field.floors[next]))
        {
            Some((next, floor))
                if matches!(floor.state, FloorState::Open | FloorState::OutOfBounds) =>
            {
                Beyond::Seam(self.partition.layer_of(next), floor.area)
            }
            _ => Beyond::Wall,
        }
    }

    /// Goes once round, from the east side of `start`, keeping its area on the left.
    fn follow(&mut self, start: IVec2) -> Vec<Edge> {
        let own = self.area_at(start);
        let (mut cell, mut side) = (start, 0);
        let mut beyond = self.beyond(cell, side);
        let mut edges = Vec::with_capacity(2 * self.layer.size.element_sum() as usize);
        loop {
            self.traced[self.layer.index(cell)] |= 1 << side;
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
            // Two cells that touch only at this corner: a second contour passes through it.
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

impl Contours {
    fn add_loop(&mut self, mut edges: Vec<Edge>, area: Area, layer: &Layer) {
        // A loop that meets no other starts at its lowest corner, which simplification would keep
        // anyway.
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
                self.points.push(layer.contour_point(start));
                self.points
                    .extend(stretch.iter().map(|edge| layer.contour_point(edge.end)));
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
