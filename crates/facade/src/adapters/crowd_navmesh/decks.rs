//! Walking on a platform: each question is put to its mesh in its own frame.

use std::borrow::Borrow;

use glam::Vec3;
use skirmish_crowd::{Layer, Spot, Wall};
use skirmish_navmesh::{Filter, Location, NavMesh, PolygonRef, Reach};

use super::{NavPlatform, NavSurface};

/// Set in the first number of a cell that is on a platform, with the platform's id. No mesh has
/// so many tiles.
const ON_PLATFORM: u32 = 1 << 31;

/// One platform, as the agents of one layer walk on it.
#[derive(Clone, Copy)]
pub(super) struct Deck<'a> {
    pub platform: &'a NavPlatform,
    pub mesh: &'a NavMesh,
    pub filter: &'a Filter,
}

#[inline]
pub(super) fn platform_of(spot: Spot) -> Option<u32> {
    (spot.cell[0] & ON_PLATFORM != 0).then_some(spot.cell[0] & !ON_PLATFORM)
}

impl Deck<'_> {
    pub fn spot(&self, location: Location) -> Spot {
        // A deck has fewer than 65,536 tiles, and a tile fewer polygons than that.
        let [tile, polygon, generation] = location.polygon.to_bits();
        Spot {
            position: self.platform.pose.to_world(location.position),
            cell: [
                ON_PLATFORM | self.platform.id(),
                tile << 16 | polygon,
                generation,
            ],
        }
    }

    pub fn location(&self, spot: Spot) -> Location {
        let [_, both, generation] = spot.cell;
        Location {
            position: self.local(spot.position),
            polygon: PolygonRef::from_bits([both >> 16, both & 0xFFFF, generation]),
        }
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.platform.pose.to_local(point)
    }

    pub fn slide(&self, from: Spot, to: Vec3) -> Spot {
        let end = (self.mesh).slide(self.location(from), self.local(to), self.filter);
        end.map_or(from, |end| self.spot(end))
    }

    pub fn cast(&self, from: Spot, to: Vec3) -> Spot {
        let ray = (self.mesh).ray(self.location(from), self.local(to), self.filter);
        ray.map_or(from, |ray| self.spot(ray.end))
    }

    pub fn walls(&self, around: Spot, range: f32, visit: &mut dyn FnMut(Wall)) {
        (self.mesh).walls_near(self.location(around), range, self.filter, |wall| {
            let [start, end] = [wall.start, wall.end].map(|it| self.platform.pose.to_world(it));
            visit(Wall { start, end });
        });
    }
}

impl<'a, M: Borrow<NavMesh>> NavSurface<'a, M> {
    pub(super) fn platform(&self, id: u32) -> Option<&'a NavPlatform> {
        self.platforms.iter().find(|platform| platform.id() == id)
    }

    fn deck(&self, layer: Layer, platform: &'a NavPlatform) -> Option<Deck<'a>> {
        Some(Deck {
            platform,
            mesh: platform.deck(layer.mesh.into())?,
            filter: self.resolve(layer)?.1,
        })
    }

    #[inline]
    pub(super) fn deck_under(&self, layer: Layer, spot: Spot) -> Option<Deck<'a>> {
        self.deck(layer, self.platform(platform_of(spot)?)?)
    }

    /// The nearest spot to a point that is on a platform and within reach.
    #[inline]
    pub fn nearest_on_platforms(&self, layer: Layer, point: Vec3, reach: Reach) -> Option<Spot> {
        let on_decks = self.platforms.iter().filter_map(|platform| {
            let (local, deck) = (
                platform.local_if_near(point, reach)?,
                self.deck(layer, platform)?,
            );
            Some(deck.spot(deck.mesh.nearest(local, reach, deck.filter)?))
        });
        nearest(on_decks, point)
    }
}

/// Of equals, the first.
#[inline]
pub(super) fn nearest(spots: impl Iterator<Item = Spot>, point: Vec3) -> Option<Spot> {
    let distance = |spot: &Spot| spot.position.distance_squared(point);
    spots.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
