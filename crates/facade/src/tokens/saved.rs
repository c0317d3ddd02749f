//! Who holds a turn, and who waits for one.

use serde::{Deserialize, Serialize};

use super::claims;
use super::claims::ClaimStatus;
use super::{Pool, Tokens};
use crate::base::{Actor, ActorId, Actors, Held, Holds, SnapshotError, fingerprint};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub claims: Vec<Claim>,
    pub held: Vec<Held<Token>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    pub target: ActorId,
    /// The hash of the pool's name.
    pub pool: u64,
    pub actor: ActorId,
    pub count: u32,
    pub since: u64,
    pub asked: u64,
    pub standing: Status,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Status {
    Waiting,
    Granted,
    Held,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Token {
    pub target: ActorId,
    pub pool: String,
}

impl Section {
    pub fn of(tokens: &Tokens) -> Self {
        let claims = tokens.table.claims().map(|claim| Claim {
            target: claim.pool.target,
            pool: claim.pool.name,
            actor: claim.actor,
            count: claim.count,
            since: claim.since,
            asked: claim.asked,
            standing: match claim.status {
                ClaimStatus::Waiting => Status::Waiting,
                ClaimStatus::Granted => Status::Granted,
                ClaimStatus::Held => Status::Held,
            },
        });
        Self {
            claims: claims.collect(),
            held: tokens.held.save(|_, (pool, name)| Token {
                target: pool.target,
                pool: name.to_string(),
            }),
        }
    }

    pub fn restore(self, actors: &mut Actors) -> Result<Tokens, SnapshotError> {
        let claims = self.claims.iter().map(|claim| claims::Claim {
            pool: Pool {
                target: claim.target,
                name: claim.pool,
            },
            actor: claim.actor,
            count: claim.count,
            since: claim.since,
            asked: claim.asked,
            status: match claim.standing {
                Status::Waiting => ClaimStatus::Waiting,
                Status::Granted => ClaimStatus::Granted,
                Status::Held => ClaimStatus::Held,
            },
        });
        let hold = |_: &Actor, token: &Token| {
            let (target, name) = (token.target, fingerprint(&token.pool));
            (Pool { target, name }, token.pool.as_str().into())
        };
        Ok(Tokens {
            table: claims.collect::<Vec<_>>().into(),
            held: Holds::restore(&self.held, actors, hold)?,
        })
    }
}
