//! Stage 5: islands that are too small are dropped, also those that lie across tiles.

use std::collections::BTreeMap;

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::heightfield::{FloorState, Heightfield, SIDES, WEST};
use super::plan::Plan;

/// Identifies a floor across tiles, by its cell and its height.
pub(crate) type FloorKey = ([i32; 2], i32);

/// Connected floors of one tile that are too few to keep, unless they continue in other tiles.
#[derive(Debug, PartialEq)]
pub(crate) struct SmallRegion {
    cells: u32,
    /// The connections that leave the tile or the bounds, each from one floor to another.
    pub exits: Vec<(FloorKey, FloorKey)>,
}

/// Drops the small islands that lie wholly within the tile, and the small regions that `also`
/// accepts. Returns the other small regions.
pub(crate) fn drop_small(
    field: &mut Heightfield,
    plan: &Plan,
    also: impl Fn(&SmallRegion) -> bool,
) -> Vec<SmallRegion> {
    const UNSEEN: u32 = 0;
    let mut small_regions = Vec::new();
    let mut dropped = Vec::new();
    let mut seen_by = vec![UNSEEN; field.floors.len()];
    let mut members = Vec::new();
    let mut search = UNSEEN;
    let mut visit = |floor: usize, z: i32| {
        if seen_by[floor] != UNSEEN || !field.is_open(floor) {
            return;
        }
        // A search only leaves floors unvisited if it found enough, so this island is large.
        if let Some(&west) = seen_by.get(field.neighbors[floor][WEST] as usize)
            && west != UNSEEN
        {
            seen_by[floor] = west;
            return;
        }
        search += 1;
        seen_by[floor] = search;
        members.clear();
        members.push((floor, field.cell_of(floor, z)));
        let mut exits = Vec::new();
        let mut done = 0;
        while let Some(&(floor, cell)) = members.get(done) {
            done += 1;
            if members.len() >= plan.smallest_island as usize {
                return;
            }
            for (side, offset) in SIDES.into_iter().enumerate() {
                let Some(next) = field.neighbor(floor, side) else {
                    continue;
                };
                let spot =
                    |floor: usize, cell: IVec2| (cell.to_array(), field.floors[floor].height);
                match field.floors[next].state {
                    FloorState::Open if field.inner.contains(cell + offset) => {
                        match seen_by[next] {
                            UNSEEN => {
                                seen_by[next] = search;
                                members.push((next, cell + offset));
                            }
                            earlier if earlier != search => return,
                            _ => {}
                        }
                    }
                    FloorState::Open | FloorState::OutOfBounds => {
                        exits.push((spot(floor, cell), spot(next, cell + offset)))
                    }
                    FloorState::Blocked | FloorState::Dropped => {}
                }
            }
        }
        let region = SmallRegion {
            cells: members.len() as u32,
            exits,
        };
        if region.exits.is_empty() || also(&region) {
            dropped.extend(members.iter().map(|member| member.0));
        } else {
            small_regions.push(region);
        }
    };
    for (z, row) in field.rows(field.inner) {
        row.for_each(|floor| visit(floor, z));
    }
    for floor in dropped {
        field.floors[floor].state = FloorState::Dropped;
    }
    small_regions
}

/// For each small region, whether the whole island that it belongs to is too small.
pub(super) fn too_small(small_regions: &[&SmallRegion], plan: &Plan) -> Vec<bool> {
    let spots = small_regions
        .iter()
        .enumerate()
        .flat_map(|(index, region)| region.exits.iter().map(move |exit| (exit.0, index)));
    let region_at: BTreeMap<FloorKey, usize> = spots.collect();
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
