//! Keeps the tile cache right as chunks come and go.

use std::sync::Arc;

use super::cache::{LoadedChunk, TileCache, keys_within, lacks_level_for};
use super::error::ChangeError;
use crate::bake::{Chunk, Plan, TileKey};
use crate::ids::ChunkId;
use crate::jump::JumpLimits;
use crate::tile::TileMesh;

impl TileCache {
    pub fn check_fit(&self, chunk: &Chunk) -> Result<(), ChangeError> {
        let shared = |plan: &Plan| {
            let jumps = plan
                .settings
                .jumps
                .unwrap_or(JumpLimits::new(0.0, 0.0, 0.0));
            [
                ("agent_radius", plan.settings.agent_radius),
                ("agent_height", plan.settings.agent_height),
                ("max_climb", plan.settings.max_climb),
                ("max_slope_degrees", plan.settings.max_slope_degrees),
                ("cell_size", plan.cell_size as f32),
                ("cell_height", plan.settings.cell_height.unwrap_or_default()),
                ("tile_size", plan.tile_size),
                ("jumps.distance", jumps.distance),
                ("jumps.up", jumps.up),
                ("jumps.down", jumps.down),
            ]
        };
        if let Some(((setting, chunk), (_, mesh))) = shared(&chunk.plan)
            .into_iter()
            .zip(shared(&self.plan))
            .find(|(a, b)| a != b)
        {
            return Err(ChangeError::OtherSettings {
                setting,
                chunk,
                mesh,
            });
        }
        for loaded in self.chunks() {
            let common = keys_within(&chunk.tiles, loaded.footprint);
            if let Some(&tile) = common.iter().find(|&tile| loaded.tiles.contains_key(tile)) {
                return Err(ChangeError::Overlap {
                    tile: tile.into(),
                    tile_size: self.plan.tile_size,
                    loaded: ChunkId(loaded.id),
                });
            }
        }
        if self
            .edits
            .by_id()
            .values()
            .any(|edit| lacks_level_for(chunk, edit))
        {
            return Err(ChangeError::NeedsLevel);
        }
        Ok(())
    }

    /// Rebuilds the tiles that loading or unloading a chunk can affect.
    pub fn rebuild_around(&mut self, chunk: &Chunk) -> Vec<Arc<TileMesh>> {
        let added = self
            .edits
            .by_id()
            .values()
            .filter_map(|edit| edit.geometry())
            .flat_map(|facets| facets.by_tile.keys());
        // Geometry past the edge of a mesh loses its ground when that mesh starts to stream.
        let is_affected = |&&tile: &&TileKey| {
            chunk.footprint.contains(tile.into()) || self.owner(tile.into()).is_none()
        };
        let mut tiles: Vec<TileKey> = added
            .chain(self.built.keys())
            .filter(is_affected)
            .chain(chunk.tiles.keys())
            .copied()
            .collect();
        tiles.sort_unstable();
        tiles.dedup();
        let is_rebuilt = |tile: &TileKey| tiles.binary_search(tile).is_ok();
        self.built.retain(|tile, _| !is_rebuilt(tile));
        self.dirty.order.retain(|tile| !is_rebuilt(tile));
        self.dirty.members.retain(|tile| !is_rebuilt(tile));
        self.rebuild(&tiles)
    }

    pub fn renew_piece_chunk(&mut self) {
        let Some(pieces) = self.pieces.as_mut().map(Arc::make_mut) else {
            return;
        };
        let chunk = pieces.bake.chunk();
        if let Some(old) = std::mem::replace(&mut pieces.chunk, chunk.as_ref().map(|new| new.id)) {
            self.chunks.remove(&old);
        }
        let is_streamed = chunk.is_none() || !self.chunks.is_empty();
        if let Some(chunk) = chunk {
            let loaded = LoadedChunk {
                chunk: Arc::new(chunk),
                edits: Vec::new(),
                links: Vec::new(),
            };
            self.chunks.insert(loaded.chunk.id, loaded);
        }
        // Streaming decides whether added geometry past the edge of the level is baked.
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
