//! What every listener may read about every actor.

use crate::{ActorId, Attitude, Attitudes, NO_TEAM, Pose, Source, Team};
use rustc_hash::FxHashMap;
use std::{fmt, sync::Arc};

/// An actor's slot and generation. Removing the actor makes every handle to it stale at once, so a
/// removal costs the same however many listeners know the actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handle {
    pub slot: u32,
    pub generation: u32,
}

impl Handle {
    pub const STALE: Self = Self {
        slot: u32::MAX,
        generation: 0,
    };
}

impl Default for Handle {
    fn default() -> Self {
        Self::STALE
    }
}

/// A set of slots that can give false positives, but no false negatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BloomFilter(u128);

impl BloomFilter {
    pub const ALL: Self = Self(u128::MAX);

    pub fn insert(&mut self, slot: u32) {
        self.0 |= 1 << (slot % u128::BITS);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Actor<Id> {
    pub id: Id,
    pub generation: u32,
    pub is_removed: bool,
    pub team: Team,
    pub pose: Pose,
    pub visibility: f32,
    pub source: Option<Source>,
}

type AttitudeFunction<Id> = Arc<dyn Fn(Id, Team, Team) -> Attitude + Send + Sync>;

/// All actors, and their attitudes. No answer depends on which slot an actor has.
#[derive(Clone)]
pub(crate) struct Actors<Id> {
    /// A free slot keeps its last actor, without a source.
    pub slots: Vec<Actor<Id>>,
    pub by_id: FxHashMap<Id, u32>,
    pub free: Vec<u32>,
    pub attitudes: Attitudes,
    pub attitude_function: Option<AttitudeFunction<Id>>,
}

impl<Id> Default for Actors<Id> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            by_id: FxHashMap::default(),
            free: Vec::new(),
            attitudes: Attitudes::default(),
            attitude_function: None,
        }
    }
}

impl<Id: fmt::Debug> fmt::Debug for Actors<Id> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Actors")
            .field("slots", &self.slots)
            .finish_non_exhaustive()
    }
}

impl<Id: ActorId> Actors<Id> {
    pub fn slot(&self, id: Id) -> Option<usize> {
        self.by_id.get(&id).map(|&slot| slot as usize)
    }

    pub fn find(&self, id: Id) -> Option<&Actor<Id>> {
        self.slot(id).map(|slot| &self.slots[slot])
    }

    pub fn handle_at(&self, slot: usize) -> Handle {
        Handle {
            slot: slot as u32,
            generation: self.slots[slot].generation,
        }
    }

    pub fn handle(&self, id: Id) -> Option<Handle> {
        self.slot(id).map(|slot| self.handle_at(slot))
    }

    pub fn resolve(&self, handle: Handle) -> Option<&Actor<Id>> {
        self.slots
            .get(handle.slot as usize)
            .filter(|actor| actor.generation == handle.generation)
    }

    pub fn insert(&mut self, id: Id, team: Team, pose: Pose) -> usize {
        let actor = Actor {
            id,
            generation: 0,
            is_removed: false,
            team,
            pose,
            visibility: 1.0,
            source: None,
        };
        let slot = self
            .free
            .pop()
            .map_or(self.slots.len(), |slot| slot as usize);
        match self.slots.get_mut(slot) {
            Some(old) => {
                *old = Actor {
                    generation: old.generation,
                    ..actor
                }
            }
            None => self.slots.push(actor),
        }
        self.by_id.insert(id, slot as u32);
        slot
    }

    /// The world's attitude between teams, for an actor with no overrides.
    #[inline]
    pub fn common_attitude(&self, actor: &Actor<Id>, theirs: Team) -> Attitude {
        match &self.attitude_function {
            Some(_) if actor.team == NO_TEAM || theirs == NO_TEAM => Attitude::Neutral,
            Some(function) => function(actor.id, actor.team, theirs),
            None => self.attitudes.between(actor.team, theirs),
        }
    }
}
