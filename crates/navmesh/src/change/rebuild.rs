//! Rebuilding the tiles that changes have touched.

use std::sync::Arc;

use glam::IVec2;

use super::edit::{Edit, apply_shapes};
use super::{Built, Changes};
use crate::NavMesh;
use crate::bake::{BakedTile, Chunk, Rectangle, TileKey, map_tiles, polygons_of};
use crate::tile::TileMesh;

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
        } else if let Ok(changes) = self.changes_mut() {
            let tiles: Vec<TileKey> = std::iter::from_fn(|| changes.dirty.pop())
                .take(count)
                .collect();
            let meshes = changes.rebuild(&tiles);
            self.replace_tiles(meshes);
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
    pub fn pending_tiles(&self) -> usize {
        let changes = self.changes.as_ref();
        changes.map_or(0, |changes| changes.dirty.order.len()) + self.pending_piece_tiles()
    }

    /// All the ground as one chunk, with added geometry but without obstacles and volumes.
    pub(crate) fn flattened(&self) -> Option<Chunk> {
        if self.pending_piece_tiles() > 0 {
            let mut finished = self.clone();
            finished.finish_changes();
            return finished.flattened();
        }
        let mut changes = self.changes.as_deref()?.clone();
        let pending: Vec<TileKey> = changes.dirty.order.iter().copied().collect();
        changes.rebuild(&pending);
        let rebaked: Vec<&BakedTile> = changes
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
        let footprint = changes
            .chunks()
            .map(|chunk| chunk.footprint)
            .chain(grown)
            .fold(Rectangle::EMPTY, Rectangle::union);
        let tiles = changes
            .chunks()
            .flat_map(|chunk| chunk.tiles.values())
            .chain(rebaked);
        let tiles = tiles
            .filter(|tile| footprint.contains(tile.mesh.coordinates))
            .cloned();
        Some(Chunk::new(
            only.map_or(&changes.plan, |chunk| &chunk.plan).clone(),
            footprint,
            tiles,
            None,
        ))
    }
}

impl Changes {
    /// Brings tiles up to date with the edits, and returns their polygons.
    pub(super) fn rebuild(&mut self, tiles: &[TileKey]) -> Vec<Arc<TileMesh>> {
        let results = map_tiles(tiles, |&tile| {
            self.build(tile.into(), self.edits.touching(tile.into()))
        });
        let mut meshes = Vec::with_capacity(tiles.len());
        for (&tile, built) in tiles.iter().zip(results) {
            meshes.push(Arc::clone(&built.mesh));
            if built.edits.is_empty() {
                self.built.remove(&tile);
            } else {
                self.built.insert(tile, Arc::new(built));
            }
        }
        meshes
    }

    /// A tile with these edits. What it was last built with is reused as far as that is the same.
    pub(super) fn build(&self, tile: IVec2, edits: Vec<Arc<Edit>>) -> Built {
        let nothing = || {
            Arc::new(TileMesh {
                coordinates: tile,
                ..TileMesh::default()
            })
        };
        let Some(chunk) = self.owner(tile) else {
            return Built {
                edits: Vec::new(),
                rebaked: None,
                mesh: nothing(),
            };
        };
        let last = self.built.get(&tile.to_array());
        let is_as_before = |matters: fn(&&Arc<Edit>) -> bool| {
            last.filter(|last| {
                last.edits
                    .iter()
                    .filter(matters)
                    .map(Arc::as_ptr)
                    .eq(edits.iter().filter(matters).map(Arc::as_ptr))
            })
        };
        if let Some(last) = is_as_before(|_| true) {
            return Built {
                rebaked: last.rebaked.clone(),
                mesh: Arc::clone(&last.mesh),
                edits,
            };
        }
        let rebaked = match is_as_before(|edit| edit.geometry().is_some()) {
            Some(last) => last.rebaked.clone(),
            None if edits.iter().all(|edit| edit.geometry().is_none()) => None,
            None => Some(
                chunk.rebake(
                    tile,
                    edits
                        .iter()
                        .filter_map(|edit| edit.geometry())
                        .flat_map(|facets| facets.in_tile(tile)),
                ),
            ),
        };
        let mesh = match rebaked
            .as_ref()
            .or_else(|| chunk.tiles.get(&tile.to_array()))
        {
            None => nothing(),
            Some(plain) if edits.iter().all(|edit| edit.geometry().is_some()) => {
                Arc::clone(&plain.mesh)
            }
            Some(plain) => {
                let mut ground = plain.unpack(&chunk.plan);
                if apply_shapes(&edits, &mut ground, &chunk.plan) {
                    Arc::new(polygons_of(&ground, &chunk.plan))
                } else {
                    Arc::clone(&plain.mesh)
                }
            }
        };
        Built {
            edits,
            rebaked,
            mesh,
        }
    }
}
