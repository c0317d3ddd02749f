//! What the system keeps for each actor. Fields that follow from others are not saved.

use crate::{compiled::Block, spec::Values, time::Nanos, *};
use glam::Vec3;
use smallvec::SmallVec;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Actor<Id> {
    pub id: Id,
    pub values: Values,
    /// Sorted by tag; no count is 0.
    pub loose: Vec<(Tag, u32)>,
    /// In order of application.
    pub effects: Vec<Active<Id>>,
    /// In order of granting.
    pub grants: SmallVec<[Grant; 4]>,
    /// In order of activation.
    pub runs: Vec<Running<Id>>,
    #[cfg_attr(feature = "serde", serde(skip, default = "Default::default"))]
    pub tags: TagCounts,
    /// Lasting effects, on any actor, that read this one's attributes, with their owners.
    #[cfg_attr(feature = "serde", serde(skip, default = "Default::default"))]
    pub dependents: BTreeMap<ActiveEffectId, Id>,
    /// Tasks of other actors that wait for this one's events, with their owners.
    #[cfg_attr(feature = "serde", serde(skip, default = "Default::default"))]
    pub listeners: BTreeMap<TaskId, Id>,
    /// Its place in the order of adding, from 1; 0 if it was restored.
    #[cfg_attr(feature = "serde", serde(skip, default = "Default::default"))]
    pub number: u64,
    /// How many actors had been added when the ids that it holds were last checked for reuse.
    #[cfg_attr(feature = "serde", serde(skip, default = "Default::default"))]
    pub ids_checked_at: u64,
}

impl<Id> Actor<Id> {
    pub fn new(id: Id, values: Values) -> Self {
        Self {
            id,
            values,
            loose: Vec::new(),
            effects: Vec::new(),
            grants: SmallVec::new(),
            runs: Vec::new(),
            tags: TagCounts::default(),
            dependents: BTreeMap::new(),
            listeners: BTreeMap::new(),
            number: 0,
            ids_checked_at: 0,
        }
    }

    pub fn effect(&self, id: ActiveEffectId) -> Option<&Active<Id>> {
        self.effects.iter().find(|active| active.id == id)
    }

    pub fn effect_mut(&mut self, id: ActiveEffectId) -> Option<&mut Active<Id>> {
        self.effects.iter_mut().find(|active| active.id == id)
    }

    pub fn run(&self, id: RunId) -> Option<&Running<Id>> {
        self.runs.iter().find(|run| run.id == id)
    }

    pub fn run_mut(&mut self, id: RunId) -> Option<&mut Running<Id>> {
        self.runs.iter_mut().find(|run| run.id == id)
    }

    pub fn run_of(&self, grant: GrantId) -> Option<&Running<Id>> {
        self.runs.iter().find(|run| run.grant == grant)
    }

    pub fn grant(&self, which: Which) -> Option<Grant> {
        let matches = |grant: &&Grant| match which {
            Which::Grant(id) => grant.id == id,
            Which::Ability(ability) => grant.ability == ability,
        };
        self.grants.iter().find(matches).copied()
    }
}

/// A lasting effect on an actor.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Active<Id> {
    pub id: ActiveEffectId,
    pub spec: Spec<Id>,
    /// One for each modifier, for a single stack.
    pub magnitudes: SmallVec<[f32; 4]>,
    pub stacks: u32,
    /// Whether its ongoing requirements hold.
    pub on: bool,
    pub duration: Option<Nanos>,
    pub ends: Option<Nanos>,
    pub next_tick: Option<Nanos>,
    /// The source's last values, once it is gone.
    pub departed: Option<Box<Values>>,
}

/// An ability that an actor has been granted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayAbilitySpec")]
pub struct Grant {
    /// Its handle.
    pub id: GrantId,
    /// The ability.
    pub ability: AbilityId,
    /// Its level.
    pub level: f32,
    /// The effect that granted it, while that lasts.
    pub from_effect: Option<ActiveEffectId>,
    pub(crate) revoke_on_end: bool,
}

/// The parts of the current event that steps can read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Payload<Id> {
    pub instigator: Option<Id>,
    pub target: Option<Id>,
    pub magnitude: f32,
    pub location: Option<Vec3>,
}

impl<Id: Copy> Payload<Id> {
    pub fn of(event: Option<&Event<Id>>) -> Self {
        Self {
            instigator: event.and_then(|event| event.instigator),
            target: event.and_then(|event| event.target),
            magnitude: event.map_or(0.0, |event| event.magnitude),
            location: event.and_then(|event| event.location),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Running<Id> {
    pub id: RunId,
    pub grant: GrantId,
    pub ability: AbilityId,
    pub level: f32,
    /// The tag whose loss cancels it.
    pub held_by: Option<Tag>,
    pub montage: Option<Playing<Id>>,
    pub tasks: SmallVec<[Task<Id>; 2]>,
    /// Effects to remove when it ends, with their targets.
    pub bound_effects: Vec<(Id, ActiveEffectId)>,
    pub memory: Option<Box<Memory<Id>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Playing<Id> {
    pub id: PlayId,
    pub stop_when_ability_ends: bool,
    pub blending_out: bool,
    /// Another run's montage has taken over, and this run is about to be told.
    pub replaced: bool,
    /// The blocks for blend-out, completion and interruption; `None` if custom code asked.
    pub then: Option<[Block; 3]>,
    pub payload: Payload<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Task<Id> {
    pub id: TaskId,
    pub wait: Wait<Id>,
    pub once: bool,
    /// When a delay is over.
    pub due: Option<Nanos>,
    /// `None` if custom code asked.
    pub then: Option<Block>,
    pub payload: Payload<Id>,
}
