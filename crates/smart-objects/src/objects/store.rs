//! Adding, moving, disabling and removing objects.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use crate::claim::{Claim, EndReason, EndedClaim};
use crate::cover::Cover;
use crate::definition::ObjectDefinition;
use crate::error::Error;
use crate::grid::{Grid, GridEntry};
use crate::id::{ObjectId, SlotId};
use crate::pose::Pose;
use crate::tag::TagMask;

/// The objects of a world, and the claims on their slots.
///
/// `Id` is the game's name for a user, and `B` its account of how a slot is used.
#[derive(Clone, Debug)]
#[doc(alias = "SmartObjectSubsystem")]
pub struct SmartObjects<Id, B> {
    pub(super) entries: Vec<Entry<Id, B>>,
    /// Indices of empty entries. The last is used next.
    pub(super) vacant: Vec<u32>,
    pub(super) grid: Grid,
    /// Each user's claims, oldest first.
    pub(super) claims: BTreeMap<Id, Vec<Claim>>,
    pub(super) next_serial: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Entry<Id, B> {
    pub generation: u32,
    pub object: Option<Object<Id, B>>,
}

#[derive(Clone, Debug)]
pub(super) struct Object<Id, B> {
    pub definition: ObjectDefinition<B>,
    pub pose: Pose,
    pub enabled: bool,
    pub cover: Option<Cover>,
    /// One for each slot.
    pub holders: SmallVec<[Option<Holder<Id>>; 1]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Holder<Id> {
    pub user: Id,
    pub serial: u64,
    pub occupies: bool,
}

impl<Id: Copy, B> Object<Id, B> {
    pub fn new(definition: &ObjectDefinition<B>, pose: Pose, cover: Option<Cover>) -> Self {
        Self {
            definition: definition.clone(),
            pose,
            enabled: true,
            cover,
            holders: smallvec![None; definition.slots().len()],
        }
    }

    pub fn grid_entries(&self, id: ObjectId) -> impl Iterator<Item = GridEntry> {
        let slots = self.definition.slots().iter().zip(0..);
        slots.map(move |(slot, index)| GridEntry {
            position: self.pose.transform_point(slot.pose.position),
            slot: id.slot(index),
            tags: TagMask::of(&slot.tags),
        })
    }
}

impl<Id, B> Default for SmartObjects<Id, B> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            vacant: Vec::new(),
            grid: Grid::default(),
            claims: BTreeMap::new(),
            next_serial: 0,
        }
    }
}

impl<Id: Copy + Ord, B> SmartObjects<Id, B> {
    /// A world with no objects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Places an object.
    ///
    /// # Errors
    /// If the pose is not valid.
    pub fn add(&mut self, definition: &ObjectDefinition<B>, pose: Pose) -> Result<ObjectId, Error> {
        pose.validate()?;
        Ok(self.insert(Object::new(definition, pose, None)))
    }

    /// Moves an object. Its claims hold, as a rider's does on a cart.
    ///
    /// # Errors
    /// If the object was removed, or the pose is not valid.
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Result<(), Error> {
        pose.validate()?;
        let mut object = self.take(id).ok_or(Error::UnknownObject)?;
        object.pose = pose;
        self.put(id, object);
        Ok(())
    }

    /// Gives an object another definition, as after a patch. Claims hold on the slots that it still
    /// has, and those that end are returned.
    ///
    /// # Errors
    /// If the object was removed.
    pub fn redefine(
        &mut self,
        id: ObjectId,
        definition: &ObjectDefinition<B>,
    ) -> Result<Vec<EndedClaim<Id>>, Error> {
        let old = self.object(id).ok_or(Error::UnknownObject)?.holders.len();
        let ended = (definition.slots().len()..old)
            .filter_map(|index| self.end_claim_on(id.slot(index as u32), EndReason::ObjectRemoved))
            .collect();
        let mut object = self.take(id).ok_or(Error::UnknownObject)?;
        object.holders.resize(definition.slots().len(), None);
        object.definition = definition.clone();
        self.put(id, object);
        Ok(ended)
    }

    /// Takes an object out of use, and returns the claims that this ends.
    ///
    /// # Errors
    /// If the object was removed.
    pub fn disable(&mut self, id: ObjectId) -> Result<Vec<EndedClaim<Id>>, Error> {
        self.object_mut(id).ok_or(Error::UnknownObject)?.enabled = false;
        Ok(self.end_claims_on(id, EndReason::ObjectDisabled))
    }

    /// Puts a disabled object back in use.
    ///
    /// # Errors
    /// If the object was removed.
    pub fn enable(&mut self, id: ObjectId) -> Result<(), Error> {
        self.object_mut(id).ok_or(Error::UnknownObject)?.enabled = true;
        Ok(())
    }

    /// Removes an object and returns the claims that this ends, or `None` if it was already gone.
    pub fn remove(&mut self, id: ObjectId) -> Option<Vec<EndedClaim<Id>>> {
        let ended = self.end_claims_on(id, EndReason::ObjectRemoved);
        self.take(id)?;
        // An entry that has run out of generations is retired, so that no id comes round again.
        if let Some(generation) = id.generation.checked_add(1) {
            self.entries[id.index as usize].generation = generation;
            self.vacant.push(id.index);
        }
        Some(ended)
    }

    /// Where an object is, or `None` if it was removed.
    pub fn pose(&self, id: ObjectId) -> Option<Pose> {
        self.object(id).map(|object| object.pose)
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object<Id, B>)> {
        self.entries.iter().zip(0..).filter_map(|(entry, index)| {
            let generation = entry.generation;
            Some((ObjectId { index, generation }, entry.object.as_ref()?))
        })
    }

    pub(super) fn object(&self, id: ObjectId) -> Option<&Object<Id, B>> {
        let entry = self.entries.get(id.index as usize)?;
        entry
            .object
            .as_ref()
            .filter(|_| entry.generation == id.generation)
    }

    pub(super) fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object<Id, B>> {
        let entry = self.entries.get_mut(id.index as usize)?;
        entry
            .object
            .as_mut()
            .filter(|_| entry.generation == id.generation)
    }

    pub(super) fn insert(&mut self, object: Object<Id, B>) -> ObjectId {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry {
                generation: 0,
                object: None,
            });
            self.entries.len() as u32 - 1
        });
        let generation = self.entries[index as usize].generation;
        let id = ObjectId { index, generation };
        self.put(id, object);
        id
    }

    /// Fills an empty entry, and the grid with it.
    pub(super) fn put(&mut self, id: ObjectId, object: Object<Id, B>) {
        for entry in object.grid_entries(id) {
            self.grid.insert(entry);
        }
        self.entries[id.index as usize].object = Some(object);
    }

    fn take(&mut self, id: ObjectId) -> Option<Object<Id, B>> {
        self.object(id)?;
        let object = self.entries[id.index as usize].object.take()?;
        for entry in object.grid_entries(id) {
            self.grid.remove(entry);
        }
        Some(object)
    }

    fn end_claims_on(&mut self, id: ObjectId, reason: EndReason) -> Vec<EndedClaim<Id>> {
        let count = self.object(id).map_or(0, |object| object.holders.len());
        (0..count as u32)
            .filter_map(|index| self.end_claim_on(id.slot(index), reason))
            .collect()
    }

    pub(super) fn holder_mut(&mut self, slot: SlotId) -> Option<&mut Option<Holder<Id>>> {
        self.object_mut(slot.object)?
            .holders
            .get_mut(slot.index as usize)
    }

    pub(super) fn end_claim_on(
        &mut self,
        slot: SlotId,
        reason: EndReason,
    ) -> Option<EndedClaim<Id>> {
        let Holder {
            user,
            serial,
            occupies,
        } = self.holder_mut(slot)?.take()?;
        let claims = self.claims.get_mut(&user)?;
        claims.retain(|claim| claim.slot != slot);
        if claims.is_empty() {
            self.claims.remove(&user);
        }
        Some(EndedClaim {
            claim: Claim { slot, serial },
            user,
            was_occupied: occupies,
            reason,
        })
    }
}
