//! What every feature knows of an actor: its kind, its pose and its open tickets.

use std::num::Wrapping;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ActorId, ControllerId, Kind, Outcome, Place, Slots, Ticket};
use crate::crowd::AgentId;
use crate::motion_warp::Pose;
use crate::perception::Team;

pub(crate) type Actors = Slots<ActorId, Actor>;

/// How often things about an actor have changed. A brain compares them with the counts that it
/// last saw, so it misses nothing however many steps it skips.
// Saves hold the fields by these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangeCounts {
    pub(crate) tags: Wrapping<u32>,
    pub(crate) attributes: Wrapping<u32>,
    pub(crate) other: Wrapping<u32>,
}

/// A few actors, in a form that is quick to search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct InSight([u64; 4]);

impl Default for InSight {
    fn default() -> Self {
        Self([Self::NOBODY; 4])
    }
}

impl InSight {
    const NOBODY: u64 = u64::MAX;

    #[inline(always)]
    pub fn contains(&self, id: ActorId) -> bool {
        let bits = id.to_bits();
        (self.0.iter()).fold(false, |any, held| any | (*held == bits))
    }

    /// One that finds no room is left out.
    pub fn insert(&mut self, id: ActorId) {
        self.replace(Self::NOBODY, id.to_bits());
    }

    pub fn remove(&mut self, id: ActorId) {
        self.replace(id.to_bits(), Self::NOBODY);
    }

    fn replace(&mut self, old: u64, new: u64) {
        if let Some(entry) = self.0.iter_mut().find(|entry| **entry == old) {
            *entry = new;
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Actor {
    /// Index into the archetypes.
    pub kind: u32,
    pub team: Team,
    /// Its present height, which is lower while it crouches.
    pub height: f32,
    pub standing_height: f32,
    pub is_crouched: bool,
    /// As its controller's archetype says.
    pub is_omniscient: bool,
    /// Some of those that it sees, which saves asking perception several times in each step.
    pub in_sight: InSight,
    pub pose: Pose,
    pub velocity: Vec3,
    pub acceleration: Vec3,
    /// Its body in the crowd, for as long as it lives.
    pub agent: Option<AgentId>,
    pub controller: Option<ControllerId>,
    pub changes: ChangeCounts,
    /// Every how many steps it senses and thinks.
    pub interval: u32,
    pub viewer_distance: f32,
    /// The tickets that have not been released, oldest first.
    pub tickets: SmallVec<[Ticket; 4]>,
    /// The outcomes of those that have ended.
    pub outcomes: SmallVec<[(Ticket, Outcome); 1]>,
    pub patrol: Option<Arc<[Vec3]>>,
}

impl Actor {
    pub fn new(index: u32, kind: &Kind, pose: Pose) -> Self {
        Self {
            kind: index,
            team: kind.def.team,
            height: kind.def.height,
            standing_height: kind.def.height,
            pose,
            interval: 1,
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.agent.is_some()
    }

    pub fn middle(&self) -> Vec3 {
        self.pose.position + Vec3::Y * (self.height / 2.0)
    }

    /// Leaves `outcome` for the brain and wakes it, unless it has released the ticket.
    pub fn conclude(&mut self, ticket: Ticket, outcome: Outcome) {
        if self.tickets.contains(&ticket) {
            self.outcomes.push((ticket, outcome));
            self.changes.other += 1;
        }
    }

    /// How a request ended, if it has.
    pub fn outcome(&self, ticket: Ticket) -> Option<Outcome> {
        let mut outcomes = self.outcomes.iter();
        outcomes.find_map(|(ended, outcome)| (*ended == ticket).then_some(*outcome))
    }

    /// Says that a request could not start. The brain hears of it when it is next due.
    pub fn refuse(&mut self, ticket: Ticket) {
        self.outcomes.push((ticket, Outcome::Failed));
    }

    /// Forgets a ticket and its outcome.
    pub fn close(&mut self, ticket: Ticket) {
        self.tickets.retain(|open| *open != ticket);
        self.outcomes.retain(|(ended, _)| *ended != ticket);
    }

    pub fn perceived_pose(&self) -> crate::perception::Pose {
        crate::perception::Pose::new(self.pose.position, self.pose.yaw).with_velocity(self.velocity)
    }
}

impl Actors {
    /// Where a place is, unless it is an actor that has been removed.
    #[inline]
    pub fn locate(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Actor(id) => Some(self.get(id)?.pose.position),
        }
    }
}
