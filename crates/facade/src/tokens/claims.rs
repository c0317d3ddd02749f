//! Turn-taking: each target has pools of tokens, handed out to whoever has waited longest.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::ActorId;

/// One target's pool. The order groups the claims on a pool together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Pool {
    pub target: ActorId,
    /// A hash of the pool's name.
    pub name: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ClaimStatus {
    /// Keeps its place for as long as every think asks again.
    Waiting,
    /// Expires unless the next think takes it.
    Granted,
    /// Kept until it is given back.
    Held,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    pub pool: Pool,
    pub actor: ActorId,
    /// How many may hold a token of this pool at once.
    pub count: u32,
    pub since: u64,
    pub asked: u64,
    pub status: ClaimStatus,
}

/// Saved as a list of claims, sorted by pool and then by actor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Claim>", into = "Vec<Claim>")]
pub(super) struct ClaimTable {
    claims: BTreeMap<(Pool, ActorId), Claim>,
    /// The same keys, so that an actor's claims are found without reading everyone's.
    by_actor: BTreeSet<(ActorId, Pool)>,
}

impl From<Vec<Claim>> for ClaimTable {
    fn from(claims: Vec<Claim>) -> Self {
        Self {
            by_actor: claims
                .iter()
                .map(|claim| (claim.actor, claim.pool))
                .collect(),
            claims: claims
                .into_iter()
                .map(|claim| ((claim.pool, claim.actor), claim))
                .collect(),
        }
    }
}

impl From<ClaimTable> for Vec<Claim> {
    fn from(table: ClaimTable) -> Self {
        table.claims.into_values().collect()
    }
}

impl ClaimTable {
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.values()
    }

    pub fn on(&self, pool: Pool) -> impl Iterator<Item = &Claim> {
        // Any actor serves as a starting point, since the pool's entries lie on either side of it.
        let (probe, is_own) = ((pool, pool.target), move |claim: &&Claim| {
            claim.pool == pool
        });
        let before = self.claims.range(..probe).rev().map(|(_, claim)| claim);
        let after = self.claims.range(probe..).map(|(_, claim)| claim);
        before.take_while(is_own).chain(after.take_while(is_own))
    }

    pub fn status(&self, pool: Pool, actor: ActorId) -> Option<ClaimStatus> {
        Some(self.claims.get(&(pool, actor))?.status)
    }

    pub fn ask(&mut self, pool: Pool, actor: ActorId, count: u32, tick: u64) {
        let claim = self.claims.entry((pool, actor)).or_insert_with(|| {
            self.by_actor.insert((actor, pool));
            Claim {
                pool,
                actor,
                count,
                since: tick,
                asked: tick,
                status: ClaimStatus::Waiting,
            }
        });
        claim.asked = tick;
    }

    /// Turns a grant into a hold, and says whether the actor now holds the token.
    pub fn take(&mut self, pool: Pool, actor: ActorId) -> bool {
        let claim = self.claims.get_mut(&(pool, actor));
        let claim = claim.filter(|claim| claim.status != ClaimStatus::Waiting);
        claim
            .map(|claim| claim.status = ClaimStatus::Held)
            .is_some()
    }

    pub fn give_back(&mut self, pool: Pool, actor: ActorId) {
        self.claims.remove(&(pool, actor));
        self.by_actor.remove(&(actor, pool));
    }

    /// Drops every claim of an actor.
    pub fn withdraw(&mut self, actor: ActorId) {
        // Any pool serves as a starting point, since the actor's entries lie on either side of it.
        let probe = (
            actor,
            Pool {
                target: actor,
                name: 0,
            },
        );
        let is_own = |entry: &&(ActorId, Pool)| entry.0 == actor;
        let before = self.by_actor.range(..probe).rev().take_while(is_own);
        let after = self.by_actor.range(probe..).take_while(is_own);
        let pools: Vec<Pool> = before.chain(after).map(|entry| entry.1).collect();
        for pool in pools {
            self.give_back(pool, actor);
        }
    }

    /// Drops what those who `thought` on this tick left unused, and grants what is free.
    pub fn grant(&mut self, tick: u64, thought: impl Fn(ActorId) -> bool) {
        self.claims.retain(|_, claim| {
            let stays = match claim.status {
                ClaimStatus::Waiting => claim.asked == tick || !thought(claim.actor),
                ClaimStatus::Granted => !thought(claim.actor),
                ClaimStatus::Held => true,
            };
            if !stays {
                self.by_actor.remove(&(claim.actor, claim.pool));
            }
            stays
        });
        let is_waiting = |claim: &Claim| claim.status == ClaimStatus::Waiting;
        let mut claims: Vec<&mut Claim> = self.claims.values_mut().collect();
        for pool in claims.chunk_by_mut(|one, other| one.pool == other.pool) {
            let mut out = pool.iter().filter(|claim| !is_waiting(claim)).count() as u32;
            while let Some(next) = (pool.iter_mut())
                .filter(|claim| is_waiting(claim))
                .min_by_key(|claim| claim.since)
                .filter(|claim| out < claim.count)
            {
                next.status = ClaimStatus::Granted;
                out += 1;
            }
        }
    }
}
