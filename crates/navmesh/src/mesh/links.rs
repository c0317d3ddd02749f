//! Links: ways between two points that are not a walk.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{LinkId, Location, NavMesh, PolygonIndex, Tiles};
use crate::query::{Flags, Reach};

/// How a link is crossed. The mesh only passes it on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LinkKind {
    /// Over a gap.
    #[default]
    Jump,
    /// Down from a ledge.
    Drop,
    /// Up or down a ladder.
    Ladder,
    /// Through a door.
    Door,
    /// A kind of the game's own.
    Custom(u16),
}

/// A way between two points at any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Link {
    /// Where it is entered.
    pub start: Vec3,
    /// Where it is left.
    pub end: Vec3,
    /// Whether it also leads from `end` to `start`.
    pub two_way: bool,
    /// The cost of crossing, in metres of plain ground, zero or more. By default its length.
    pub cost: Option<f32>,
    /// What filters see. By default [`Flags::LINK`].
    pub flags: Flags,
    /// How it is crossed.
    pub kind: LinkKind,
    /// How far each end looks for the mesh, up to [`Link::MAX_REACH`] each way.
    pub reach: Reach,
    /// Whether paths may use it.
    pub enabled: bool,
}

impl Default for Link {
    fn default() -> Self {
        Self::one_way(Vec3::ZERO, Vec3::ZERO)
    }
}

impl Link {
    /// The furthest that an end may look for the mesh, in metres.
    pub const MAX_REACH: f32 = 16.0;

    /// A jump from `start` to `end`.
    pub fn one_way(start: Vec3, end: Vec3) -> Self {
        Self {
            start,
            end,
            two_way: false,
            cost: None,
            flags: Flags::LINK,
            kind: LinkKind::Jump,
            reach: Reach::new(1.0, 1.5),
            enabled: true,
        }
    }

    /// A jump in either direction.
    pub fn two_way(start: Vec3, end: Vec3) -> Self {
        Self {
            two_way: true,
            ..Self::one_way(start, end)
        }
    }

    /// The same link, of another kind.
    #[must_use]
    pub fn with_kind(self, kind: LinkKind) -> Self {
        Self { kind, ..self }
    }

    /// The same link, at a cost other than its length.
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self {
            cost: Some(cost),
            ..self
        }
    }

    /// The same link, with other flags.
    #[must_use]
    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// The same link, with ends that look further, or less far, for the mesh.
    #[must_use]
    pub fn with_reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), LinkError> {
        if let Some(&point) = [self.start, self.end]
            .iter()
            .find(|point| !point.is_finite())
        {
            return Err(LinkError::NonFiniteEnd { point });
        }
        if let Some(cost) = self
            .cost
            .filter(|cost| !(0.0..=crate::Filter::MAX_COST).contains(cost))
        {
            return Err(LinkError::BadCost { cost });
        }
        [self.reach.horizontal, self.reach.vertical]
            .into_iter()
            .find(|reach| !(0.0..=Self::MAX_REACH).contains(reach))
            .map_or(Ok(()), |reach| Err(LinkError::BadReach { reach }))
    }
}

/// Why a link was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// An end is infinite or not a number.
    #[error("a link ends at {point}, which is not a finite point")]
    NonFiniteEnd {
        /// The end.
        point: Vec3,
    },
    /// The cost is negative, too large or not a number.
    #[error(
        "a link costs {cost}, but must cost from 0 to {}",
        crate::Filter::MAX_COST
    )]
    BadCost {
        /// The cost.
        cost: f32,
    },
    /// The reach is negative, too large or not a number.
    #[error(
        "a link has a reach of {reach} m, but it must be from 0 to {} m",
        Link::MAX_REACH
    )]
    BadReach {
        /// The reach.
        reach: f32,
    },
}

/// A link, and where its ends found the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkStatus {
    /// Its id.
    pub id: LinkId,
    /// The link as it was added, or last switched.
    pub link: Link,
    /// Where its start is attached, if there is mesh within reach.
    pub start: Option<Location>,
    /// Where its end is attached, if there is mesh within reach.
    pub end: Option<Location>,
}

impl LinkStatus {
    /// Whether both ends found the mesh. Until they do, no path uses the link.
    pub fn is_attached(&self) -> bool {
        self.start.is_some() && self.end.is_some()
    }

    pub(crate) fn ends(&self) -> Option<[Location; 2]> {
        Some([self.start?, self.end?])
    }

    pub(crate) fn cost(&self) -> f32 {
        let length = || {
            self.ends()
                .map_or(0.0, |[a, b]| a.position.distance(b.position))
        };
        self.link.cost.unwrap_or_else(length)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct LinkSlot {
    pub generation: u32,
    pub status: Option<LinkStatus>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(super) slots: Vec<LinkSlot>,
    pub(super) free: BTreeSet<u32>,
    /// Which links reach into each place of the grid.
    by_place: BTreeSet<([i32; 2], u32)>,
    /// The ends of attached links in each polygon: twice the slot, plus 1 for the far end.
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

    /// The link that a numbered end belongs to, where that end is, and where the other is.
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

    fn detach(&mut self, slot: u32, tiles: &Tiles) -> Option<Link> {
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
            tiles.places_around(point.xz(), link.reach.with_rounding(point).horizontal);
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

impl NavMesh {
    /// Adds a link. [`Self::link`] tells whether its ends found the mesh; they look again
    /// whenever the ground near them changes.
    ///
    /// # Errors
    /// If an end is not finite, or the cost or reach is out of range.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, LinkError> {
        link.check()?;
        self.note_new_shape();
        let links = Arc::make_mut(&mut self.links);
        let slot = links.free.pop_first().unwrap_or_else(|| {
            links.slots.push(LinkSlot::default());
            links.slots.len() as u32 - 1
        });
        Ok(links.attach(slot, link, &self.tiles))
    }

    /// Removes a link and returns it, or `None` if the id is stale.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        self.link(id)?;
        self.note_new_shape();
        let links = Arc::make_mut(&mut self.links);
        links.slots[id.slot as usize].generation = id.generation.wrapping_add(1);
        links.free.insert(id.slot);
        links.detach(id.slot, &self.tiles)
    }

    /// Switches a link on or off, which rebuilds nothing. Returns whether it was on, or `None`
    /// if the id is stale.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Option<bool> {
        let was_enabled = self.link(id)?.link.enabled;
        if was_enabled != enabled {
            let slot = &mut Arc::make_mut(&mut self.links).slots[id.slot as usize];
            slot.status.as_mut()?.link.enabled = enabled;
            self.note_change();
        }
        Some(was_enabled)
    }

    /// A link and where it is attached, or `None` if the id is stale.
    pub fn link(&self, id: LinkId) -> Option<&LinkStatus> {
        self.links
            .slots
            .get(id.slot as usize)?
            .status
            .as_ref()
            .filter(|status| status.id == id)
    }

    /// Every link, attached or not.
    pub fn links(&self) -> impl Iterator<Item = &LinkStatus> {
        self.links.iter()
    }

    pub(super) fn reattach_links(&mut self, places: &[IVec2]) {
        let near = |place: &IVec2| (place.to_array(), 0)..=(place.to_array(), u32::MAX);
        let slots: BTreeSet<u32> = places
            .iter()
            .flat_map(|place| self.links.by_place.range(near(place)))
            .map(|&(_, slot)| slot)
            .collect();
        for slot in slots {
            let links = Arc::make_mut(&mut self.links);
            if let Some(link) = links.detach(slot, &self.tiles) {
                links.attach(slot, link, &self.tiles);
            }
        }
    }
}
