//! Loading and unloading chunks that were baked apart.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::{ChangeError, Changes, Loaded, Pieces, keys_within, lacks_level_for};
use crate::NavMesh;
use crate::bake::{BakeError, BakeSettings, Chunk, Plan, TileKey};
use crate::tile::TileMesh;

/// A chunk of a mesh. It is a hash of the chunk's ground, so it is the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkId(pub(super) u64);

impl std::fmt::Display for ChunkId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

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
        mesh.changes = Some(Arc::new(Changes {
            is_streamed: true,
            pieces: Some(Arc::new(Pieces::new(plan.clone()))),
            ..Changes::new(&plan)
        }));
        Ok(mesh)
    }

    /// Adds a chunk's ground, links, obstacles and volumes, at once. It joins its neighbours, and
    /// this mesh's obstacles and volumes already apply to it.
    ///
    /// Bake each chunk with the same settings, but with [`BakeSettings::bounds`] of its own on
    /// multiples of the tile size, from geometry that reaches a few metres past those bounds.
    ///
    /// # Errors
    /// If the chunk was baked with other settings, or overlaps one that is loaded.
    pub fn load_chunk(&mut self, source: &Self) -> Result<ChunkId, ChangeError> {
        let chunk = source.only_chunk()?;
        let mut changes = self.changes()?.clone();
        changes.check_fit(chunk)?;
        changes.is_streamed = true;
        changes.chunks.insert(
            chunk.id,
            Loaded {
                chunk: Arc::clone(chunk),
                edits: Vec::new(),
                links: Vec::new(),
            },
        );
        let edits = source
            .requests()
            .map(|(_, request)| changes.put(None, request.clone()));
        let edits = edits.collect::<Result<_, _>>()?;
        self.replace_tiles(changes.rebuild_around(chunk));
        let links = source
            .links()
            .filter_map(|status| self.add_link(status.link).ok())
            .collect();
        changes.chunks.insert(
            chunk.id,
            Loaded {
                chunk: Arc::clone(chunk),
                edits,
                links,
            },
        );
        self.changes = Some(Arc::new(changes));
        Ok(ChunkId(chunk.id))
    }

    /// Removes a chunk and what came with it, at once, and says whether it was loaded.
    pub fn unload_chunk(&mut self, id: ChunkId) -> bool {
        let Ok(changes) = self.changes_mut() else {
            return false;
        };
        let Some(loaded) = changes.chunks.remove(&id.0) else {
            return false;
        };
        changes.is_streamed = true;
        for edit in loaded.edits {
            changes.take(edit);
        }
        let meshes = changes.rebuild_around(&loaded.chunk);
        self.replace_tiles(meshes);
        for link in loaded.links {
            self.remove_link(link);
        }
        true
    }

    /// The loaded chunks. A mesh fresh from a bake or a file is one chunk.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> {
        self.changes
            .iter()
            .flat_map(|changes| changes.chunks.keys())
            .map(|&id| ChunkId(id))
    }

    /// Whether the mesh streams and no loaded chunk covers a point, or a new piece has yet to be
    /// baked there. An agent there has not fallen off the mesh, and should wait for its ground.
    pub fn is_unloaded(&self, point: Vec3) -> bool {
        self.changes.as_ref().is_some_and(|changes| {
            let tile = (point.xz() / changes.plan.tile_size).floor().as_ivec2();
            let pieces = changes.pieces.as_ref();
            changes.is_streamed && changes.owner(tile).is_none()
                || pieces.is_some_and(|pieces| pieces.arriving.contains(&tile.to_array()))
        })
    }

    pub(super) fn only_chunk(&self) -> Result<&Arc<Chunk>, ChangeError> {
        let changes = self.changes()?;
        let count = changes.chunks.len();
        changes
            .chunks()
            .next()
            .filter(|_| count == 1)
            .ok_or(ChangeError::NotOneChunk { count })
    }
}

impl Changes {
    fn check_fit(&self, chunk: &Chunk) -> Result<(), ChangeError> {
        let shared = |plan: &Plan| {
            [
                ("agent_radius", plan.settings.agent_radius),
                ("agent_height", plan.settings.agent_height),
                ("max_climb", plan.settings.max_climb),
                ("max_slope_degrees", plan.settings.max_slope_degrees),
                ("cell_size", plan.cell_size as f32),
                ("cell_height", plan.settings.cell_height.unwrap_or_default()),
                ("tile_size", plan.tile_size),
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

    /// Builds afresh the tiles that a chunk which has just come or gone can affect.
    fn rebuild_around(&mut self, chunk: &Chunk) -> Vec<Arc<TileMesh>> {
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
}
