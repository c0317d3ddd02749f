//! A bake of a level that comes in pieces, which can be done again a tile at a time.
//!
//! Once every touched tile has been baked again, the tiles depend on the pieces alone, and not on
//! the changes that led to them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;

use super::chunk::{BakedTile, Chunk};
use super::draft::Draft;
use super::facets::{Facets, TileKey};
use super::heightfield::FloorState;
use super::islands::{self, SmallRegion};
use super::plan::{Plan, Rectangle};
use super::voxels::Voxelizer;
use crate::collect::CollectByInserting;
use crate::parallel::map_tiles_with;

#[derive(Clone, Debug)]
pub(crate) struct PieceBake {
    /// With the bounds.
    pub plan: Plan,
    pieces: BTreeMap<u64, Arc<Facets>>,
    tiles: BTreeMap<TileKey, BakedTile>,
    /// The tiles with a small island that continues into another tile, and so depends on it.
    border_islands: BTreeMap<TileKey, BorderIslands>,
}

#[derive(Clone, Debug)]
struct BorderIslands {
    /// The tile before any of those islands is dropped.
    whole: BakedTile,
    small_regions: Arc<[SmallRegion]>,
    /// For each of `small_regions`, whether it is currently dropped.
    dropped: Vec<bool>,
}

impl PieceBake {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            pieces: BTreeMap::new(),
            tiles: BTreeMap::new(),
            border_islands: BTreeMap::new(),
        }
    }

    pub fn contains(&self, key: u64) -> bool {
        self.pieces.contains_key(&key)
    }

    /// Adds, replaces or removes a piece, and returns the tiles whose triangles changed.
    pub fn replace(&mut self, key: u64, new: Option<Arc<Facets>>) -> Vec<TileKey> {
        let old = match &new {
            Some(facets) => self.pieces.insert(key, Arc::clone(facets)),
            None => self.pieces.remove(&key),
        };
        let both = old.iter().chain(&new);
        let touched: BTreeSet<TileKey> = both
            .flat_map(|facets| facets.by_tile.keys().copied())
            .collect_by_inserting();
        let differs = |&tile: &TileKey| {
            let [old, new] =
                [&old, &new].map(|piece| piece.iter().flat_map(|all| all.in_tile(tile.into())));
            !old.eq(new)
        };
        touched.into_iter().filter(differs).collect()
    }

    /// Bakes these tiles. Returns them, with any others that gained or lost a small island by it.
    pub fn bake(&mut self, tiles: &[TileKey]) -> Vec<TileKey> {
        let drafts = map_tiles_with(tiles, |voxelizer, &tile| self.draft(voxelizer, tile.into()));
        let mut has_border_islands = false;
        for (&tile, draft) in tiles.iter().zip(drafts) {
            has_border_islands |=
                self.border_islands.remove(&tile).is_some() || !draft.small_regions.is_empty();
            let Some(whole) = draft.tile else {
                self.tiles.remove(&tile);
                continue;
            };
            self.tiles.insert(tile, whole.clone());
            if !draft.small_regions.is_empty() {
                let islands_here = BorderIslands {
                    whole,
                    dropped: vec![false; draft.small_regions.len()],
                    small_regions: draft.small_regions.into(),
                };
                self.border_islands.insert(tile, islands_here);
            }
        }
        let mut changed = tiles.to_vec();
        if has_border_islands {
            changed.extend(self.drop_islands_across_tiles());
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    fn draft(&self, voxelizer: &mut Voxelizer, tile: IVec2) -> Draft {
        let facets = || self.pieces.values().flat_map(|piece| piece.in_tile(tile));
        let (field, lost) = voxelizer.build_heightfield(tile, &mut facets(), &self.plan);
        let small_regions = islands::drop_small(field, &self.plan);
        let kept = BakedTile::kept(facets(), &self.plan);
        Draft::new(field, kept, small_regions, lost, &self.plan)
    }

    /// Returns the tiles that this changed.
    fn drop_islands_across_tiles(&mut self) -> Vec<TileKey> {
        let border_islands = self.border_islands.values();
        let small_regions: Vec<&SmallRegion> = border_islands
            .flat_map(|tile| tile.small_regions.iter())
            .collect();
        let mut verdicts = islands::too_small(&small_regions, &self.plan).into_iter();
        let mut changed = Vec::new();
        for (&tile, islands_here) in &mut self.border_islands {
            let dropped: Vec<bool> = verdicts
                .by_ref()
                .take(islands_here.small_regions.len())
                .collect();
            if dropped == islands_here.dropped {
                continue;
            }
            let mut field = islands_here.whole.unpack(&self.plan);
            for (region, _) in islands_here
                .small_regions
                .iter()
                .zip(&dropped)
                .filter(|it| *it.1)
            {
                region.set_state(&mut field, FloorState::Dropped);
            }
            let facets = Arc::clone(&islands_here.whole.facets);
            self.tiles
                .insert(tile, BakedTile::new(&field, facets, &self.plan));
            islands_here.dropped = dropped;
            changed.push(tile);
        }
        changed
    }

    /// The tiles as they now stand, unless there are neither pieces nor tiles.
    pub fn chunk(&self) -> Option<Chunk> {
        if self.pieces.is_empty() && self.tiles.is_empty() {
            return None;
        }
        let covered = self.pieces.values().map(|piece| piece.footprint);
        let baked = self.tiles.keys().map(|&tile| Rectangle::at(tile.into()));
        let footprint = covered
            .chain(baked)
            .fold(Rectangle::EMPTY, Rectangle::union);
        let tiles = self.tiles.values().cloned();
        Some(Chunk {
            pieces: Some(self.pieces.values().cloned().collect()),
            ..Chunk::new(self.plan.clone(), footprint, tiles, None)
        })
    }
}
