//! What every listener may read about every actor.

use crate::senses::CheckedSenses;
use crate::{ActorId, Attitude, Attitudes, NO_TEAM, Pose, Source, Team};
use glam::Vec3;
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
    pub is_crouched: bool,
    pub team: Team,
    pub pose: Pose,
    /// What the factors in its [`Details`] come to.
    pub visibility: f32,
    pub source: Option<Source>,
}

impl<Id> Actor<Id> {
    /// Its sample points, if it is a source.
    #[inline(always)]
    pub fn points(&self) -> Option<&[Vec3]> {
        Some(&self.source.as_ref()?.0.points[usize::from(self.is_crouched)])
    }

    /// Its eye and ear, in the world.
    #[inline]
    pub fn eye(&self, profile: &CheckedSenses) -> Vec3 {
        self.pose
            .place(profile.eye_offsets[usize::from(self.is_crouched)])
    }
}

/// What an update seldom reads. It is kept apart, so that an actor fits one cache line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Details {
    /// The generation of its slot when it was added.
    pub first_generation: u32,
    pub visibility: f32,
    pub light: f32,
    pub camouflage: f32,
}

type AttitudeFunction<Id> = Arc<dyn Fn(Id, Team, Team) -> Attitude + Send + Sync>;

/// All actors, and their attitudes. No answer depends on which slot an actor has.
#[derive(Clone)]
pub(crate) struct Actors<Id> {
    /// A free slot keeps its last actor, without a source.
    pub slots: Vec<Actor<Id>>,
    /// By slot.
    pub details: Vec<Details>,
    pub by_id: FxHashMap<Id, u32>,
    pub free: Vec<u32>,
    pub attitudes: Attitudes,
    pub attitude_function: Option<AttitudeFunction<Id>>,
}

impl<Id> Default for Actors<Id> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            details: Vec::new(),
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

    /// Whether a handle's actor is still there, even if it has stopped being a source since.
    pub fn still_exists(&self, handle: Handle) -> bool {
        let slot = handle.slot as usize;
        self.slots.get(slot).is_some_and(|actor| {
            let since_added = |to: u32| to.wrapping_sub(self.details[slot].first_generation);
            !actor.is_removed && since_added(handle.generation) <= since_added(actor.generation)
        })
    }

    pub fn insert(&mut self, id: Id, team: Team, pose: Pose) -> usize {
        let actor = Actor {
            id,
            generation: 0,
            is_removed: false,
            is_crouched: false,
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
        let details = Details {
            first_generation: self.slots[slot].generation,
            visibility: 1.0,
            light: 1.0,
            camouflage: 0.0,
        };
        self.details.resize(self.slots.len(), details);
        self.details[slot] = details;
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
