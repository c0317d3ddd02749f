//! Reading a slot.

use glam::Vec3;

use super::store::{Holder, Object, SmartObjects};
use crate::claim::SlotState;
use crate::cover::Cover;
use crate::definition::SlotDefinition;
use crate::id::SlotId;
use crate::pose::Pose;
use crate::tag::Tag;

/// A slot as it is now, in the world's space.
#[derive(Debug)]
pub struct Slot<'a, Id, B> {
    id: SlotId,
    object: &'a Object<Id, B>,
}

impl<Id, B> Clone for Slot<'_, Id, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id, B> Copy for Slot<'_, Id, B> {}

impl<'a, Id: Copy, B> Slot<'a, Id, B> {
    /// Its id.
    pub fn id(self) -> SlotId {
        self.id
    }

    /// The pose of whoever uses it.
    pub fn pose(self) -> Pose {
        self.object.pose.transform(self.definition().pose)
    }

    /// Where to walk to before taking that pose.
    pub fn entrance(self) -> Vec3 {
        let SlotDefinition { entrance, pose, .. } = self.definition();
        self.object
            .pose
            .transform_point(entrance.unwrap_or(pose.position))
    }

    /// What it offers.
    pub fn tags(self) -> &'a [Tag] {
        &self.definition().tags
    }

    /// How it is used.
    pub fn behavior(self) -> &'a B {
        &self.definition().behavior
    }

    /// Whether its object is in use.
    pub fn is_enabled(self) -> bool {
        self.object.enabled
    }

    /// Who holds it.
    pub fn state(self) -> SlotState<Id> {
        match self.holder() {
            None => SlotState::Free,
            Some(holder) if holder.occupies => SlotState::Occupied(holder.user),
            Some(holder) => SlotState::Claimed(holder.user),
        }
    }

    /// The cover that it gives, if it came from [`SmartObjects::set_cover`].
    pub fn cover(self) -> Option<Cover> {
        let pose = self.object.pose;
        self.object.cover.map(|cover| Cover { pose, ..cover })
    }

    pub(super) fn definition(self) -> &'a SlotDefinition<B> {
        &self.object.definition.slots()[self.id.index as usize]
    }

    pub(super) fn holder(self) -> Option<Holder<Id>> {
        self.object.holders[self.id.index as usize]
    }
}

impl<Id: Copy + Ord, B> SmartObjects<Id, B> {
    /// One slot, or `None` if it does not exist.
    pub fn slot(&self, id: SlotId) -> Option<Slot<'_, Id, B>> {
        let object = self.object(id.object)?;
        ((id.index as usize) < object.holders.len()).then_some(Slot { id, object })
    }

    /// Every slot, in order of id.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'_, Id, B>> {
        self.objects().flat_map(|(id, object)| {
            (0..object.holders.len() as u32).map(move |index| Slot {
                id: id.slot(index),
                object,
            })
        })
    }
}
