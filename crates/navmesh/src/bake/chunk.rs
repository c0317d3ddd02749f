//! What one bake leaves behind. It never changes, so every copy of a mesh shares it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;
use xxhash_rust::xxh3::Xxh3;

use super::{
    Facet, Facets, Footing, Ground, PackedGround, Plan, Rectangle, TileKey, islands, polygons,
    voxels,
};
use crate::bytes::Writer;
use crate::tile::TileMesh;

#[derive(Clone, Debug)]
pub(crate) struct BakedTile {
    pub mesh: Arc<TileMesh>,
    pub ground: PackedGround,
}

impl BakedTile {
    pub fn new(ground: &Ground, plan: &Plan) -> Self {
        Self {
            mesh: Arc::new(polygons::mesh(ground, plan)),
            ground: PackedGround::new(ground, plan),
        }
    }

    pub fn unpack(&self, plan: &Plan) -> Ground {
        self.ground.unpack(self.mesh.coordinates, plan)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// A hash of the ground, which is the same after a trip through a file.
    pub id: u64,
    pub plan: Plan,
    /// The tiles that the bake answers for, also those with nothing to walk on.
    pub footprint: Rectangle,
    pub tiles: BTreeMap<TileKey, BakedTile>,
    /// A chunk from a file has none.
    pub level: Option<Arc<Facets>>,
    /// Tells that level from others. `None` once geometry or other chunks have been folded in.
    pub level_digest: Option<u64>,
    /// In place of `level`, if that came in pieces.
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
            .collect();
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
            .for_each(|tile| hash.update(tile.ground.bytes()));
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
    /// Other tiles are not at hand, so a small island that goes on into one is dropped only if the
    /// first bake dropped it.
    pub fn rebake<'a>(&'a self, tile: IVec2, added: impl Iterator<Item = &'a Facet>) -> BakedTile {
        let own = self.level.iter().chain(self.pieces.iter().flatten());
        let own = own.flat_map(|level| level.in_tile(tile));
        let (mut ground, _) = voxels::ground(tile, own.chain(added), &self.plan);
        let before = self
            .tiles
            .get(&tile.to_array())
            .map(|baked| baked.unpack(&self.plan));
        let was_dropped = |(cell, height): islands::Spot| {
            before.as_ref().is_some_and(|before| {
                before
                    .floor_at(cell.into(), height)
                    .is_some_and(|floor| before.floors[floor].footing == Footing::Dropped)
            })
        };
        islands::drop_small(&mut ground, &self.plan, |scrap| {
            scrap.exits.iter().all(|exit| was_dropped(exit.0))
        });
        BakedTile::new(&ground, &self.plan)
    }
}
