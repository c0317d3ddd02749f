//! The result of one bake. It is immutable, so every clone of a mesh shares it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;
use xxhash_rust::xxh3::Xxh3;

use super::facets::{Facet, Facets, TileKey};
use super::heightfield::{FloorState, Heightfield};
use super::islands::{self, FloorKey};
use super::packed::PackedHeightfield;
use super::plan::{Plan, Rectangle};
use super::polygons::build_polygons;
use super::voxels::Voxelizer;
use crate::bytes::Writer;
use crate::collect::CollectByInserting;
use crate::tile::TileMesh;

#[derive(Clone, Debug)]
pub(crate) struct BakedTile {
    pub mesh: Arc<TileMesh>,
    pub field: PackedHeightfield,
    /// The facets that its generated links could hit. Empty in a mesh without them.
    pub facets: Arc<[Facet]>,
}

impl BakedTile {
    pub fn new(field: &Heightfield, facets: Arc<[Facet]>, plan: &Plan) -> Self {
        Self {
            mesh: Arc::new(build_polygons(field, plan)),
            field: PackedHeightfield::new(field, plan),
            facets,
        }
    }

    /// What a tile keeps of the facets that it is baked from.
    pub fn kept<'a>(facets: impl Iterator<Item = &'a Facet>, plan: &Plan) -> Arc<[Facet]> {
        match plan.settings.jumps {
            Some(_) => facets.copied().collect(),
            None => Arc::default(),
        }
    }

    pub fn unpack(&self, plan: &Plan) -> Heightfield {
        self.field.unpack(self.mesh.coordinates, plan)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// A hash of the heightfields. Saving and loading the chunk keeps it.
    pub id: u64,
    pub plan: Plan,
    /// The tiles that the bake covers, including those with nothing to walk on.
    pub footprint: Rectangle,
    pub tiles: BTreeMap<TileKey, BakedTile>,
    /// The level's triangles. `None` for a chunk from a file.
    pub level: Option<Arc<Facets>>,
    /// A hash of the level. `None` once added geometry or other chunks have been merged in.
    pub level_digest: Option<u64>,
    /// Used instead of `level` if the level is made of pieces.
    pub pieces: Option<Vec<Arc<Facets>>>,
}

impl Chunk {
    pub fn new(
        plan: Plan,
        footprint: Rectangle,
        tiles: impl IntoIterator<Item = BakedTile>,
        level: Option<Facets>,
    ) -> Self {
        let tiles: BTreeMap<_, _> = tiles
            .into_iter()
            .map(|tile| (tile.mesh.coordinates.to_array(), tile))
            .collect_by_inserting();
        let mut grid = Writer::default();
        grid.float(plan.tile_size);
        for size in [
            plan.tile_cells,
            plan.radius,
            plan.height,
            plan.climb,
            plan.resolution,
        ] {
            grid.signed(size);
        }
        grid.list(tiles.keys(), |grid, &tile| grid.pair(tile.into()));
        let mut hash = Xxh3::new();
        hash.update(&grid.0);
        tiles
            .values()
            .for_each(|tile| hash.update(tile.field.bytes()));
        Self {
            id: hash.digest(),
            plan,
            footprint,
            tiles,
            level_digest: level.as_ref().map(|level| level.digest),
            level: level.map(Arc::new),
            pieces: None,
        }
    }

    /// Bakes a tile again, with more geometry.
    ///
    /// Other tiles are not available here, so a small island that continues into one is dropped
    /// only if the first bake dropped it.
    pub fn rebake<'a>(&'a self, tile: IVec2, added: impl Iterator<Item = &'a Facet>) -> BakedTile {
        let own = self.level.iter().chain(self.pieces.iter().flatten());
        let own = own.flat_map(|level| level.in_tile(tile));
        let facets: Vec<&Facet> = own.chain(added).collect();
        let mut voxelizer = Voxelizer::default();
        let (field, _) = voxelizer.build_heightfield(tile, &mut facets.iter().copied(), &self.plan);
        let before = self
            .tiles
            .get(&tile.to_array())
            .map(|baked| baked.unpack(&self.plan));
        let was_dropped = |(cell, height): FloorKey| {
            before.as_ref().is_some_and(|before| {
                before
                    .floor_at(cell.into(), height)
                    .is_some_and(|floor| before.floors[floor].state == FloorState::Dropped)
            })
        };
        for region in islands::drop_small(field, &self.plan) {
            if region.exits.iter().all(|exit| was_dropped(exit.0)) {
                region.set_state(field, FloorState::Dropped);
            }
        }
        let kept = BakedTile::kept(facets.into_iter(), &self.plan);
        BakedTile::new(field, kept, &self.plan)
    }
}
