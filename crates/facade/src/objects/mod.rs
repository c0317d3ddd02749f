//! Smart objects and cover: the places that actors claim, go to and use.

mod cover;
mod cover_cache;
mod definitions;
pub(crate) mod saved;
mod slots;

pub use self::cover::HeldCover;
pub(crate) use self::cover_cache::{CoverCache, CoverFinder, shot_rays};
pub use self::definitions::{ObjectDef, SlotBehavior, SlotDef, SlotUsers};
pub(crate) use self::definitions::{ObjectKind, ObjectNames, SlotKind};
pub(crate) use self::slots::yaw_of;

use std::collections::{BTreeMap, BTreeSet};

use self::cover::CoverClaims;
use self::slots::{Exit, SlotUse};
use crate::base::{ActorId, Actors, EventQueue, Holds, Kind, Outcome, Table, Ticket};
use crate::movement::Movers;
use crate::smart_objects::{Cover, ObjectId, Peek, SlotId, SmartObjects};
use crate::terrain::Terrain;

#[derive(Clone, Debug)]
pub(crate) enum ObjectRequest {
    /// The first of these that is still free.
    Claim(Ticket, Vec<SlotId>),
    /// The latest claim.
    Occupy,
    ClaimCover(Ticket, Box<Cover>),
    Peek(Ticket, Peek),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ObjectState {
    /// Each slot's behavior is the index of its object's kind.
    pub objects: SmartObjects<ActorId, u32>,
    /// The objects that stand for an engine's.
    pub proxies: BTreeSet<ObjectId>,
    uses: Holds<SlotUse>,
    exits: BTreeMap<ActorId, Exit>,
    cover: CoverClaims,
    pub cover_cache: CoverCache,
}

pub(crate) struct ObjectSystem<'a> {
    pub defs: &'a Table<ObjectKind>,
    pub kinds: &'a Table<Kind>,
    pub terrain: &'a Terrain,
    pub actors: &'a mut Actors,
    pub movers: &'a mut Movers,
    pub state: &'a mut ObjectState,
    pub events: &'a mut EventQueue,
}

impl ObjectSystem<'_> {
    pub fn apply(&mut self, id: ActorId, request: ObjectRequest) {
        match request {
            ObjectRequest::Claim(ticket, slots) => self.claim_slot(id, ticket, &slots),
            ObjectRequest::Occupy => self.start_entering(id),
            ObjectRequest::ClaimCover(ticket, cover) => self.claim_cover(id, ticket, *cover),
            ObjectRequest::Peek(ticket, peek) => self.state.cover.peeks.set(id, ticket, peek),
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket) {
        self.leave_slot(id, ticket);
        self.state.cover.release(id, ticket);
    }

    /// Ends the claims of an actor that leaves play.
    pub fn withdraw(&mut self, id: ActorId) {
        while let Some(&(ticket, _)) = self.state.uses.of(id).last() {
            self.interrupt(id, ticket);
        }
        while let Some(&(ticket, _)) = self.state.cover.held.of(id).last() {
            self.interrupt(id, ticket);
        }
    }

    /// Ends a claim that its holder still wants.
    fn interrupt(&mut self, id: ActorId, ticket: Ticket) {
        self.release(id, ticket);
        self.actors[id].conclude(ticket, Outcome::Interrupted);
    }

    /// Places the bodies that are entering, using or leaving a slot, and those in cover.
    pub fn step(&mut self, tick: u64, dt: f32) {
        self.step_cover(tick, dt);
        self.step_exits(dt);
        self.step_slots(dt);
    }
}
