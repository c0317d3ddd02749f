//! The store of links, indexed by id, by tile and by polygon.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec3Swizzles};

use super::tiles::Tiles;
use crate::collect::CollectByInserting;
use crate::ids::{LinkId, PolygonIndex};
use crate::link::{Link, LinkStatus};

/// One end of an attached link. From the lowest bit up: whether it is [`Link::end`], whether the
/// link is generated, and the link's slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LinkEnd(pub u32);

impl LinkEnd {
    const GENERATED: u32 = 2;

    fn start_of(id: LinkId, slot: u32) -> Self {
        Self(4 * slot + Self::GENERATED * u32::from(id.is_generated()))
    }

    /// 0 for the link's start, and 1 for its end.
    #[inline]
    pub fn side(self) -> usize {
        self.0 as usize % 2
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct LinkSlot {
    pub generation: u32,
    pub status: Option<LinkStatus>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    /// The added links.
    pub(super) slots: Vec<LinkSlot>,
    pub(super) free: BTreeSet<u32>,
    /// The added links that have an end within reach of each tile.
    by_place: BTreeSet<([i32; 2], u32)>,
    /// The ends of attached links in each polygon, in order of id.
    by_polygon: BTreeSet<(PolygonIndex, LinkId, LinkEnd)>,
    generated: GeneratedLinks,
}

/// Their slots depend on the history of changes and are not saved, so nothing is ordered by them.
#[derive(Clone, Debug, Default)]
struct GeneratedLinks {
    slots: Vec<Option<LinkStatus>>,
    free: Vec<u32>,
    by_id: BTreeMap<LinkId, u32>,
    by_tile: BTreeMap<[i32; 2], Vec<u32>>,
}

impl Links {
    /// More than the number of any end.
    pub fn end_count(&self) -> u32 {
        4 * self.slots.len().max(self.generated.slots.len()) as u32
    }

    pub fn added(&self) -> impl Iterator<Item = &LinkStatus> {
        self.slots.iter().filter_map(|slot| slot.status.as_ref())
    }

    /// The added links, then the generated ones tile by tile.
    pub fn iter(&self) -> impl Iterator<Item = &LinkStatus> {
        let places = self.generated.by_tile.keys();
        (self.added()).chain(places.flat_map(|&place| self.generated_in(place)))
    }

    pub fn get(&self, id: LinkId) -> Option<&LinkStatus> {
        let status = match id.is_generated() {
            true => &self.generated.slots[*self.generated.by_id.get(&id)? as usize],
            false => &self.slots.get(id.slot as usize)?.status,
        };
        status.as_ref().filter(|status| status.id == id)
    }

    pub fn any_attached(&self) -> bool {
        !self.by_polygon.is_empty()
    }

    pub fn all_ends(&self) -> impl Iterator<Item = LinkEnd> {
        self.by_polygon.iter().map(|&(_, _, end)| end)
    }

    pub fn ends_in(&self, polygon: PolygonIndex) -> impl Iterator<Item = LinkEnd> {
        let from_first = (polygon, LinkId::from_bits(0), LinkEnd(0))..;
        let ends = self.by_polygon.range(from_first);
        ends.map_while(move |&(own, _, end)| (own == polygon).then_some(end))
    }

    /// The link that an end belongs to.
    #[inline]
    pub fn of(&self, end: LinkEnd) -> &LinkStatus {
        let status = match end.0 & LinkEnd::GENERATED {
            0 => &self.slots[end.0 as usize / 4].status,
            _ => &self.generated.slots[end.0 as usize / 4],
        };
        status.as_ref().expect(Self::ATTACHED)
    }

    #[inline]
    pub fn polygon_at(&self, end: LinkEnd) -> PolygonIndex {
        let ends = self.of(end).ends().expect(Self::ATTACHED);
        ends[end.side()].polygon.index
    }

    const ATTACHED: &str = "only the ends of attached links are numbered";

    /// The generated links that start from a tile's walls.
    pub fn generated_in(&self, place: [i32; 2]) -> impl Iterator<Item = &LinkStatus> {
        let slots = self.generated.by_tile.get(&place).into_iter().flatten();
        slots.filter_map(|&slot| self.generated.slots[slot as usize].as_ref())
    }

    /// Replaces the generated links of a tile.
    pub fn set_generated(&mut self, place: [i32; 2], links: Vec<LinkStatus>) {
        let generated = &mut self.generated;
        for slot in generated.by_tile.remove(&place).into_iter().flatten() {
            if let Some(status) = generated.slots[slot as usize].take() {
                generated.by_id.remove(&status.id);
                for end in polygons_of(&status, slot) {
                    self.by_polygon.remove(&end);
                }
            }
            generated.free.push(slot);
        }
        for status in links {
            let slot = generated.free.pop().unwrap_or_else(|| {
                generated.slots.push(None);
                generated.slots.len() as u32 - 1
            });
            generated.by_id.insert(status.id, slot);
            generated.by_tile.entry(place).or_default().push(slot);
            self.by_polygon.extend(polygons_of(&status, slot));
            generated.slots[slot as usize] = Some(status);
        }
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
            generated: None,
        };
        self.by_place.extend(places_of(&status, tiles));
        self.by_polygon.extend(polygons_of(&status, slot));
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
            .collect_by_inserting()
    }

    pub(super) fn detach(&mut self, slot: u32, tiles: &Tiles) -> Option<Link> {
        let status = self.slots[slot as usize].status.take()?;
        for place in places_of(&status, tiles) {
            self.by_place.remove(&place);
        }
        for end in polygons_of(&status, slot) {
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

fn polygons_of(
    status: &LinkStatus,
    slot: u32,
) -> impl Iterator<Item = (PolygonIndex, LinkId, LinkEnd)> {
    let (id, start) = (status.id, LinkEnd::start_of(status.id, slot));
    let ends = status.ends().into_iter().flatten();
    (ends.zip([start, start.opposite()])).map(move |(at, end)| (at.polygon.index, id, end))
}
