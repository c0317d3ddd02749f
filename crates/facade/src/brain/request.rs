//! What brains ask for while they think, to be carried out afterwards in order of actor.

use super::Game;
use crate::animation::AnimationRequest;
use crate::base::{ActorId, EventKind, Ticket};
use crate::combat::CombatRequest;
use crate::declared::TaskRequest;
use crate::movement::MovementRequest;
use crate::objects::ObjectRequest;
use crate::queries::{QueryDetails, QueryRequest};
use crate::senses::SenseRequest;
use crate::squads::SquadRequest;
use crate::tokens::TokenRequest;

#[derive(Clone, Debug)]
pub(crate) enum Request {
    /// Comes before the request that has this ticket.
    Open(Ticket),
    /// Ends a request, undoes what it holds and forgets its outcome.
    Release(Ticket),
    Report(EventKind),
    Senses(SenseRequest),
    Movement(MovementRequest),
    Combat(CombatRequest),
    Animation(AnimationRequest),
    Queries(QueryRequest),
    Tokens(TokenRequest),
    Objects(ObjectRequest),
    Squads(SquadRequest),
    Declared(TaskRequest),
}

/// What a batch of brains has asked for.
pub(crate) struct RequestBatch<G: Game> {
    pub requests: Vec<(ActorId, Request)>,
    pub of_game: Vec<(ActorId, G::Command)>,
    /// Those of earlier requests, kept for their memory.
    pub spare_queries: Vec<QueryDetails>,
}

impl<G: Game> Default for RequestBatch<G> {
    fn default() -> Self {
        Self {
            requests: Vec::new(),
            of_game: Vec::new(),
            spare_queries: Vec::new(),
        }
    }
}

/// Controllers think in their own order, which after a change of possession is not that of the actors.
pub(crate) fn sort_by_actor<G: Game>(batches: &mut [RequestBatch<G>]) {
    let requests = batches.iter().flat_map(|batch| &batch.requests);
    if !requests.is_sorted_by_key(|(actor, _)| *actor)
        && let [first, rest @ ..] = batches
    {
        for batch in rest {
            first.requests.append(&mut batch.requests);
        }
        first.requests.sort_by_key(|(actor, _)| *actor);
    }
}
