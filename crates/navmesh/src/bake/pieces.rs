//! A bake of a level that comes in pieces, which can be done again a tile at a time.
//!
//! Once every touched tile has been baked again, the tiles depend on the pieces alone, and not on
//! the changes that led to them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;

use super::islands::{self, Scrap};
use super::{BakedTile, Chunk, Draft, Facets, Plan, Rectangle, TileKey, map_tiles, voxels};

#[derive(Clone, Debug)]
pub(crate) struct PieceBake {
    /// With the bounds.
    pub plan: Plan,
    pieces: BTreeMap<u64, Arc<Facets>>,
    tiles: BTreeMap<TileKey, BakedTile>,
    /// The tiles with a small island that goes on into another tile, and so depends on it.
    crossings: BTreeMap<TileKey, Crossing>,
}

#[derive(Clone, Debug)]
struct Crossing {
    /// The tile with all of those islands.
    whole: BakedTile,
    scraps: Arc<[Scrap]>,
    /// For each of `scraps`, whether the tile in use lacks it.
    dropped: Vec<bool>,
}

impl PieceBake {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            pieces: BTreeMap::new(),
            tiles: BTreeMap::new(),
            crossings: BTreeMap::new(),
        }
    }

    pub fn contains(&self, key: u64) -> bool {
        self.pieces.contains_key(&key)
    }

    /// Puts in, replaces or takes out a piece, and returns the tiles whose triangles that changes.
    pub fn replace(&mut self, key: u64, new: Option<Arc<Facets>>) -> Vec<TileKey> {
        let old = match &new {
            Some(facets) => self.pieces.insert(key, Arc::clone(facets)),
            None => self.pieces.remove(&key),
        };
        let both = old.iter().chain(&new);
        let touched: BTreeSet<TileKey> = both
            .flat_map(|facets| facets.by_tile.keys().copied())
            .collect();
        let differs = |&tile: &TileKey| {
            let [old, new] =
                [&old, &new].map(|piece| piece.iter().flat_map(|all| all.in_tile(tile.into())));
            !old.eq(new)
        };
        touched.into_iter().filter(differs).collect()
    }

    /// Bakes these tiles. Returns them, with any others that gained or lost a small island by it.
    pub fn bake(&mut self, tiles: &[TileKey]) -> Vec<TileKey> {
        let drafts = map_tiles(tiles, |&tile| self.draft(tile.into()));
        let mut has_crossings = false;
        for (&tile, draft) in tiles.iter().zip(drafts) {
            has_crossings |= self.crossings.remove(&tile).is_some() || !draft.scraps.is_empty();
            let Some(whole) = draft.tile else {
                self.tiles.remove(&tile);
                continue;
            };
            self.tiles.insert(tile, whole.clone());
            if !draft.scraps.is_empty() {
                let crossing = Crossing {
                    whole,
                    dropped: vec![false; draft.scraps.len()],
                    scraps: draft.scraps.into(),
                };
                self.crossings.insert(tile, crossing);
            }
        }
        let mut changed = tiles.to_vec();
        if has_crossings {
            changed.extend(self.drop_islands_across_tiles());
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    fn draft(&self, tile: IVec2) -> Draft {
        let facets = self.pieces.values().flat_map(|piece| piece.in_tile(tile));
        let (mut ground, losses) = voxels::ground(tile, facets, &self.plan);
        let scraps = islands::drop_small(&mut ground, &self.plan, |_| false);
        Draft::new(&ground, scraps, losses, &self.plan)
    }

    /// Returns the tiles that this changed.
    fn drop_islands_across_tiles(&mut self) -> Vec<TileKey> {
        let crossings = self.crossings.values();
        let scraps: Vec<&Scrap> = crossings.flat_map(|tile| tile.scraps.iter()).collect();
        let mut verdicts = islands::too_small(&scraps, &self.plan).into_iter();
        let mut changed = Vec::new();
        for (&tile, crossing) in &mut self.crossings {
            let dropped: Vec<bool> = verdicts.by_ref().take(crossing.scraps.len()).collect();
            if dropped == crossing.dropped {
                continue;
            }
            let mut ground = crossing.whole.unpack(&self.plan);
            islands::drop_small(&mut ground, &self.plan, |scrap| {
                let mut known = crossing.scraps.iter().zip(&dropped);
                known.any(|(own, &is_dropped)| is_dropped && own == scrap)
            });
            self.tiles.insert(tile, BakedTile::new(&ground, &self.plan));
            crossing.dropped = dropped;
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
