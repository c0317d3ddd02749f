//! Changes at run time.
//!
//! A tile is always a pure function of its baked ground and the edits that touch it. That is why
//! the order of changes cannot matter, why undoing is exact, and why a saved state need only name
//! the edits that each tile was last built with.

mod edit;
mod error;
mod index;
mod items;
mod pieces;
mod rebuild;
mod shape;
mod state;
mod stream;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::IVec2;

use edit::Edit;
pub(crate) use edit::Request;
pub use error::ChangeError;
use index::Edits;
pub use items::{GeometryId, ObstacleId, VolumeId};
use pieces::Pieces;
pub use shape::Shape;
pub use state::{NavMeshState, RestoreError, STATE_VERSION};
pub use stream::ChunkId;

use crate::bake::{BakeSettings, BakedTile, Chunk, Plan, Rectangle, TileKey};
use crate::tile::TileMesh;
use crate::{LinkId, NavMesh};

/// What a baked mesh is made from, and what has happened to it since.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// The grid and agent that all chunks share, without bounds.
    plan: Plan,
    chunks: BTreeMap<u64, Loaded>,
    /// Whether ground outside the chunks counts as unloaded, rather than as not there.
    is_streamed: bool,
    edits: Edits,
    next_serial: u64,
    /// The tiles that were last built with any edits.
    built: BTreeMap<TileKey, Arc<Built>>,
    dirty: DirtyTiles,
    /// Only a mesh that began empty has them.
    pieces: Option<Arc<Pieces>>,
}

/// A chunk, and what came into the mesh with it.
#[derive(Clone, Debug)]
struct Loaded {
    chunk: Arc<Chunk>,
    edits: Vec<u64>,
    links: Vec<LinkId>,
}

#[derive(Debug)]
struct Built {
    edits: Vec<Arc<Edit>>,
    /// The tile with added geometry but no shapes, so that moving a shape needs no voxels.
    rebaked: Option<BakedTile>,
    mesh: Arc<TileMesh>,
}

/// First in, first out, so that an obstacle which moves on every update starves no other tile.
#[derive(Clone, Debug, Default)]
struct DirtyTiles {
    order: VecDeque<TileKey>,
    members: BTreeSet<TileKey>,
}

impl DirtyTiles {
    fn push(&mut self, tile: TileKey) {
        if self.members.insert(tile) {
            self.order.push_back(tile);
        }
    }

    fn pop(&mut self) -> Option<TileKey> {
        self.order
            .pop_front()
            .inspect(|tile| _ = self.members.remove(tile))
    }
}

/// The keys within a rectangle, at a cost that follows the smaller of the two.
fn keys_within<T>(map: &BTreeMap<TileKey, T>, tiles: Rectangle) -> Vec<TileKey> {
    if tiles.count() < map.len() as u64 {
        tiles
            .places()
            .map(TileKey::from)
            .filter(|tile| map.contains_key(tile))
            .collect()
    } else {
        map.keys()
            .copied()
            .filter(|&tile| tiles.contains(tile.into()))
            .collect()
    }
}

impl Changes {
    fn new(plan: &Plan) -> Self {
        Self {
            plan: plan.unbounded(),
            chunks: BTreeMap::new(),
            is_streamed: false,
            edits: Edits::default(),
            next_serial: 0,
            built: BTreeMap::new(),
            dirty: DirtyTiles::default(),
            pieces: None,
        }
    }

    fn chunks(&self) -> impl Iterator<Item = &Arc<Chunk>> + Clone {
        self.chunks.values().map(|loaded| &loaded.chunk)
    }

    /// The chunk that answers for a tile. A mesh that does not stream may grow past its level.
    fn owner(&self, tile: IVec2) -> Option<&Arc<Chunk>> {
        let mut around = self
            .chunks()
            .filter(|chunk| !self.is_streamed || chunk.footprint.contains(tile));
        around
            .clone()
            .find(|chunk| chunk.tiles.contains_key(&tile.to_array()))
            .or_else(|| around.next())
    }

    /// Queues the tiles that an edit touches and that have, or may get, any ground.
    fn mark_dirty(&mut self, edit: &Edit) {
        let mut tiles = keys_within(&self.built, edit.tiles);
        tiles.extend(
            self.chunks().flat_map(|chunk| {
                keys_within(&chunk.tiles, edit.tiles.intersection(chunk.footprint))
            }),
        );
        tiles.extend(
            edit.geometry()
                .into_iter()
                .flat_map(|facets| facets.by_tile.keys()),
        );
        tiles.sort_unstable();
        for tile in tiles.into_iter().filter(|&tile| edit.touches(tile.into())) {
            self.dirty.push(tile);
        }
    }

    /// Adds an edit, or replaces the one with `id`.
    fn put(&mut self, id: Option<u64>, request: Request) -> Result<u64, ChangeError> {
        let edit = Edit::new(self.next_serial, request, &self.plan)?;
        if self.chunks().any(|chunk| lacks_level_for(chunk, &edit)) {
            return Err(ChangeError::NeedsLevel);
        }
        self.next_serial += 1;
        let id = id.unwrap_or(edit.serial);
        // The new place first: a blocked way matters more than one that has opened.
        self.mark_dirty(&edit);
        self.take(id);
        self.edits.insert(id, Arc::new(edit));
        Ok(id)
    }

    fn take(&mut self, id: u64) -> Option<Arc<Edit>> {
        self.edits.remove(id).inspect(|edit| self.mark_dirty(edit))
    }
}

fn lacks_level_for(chunk: &Chunk, edit: &Edit) -> bool {
    chunk.level.is_none()
        && chunk.pieces.is_none()
        && edit.geometry().is_some()
        && edit.tiles.intersection(chunk.footprint).count() > 0
}

impl NavMesh {
    pub(crate) fn from_chunk(chunk: Chunk) -> Self {
        let tiles = chunk.tiles.values().map(|tile| Arc::clone(&tile.mesh));
        let mut mesh = Self::from_tiles(chunk.plan.tile_size, chunk.plan.joining_height(), tiles);
        let mut changes = Changes::new(&chunk.plan);
        changes.chunks.insert(
            chunk.id,
            Loaded {
                chunk: Arc::new(chunk),
                edits: Vec::new(),
                links: Vec::new(),
            },
        );
        mesh.changes = Some(Arc::new(changes));
        mesh
    }

    /// The settings that the mesh was baked with, with the sizes of cells and tiles filled in and
    /// without bounds. A mesh of ready-made polygons has none.
    pub fn bake_settings(&self) -> Option<&BakeSettings> {
        self.changes.as_ref().map(|changes| &changes.plan.settings)
    }

    fn changes(&self) -> Result<&Changes, ChangeError> {
        self.changes.as_deref().ok_or(ChangeError::ReadyMade)
    }

    fn changes_mut(&mut self) -> Result<&mut Changes, ChangeError> {
        self.changes
            .as_mut()
            .map(Arc::make_mut)
            .ok_or(ChangeError::ReadyMade)
    }
}
