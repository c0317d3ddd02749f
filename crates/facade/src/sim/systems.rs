//! What touches every feature: requests, tickets, abilities' outputs, and actors coming and going.

use crate::base::{ActorId, Body, EventKind, MoveOutcome, Ticket};
use crate::brain::{AnyControllers, Request};
use crate::catalog::Catalog;
use crate::crowd::CrowdError;
use crate::gas_lite::{HasTags, MontageOutcome, Output, OutputKind};
use crate::queries::{AnyScheduler, QueryRequest};
use crate::world::Stores;

/// Reporting a montage's end can start another. Past this many rounds, they go on for ever.
const MAX_ROUNDS: usize = 64;

/// The parts of a simulation that do not depend on the game's types, so this compiles once.
pub(super) struct Systems<'a> {
    pub catalog: &'a Catalog,
    pub stores: &'a mut Stores,
    pub controllers: &'a dyn AnyControllers,
    pub scheduler: &'a mut dyn AnyScheduler,
    /// Empty between calls, and kept for its memory.
    pub outputs: &'a mut Vec<Output<ActorId>>,
}

impl Systems<'_> {
    /// Carries out a request, or returns it if it needs the game's queries.
    pub fn apply(&mut self, id: ActorId, request: Request) -> Option<QueryRequest> {
        let (catalog, stores) = (self.catalog, &mut *self.stores);
        let (actor, tick, events) = (
            &mut stores.actors[id],
            stores.clock.tick,
            &mut stores.events,
        );
        match request {
            Request::Open(ticket) => actor.tickets.push(ticket),
            Request::Release(ticket) => self.release(id, ticket),
            Request::Report(kind) => events.record(id, kind),
            Request::Senses(request) => stores.senses(catalog, None).apply(id, request),
            Request::Movement(request) => stores.movement(catalog).apply(id, request),
            Request::Combat(request) => stores.combat(catalog, None).apply(id, request),
            Request::Animation(request) => stores.animation(catalog).apply(id, request),
            Request::Queries(request) => return Some(request),
            Request::Tokens(request) => stores.tokens.apply(id, request, tick, actor, events),
            Request::Objects(request) => stores.objects(catalog).apply(id, request),
            Request::Squads(request) => stores.squads(catalog, None).apply(id, request),
            Request::Declared(task) => stores.declared.apply(id, task, &mut stores.clock, events),
        }
        None
    }

    /// Has the feature that serves a ticket undo it, and forgets its outcome.
    fn release(&mut self, id: ActorId, ticket: Ticket) {
        let (catalog, stores) = (self.catalog, &mut *self.stores);
        stores.movement(catalog).release(id, ticket);
        stores.actors[id].close(ticket);
        stores.combat(catalog, None).release(id, ticket);
        stores.animation(catalog).release(id, ticket);
        stores.queries().release(id, ticket, self.scheduler);
        stores.tokens.release(id, ticket, &mut stores.events);
        stores.objects(catalog).release(id, ticket);
        stores.squads(catalog, None).release(id, ticket);
        stores.declared.release(id, ticket, &mut stores.events);
    }

    /// Releases each of an actor's tickets that is `chosen`, the latest first.
    fn release_all(&mut self, id: ActorId, chosen: impl Fn(&&Ticket) -> bool) {
        while let Some(&ticket) = self.stores.actors[id].tickets.iter().rfind(&chosen) {
            self.release(id, ticket);
        }
    }

    /// Gives back what others could use.
    fn withdraw(&mut self, id: ActorId) {
        self.stores.tokens.withdraw(id, &mut self.stores.events);
        self.scheduler.remove_querier(id);
    }

    /// Undoes all that an actor's brain has asked for, since that brain will not run again.
    pub fn release_brain(&mut self, id: ActorId) {
        self.release_all(id, |ticket| !ticket.is_of_game());
        self.withdraw(id);
    }

    /// Brings an actor's senses in line with its body and its controller.
    pub fn configure_senses(&mut self, id: ActorId) {
        let kind = self.controllers.kind_of(&self.stores.actors[id]);
        self.stores.senses(self.catalog, None).configure(id, kind);
    }

    /// Gives an actor a body, and lets it sense and be sensed.
    pub fn enter_play(&mut self, id: ActorId) -> Result<(), CrowdError> {
        let actor = &mut self.stores.actors[id];
        (self.stores.bodies).add(id, actor, &self.catalog.kinds[actor.kind])?;
        self.configure_senses(id);
        self.stores.squads(self.catalog, None).enlist(id);
        Ok(())
    }

    /// Undoes [`enter_play`](Self::enter_play).
    pub fn leave_play(&mut self, id: ActorId) {
        self.withdraw(id);
        self.stores.objects(self.catalog).withdraw(id);
        self.stores.squads(self.catalog, None).withdraw(id);
        let actor = &mut self.stores.actors[id];
        let body = actor
            .agent
            .and_then(|agent| self.stores.bodies.crowd.agent(agent));
        if let Some(body) =
            body.filter(|_| self.catalog.kinds[actor.kind].def.body == Body::Simulated)
        {
            self.stores.traversal.let_fall(id, body);
        }
        (actor.agent.take()).map(|agent| self.stores.bodies.crowd.remove(agent));
        (actor.velocity, actor.acceleration) = Default::default();
        self.stores.movers[id].knock_back = None;
        self.configure_senses(id);
    }

    /// Removes an actor that has no controller.
    pub fn remove(&mut self, id: ActorId) {
        self.release_all(id, |_| true);
        self.leave_play(id);
        (self.stores.animation(self.catalog)).end(id, MontageOutcome::Interrupted);
        if self.stores.abilities.remove_actor(id).is_ok() {
            self.handle_outputs();
        }
        self.stores.remove_columns(id);
        self.stores.actors.remove(id);
        self.stores.clock.removals = self.stores.clock.removals.wrapping_add(1);
        self.stores.events.record(id, EventKind::Removed);
    }

    /// Acts on what the ability system has done: montages, hits, cues and deaths. It leaves no
    /// outputs, which a snapshot would not hold.
    pub fn handle_outputs(&mut self) {
        let (catalog, mut outputs) = (self.catalog, std::mem::take(self.outputs));
        for _ in 0..MAX_ROUNDS {
            self.stores.abilities.drain_into(&mut outputs);
            if outputs.is_empty() {
                break;
            }
            for Output { actor, kind, .. } in outputs.drain(..) {
                if self.stores.actors.get(actor).is_none() {
                    continue;
                }
                self.stores.combat(catalog, None).handle(actor, &kind);
                (self.stores.animation(catalog)).handle(actor, &kind, &catalog.library);
                if matches!(kind, OutputKind::TagChanged { tag, .. } if Some(tag) == catalog.combat.dead_tag)
                {
                    self.update_life(actor);
                }
            }
        }
        if let Some(output) = self.stores.abilities.drain().next() {
            let cause = "its abilities keep interrupting each other's montages";
            self.stores.events.warn(output.actor, cause);
        }
        *self.outputs = outputs;
    }

    /// Takes an actor out of play if it has died, and back in if it has been revived.
    pub fn update_life(&mut self, id: ActorId) {
        // An actor that is being removed loses its tags, which does not revive it.
        let Some(owner) = self.stores.abilities.actor(id) else {
            return;
        };
        let is_dead = (self.catalog.combat.dead_tag).is_some_and(|tag| owner.tags().has(tag));
        (self.stores.senses(self.catalog, None)).update_body(id, is_dead);
        match (self.stores.actors[id].is_alive(), is_dead) {
            (true, true) => {
                let killer = self.stores.combat(self.catalog, None).killer_of(id);
                self.stores.events.record_death(id, killer);
                (self.stores.movement(self.catalog)).end_move(id, MoveOutcome::Unable);
                self.leave_play(id);
            }
            (false, false) => match self.enter_play(id) {
                Ok(()) => self.stores.events.record(id, EventKind::Revived),
                Err(error) => self.stores.events.warn(id, error),
            },
            _ => {}
        }
    }
}
