//! Finding slots by place and tags.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::slot::Slot;
use super::store::SmartObjects;
use crate::claim::User;
use crate::error::ClaimError;
use crate::grid::GridEntry;
use crate::id::SlotId;
use crate::tag::{TagFilter, TagMask};

/// Covers the rounding in distances, so that the grid never drops what the exact test accepts.
const RELATIVE_SLACK: f32 = 1e-5;

/// Where to look for a slot, and for what.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Search {
    /// Where distances are measured from.
    pub center: Vec3,
    /// In metres, in a straight line. It may be infinite.
    pub radius: f32,
    /// The condition on a slot's tags. Default: any slot.
    pub tags: TagFilter,
}

impl Search {
    /// A search for any slot in a sphere.
    pub fn near(center: Vec3, radius: f32) -> Self {
        Self {
            center,
            radius,
            tags: TagFilter::default(),
        }
    }

    /// Sets `tags`, to one tag or to a filter.
    #[must_use]
    pub fn tags(self, tags: impl Into<TagFilter>) -> Self {
        Self {
            tags: tags.into(),
            ..self
        }
    }
}

impl<Id: Copy + Ord, B> SmartObjects<Id, B> {
    /// The slots that match a search and that `user` could claim now: nearest first, then by id.
    /// A search with NaN in it finds nothing.
    pub fn find(&self, user: User<'_, Id>, search: &Search) -> Vec<Slot<'_, Id, B>> {
        let mut found = self.find_all(search);
        found.retain(|slot| self.check_claim(user, slot.id()).is_ok());
        found
    }

    /// As [`Self::find`], but with the slots that are held, disabled or meant for others.
    pub fn find_all(&self, search: &Search) -> Vec<Slot<'_, Id, B>> {
        let mut found = Vec::new();
        self.visit_matches(search, |distance, slot| found.push((distance, slot)));
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id().cmp(&b.1.id())));
        found.into_iter().map(|(_, slot)| slot).collect()
    }

    /// Whether `user` could claim a slot now.
    ///
    /// # Errors
    /// The first reason why not.
    pub fn check_claim(&self, user: User<'_, Id>, slot: SlotId) -> Result<(), ClaimError> {
        let slot = self.slot(slot).ok_or(ClaimError::UnknownSlot)?;
        if !slot.is_enabled() {
            Err(ClaimError::Disabled)
        } else if !slot.definition().users.matches(user.tags) {
            Err(ClaimError::NotAdmitted)
        } else if slot.holder().is_some() {
            Err(ClaimError::Taken)
        } else if self.is_overlapped(user.id, slot) {
            Err(ClaimError::Overlapped)
        } else {
            Ok(())
        }
    }

    /// A designer keeps an object's slots apart, but generated cover can lie closer than a body is
    /// wide, as where two walls meet.
    fn is_overlapped(&self, user: Id, slot: Slot<'_, Id, B>) -> bool {
        let mut overlapped = false;
        if let Some(cover) = slot.cover() {
            let near = Search::near(cover.pose.position, 2.0 * cover.body.radius);
            self.visit_matches(&near, |_, other| {
                let is_held = other.holder().is_some_and(|holder| holder.user != user);
                overlapped |= is_held && other.cover().is_some();
            });
        }
        overlapped
    }

    /// Visits the slots that match a search with their distances, in no particular order.
    fn visit_matches<'a>(&'a self, search: &Search, mut visit: impl FnMut(f32, Slot<'a, Id, B>)) {
        let (center, radius) = (search.center, search.radius);
        let reach = radius + (radius + center.length()) * RELATIVE_SLACK;
        let may_match = TagMask::test_for(&search.tags);
        self.visit_rectangle(center.xz() - reach, center.xz() + reach, |entry| {
            let distance = entry.position.distance(center);
            if distance <= radius
                && may_match(entry.tags)
                && let Some(slot) = self.slot(entry.slot)
                && search.tags.matches(slot.tags())
            {
                visit(distance, slot);
            }
        });
    }

    /// Visits the slots in a rectangle and some others, in no particular order.
    pub(super) fn visit_rectangle(&self, min: Vec2, max: Vec2, visit: impl FnMut(GridEntry)) {
        match self.grid.touching(min, max) {
            Some(near) => near.copied().for_each(visit),
            None => self
                .objects()
                .flat_map(|(id, object)| object.grid_entries(id))
                .for_each(visit),
        }
    }
}
