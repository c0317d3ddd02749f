//! Builds a tile from its baked heightfield and the edits that touch it.

use std::sync::Arc;

use glam::IVec2;

use super::cache::{BuiltTile, TileCache};
use super::edit::{Edit, apply_shapes};
use crate::bake::{TileKey, build_polygons};
use crate::parallel::map_tiles;
use crate::tile::TileMesh;

impl TileCache {
    /// Brings tiles up to date with the edits, and returns their polygons.
    pub fn rebuild(&mut self, tiles: &[TileKey]) -> Vec<Arc<TileMesh>> {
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

    /// Builds a tile with these edits, reusing as much of its last build as still applies.
    pub fn build(&self, tile: IVec2, edits: Vec<Arc<Edit>>) -> BuiltTile {
        let empty_tile = || {
            Arc::new(TileMesh {
                coordinates: tile,
                ..TileMesh::default()
            })
        };
        let Some(chunk) = self.owner(tile) else {
            return BuiltTile {
                edits: Vec::new(),
                rebaked: None,
                mesh: empty_tile(),
            };
        };
        let last = self.built.get(&tile.to_array());
        let unchanged = |matters: fn(&&Arc<Edit>) -> bool| {
            last.filter(|last| {
                last.edits
                    .iter()
                    .filter(matters)
                    .map(Arc::as_ptr)
                    .eq(edits.iter().filter(matters).map(Arc::as_ptr))
            })
        };
        if let Some(last) = unchanged(|_| true) {
            return BuiltTile {
                rebaked: last.rebaked.clone(),
                mesh: Arc::clone(&last.mesh),
                edits,
            };
        }
        let rebaked = match unchanged(|edit| edit.geometry().is_some()) {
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
            None => empty_tile(),
            Some(plain) if edits.iter().all(|edit| edit.geometry().is_some()) => {
                Arc::clone(&plain.mesh)
            }
            Some(plain) => {
                let mut field = plain.unpack(&chunk.plan);
                if apply_shapes(&edits, &mut field, &chunk.plan) {
                    Arc::new(build_polygons(&field, &chunk.plan))
                } else {
                    Arc::clone(&plain.mesh)
                }
            }
        };
        BuiltTile {
            edits,
            rebaked,
            mesh,
        }
    }
}
