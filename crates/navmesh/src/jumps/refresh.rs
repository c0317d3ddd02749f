//! Keeps the generated links in step with the tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec2;

use super::body::Body;
use super::select::generate;
use super::solids::Solids;
use crate::bake::{Rectangle, TileKey};
use crate::collect::CollectByInserting;
use crate::ids::{Location, PolygonIndex};
use crate::link::LinkStatus;
use crate::mesh::NavMesh;
use crate::parallel::map_tiles;
use crate::tile::TileMesh;

impl NavMesh {
    fn jumping_body(&self) -> Option<Body> {
        Body::of(&self.cache.as_ref()?.plan)
    }

    /// Puts in tiles that the cache has rebuilt, and makes the links around them again.
    pub(crate) fn install_tiles(&mut self, meshes: Vec<Arc<TileMesh>>) {
        let Some(body) = self.jumping_body() else {
            self.replace_tiles(meshes);
            return;
        };
        // A tile with the same polygons may still have a new obstacle in the way of a jump.
        let mut places: BTreeSet<TileKey> = meshes
            .iter()
            .map(|it| it.coordinates.to_array())
            .collect_by_inserting();
        let changed = self.replace_tiles(meshes);
        places.extend(self.tiles_near(&changed, &body));
        if self.generate_links(places, &body) {
            self.invalidate_derived();
        }
    }

    /// Gives links to a mesh that has none yet. Those of `earlier`, another state of the same
    /// level, are taken over wherever nothing differs.
    pub(crate) fn generate_all_links(&mut self, earlier: Option<&Self>) {
        let Some(body) = self.jumping_body() else {
            return;
        };
        let all: Vec<IVec2> = self.tile_meshes().map(|mesh| mesh.coordinates).collect();
        let Some(earlier) = earlier else {
            self.generate_links(
                all.into_iter().map(TileKey::from).collect_by_inserting(),
                &body,
            );
            return;
        };
        let gone = earlier.tile_meshes().map(|mesh| mesh.coordinates);
        let changed: Vec<IVec2> = (all.iter().copied().chain(gone))
            .filter(|&place| !self.has_same_tile(earlier, place))
            .collect();
        let stale = self.tiles_near(&changed, &body);
        for place in all.into_iter().filter(|it| !stale.contains(&it.to_array())) {
            let links = earlier.links.generated_in(place.into());
            let links = links.map(|status| LinkStatus {
                start: status.start.and_then(|it| self.same_place(earlier, it)),
                end: status.end.and_then(|it| self.same_place(earlier, it)),
                ..*status
            });
            let links = links.collect();
            Arc::make_mut(&mut self.links).set_generated(place.into(), links);
        }
        self.generate_links(stale, &body);
    }

    fn has_same_tile(&self, other: &Self, place: IVec2) -> bool {
        let sources = [self, other].map(|mesh| mesh.cache.as_ref()?.sources(place));
        matches!(sources, [Some(own), Some(other)] if own.are_same(&other))
    }

    /// A location of another mesh whose tile there is the same, though perhaps in another slot.
    fn same_place(&self, other: &Self, location: Location) -> Option<Location> {
        let index = location.polygon.index;
        let place = other.tiles.tile(index.slot).topology.mesh.coordinates;
        let slot = self.tiles.slot_at(place)?;
        Some(Location {
            polygon: self.tiles.reference(PolygonIndex { slot, ..index }),
            ..location
        })
    }

    /// The tiles whose links can depend on any of these.
    fn tiles_near(&self, places: &[IVec2], body: &Body) -> BTreeSet<TileKey> {
        let rings = (body.influence() / self.tiles.size).ceil() as i32;
        let around = |&place: &IVec2| Rectangle::at(place).grown(rings).places();
        places
            .iter()
            .flat_map(around)
            .map(TileKey::from)
            .collect_by_inserting()
    }

    /// Returns whether any link changed.
    fn generate_links(&mut self, places: BTreeSet<TileKey>, body: &Body) -> bool {
        let places: Vec<TileKey> = places.into_iter().collect();
        let found = map_tiles(&places, |&place| {
            let cache = self.cache.as_ref()?;
            let slot = self.tiles.slot_at(place.into())?;
            let sources = cache.sources(place.into())?;
            let solids = || Solids::new(&sources, &cache.plan);
            Some(generate(&self.tiles, slot, body, solids))
        });
        let mut has_changed = false;
        for (place, links) in places.into_iter().zip(found) {
            let links = links.unwrap_or_default();
            if !self.links.generated_in(place).eq(&links) {
                Arc::make_mut(&mut self.links).set_generated(place, links);
                has_changed = true;
            }
        }
        has_changed
    }
}
