//! The queries that brains wait for, and their claims on spots.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::TargetRules;
use crate::base::{ActorId, Actors, EventQueue, Holds, Outcome, Place, Table, Ticket};
use crate::blackboard::{Blackboard, Value};
use crate::eqs::{self, Claims, Host, Query, Scheduler};
use crate::perception::Perception;

/// What becomes of a query's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delivery {
    /// The index of the key that takes it.
    pub into: Option<u8>,
    pub clear_on_fail: bool,
    /// Set if the query picks a target.
    pub target_rules: Option<TargetRules>,
}

/// Boxed, so that every other request need not be as large.
pub(crate) type QueryDetails = Box<(eqs::Request<ActorId>, Delivery)>;

#[derive(Clone, Debug)]
pub(crate) enum QueryRequest {
    /// With the index of the query.
    Run(Ticket, u32, QueryDetails),
    Claim {
        ticket: Ticket,
        spot: Vec3,
        radius: f32,
    },
}

/// The calls of a scheduler that do not depend on the game's types.
pub(crate) trait AnyScheduler {
    fn abort(&mut self, run: eqs::Ticket);
    fn remove_querier(&mut self, id: ActorId);
    fn claims_mut(&mut self) -> &mut Claims<ActorId>;
}

impl<H: Host<Id = ActorId>> AnyScheduler for Scheduler<H> {
    fn abort(&mut self, run: eqs::Ticket) {
        self.abort(run);
    }

    fn remove_querier(&mut self, id: ActorId) {
        self.remove_querier(id);
    }

    fn claims_mut(&mut self) -> &mut Claims<ActorId> {
        self.claims_mut()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct QueryState {
    pub runs: Holds<(eqs::Ticket, Delivery)>,
    /// The latest of an actor is in force. One from an earlier release's save has no spot.
    pub claims: Holds<Option<(Vec3, f32)>>,
}

pub(crate) struct QuerySystem<'a> {
    pub perception: &'a Perception<ActorId>,
    pub actors: &'a mut Actors,
    pub state: &'a mut QueryState,
    pub events: &'a mut EventQueue,
}

impl QuerySystem<'_> {
    /// The actor must exist.
    pub fn apply<H: Host<Id = ActorId>>(
        &mut self,
        id: ActorId,
        request: &QueryRequest,
        queries: &Table<Arc<Query<H>>>,
        scheduler: &mut Scheduler<H>,
    ) {
        match *request {
            QueryRequest::Run(ticket, query, ref details) => {
                match (self.events)
                    .unless_refused(id, scheduler.submit(&queries[query], &details.0))
                {
                    Some(run) => self.state.runs.set(id, ticket, (run, details.1)),
                    None => self.actors[id].refuse(ticket),
                }
            }
            QueryRequest::Claim {
                ticket,
                spot,
                radius,
            } => {
                let claimed = scheduler.claims_mut().claim(id, spot, radius);
                if self.events.unless_refused(id, claimed).is_none() {
                    return self.actors[id].refuse(ticket);
                }
                self.state.claims.set(id, ticket, Some((spot, radius)));
                self.enforce_latest_claim(id, scheduler.claims_mut());
            }
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket, scheduler: &mut dyn AnyScheduler) {
        if let Some((run, _)) = self.state.runs.take(id, ticket) {
            scheduler.abort(run);
        }
        if self.state.claims.take(id, ticket).is_some() {
            self.enforce_latest_claim(id, scheduler.claims_mut());
        }
    }

    fn enforce_latest_claim(&self, id: ActorId, claims: &mut Claims<ActorId>) {
        match self.state.claims.of(id).last() {
            // It was accepted when it was made. The dead claim nothing.
            Some(&(_, Some((spot, radius)))) if self.actors[id].is_alive() => {
                _ = claims.claim(id, spot, radius);
            }
            Some(_) => {}
            None => _ = claims.release(id),
        }
    }

    /// Hands the result of a run to the brain that waits for it, and to its blackboard. Returns
    /// what the brain was given.
    pub fn deliver(
        &mut self,
        id: ActorId,
        finished: &eqs::Finished<ActorId>,
        board: &mut Blackboard<ActorId>,
    ) -> Option<Place> {
        let outcome = &finished.outcome;
        if let eqs::Status::Error(error) = &outcome.status {
            self.events.warn(id, error);
        }
        let is_finished = |_, (run, _): &_| *run == finished.ticket;
        let (ticket, (_, delivery)) = self.state.runs.take_where(id, is_finished)?;
        let place = match delivery.target_rules {
            Some(rules) => {
                (rules.winner(self.actors, self.perception, id, outcome)).map(Place::Actor)
            }
            None => delivery.write(outcome.picked.as_ref(), board),
        };
        self.actors[id].conclude(ticket, place.map_or(Outcome::Failed, Outcome::Found));
        place
    }
}

impl Delivery {
    /// Returns what was found, unless the key cannot hold it.
    fn write(
        self,
        mut found: Option<&eqs::Scored<ActorId>>,
        board: &mut Blackboard<ActorId>,
    ) -> Option<Place> {
        let key = |index| Some(board.schema().keys().get(usize::from(index))?.id());
        if let Some(key) = self.into.and_then(key) {
            // An Object key takes the actor, and a Vector key its position.
            found = found.filter(|item| {
                (item.actor).is_some_and(|actor| board.set_value(key, Value::Object(actor)))
                    || board.set_value(key, Value::Vector(item.position))
            });
            if found.is_none() && self.clear_on_fail {
                board.clear(key);
            }
        }
        found.map(|item| item.actor.map_or(Place::Point(item.position), Place::Actor))
    }
}
