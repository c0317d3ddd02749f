//! Stage 6: open floors are partitioned into layers, none of which overlaps itself.
//!
//! A layer is a 2D grid that can be traced and triangulated, holes included. Layers are made of
//! whole runs along X, so the seam between two of them is always straight.

use glam::{I8Vec2, IVec2};
use petgraph::unionfind::UnionFind;

use super::point::Point;
use super::shifts;
use crate::bake::heightfield::{EAST, Heightfield, NONE, NORTH, SOUTH, WEST};
use crate::bake::plan::{Rectangle, SUBCELLS};

/// The height of a corner that no cell of the layer touches.
pub(super) const UNKNOWN: i32 = i32::MIN;

/// Floors in a row, each a step east of the last.
struct Run {
    start: IVec2,
    first_floor: usize,
    last_floor: usize,
    length: i32,
}

impl Run {
    fn end(&self) -> i32 {
        self.start.x + self.length
    }
}

/// The connections from one run to another in the row before.
#[derive(Clone, Copy)]
struct Join {
    south: u32,
    north: u32,
    steps: i32,
}

pub(super) struct Partition {
    runs: Vec<Run>,
    run_of: Vec<u32>,
    layer_of_run: Vec<u32>,
}

/// The grids of one layer, with a border of empty cells. A corner has the index of the cell whose
/// lowest corner it is.
pub(super) struct Layer {
    pub origin: IVec2,
    pub size: IVec2,
    pub floors: Vec<u32>,
    pub heights: Vec<i32>,
    /// The cells whose east side is on a contour, in order.
    pub east_edges: Vec<usize>,
    pub is_flat: bool,
    /// Empty unless the layer has a narrow place.
    pub shifts: Vec<Option<I8Vec2>>,
}

impl Layer {
    #[inline]
    pub fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    #[inline]
    pub fn point(&self, corner: IVec2) -> Point {
        Point {
            at: corner * SUBCELLS,
            height: self.heights[self.index(corner)],
            is_shifted: false,
        }
    }

    #[inline]
    pub fn contour_point(&self, corner: IVec2) -> Point {
        let mut point = self.point(corner);
        if let Some(Some(by)) = self.shifts.get(self.index(corner)) {
            point.at += by.as_ivec2();
            point.is_shifted = true;
        }
        point
    }
}

impl Partition {
    pub fn new(field: &Heightfield) -> Self {
        let (runs, run_of, mut joins) = find_runs(field);
        joins.sort_by_key(|join| (join.south, join.north));
        let mut conflicts = find_conflicts(field, &runs, &joins);
        let mut layers = UnionFind::<u32>::new(runs.len());
        for Join { north, south, .. } in joins {
            let mut pair = [layers.find_mut(north), layers.find_mut(south)];
            pair.sort_by_key(|&layer| conflicts[layer as usize].len());
            let [few, many] = pair;
            if few != many
                && conflicts[few as usize]
                    .iter()
                    .all(|&run| layers.find(run) != many)
            {
                layers.union(few, many);
                let mut both = std::mem::take(&mut conflicts[many as usize]);
                both.append(&mut conflicts[few as usize]);
                conflicts[layers.find(few) as usize] = both;
            }
        }
        Self {
            runs,
            run_of,
            layer_of_run: layers.into_labeling(),
        }
    }

    /// `None` for a floor that is not open, or not in the tile.
    pub fn layer_of(&self, floor: usize) -> Option<u32> {
        self.layer_of_run.get(self.run_of[floor] as usize).copied()
    }

    pub fn layers(&self, field: &Heightfield) -> impl Iterator<Item = Layer> {
        let mut members: Vec<Vec<&Run>> = vec![Vec::new(); self.runs.len()];
        for (run, &layer) in self.runs.iter().zip(&self.layer_of_run) {
            members[layer as usize].push(run);
        }
        let mut shifts = shifts::by_layer(field, |floor| self.layer_of(floor))
            .into_iter()
            .peekable();
        let layers = members.into_iter().zip(0..);
        layers
            .filter(|(runs, _)| !runs.is_empty())
            .map(move |(runs, id)| {
                let mut layer = build_layer(&runs, field);
                while let Some(shift) = shifts.next_if(|shift| shift.layer == id) {
                    let index = layer.index(shift.corner - layer.origin);
                    layer.shifts.resize(layer.floors.len(), None);
                    layer.shifts[index] = Some(shift.by.as_i8vec2());
                }
                layer
            })
    }
}

/// The runs, row after row; the run of each floor; and the joins between runs.
fn find_runs(field: &Heightfield) -> (Vec<Run>, Vec<u32>, Vec<Join>) {
    let mut runs: Vec<Run> = Vec::new();
    let mut run_of = vec![NONE; field.floors.len()];
    let mut joins: Vec<Join> = Vec::new();
    for (z, row) in field.rows(field.inner) {
        for first_floor in row.clone() {
            if run_of[first_floor] != NONE || !field.is_open(first_floor) {
                continue;
            }
            let south = runs.len() as u32;
            let mut run = Run {
                start: field.cell_of(first_floor, z),
                first_floor,
                last_floor: first_floor,
                length: 0,
            };
            let mut join = Join {
                south,
                north: NONE,
                steps: 0,
            };
            let mut floor = first_floor;
            while floor < row.end && field.is_open(floor) {
                run_of[floor] = south;
                (run.last_floor, run.length) = (floor, run.length + 1);
                let neighbors = field.neighbors[floor];
                let north = *run_of.get(neighbors[NORTH] as usize).unwrap_or(&NONE);
                if north != NONE {
                    if north != join.north {
                        joins.extend((join.steps > 0).then_some(join));
                        join = Join {
                            south,
                            north,
                            steps: 0,
                        };
                    }
                    join.steps += 1;
                }
                floor = neighbors[EAST] as usize;
            }
            joins.extend((join.steps > 0).then_some(join));
            runs.push(run);
        }
    }
    (runs, run_of, joins)
}

/// For each run, the runs that cannot share its layer: they overlap it, or touch it unconnected.
fn find_conflicts(field: &Heightfield, runs: &[Run], joins: &[Join]) -> Vec<Vec<u32>> {
    let is_diagonal_step = |from: usize, side: usize, to: usize| {
        [(NORTH, side), (side, NORTH)]
            .into_iter()
            .any(|(first, second)| {
                field
                    .neighbor(from, first)
                    .and_then(|between| field.neighbor(between, second))
                    == Some(to)
            })
    };
    let mut conflicts = vec![Vec::new(); runs.len()];
    for (index, run) in runs.iter().enumerate() {
        let earlier = runs[..index].iter().enumerate().rev();
        for (other_index, other) in
            earlier.take_while(|(_, other)| other.start.y >= run.start.y - 1)
        {
            let pair = (index as u32, other_index as u32);
            let conflict = match run.end().min(other.end()) - run.start.x.max(other.start.x) {
                ..0 => false,
                _ if other.start.y == run.start.y => true,
                0 if run.end() == other.start.x => {
                    !is_diagonal_step(run.last_floor, EAST, other.first_floor)
                }
                0 => !is_diagonal_step(run.first_floor, WEST, other.last_floor),
                overlap => !joins
                    .binary_search_by_key(&pair, |join| (join.south, join.north))
                    .is_ok_and(|join| joins[join].steps == overlap),
            };
            if conflict {
                conflicts[index].push(pair.1);
                conflicts[other_index].push(pair.0);
            }
        }
    }
    conflicts
}

fn build_layer(runs: &[&Run], field: &Heightfield) -> Layer {
    let spans = runs.iter().map(|run| Rectangle {
        min: run.start,
        max: run.start + IVec2::new(run.length - 1, 0),
    });
    let frame = spans.fold(Rectangle::EMPTY, Rectangle::union).grown(1);
    let size = frame.max - frame.min + 1;
    let (cells, width) = (frame.count() as usize, size.x as usize);
    let mut layer = Layer {
        origin: frame.min,
        size,
        floors: vec![NONE; cells],
        heights: vec![UNKNOWN; cells],
        east_edges: Vec::with_capacity(runs.len()),
        is_flat: true,
        shifts: Vec::new(),
    };
    for run in runs {
        let mut floor = run.first_floor;
        let (first, length) = (layer.index(run.start - frame.min), run.length as usize);
        let (north, south) = layer.heights[first..].split_at_mut(width);
        // The first floor to touch a corner gives it its height. Rows come from the north, and the
        // runs of one row do not touch, so only northern corners can have one already.
        if north[0] == UNKNOWN {
            north[0] = field.corner_height(floor, WEST);
        }
        south[0] = field.corner_height(floor, SOUTH);
        let east_corners = north[1..].iter_mut().zip(&mut south[1..]);
        let cells = layer.floors[first..][..length].iter_mut().zip(east_corners);
        let mut area = field.floors[floor].area;
        for (index, (cell, (north, south))) in cells.enumerate() {
            *cell = floor as u32;
            if field.floors[floor].area != area {
                area = field.floors[floor].area;
                layer.east_edges.push(first + index - 1);
            }
            if *north == UNKNOWN {
                *north = field.corner_height(floor, NORTH);
            }
            *south = field.corner_height(floor, EAST);
            floor = field.neighbors[floor][EAST] as usize;
        }
        layer.east_edges.push(first + length - 1);
    }
    let level = layer.point(runs[0].start - frame.min).height;
    layer.is_flat = layer
        .heights
        .iter()
        .all(|&height| height == level || height == UNKNOWN);
    layer
}
