//! Stage 5: islands that are too small are dropped, also those that lie across tiles.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::heightfield::{FloorState, Heightfield, NONE, NORTH, SIDES, WEST};
use super::plan::Plan;

/// Identifies a floor across tiles, by its cell and its height.
pub(crate) type FloorKey = ([i32; 2], i32);

/// Connected floors of one tile that are too few to keep, unless they continue in other tiles.
#[derive(Debug, PartialEq)]
pub(crate) struct SmallRegion {
    cells: u32,
    /// The connections that leave the tile or the bounds, each from one floor to another.
    /// There is at least one.
    pub exits: Vec<(FloorKey, FloorKey)>,
}

impl SmallRegion {
    /// Opens or drops its floors, in a heightfield of its tile.
    pub fn set_state(&self, field: &mut Heightfield, state: FloorState) {
        let Some(start) = locate(self.exits[0].0, field) else {
            return;
        };
        let before = std::mem::replace(&mut field.floors[start.0].state, state);
        let mut pending = if before == state { vec![] } else { vec![start] };
        while let Some((floor, cell)) = pending.pop() {
            for (side, offset) in SIDES.into_iter().enumerate() {
                if let Some(next) = field.neighbor(floor, side)
                    && field.floors[next].state == before
                    && field.inner.contains(cell + offset)
                {
                    field.floors[next].state = state;
                    pending.push((next, cell + offset));
                }
            }
        }
    }
}

/// The floor that a key names, with its cell.
fn locate((cell, height): FloorKey, field: &Heightfield) -> Option<(usize, IVec2)> {
    Some((field.floor_at(cell.into(), height)?, cell.into()))
}

/// For each small region of a tile, whether its island is too small as far as the tile's margin
/// shows. It is only a guess at what [`too_small`] will say, since the margin is narrow.
pub(super) fn seem_too_small(
    small_regions: &[SmallRegion],
    field: &Heightfield,
    plan: &Plan,
) -> Vec<bool> {
    let mut guesses: Vec<bool> = Vec::new();
    let mut seen_by = Vec::new();
    for (region, number) in small_regions.iter().zip(0..) {
        seen_by.resize(field.floors.len(), NONE);
        let mut pending = Vec::from_iter(locate(region.exits[0].0, field).map(|it| it.0));
        let mut cells = 0;
        let guess = loop {
            let Some(floor) = pending.pop() else {
                break true;
            };
            match (field.floors[floor].state, seen_by[floor]) {
                (FloorState::OutOfBounds, _) => break false,
                (FloorState::Open, NONE) => seen_by[floor] = number,
                (FloorState::Open, earlier) if earlier != number => {
                    break guesses[earlier as usize];
                }
                _ => continue,
            }
            cells += 1;
            if cells >= plan.smallest_island {
                break false;
            }
            pending.extend((0..4).filter_map(|side| field.neighbor(floor, side)));
        };
        guesses.push(guess);
    }
    guesses
}

/// Drops the small islands that lie wholly within the tile, and returns the other small regions.
pub(crate) fn drop_small(field: &mut Heightfield, plan: &Plan) -> Vec<SmallRegion> {
    let (mut small_regions, mut dropped) = (Vec::new(), Vec::new());
    let mut search = Search {
        seen_by: vec![UNSEEN; field.floors.len()],
        number: UNSEEN,
        members: Vec::with_capacity(plan.smallest_island.min(256) as usize),
    };
    for (z, mut row) in field.rows(field.inner) {
        while let Some(floor) = search.next_start(field, row.clone()) {
            row.start = floor + 1;
            match search.small_region(field, floor, z, plan) {
                Some(region) if region.exits.is_empty() => {
                    dropped.extend(search.members.iter().map(|member| member.0));
                }
                region => small_regions.extend(region),
            }
        }
    }
    for floor in dropped {
        field.floors[floor].state = FloorState::Dropped;
    }
    small_regions
}

const UNSEEN: u32 = 0;
/// Stands for the fill of a floor that is known to be on a large island without one.
const LARGE: u32 = u32::MAX;

/// Flood fills that each stop once their island is known to be large enough.
struct Search {
    /// For each floor, the number of the fill that reached it.
    seen_by: Vec<u32>,
    number: u32,
    /// The floors of the latest fill, with their cells.
    members: Vec<(usize, IVec2)>,
}

impl Search {
    /// The first of some floors that is open and may be on a small island.
    #[inline(never)]
    fn next_start(&mut self, field: &Heightfield, row: Range<usize>) -> Option<usize> {
        let seen_by = &mut self.seen_by[..row.end];
        let (floors, neighbors) = (&field.floors[..row.end], &field.neighbors[..row.end]);
        for floor in row {
            if floors[floor].state == FloorState::Open && seen_by[floor] == UNSEEN {
                // A fill only leaves floors unvisited if it found enough, so this island is large.
                match seen_by.get(neighbors[floor][WEST] as usize) {
                    None | Some(&UNSEEN) => return Some(floor),
                    Some(_) => seen_by[floor] = LARGE,
                }
            }
        }
        None
    }

    /// The region around a floor in row `z`, unless it is large.
    fn small_region(
        &mut self,
        field: &Heightfield,
        floor: usize,
        z: i32,
        plan: &Plan,
    ) -> Option<SmallRegion> {
        self.number += 1;
        self.seen_by[floor] = self.number;
        self.members.clear();
        self.members.push((floor, field.cell_of(floor, z)));
        let key = |floor: usize, cell: IVec2| (cell.to_array(), field.floors[floor].height);
        let (mut exits, mut done) = (Vec::new(), 0);
        while let Some(&(floor, cell)) = self.members.get(done) {
            done += 1;
            // Most fills start just south of an earlier one.
            let north = self.seen_by.get(field.neighbors[floor][NORTH] as usize);
            if self.members.len() >= plan.smallest_island as usize
                || north.is_some_and(|&it| it != UNSEEN && it != self.number)
            {
                return None;
            }
            for (side, offset) in SIDES.into_iter().enumerate() {
                let Some(next) = field.neighbor(floor, side) else {
                    continue;
                };
                match field.floors[next].state {
                    FloorState::Open if field.inner.contains(cell + offset) => {
                        match self.seen_by[next] {
                            UNSEEN => {
                                self.seen_by[next] = self.number;
                                self.members.push((next, cell + offset));
                            }
                            earlier if earlier != self.number => return None,
                            _ => {}
                        }
                    }
                    FloorState::Open | FloorState::OutOfBounds => {
                        exits.push((key(floor, cell), key(next, cell + offset)));
                    }
                    FloorState::Blocked | FloorState::Dropped => {}
                }
            }
        }
        let cells = self.members.len() as u32;
        Some(SmallRegion { cells, exits })
    }
}

/// For each small region, whether the whole island that it belongs to is too small.
pub(super) fn too_small(small_regions: &[&SmallRegion], plan: &Plan) -> Vec<bool> {
    let mut region_at = BTreeMap::new();
    for (index, region) in small_regions.iter().enumerate() {
        region_at.extend(region.exits.iter().map(|exit| (exit.0, index)));
    }
    let mut islands = UnionFind::new(small_regions.len());
    let mut sizes: Vec<u32> = small_regions.iter().map(|region| region.cells).collect();
    for (index, region) in small_regions.iter().enumerate() {
        for (_, beyond) in &region.exits {
            match region_at.get(beyond) {
                Some(&other) => _ = islands.union(index, other),
                // It continues into a large region, or into another chunk.
                None => sizes[index] = u32::MAX,
            }
        }
    }
    let island_of = islands.into_labeling();
    let mut totals = vec![0_u32; small_regions.len()];
    for (&island, size) in island_of.iter().zip(sizes) {
        totals[island] = totals[island].saturating_add(size);
    }
    island_of
        .iter()
        .map(|&island| totals[island] < plan.smallest_island)
        .collect()
}
