//! A level whose own triangles come, go and move.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{ChangeError, Changes, ChunkId, DirtyTiles, Loaded, keys_within};
use crate::NavMesh;
use crate::bake::{Facets, Level, PieceBake, Plan, Scope, TileKey};

/// The pieces are baked ground, so a saved state holds nothing of this.
#[derive(Clone, Debug)]
pub(super) struct Pieces {
    bake: PieceBake,
    /// The chunk that holds their tiles.
    pub chunk: Option<u64>,
    dirty: DirtyTiles,
    /// Those of `dirty` that wait for a new piece.
    pub arriving: BTreeSet<TileKey>,
    /// Whether the pieces get the odd tile of a budget that they share with other changes.
    has_turn: bool,
}

impl Pieces {
    pub fn new(plan: Plan) -> Self {
        Self {
            bake: PieceBake::new(plan),
            chunk: None,
            dirty: DirtyTiles::default(),
            arriving: BTreeSet::new(),
            has_turn: false,
        }
    }
}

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
        let changes = self.changes()?;
        let pieces = changes.pieces.as_ref().ok_or(ChangeError::BakedWhole)?;
        let facets = Facets::new(piece, Scope::Addition, &pieces.bake.plan)?;
        for chunk in changes.chunks().filter(|own| Some(own.id) != pieces.chunk) {
            if let Some(&tile) = keys_within(&chunk.tiles, facets.footprint).first() {
                return Err(ChangeError::Overlap {
                    tile: tile.into(),
                    tile_size: changes.plan.tile_size,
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
        self.changes.as_ref()?.pieces.as_deref()
    }

    fn pieces_mut(&mut self) -> Option<&mut Pieces> {
        self.changes_mut().ok()?.pieces.as_mut().map(Arc::make_mut)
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
        if let Ok(changes) = self.changes_mut() {
            changes.renew_piece_chunk();
            for tile in &changed {
                changes.built.remove(tile);
            }
            let meshes = changes.rebuild(&changed);
            self.replace_tiles(meshes);
        }
        // Whoever waited for a tile must look again, even if it came out as it was.
        if has_arrivals {
            self.note_change();
        }
        count
    }
}

impl Changes {
    fn renew_piece_chunk(&mut self) {
        let Some(pieces) = self.pieces.as_mut().map(Arc::make_mut) else {
            return;
        };
        let chunk = pieces.bake.chunk();
        if let Some(old) = std::mem::replace(&mut pieces.chunk, chunk.as_ref().map(|new| new.id)) {
            self.chunks.remove(&old);
        }
        let is_streamed = chunk.is_none() || !self.chunks.is_empty();
        if let Some(chunk) = chunk {
            let loaded = Loaded {
                chunk: Arc::new(chunk),
                edits: Vec::new(),
                links: Vec::new(),
            };
            self.chunks.insert(loaded.chunk.id, loaded);
        }
        // That decides whether added geometry past the edge of the level has any ground.
        if std::mem::replace(&mut self.is_streamed, is_streamed) != is_streamed {
            let added = self
                .edits
                .by_id()
                .values()
                .filter(|edit| edit.geometry().is_some());
            for edit in added.cloned().collect::<Vec<_>>() {
                self.mark_dirty(&edit);
            }
        }
    }
}
