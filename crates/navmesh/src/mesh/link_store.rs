//! The store of links, indexed by id, by tile and by polygon.

use std::collections::BTreeSet;

use glam::{IVec2, Vec3Swizzles};

use super::tiles::Tiles;
use crate::ids::{LinkId, Location, PolygonIndex};
use crate::link::{Link, LinkStatus};

#[derive(Clone, Debug, Default)]
pub(super) struct LinkSlot {
    pub generation: u32,
    pub status: Option<LinkStatus>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(super) slots: Vec<LinkSlot>,
    pub(super) free: BTreeSet<u32>,
    /// The links that have an end within reach of each tile.
    by_place: BTreeSet<([i32; 2], u32)>,
    /// The ends of attached links in each polygon. An end's number is twice the link's slot, plus 1
    /// for [`Link::end`].
    by_polygon: BTreeSet<(PolygonIndex, u32)>,
}

impl Links {
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &LinkStatus> {
        self.slots.iter().filter_map(|slot| slot.status.as_ref())
    }

    pub fn any_attached(&self) -> bool {
        !self.by_polygon.is_empty()
    }

    pub fn ends_in(&self, polygon: PolygonIndex) -> impl Iterator<Item = u32> {
        self.by_polygon
            .range((polygon, 0)..=(polygon, u32::MAX))
            .map(|&(_, end)| end)
    }

    /// Returns the link that an end belongs to, the location of that end, and that of the other
    /// end.
    pub fn end(&self, end: u32) -> (&LinkStatus, Location, Location) {
        let status = self.slots[end as usize / 2].status.as_ref();
        let attached = status.and_then(|status| Some((status, status.ends()?)));
        let (status, ends) = attached.expect("only the ends of attached links are numbered");
        (status, ends[end as usize % 2], ends[1 - end as usize % 2])
    }

    pub(super) fn attach(&mut self, slot: u32, link: Link, tiles: &Tiles) -> LinkId {
        let id = LinkId {
            slot,
            generation: self.slots[slot as usize].generation,
        };
        let [start, end] =
            [link.start, link.end].map(|point| tiles.nearest(point, link.reach, |_| true));
        let status = LinkStatus {
            id,
            link,
            start,
            end,
        };
        self.by_place.extend(places_of(&status, tiles));
        self.by_polygon.extend(polygons_of(&status));
        self.slots[slot as usize].status = Some(status);
        id
    }

    /// The slots of the links that have an end within reach of any of these tiles.
    pub(super) fn slots_near(&self, places: &[IVec2]) -> BTreeSet<u32> {
        let near = |place: &IVec2| (place.to_array(), 0)..=(place.to_array(), u32::MAX);
        places
            .iter()
            .flat_map(|place| self.by_place.range(near(place)))
            .map(|&(_, slot)| slot)
            .collect()
    }

    pub(super) fn detach(&mut self, slot: u32, tiles: &Tiles) -> Option<Link> {
        let status = self.slots[slot as usize].status.take()?;
        for place in places_of(&status, tiles) {
            self.by_place.remove(&place);
        }
        for end in polygons_of(&status) {
            self.by_polygon.remove(&end);
        }
        Some(status.link)
    }
}

fn places_of(status: &LinkStatus, tiles: &Tiles) -> impl Iterator<Item = ([i32; 2], u32)> {
    let LinkStatus { id, link, .. } = *status;
    [link.start, link.end].into_iter().flat_map(move |point| {
        let [low, high] =
            tiles.places_around(point.xz(), link.reach.with_tolerance(point).horizontal);
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| ([x, z], id.slot)))
    })
}

fn polygons_of(status: &LinkStatus) -> impl Iterator<Item = (PolygonIndex, u32)> {
    let polygons = status
        .ends()
        .into_iter()
        .flatten()
        .map(|end| end.polygon.index);
    polygons.zip(2 * status.id.slot..)
}
