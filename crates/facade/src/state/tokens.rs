//! Turn-taking: each target has pools of tokens, handed out to whoever has waited longest.

use serde::{Deserialize, Serialize};

use crate::geometry::ActorId;

/// One target's pool. The order groups the claims on a pool together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Pool {
    pub target: ActorId,
    /// A hash of the pool's name.
    pub name: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Standing {
    /// Keeps its place for as long as every think asks again.
    Waiting,
    /// Lapses unless the next think takes it.
    Granted,
    /// Kept until it is given back.
    Held,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub pool: Pool,
    pub actor: ActorId,
    /// How many may hold a token of this pool at once.
    count: u32,
    since: u64,
    asked: u64,
    pub standing: Standing,
}

/// Sorted by pool, then by actor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tokens {
    claims: Vec<Claim>,
}

impl Tokens {
    fn search(&self, pool: Pool, actor: ActorId) -> Result<usize, usize> {
        let key = |claim: &Claim| (claim.pool, claim.actor);
        self.claims.binary_search_by_key(&(pool, actor), key)
    }

    pub fn standing(&self, pool: Pool, actor: ActorId) -> Option<Standing> {
        Some(self.claims[self.search(pool, actor).ok()?].standing)
    }

    pub fn ask(&mut self, pool: Pool, actor: ActorId, count: u32, tick: u64) {
        match self.search(pool, actor) {
            Ok(index) => self.claims[index].asked = tick,
            Err(index) => {
                let claim = Claim {
                    pool,
                    actor,
                    count,
                    since: tick,
                    asked: tick,
                    standing: Standing::Waiting,
                };
                self.claims.insert(index, claim);
            }
        }
    }

    /// Turns a grant into a hold, and says whether the actor now holds the token.
    pub fn take(&mut self, pool: Pool, actor: ActorId) -> bool {
        let claim = self
            .search(pool, actor)
            .ok()
            .map(|index| &mut self.claims[index]);
        let claim = claim.filter(|claim| claim.standing != Standing::Waiting);
        claim.map(|claim| claim.standing = Standing::Held).is_some()
    }

    pub fn give_back(&mut self, pool: Pool, actor: ActorId) {
        if let Ok(index) = self.search(pool, actor) {
            self.claims.remove(index);
        }
    }

    /// Drops every claim of an actor.
    pub fn withdraw(&mut self, actor: ActorId) {
        self.claims.retain(|claim| claim.actor != actor);
    }

    /// Drops what those who `thought` on this tick left unused, and grants what is free.
    pub fn settle(&mut self, tick: u64, thought: impl Fn(ActorId) -> bool) {
        self.claims.retain(|claim| match claim.standing {
            Standing::Waiting => claim.asked == tick || !thought(claim.actor),
            Standing::Granted => !thought(claim.actor),
            Standing::Held => true,
        });
        let is_waiting = |claim: &Claim| claim.standing == Standing::Waiting;
        for pool in self
            .claims
            .chunk_by_mut(|one, other| one.pool == other.pool)
        {
            let mut out = pool.iter().filter(|claim| !is_waiting(claim)).count() as u32;
            while let Some(next) = (pool.iter_mut())
                .filter(|claim| is_waiting(claim))
                .min_by_key(|claim| claim.since)
                .filter(|claim| out < claim.count)
            {
                next.standing = Standing::Granted;
                out += 1;
            }
        }
    }
}
