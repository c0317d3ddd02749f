//! Saving and restoring everything that has happened to a mesh since it was baked.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use thiserror::Error;

use crate::bake::{Facet, TileKey};
use crate::collect::CollectByInserting;
use crate::ids::{ChunkId, LinkId};
use crate::mesh::{MeshState, NavMesh};
use crate::parallel::map_tiles;
use crate::tile::TileMesh;
use crate::tile_cache::{Edit, LoadedChunk, Request, TileCache, lacks_level_for};

/// The version of [`NavMeshState`]. Version 1 names the chunks and polygons of an earlier bake, and
/// version 3 adds the capacities of links.
pub const STATE_VERSION: u32 = 3;

/// Everything that has changed in a mesh at run time, including the queue of dirty tiles.
///
/// It holds no baked ground, only a few bytes for each tile, so it is restored onto a mesh that
/// has the same chunks.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct NavMeshState {
    pub(super) version: u32,
    pub(super) mesh: MeshState,
    pub(super) ground: SavedGround,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum SavedGround {
    ReadyMade { polygons: u64 },
    Baked(SavedChanges),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedChanges {
    /// Each with the ids of the edits and links that came with it.
    chunks: Vec<(u64, Vec<u64>, Vec<LinkId>)>,
    is_streamed: bool,
    /// By serial: the current edits, and the older ones that dirty tiles were built with.
    requests: BTreeMap<u64, Request>,
    /// From id to serial.
    edits: BTreeMap<u64, u64>,
    next_serial: u64,
    /// The serials that each tile was last built with.
    built: Vec<(TileKey, Vec<u64>)>,
    dirty: Vec<TileKey>,
}

/// Why a state could not be restored. The mesh is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The state is from a later release.
    #[error(
        "the navmesh state has version {0}, but this release reads up to version {STATE_VERSION}"
    )]
    Version(u32),
    /// The state was saved with ground that this mesh does not have.
    #[error(
        "the navmesh state needs chunk {0}: it was saved with another level or other bake settings, or that chunk is not loaded"
    )]
    MissingChunk(ChunkId),
    /// The state does not fit this mesh, or contradicts itself.
    #[error("the navmesh state does not fit: {0}")]
    Misfit(&'static str),
}

const ANOTHER_MESH: RestoreError = RestoreError::Misfit("it was saved with another mesh");

impl NavMeshState {
    /// The chunks that must be loaded before this state is restored.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> {
        let chunks = match &self.ground {
            SavedGround::Baked(saved) => saved.chunks.as_slice(),
            SavedGround::ReadyMade { .. } => &[],
        };
        chunks.iter().map(|chunk| ChunkId(chunk.0))
    }
}

impl NavMesh {
    /// Everything that has changed since the bake. Equal histories give equal values.
    pub fn save_state(&self) -> NavMeshState {
        let ground = match &self.cache {
            Some(cache) => SavedGround::Baked(cache.save()),
            None => SavedGround::ReadyMade {
                polygons: self.polygon_count() as u64,
            },
        };
        NavMeshState {
            version: STATE_VERSION,
            mesh: self.mesh_state(),
            ground,
        }
    }

    /// Goes back to a saved state exactly: references, ids and all later answers are as they would
    /// have been. Chunks that the state does not have are unloaded.
    ///
    /// A state from release 0.1.0 is also taken by its level baked afresh. Ids are kept, but all
    /// references to polygons go stale.
    ///
    /// To roll back within one run, a clone of the mesh is cheaper.
    ///
    /// # Errors
    /// If the state was saved with other ground, or is not valid.
    pub fn restore_state(&mut self, state: &NavMeshState) -> Result<(), RestoreError> {
        if !(1..=STATE_VERSION).contains(&state.version) {
            return Err(RestoreError::Version(state.version));
        }
        let mut mesh_state = Cow::Borrowed(&state.mesh);
        let (cache, tiles) = match (&state.ground, &self.cache) {
            (SavedGround::Baked(saved), Some(current)) if state.version == 1 => {
                let cache = current.restored(&current.with_own_chunks(saved))?;
                let tiles = cache.meshes();
                let moved = state.mesh.moved_to(&tiles);
                mesh_state = Cow::Owned(moved.ok_or(ANOTHER_MESH)?);
                (Some(Arc::new(cache)), tiles)
            }
            (SavedGround::Baked(saved), Some(current)) => {
                let cache = current.restored(saved)?;
                let tiles = cache.meshes();
                (Some(Arc::new(cache)), tiles)
            }
            (&SavedGround::ReadyMade { polygons }, None)
                if polygons == self.polygon_count() as u64 =>
            {
                (None, self.tile_meshes().cloned().collect())
            }
            _ => return Err(ANOTHER_MESH),
        };
        let earlier = self.clone();
        self.restore_mesh_state(&mesh_state, tiles)
            .map_err(RestoreError::Misfit)?;
        self.cache = cache;
        self.generate_all_links(Some(&earlier));
        Ok(())
    }
}

impl TileCache {
    fn all_edits(&self) -> impl Iterator<Item = &Arc<Edit>> {
        self.edits
            .by_id()
            .values()
            .chain(self.built.values().flat_map(|built| &built.edits))
    }

    fn save(&self) -> SavedChanges {
        let serials = |edits: &[Arc<Edit>]| edits.iter().map(|edit| edit.serial).collect();
        SavedChanges {
            chunks: self
                .chunks
                .iter()
                .map(|(&id, loaded)| (id, loaded.edits.clone(), loaded.links.clone()))
                .collect(),
            is_streamed: self.is_streamed,
            requests: self
                .all_edits()
                .map(|edit| (edit.serial, edit.request.clone()))
                .collect_by_inserting(),
            edits: self
                .edits
                .by_id()
                .iter()
                .map(|(&id, edit)| (id, edit.serial))
                .collect_by_inserting(),
            next_serial: self.next_serial,
            built: self
                .built
                .iter()
                .map(|(&tile, built)| (tile, serials(&built.edits)))
                .collect(),
            dirty: self.dirty.order.iter().copied().collect(),
        }
    }

    /// Replaces the ids of missing saved chunks with those of freshly baked ones, if the counts
    /// match. An id is a hash of the heightfields, so a newer bake gives other ids.
    fn with_own_chunks(&self, saved: &SavedChanges) -> SavedChanges {
        let is_saved = |id: u64| saved.chunks.iter().any(|chunk| chunk.0 == id);
        let fresh = self
            .chunks()
            .filter(|it| it.level.is_some() && !is_saved(it.id));
        let mut renamed = saved.clone();
        let missing = renamed.chunks.iter_mut();
        let missing: Vec<_> = missing
            .filter(|it| !self.chunks.contains_key(&it.0))
            .collect();
        // Several chunks cannot be told apart, so they only match if none has edits or links.
        let are_alike = missing.iter().all(|it| it.1.is_empty() && it.2.is_empty());
        if missing.len() == fresh.clone().count() && (missing.len() == 1 || are_alike) {
            for (saved, fresh) in missing.into_iter().zip(fresh) {
                saved.0 = fresh.id;
            }
        }
        renamed
    }

    fn restored(&self, saved: &SavedChanges) -> Result<Self, RestoreError> {
        let mut cache = Self {
            is_streamed: saved.is_streamed,
            next_serial: saved.next_serial,
            pieces: self.pieces.clone(),
            ..Self::new(&self.plan)
        };
        for (id, edits, links) in saved.chunks.iter().cloned() {
            let loaded = self
                .chunks
                .get(&id)
                .ok_or(RestoreError::MissingChunk(ChunkId(id)))?;
            cache.chunks.insert(
                id,
                LoadedChunk {
                    chunk: Arc::clone(&loaded.chunk),
                    edits,
                    links,
                },
            );
        }
        let piece_chunk = self.pieces.as_ref().and_then(|pieces| pieces.chunk);
        if piece_chunk.is_some_and(|id| !cache.chunks.contains_key(&id)) {
            return Err(RestoreError::Misfit("it was saved with other pieces"));
        }
        let edits = self.restore_edits(saved)?;
        if edits
            .values()
            .any(|edit| cache.chunks().any(|chunk| lacks_level_for(chunk, edit)))
        {
            return Err(RestoreError::Misfit(
                "it has added geometry, and the mesh came from a file without its level",
            ));
        }
        let edit = |serial: &u64| {
            edits.get(serial).cloned().ok_or(RestoreError::Misfit(
                "it names a change that it does not hold",
            ))
        };
        for (&id, serial) in &saved.edits {
            cache.edits.insert(id, edit(serial)?);
        }
        let mut tile_edits = Vec::new();
        for (tile, serials) in &saved.built {
            tile_edits.push((
                *tile,
                serials.iter().map(edit).collect::<Result<Vec<_>, _>>()?,
            ));
        }
        if tile_edits
            .iter()
            .any(|(tile, edits)| edits.iter().any(|edit| !edit.touches((*tile).into())))
        {
            return Err(RestoreError::Misfit(
                "it has a tile with a change that is elsewhere",
            ));
        }
        // Tiles that have the same edits as in the saved state are reused.
        if cache.chunks.len() == self.chunks.len() {
            cache.built = self.built.clone();
        }
        let built = map_tiles(&tile_edits, |(tile, edits)| {
            (*tile, Arc::new(cache.build((*tile).into(), edits.clone())))
        });
        cache.built = built.into_iter().collect_by_inserting();
        saved.dirty.iter().for_each(|&tile| cache.dirty.push(tile));
        Ok(cache)
    }

    /// The saved edits by serial, shared with this mesh where it has them too.
    fn restore_edits(
        &self,
        saved: &SavedChanges,
    ) -> Result<BTreeMap<u64, Arc<Edit>>, RestoreError> {
        const INVALID: RestoreError =
            RestoreError::Misfit("it has an obstacle, volume or triangle that is not valid");
        let highest = saved.requests.keys().chain(saved.edits.keys()).max();
        if saved.next_serial > u64::MAX / 2
            || highest.is_some_and(|&serial| serial >= saved.next_serial)
        {
            return Err(RestoreError::Misfit("its ids are out of order"));
        }
        let known: BTreeMap<u64, &Arc<Edit>> = self
            .all_edits()
            .map(|edit| (edit.serial, edit))
            .collect_by_inserting();
        let mut edits = BTreeMap::new();
        for (&serial, request) in &saved.requests {
            let edit = match (known.get(&serial), request) {
                (Some(&edit), _) if edit.request == *request => Arc::clone(edit),
                (_, Request::Geometry(facets)) if !facets.iter().all(Facet::is_in_range) => {
                    return Err(INVALID);
                }
                _ => Arc::new(Edit::new(serial, request.clone(), &self.plan).map_err(|_| INVALID)?),
            };
            edits.insert(serial, edit);
        }
        Ok(edits)
    }

    /// The current polygons of every tile.
    fn meshes(&self) -> Vec<Arc<TileMesh>> {
        let baked = self
            .chunks()
            .flat_map(|chunk| &chunk.tiles)
            .filter(|(tile, _)| !self.built.contains_key(*tile));
        baked
            .map(|(_, tile)| &tile.mesh)
            .chain(self.built.values().map(|built| &built.mesh))
            .cloned()
            .collect()
    }
}
