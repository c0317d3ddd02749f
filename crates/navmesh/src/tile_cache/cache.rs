//! The chunks and edits of a mesh, and which tiles they have made dirty.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;

use super::dirty::DirtyTiles;
use super::edit::{Edit, Request};
use super::error::ChangeError;
use super::index::Edits;
use crate::bake::{BakedTile, Chunk, PieceBake, Plan, Rectangle, TileKey};
use crate::ids::LinkId;
use crate::tile::TileMesh;

/// The baked chunks of a mesh, and the edits made to it since.
#[derive(Clone, Debug)]
pub(crate) struct TileCache {
    /// The grid and agent that all chunks share, without bounds.
    pub plan: Plan,
    pub chunks: BTreeMap<u64, LoadedChunk>,
    /// Whether tiles outside the chunks count as unloaded, rather than as empty.
    pub is_streamed: bool,
    pub edits: Edits,
    pub next_serial: u64,
    /// The tiles that were last built with any edits.
    pub built: BTreeMap<TileKey, Arc<BuiltTile>>,
    pub dirty: DirtyTiles,
    /// `None` unless the mesh was made by `NavMesh::empty`.
    pub pieces: Option<Arc<Pieces>>,
}

/// A chunk, and the edits and links that were loaded with it.
#[derive(Clone, Debug)]
pub(crate) struct LoadedChunk {
    pub chunk: Arc<Chunk>,
    pub edits: Vec<u64>,
    pub links: Vec<LinkId>,
}

/// The pieces of a level. They count as baked ground, so saved states leave them out.
#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    pub bake: PieceBake,
    /// The chunk that holds their tiles.
    pub chunk: Option<u64>,
    pub dirty: DirtyTiles,
    /// Those of `dirty` that wait for a new piece.
    pub arriving: BTreeSet<TileKey>,
    /// Whether the pieces get the extra tile when an odd budget is split with other changes.
    pub has_turn: bool,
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

#[derive(Debug)]
pub(crate) struct BuiltTile {
    pub edits: Vec<Arc<Edit>>,
    /// The tile with added geometry but no shapes, so that moving a shape does not rasterize again.
    pub rebaked: Option<BakedTile>,
    pub mesh: Arc<TileMesh>,
}

/// What a tile was last built from.
pub(crate) struct TileSources<'a> {
    pub tile: &'a BakedTile,
    pub edits: &'a [Arc<Edit>],
}

impl TileSources<'_> {
    /// Whether they are shared with the other's. Equal copies do not count.
    pub fn are_same(&self, other: &Self) -> bool {
        let [own_edits, other_edits] = [self, other].map(|it| it.edits.iter().map(Arc::as_ptr));
        Arc::ptr_eq(&self.tile.mesh, &other.tile.mesh) && own_edits.eq(other_edits)
    }
}

/// The keys within a rectangle. It iterates over the map or the rectangle, whichever is smaller.
pub(crate) fn keys_within<T>(map: &BTreeMap<TileKey, T>, tiles: Rectangle) -> Vec<TileKey> {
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

impl TileCache {
    pub fn new(plan: &Plan) -> Self {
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

    pub fn chunks(&self) -> impl Iterator<Item = &Arc<Chunk>> + Clone {
        self.chunks.values().map(|loaded| &loaded.chunk)
    }

    /// The chunk that owns a tile. In a mesh that does not stream, it owns those past its edge too.
    pub fn owner(&self, tile: IVec2) -> Option<&Arc<Chunk>> {
        let mut around = self
            .chunks()
            .filter(|chunk| !self.is_streamed || chunk.footprint.contains(tile));
        around
            .clone()
            .find(|chunk| chunk.tiles.contains_key(&tile.to_array()))
            .or_else(|| around.next())
    }

    /// `None` where there is no ground.
    pub fn sources(&self, tile: IVec2) -> Option<TileSources<'_>> {
        let built = self.built.get(&tile.to_array());
        let baked = || self.owner(tile)?.tiles.get(&tile.to_array());
        Some(TileSources {
            tile: built.and_then(|it| it.rebaked.as_ref()).or_else(baked)?,
            edits: built.map_or(&[], |built| &built.edits),
        })
    }

    /// Queues the tiles that an edit touches and that have, or may get, any ground.
    pub fn mark_dirty(&mut self, edit: &Edit) {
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
    pub fn set_edit(&mut self, id: Option<u64>, request: Request) -> Result<u64, ChangeError> {
        let edit = Edit::new(self.next_serial, request, &self.plan)?;
        if self.chunks().any(|chunk| lacks_level_for(chunk, &edit)) {
            return Err(ChangeError::NeedsLevel);
        }
        self.next_serial += 1;
        let id = id.unwrap_or(edit.serial);
        // The new place is queued first, since blocking a route is more urgent than opening one.
        self.mark_dirty(&edit);
        self.remove_edit(id);
        self.edits.insert(id, Arc::new(edit));
        Ok(id)
    }

    /// Replaces an edit with one that has the same effect on the ground, and so queues no tile.
    pub fn replace_in_place(&mut self, id: u64, request: Request) -> Result<(), ChangeError> {
        let edit = Edit::new(self.next_serial, request, &self.plan)?;
        self.next_serial += 1;
        self.edits.remove(id);
        self.edits.insert(id, Arc::new(edit));
        Ok(())
    }

    pub fn remove_edit(&mut self, id: u64) -> Option<Arc<Edit>> {
        self.edits.remove(id).inspect(|edit| self.mark_dirty(edit))
    }
}

pub(crate) fn lacks_level_for(chunk: &Chunk, edit: &Edit) -> bool {
    chunk.level.is_none()
        && chunk.pieces.is_none()
        && edit.geometry().is_some()
        && edit.tiles.intersection(chunk.footprint).count() > 0
}
