//! Makes a mesh from a bake, and gives the other modules its tile cache.

use std::sync::Arc;

use crate::bake::{BakeError, BakeProgress, BakeReport, BakeSettings, Chunk, Level, bake_level};
use crate::mesh::NavMesh;
use crate::tile_cache::{ChangeError, LoadedChunk, TileCache};

impl NavMesh {
    /// Bakes the surface of a level on which an agent can stand.
    ///
    /// With feature `rayon`, tiles bake in parallel on the current pool. The result depends neither
    /// on the number of threads nor on the order of the triangles. For several sizes of agent, bake
    /// a mesh for each.
    ///
    /// # Errors
    /// If a setting, vertex or index is not valid, the level is too large, or nothing is walkable.
    #[doc(alias("build", "generate"))]
    pub fn bake(level: &Level, settings: &BakeSettings) -> Result<Self, BakeError> {
        Self::bake_with_progress(level, settings, |_| {}).map(|(mesh, _)| mesh)
    }

    /// Like [`Self::bake`], but calls `progress` after each tile, and reports what was left out.
    ///
    /// # Errors
    /// As for [`Self::bake`].
    pub fn bake_with_progress(
        level: &Level,
        settings: &BakeSettings,
        mut progress: impl FnMut(BakeProgress) + Send,
    ) -> Result<(Self, BakeReport), BakeError> {
        let (chunk, report) = bake_level(level, settings, &mut progress)?;
        Ok((Self::from_chunk(chunk), report))
    }

    pub(crate) fn from_chunk(chunk: Chunk) -> Self {
        let tiles = chunk.tiles.values().map(|tile| Arc::clone(&tile.mesh));
        let mut mesh = Self::from_tiles(chunk.plan.tile_size, chunk.plan.joining_height(), tiles);
        let mut cache = TileCache::new(&chunk.plan);
        cache.chunks.insert(
            chunk.id,
            LoadedChunk {
                chunk: Arc::new(chunk),
                edits: Vec::new(),
                links: Vec::new(),
            },
        );
        mesh.cache = Some(Arc::new(cache));
        mesh.generate_all_links(None);
        mesh
    }

    /// The settings that the mesh was baked with, with the sizes of cells and tiles filled in and
    /// without bounds. A mesh of ready-made polygons has none.
    pub fn bake_settings(&self) -> Option<&BakeSettings> {
        self.cache.as_ref().map(|cache| &cache.plan.settings)
    }

    pub(super) fn tile_cache(&self) -> Result<&TileCache, ChangeError> {
        self.cache.as_deref().ok_or(ChangeError::ReadyMade)
    }

    pub(super) fn tile_cache_mut(&mut self) -> Result<&mut TileCache, ChangeError> {
        self.cache
            .as_mut()
            .map(Arc::make_mut)
            .ok_or(ChangeError::ReadyMade)
    }
}
