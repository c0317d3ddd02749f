//! Stage 5: islands that are too small are dropped, also those that lie across tiles.

use std::collections::BTreeMap;

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::ground::{Footing, Ground, SIDES, WEST};
use super::plan::Plan;

/// A floor, named so that every tile agrees: its cell and its height.
pub(crate) type Spot = ([i32; 2], i32);

/// Connected floors of one tile: too few to keep, unless they go on in other tiles.
#[derive(Debug, PartialEq)]
pub(crate) struct Scrap {
    cells: u32,
    /// Steps out of the tile or the bounds, as the spots that they are from and to.
    pub exits: Vec<(Spot, Spot)>,
}

/// Drops the small islands that lie wholly within the tile, and those scraps that `also` picks.
/// Returns the other scraps.
pub(crate) fn drop_small(
    ground: &mut Ground,
    plan: &Plan,
    also: impl Fn(&Scrap) -> bool,
) -> Vec<Scrap> {
    const UNSEEN: u32 = 0;
    let mut scraps = Vec::new();
    let mut dropped = Vec::new();
    let mut seen_by = vec![UNSEEN; ground.floors.len()];
    let mut members = Vec::new();
    let mut search = UNSEEN;
    ground.for_each_floor(ground.inner, |cell, floor| {
        if seen_by[floor] != UNSEEN || !ground.is_open(floor) {
            return;
        }
        // Only a search that found enough floors leaves any unexplored, so this is no small island.
        if let Some(west) = ground.step(floor, WEST)
            && seen_by[west] != UNSEEN
        {
            seen_by[floor] = seen_by[west];
            return;
        }
        search += 1;
        seen_by[floor] = search;
        members.clear();
        members.push((floor, cell));
        let mut exits = Vec::new();
        let mut done = 0;
        while let Some(&(floor, cell)) = members.get(done) {
            done += 1;
            if members.len() >= plan.smallest_island as usize {
                return;
            }
            for (side, offset) in SIDES.into_iter().enumerate() {
                let Some(next) = ground.step(floor, side) else {
                    continue;
                };
                let spot =
                    |floor: usize, cell: IVec2| (cell.to_array(), ground.floors[floor].height);
                match ground.floors[next].footing {
                    Footing::Open if ground.inner.contains(cell + offset) => match seen_by[next] {
                        UNSEEN => {
                            seen_by[next] = search;
                            members.push((next, cell + offset));
                        }
                        earlier if earlier != search => return,
                        _ => {}
                    },
                    Footing::Open | Footing::OutOfBounds => {
                        exits.push((spot(floor, cell), spot(next, cell + offset)))
                    }
                    Footing::Blocked | Footing::Dropped => {}
                }
            }
        }
        let scrap = Scrap {
            cells: members.len() as u32,
            exits,
        };
        if scrap.exits.is_empty() || also(&scrap) {
            dropped.extend(members.iter().map(|member| member.0));
        } else {
            scraps.push(scrap);
        }
    });
    for floor in dropped {
        ground.floors[floor].footing = Footing::Dropped;
    }
    scraps
}

/// For each scrap, whether the whole island that it is part of is too small.
pub(super) fn too_small(scraps: &[&Scrap], plan: &Plan) -> Vec<bool> {
    let spots = scraps
        .iter()
        .enumerate()
        .flat_map(|(index, scrap)| scrap.exits.iter().map(move |exit| (exit.0, index)));
    let scrap_at: BTreeMap<Spot, usize> = spots.collect();
    let mut islands = UnionFind::new(scraps.len());
    let mut sizes: Vec<u32> = scraps.iter().map(|scrap| scrap.cells).collect();
    for (index, scrap) in scraps.iter().enumerate() {
        for (_, beyond) in &scrap.exits {
            match scrap_at.get(beyond) {
                Some(&other) => _ = islands.union(index, other),
                // It goes on into something large, or into another chunk.
                None => sizes[index] = u32::MAX,
            }
        }
    }
    let island_of = islands.into_labeling();
    let mut totals = vec![0_u32; scraps.len()];
    for (&island, size) in island_of.iter().zip(sizes) {
        totals[island] = totals[island].saturating_add(size);
    }
    island_of
        .iter()
        .map(|&island| totals[island] < plan.smallest_island)
        .collect()
}
