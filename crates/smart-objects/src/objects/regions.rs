//! Keeping the cover among the objects in step with the level.

use std::collections::{BTreeMap, BTreeSet};

use super::store::{Object, SmartObjects};
use crate::claim::EndedClaim;
use crate::cover::{Cover, Region};
use crate::definition::{ObjectDefinition, SlotDefinition};
use crate::error::Error;
use crate::grid::GridEntry;
use crate::id::ObjectId;
use crate::pose::Pose;

impl<Id: Copy + Ord, B> SmartObjects<Id, B> {
    /// Replaces the cover of a region, and returns the claims that this ends.
    ///
    /// Each new place becomes an object with one slot, which takes its tags, conditions and
    /// behavior from `slot`. A place that is the same as before keeps its object and its claim.
    /// Objects from [`Self::add`] are left alone.
    ///
    /// # Errors
    /// If a place is not valid, or lies outside the region.
    pub fn set_cover(
        &mut self,
        region: Region,
        cover: &[Cover],
        slot: SlotDefinition<B>,
    ) -> Result<Vec<EndedClaim<Id>>, Error>
    where
        B: PartialEq,
    {
        let definition = ObjectDefinition::new([slot.pose(Pose::default())])?;
        let key = |cover: &Cover| cover.pose.position.to_array().map(f32::to_bits);
        let mut fresh = BTreeMap::<_, Vec<&Cover>>::new();
        for place in cover {
            place.validate()?;
            if !region.contains(place.pose.position) {
                return Err(Error::OutsideRegion(place.pose.position));
            }
            fresh.entry(key(place)).or_default().push(place);
        }
        let mut ended = Vec::new();
        for id in self.cover_in(region) {
            let unchanged = self.slot(id.slot(0)).and_then(|slot| {
                let old = slot.cover()?;
                let same_kind = self.object(id)?.definition == definition;
                let places = fresh.get_mut(&key(&old)).filter(|_| same_kind)?;
                let index = places.iter().position(|place| **place == old)?;
                Some(places.remove(index))
            });
            if unchanged.is_none() {
                ended.extend(self.remove(id).into_iter().flatten());
            }
        }
        for &place in fresh.into_values().flatten() {
            self.insert(Object::new(&definition, place.pose, Some(place)));
        }
        Ok(ended)
    }

    fn cover_in(&self, region: Region) -> BTreeSet<ObjectId> {
        let (min, max) = region.bounds();
        let mut found = BTreeSet::new();
        self.visit_rectangle(min, max, |GridEntry { position, slot, .. }| {
            let is_cover = self
                .object(slot.object)
                .is_some_and(|object| object.cover.is_some());
            if is_cover && region.contains(position) {
                found.insert(slot.object);
            }
        });
        found
    }
}
