//! Attack tokens, as brains ask for them, hold them and give them back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Pool;
use super::claims::{Claim, ClaimStatus, ClaimTable};
use crate::base::{Actor, ActorId, EventKind, EventQueue, Holds, Ticket, fingerprint};

/// A kind of attack token. Each target has its own pool of them.
#[derive(Clone, Debug)]
pub struct TokenPool {
    name: Arc<str>,
    hash: u64,
    count: u32,
}

impl TokenPool {
    /// The pool of this name, from which `count` actors may hold a token at once.
    pub fn new(name: &str, count: u32) -> Self {
        let hash = fingerprint(&name);
        let name = name.into();
        Self { name, hash, count }
    }

    pub(crate) fn of(&self, target: ActorId) -> Pool {
        let name = self.hash;
        Pool { target, name }
    }

    pub(crate) fn ask(&self, target: ActorId) -> TokenRequest {
        let (pool, count) = (self.of(target), self.count);
        TokenRequest::Ask { pool, count }
    }

    pub(crate) fn take(&self, ticket: Ticket, target: ActorId) -> TokenRequest {
        TokenRequest::Take(ticket, self.of(target), self.name.clone())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum TokenRequest {
    Ask {
        pool: Pool,
        count: u32,
    },
    /// With the name of the pool.
    Take(Ticket, Pool, Arc<str>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tokens {
    pub(super) table: ClaimTable,
    pub(super) held: Holds<(Pool, Arc<str>)>,
}

impl Tokens {
    /// Whether an actor holds a token of this pool, or has been granted one.
    pub fn is_granted(&self, id: ActorId, pool: Pool) -> bool {
        (self.table.status(pool, id)).is_some_and(|status| status != ClaimStatus::Waiting)
    }

    /// The name and the target of each pool that an actor holds a token of.
    pub fn held_by(&self, id: ActorId) -> impl Iterator<Item = (&str, ActorId)> {
        (self.held.of(id).iter()).map(|(_, (pool, name))| (&**name, pool.target))
    }

    /// Those who hold a pool's tokens or have been granted them, and those who wait, next first.
    pub fn holders_and_queue(&self, pool: Pool) -> (Vec<ActorId>, Vec<ActorId>) {
        let (mut queue, mut holders): (Vec<&Claim>, Vec<_>) =
            (self.table.on(pool)).partition(|claim| claim.status == ClaimStatus::Waiting);
        holders.sort_by_key(|claim| claim.actor);
        queue.sort_by_key(|claim| (claim.since, claim.actor));
        let actors = |claims: Vec<&Claim>| claims.iter().map(|claim| claim.actor).collect();
        (actors(holders), actors(queue))
    }

    /// Drops what those who `thought` on this tick left unused, and grants what is free.
    pub fn grant(&mut self, tick: u64, thought: impl Fn(ActorId) -> bool) {
        self.table.grant(tick, thought);
    }

    pub fn apply(
        &mut self,
        id: ActorId,
        request: TokenRequest,
        tick: u64,
        actor: &mut Actor,
        events: &mut EventQueue,
    ) {
        match request {
            TokenRequest::Ask { pool, count } => self.table.ask(pool, id, count, tick),
            TokenRequest::Take(ticket, pool, name) if self.table.take(pool, id) => {
                self.held.set(id, ticket, (pool, name.clone()));
                let (pool, target) = (name, pool.target);
                events.record(id, EventKind::TokenTaken { pool, target });
            }
            TokenRequest::Take(ticket, ..) => actor.refuse(ticket),
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket, events: &mut EventQueue) {
        // Where an outer branch holds the same token, it keeps it.
        if let Some((pool, name)) = self.held.take(id, ticket)
            && self.held.of(id).iter().all(|(_, held)| held.0 != pool)
        {
            self.table.give_back(pool, id);
            let (pool, target) = (name, pool.target);
            events.record(id, EventKind::TokenReturned { pool, target });
        }
    }

    /// Gives back an actor's tokens, and takes it out of every queue.
    pub fn withdraw(&mut self, id: ActorId, events: &mut EventQueue) {
        while let Some(&(ticket, _)) = self.held.of(id).last() {
            self.release(id, ticket, events);
        }
        self.table.withdraw(id);
    }
}
