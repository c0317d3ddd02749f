//! Loading and unloading chunks that were baked apart.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use crate::bake::{BakeError, BakeSettings, Chunk, Plan};
use crate::ids::ChunkId;
use crate::mesh::NavMesh;
use crate::tile::TileMesh;
use crate::tile_cache::{ChangeError, LoadedChunk, Pieces, TileCache};

impl NavMesh {
    /// A mesh with no ground yet, for [pieces](Self::set_piece) or for chunks that were baked with
    /// these settings.
    ///
    /// # Errors
    /// If a setting is not valid.
    pub fn empty(settings: &BakeSettings) -> Result<Self, BakeError> {
        let plan = Plan::new(settings)?;
        let mut mesh = Self::from_tiles(
            plan.tile_size,
            plan.joining_height(),
            Vec::<TileMesh>::new(),
        );
        mesh.cache = Some(Arc::new(TileCache {
            is_streamed: true,
            pieces: Some(Arc::new(Pieces::new(plan.clone()))),
            ..TileCache::new(&plan)
        }));
        Ok(mesh)
    }

    /// Adds a chunk's ground, links, obstacles and volumes, at once. It joins its neighbours, and
    /// this mesh's obstacles and volumes already apply to it.
    ///
    /// Bake each chunk with the same settings, but with [`BakeSettings::bounds`] of its own on
    /// multiples of the tile size, from geometry that reaches a few metres past those bounds,
    /// and past the longest jump.
    ///
    /// # Errors
    /// If the chunk was baked with other settings, or overlaps one that is loaded.
    pub fn load_chunk(&mut self, source: &Self) -> Result<ChunkId, ChangeError> {
        let chunk = source.only_chunk()?;
        let mut cache = self.tile_cache()?.clone();
        cache.check_fit(chunk)?;
        cache.is_streamed = true;
        cache.chunks.insert(
            chunk.id,
            LoadedChunk {
                chunk: Arc::clone(chunk),
                edits: Vec::new(),
                links: Vec::new(),
            },
        );
        let edits = source
            .requests()
            .map(|(_, request)| cache.set_edit(None, request.clone()));
        let edits = edits.collect::<Result<_, _>>()?;
        let meshes = cache.rebuild_around(chunk);
        self.cache = Some(Arc::new(cache));
        self.install_tiles(meshes);
        let links = source.links.added();
        let links = links.filter_map(|it| self.add_link(it.link).ok()).collect();
        self.tile_cache_mut()?.chunks.insert(
            chunk.id,
            LoadedChunk {
                chunk: Arc::clone(chunk),
                edits,
                links,
            },
        );
        Ok(ChunkId(chunk.id))
    }

    /// Removes a chunk and what came with it, at once, and says whether it was loaded.
    pub fn unload_chunk(&mut self, id: ChunkId) -> bool {
        let Ok(cache) = self.tile_cache_mut() else {
            return false;
        };
        let Some(loaded) = cache.chunks.remove(&id.0) else {
            return false;
        };
        cache.is_streamed = true;
        for edit in loaded.edits {
            cache.remove_edit(edit);
        }
        let meshes = cache.rebuild_around(&loaded.chunk);
        self.install_tiles(meshes);
        for link in loaded.links {
            self.remove_link(link);
        }
        true
    }

    /// The loaded chunks. A mesh fresh from a bake or a file is one chunk.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> {
        self.cache
            .iter()
            .flat_map(|cache| cache.chunks.keys())
            .map(|&id| ChunkId(id))
    }

    /// Whether the mesh streams and no loaded chunk covers a point, or a new piece has yet to be
    /// baked there. An agent there has not fallen off the mesh, and should wait for its ground.
    pub fn is_unloaded(&self, point: Vec3) -> bool {
        self.cache.as_ref().is_some_and(|cache| {
            let tile = (point.xz() / cache.plan.tile_size).floor().as_ivec2();
            let pieces = cache.pieces.as_ref();
            cache.is_streamed && cache.owner(tile).is_none()
                || pieces.is_some_and(|pieces| pieces.arriving.contains(&tile.to_array()))
        })
    }

    pub(super) fn only_chunk(&self) -> Result<&Arc<Chunk>, ChangeError> {
        let cache = self.tile_cache()?;
        let count = cache.chunks.len();
        cache
            .chunks()
            .next()
            .filter(|_| count == 1)
            .ok_or(ChangeError::NotOneChunk { count })
    }
}
