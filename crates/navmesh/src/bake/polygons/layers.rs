//! Stage 6: open floors are partitioned into layers, none of which overlaps itself.
//!
//! A layer is a 2D grid that can be traced and triangulated, holes included. Layers are made of
//! whole runs along X, so the seam between two of them is always straight.

use glam::{I8Vec2, IVec2};
use petgraph::unionfind::UnionFind;
use wide::i32x8;

use super::point::Point;
use super::runs::{Join, Run, find_runs};
use super::shifts;
use crate::bake::heightfield::{EAST, Heightfield, NONE, NORTH, SOUTH, WEST};
use crate::bake::plan::{Rectangle, SUBCELLS};

/// The height of a corner that no cell of the layer touches.
pub(super) const UNKNOWN: i32 = i32::MIN;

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
        let (runs, run_of, joins) = find_runs(field);
        let mut conflicts = find_conflicts(field, &runs, &joins);
        let mut layers = UnionFind::<u32>::new(runs.len());
        for Join { north, south, .. } in joins {
            let mut pair = [layers.find_mut(north), layers.find_mut(south)];
            if conflicts[pair[1] as usize].len() < conflicts[pair[0] as usize].len() {
                pair.reverse();
            }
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
        let members = self.layer_of_run.iter().zip(0..);
        let mut members: Vec<(u32, u32)> = members.map(|(&layer, run)| (layer, run)).collect();
        members.sort_unstable();
        let mut shifts = shifts::by_layer(field, |floor| self.layer_of(floor))
            .into_iter()
            .peekable();
        let (mut runs, mut done) = (Vec::with_capacity(members.len()), 0);
        std::iter::from_fn(move || {
            let id = members.get(done)?.0;
            let own = members[done..].iter().take_while(|member| member.0 == id);
            runs.clear();
            runs.extend(own.map(|member| &self.runs[member.1 as usize]));
            done += runs.len();
            let mut layer = build_layer(&runs, field);
            while let Some(shift) = shifts.next_if(|shift| shift.layer == id) {
                let index = layer.index(shift.corner - layer.origin);
                layer.shifts.resize(layer.floors.len(), None);
                layer.shifts[index] = Some(shift.by.as_i8vec2());
            }
            Some(layer)
        })
    }
}

/// For each run, the runs that cannot share its layer: they overlap it, or touch it unconnected.
fn find_conflicts(field: &Heightfield, runs: &[Run], mut joins: &[Join]) -> Vec<Vec<u32>> {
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
        let count = joins
            .iter()
            .take_while(|it| it.south == index as u32)
            .count();
        let own_joins = joins.split_off(..count).unwrap_or_default();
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
                overlap => !own_joins
                    .iter()
                    .any(|join| join.north == pair.1 && join.steps == overlap),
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
        add_run(&mut layer, run, field);
    }
    let level = layer.point(runs[0].start - frame.min).height;
    // Within a row there is no early exit, so that it is vectorized.
    let is_level = |all: bool, &height: &i32| all & ((height == level) | (height == UNKNOWN));
    layer.is_flat = layer
        .heights
        .chunks(width)
        .all(|row| row.iter().fold(true, is_level));
    layer
}

/// Gives a layer the cells of a run, and the heights of their corners.
///
/// The first floor to touch a corner gives it its height. Rows come from the north, and the runs of
/// one row do not touch, so only northern corners can have one already.
fn add_run(layer: &mut Layer, run: &Run, field: &Heightfield) {
    let (first, length) = (layer.index(run.start - layer.origin), run.length as usize);
    let (north, south) = layer.heights[first..].split_at_mut(layer.size.x as usize);
    let cells = &mut layer.floors[first..][..length];
    run.list_floors(cells, field);
    let is_one_area = inner_corners(cells, &mut south[1..length], field);
    if north[0] == UNKNOWN {
        north[0] = field.corner_height(run.first_floor, WEST);
    }
    south[0] = field.corner_height(run.first_floor, SOUTH);
    for (heights, side) in [(north, NORTH), (south, EAST)] {
        // Most are known by now, so they are checked a block at a time.
        for (heights, cells) in heights[1..=length].chunks_mut(8).zip(cells.chunks(8)) {
            if heights
                .as_array::<8>()
                .is_some_and(|it| !i32x8::from(*it).simd_eq(i32x8::splat(UNKNOWN)).any())
            {
                continue;
            }
            for (height, &floor) in heights.iter_mut().zip(cells) {
                if *height == UNKNOWN {
                    *height = field.corner_height(floor as usize, side);
                }
            }
        }
    }
    if !is_one_area {
        let area = |index: usize| field.floors[cells[index] as usize].area;
        let changes = (0..length - 1).filter(|&index| area(index) != area(index + 1));
        layer.east_edges.extend(changes.map(|index| first + index));
    }
    layer.east_edges.push(first + length - 1);
}

/// Gives the heights of the southern corners between the floors of a run, where four floors meet.
/// Returns whether the run has only one area.
#[inline(never)]
fn inner_corners(run: &[u32], corners: &mut [i32], field: &Heightfield) -> bool {
    /// Lower than any two heights together.
    const MISSING: i32 = i32::MIN / 2;
    let floors = field.floors.as_slice();
    let neighbors = &field.neighbors[..floors.len()];
    let with_south = |floor: usize| {
        let south = floors.get(neighbors[floor][SOUTH] as usize);
        south.map_or(MISSING, |south| south.height + floors[floor].height)
    };
    let (area, mut differences) = (floors[run[0] as usize].area.0, 0);
    let mut west = with_south(run[0] as usize);
    for (&floor, corner) in run[1..].iter().zip(corners) {
        let east = with_south(floor as usize);
        differences |= floors[floor as usize].area.0 ^ area;
        if west != MISSING && east != MISSING {
            *corner = (west + east) >> 2;
        }
        west = east;
    }
    differences == 0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bake::heightfield::CORNERS;
    use crate::bake::{arbitrary, neighbors};

    proptest! {
        #![proptest_config(arbitrary::config())]

        #[test]
        fn each_open_floor_is_in_one_layer_whose_corners_have_the_first_floors_height(
            mut field in arbitrary::heightfield(),
        ) {
            neighbors::connect(&mut field, &arbitrary::plan());
            let mut found = Vec::new();
            for layer in Partition::new(&field).layers(&field) {
                let mut expected = vec![UNKNOWN; layer.heights.len()];
                for cell in (Rectangle { min: IVec2::ZERO, max: layer.size - 1 }).places() {
                    let floor = layer.floors[layer.index(cell)];
                    if floor == NONE {
                        continue;
                    }
                    prop_assert!(field.floors_at(layer.origin + cell).contains(&(floor as usize)));
                    found.push(floor as usize);
                    for (side, corner) in CORNERS.into_iter().enumerate() {
                        let height = &mut expected[layer.index(cell + corner)];
                        if *height == UNKNOWN {
                            *height = field.corner_height(floor as usize, side);
                        }
                    }
                }
                prop_assert_eq!(layer.heights, expected);
            }
            found.sort_unstable();
            let floors = field.rows(field.inner).flat_map(|(_, row)| row);
            prop_assert_eq!(found, floors.filter(|&it| field.is_open(it)).collect::<Vec<_>>());
        }
    }
}
