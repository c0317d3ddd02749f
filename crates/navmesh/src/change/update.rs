//! Rebuilding the tiles that changes have touched.

use crate::bake::{BakedTile, Chunk, Rectangle, TileKey};
use crate::mesh::NavMesh;

impl NavMesh {
    /// Rebuilds up to `budget` of the tiles that changes have touched, those that have waited
    /// longest first, and returns how many. Call it once a tick.
    ///
    /// With nothing to rebuild it takes a step of [`Self::refresh_landmarks`] instead.
    pub fn update(&mut self, budget: usize) -> usize {
        let baked = self.update_pieces(budget);
        let count = (budget - baked).min(self.pending_tiles() - self.pending_piece_tiles());
        if baked + count == 0 {
            self.refresh_landmarks();
        } else if let Ok(cache) = self.tile_cache_mut() {
            let tiles: Vec<TileKey> = std::iter::from_fn(|| cache.dirty.pop())
                .take(count)
                .collect();
            let meshes = cache.rebuild(&tiles);
            self.install_tiles(meshes);
        }
        baked + count
    }

    /// Rebuilds every tile that changes have touched.
    pub fn finish_changes(&mut self) {
        if self.pending_tiles() > 0 {
            self.update(usize::MAX);
        }
    }

    /// How many tiles are waiting for [`Self::update`].
    #[doc(alias("dirty_tiles"))]
    pub fn pending_tiles(&self) -> usize {
        let cache = self.cache.as_ref();
        cache.map_or(0, |cache| cache.dirty.order.len()) + self.pending_piece_tiles()
    }

    /// All the ground as one chunk, with added geometry but without obstacles and volumes.
    pub(crate) fn merged_chunk(&self) -> Option<Chunk> {
        if self.pending_piece_tiles() > 0 {
            let mut finished = self.clone();
            finished.finish_changes();
            return finished.merged_chunk();
        }
        let mut cache = self.cache.as_deref()?.clone();
        let pending: Vec<TileKey> = cache.dirty.order.iter().copied().collect();
        cache.rebuild(&pending);
        let rebaked: Vec<&BakedTile> = cache
            .built
            .values()
            .filter_map(|built| built.rebaked.as_ref())
            .collect();
        let only = self.only_chunk().ok();
        if let Some(chunk) = only.filter(|_| rebaked.is_empty()) {
            return Some(chunk.as_ref().clone());
        }
        let grown = rebaked
            .iter()
            .filter(|tile| !tile.mesh.polygons.is_empty())
            .map(|tile| Rectangle::at(tile.mesh.coordinates));
        let footprint = cache
            .chunks()
            .map(|chunk| chunk.footprint)
            .chain(grown)
            .fold(Rectangle::EMPTY, Rectangle::union);
        let tiles = cache
            .chunks()
            .flat_map(|chunk| chunk.tiles.values())
            .chain(rebaked);
        let tiles = tiles
            .filter(|tile| footprint.contains(tile.mesh.coordinates))
            .cloned();
        Some(Chunk::new(
            only.map_or(&cache.plan, |chunk| &chunk.plan).clone(),
            footprint,
            tiles,
            None,
        ))
    }
}
