//! A level made of pieces that can be added, replaced and removed.

use std::sync::Arc;

use crate::bake::{Facets, Level, Scope, TileKey};
use crate::ids::ChunkId;
use crate::mesh::NavMesh;
use crate::tile_cache::{ChangeError, Pieces, keys_within};

impl NavMesh {
    /// Adds a piece of the level to a mesh that began [empty](Self::empty), in place of any piece
    /// with the same `key`. [`Self::update`] then bakes the tiles whose triangles have changed.
    ///
    /// Unlike [added geometry](Self::add_geometry), pieces are baked ground: a saved state does
    /// not hold them, and fits any mesh with the same pieces, whatever their keys and history.
    /// A closed solid must lie within one piece.
    ///
    /// # Errors
    /// If the triangles are not valid or lie over a loaded chunk, or the mesh did not begin empty.
    pub fn set_piece(&mut self, key: u64, piece: &Level) -> Result<(), ChangeError> {
        let cache = self.tile_cache()?;
        let pieces = cache.pieces.as_ref().ok_or(ChangeError::BakedWhole)?;
        let facets = Facets::new(piece, Scope::Addition, &pieces.bake.plan)?;
        for chunk in cache.chunks().filter(|own| Some(own.id) != pieces.chunk) {
            if let Some(&tile) = keys_within(&chunk.tiles, facets.footprint).first() {
                return Err(ChangeError::Overlap {
                    tile: tile.into(),
                    tile_size: cache.plan.tile_size,
                    loaded: ChunkId(chunk.id),
                });
            }
        }
        self.replace_piece(key, Some(facets));
        Ok(())
    }

    /// Removes a piece of the level, and says whether it was there.
    pub fn remove_piece(&mut self, key: u64) -> bool {
        let is_there = self.pieces().is_some_and(|own| own.bake.contains(key));
        if is_there {
            self.replace_piece(key, None);
        }
        is_there
    }

    /// How many of the [waiting tiles](Self::pending_tiles) wait because of a changed piece.
    pub fn pending_piece_tiles(&self) -> usize {
        self.pieces().map_or(0, |pieces| pieces.dirty.order.len())
    }

    fn pieces(&self) -> Option<&Pieces> {
        self.cache.as_ref()?.pieces.as_deref()
    }

    fn pieces_mut(&mut self) -> Option<&mut Pieces> {
        self.tile_cache_mut()
            .ok()?
            .pieces
            .as_mut()
            .map(Arc::make_mut)
    }

    fn replace_piece(&mut self, key: u64, facets: Option<Facets>) {
        let Some(pieces) = self.pieces_mut() else {
            return;
        };
        let is_new = !pieces.bake.contains(key);
        for tile in pieces.bake.replace(key, facets.map(Arc::new)) {
            pieces.dirty.push(tile);
            pieces.arriving.extend(is_new.then_some(tile));
        }
    }

    /// Bakes tiles that pieces have touched, and returns how many. It leaves up to half of
    /// `budget` to other changes, so that a door need not wait for a whole town.
    pub(super) fn update_pieces(&mut self, budget: usize) -> usize {
        let waiting = self.pending_piece_tiles();
        if waiting == 0 {
            return 0;
        }
        let others = self.pending_tiles() - waiting;
        let Some(pieces) = self.pieces_mut() else {
            return 0;
        };
        pieces.has_turn = !pieces.has_turn;
        let half = budget / 2 + (budget % 2) * usize::from(pieces.has_turn);
        let count = waiting.min(half.max(budget.saturating_sub(others)));
        let tiles: Vec<TileKey> = std::iter::from_fn(|| pieces.dirty.pop())
            .take(count)
            .collect();
        if tiles.is_empty() {
            return 0;
        }
        let arriving = pieces.arriving.len();
        for tile in &tiles {
            pieces.arriving.remove(tile);
        }
        let has_arrivals = pieces.arriving.len() < arriving;
        let changed = pieces.bake.bake(&tiles);
        if let Ok(cache) = self.tile_cache_mut() {
            cache.renew_piece_chunk();
            for tile in &changed {
                cache.built.remove(tile);
            }
            let meshes = cache.rebuild(&changed);
            self.install_tiles(meshes);
        }
        // Agents that waited for a tile need a new revision, even if the tile did not change.
        if has_arrivals {
            self.bump_revision();
        }
        count
    }
}
