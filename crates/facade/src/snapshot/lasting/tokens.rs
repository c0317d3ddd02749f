//! Who holds a turn, and who waits for one.

use serde::{Deserialize, Serialize};

use super::{Held, Target, held};
use crate::defs::fingerprint;
use crate::geometry::ActorId;
use crate::snapshot::SnapshotError;
use crate::state::{self, Hold, Pool, Stores, TokenClaim, Tokens};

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
    pub standing: Standing,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Standing {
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
    pub(super) fn of(stores: &Stores) -> Self {
        let claims = stores.tokens.claims().map(|claim| Claim {
            target: claim.pool.target,
            pool: claim.pool.name,
            actor: claim.actor,
            count: claim.count,
            since: claim.since,
            asked: claim.asked,
            standing: match claim.standing {
                state::Standing::Waiting => Standing::Waiting,
                state::Standing::Granted => Standing::Granted,
                state::Standing::Held => Standing::Held,
            },
        });
        Self {
            claims: claims.collect(),
            held: held(stores, |_, hold| match hold {
                Hold::Token(pool, name) => Some(Token {
                    target: pool.target,
                    pool: name.to_string(),
                }),
                _ => None,
            }),
        }
    }

    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        let claims = self.claims.iter().map(|claim| TokenClaim {
            pool: Pool {
                target: claim.target,
                name: claim.pool,
            },
            actor: claim.actor,
            count: claim.count,
            since: claim.since,
            asked: claim.asked,
            standing: match claim.standing {
                Standing::Waiting => state::Standing::Waiting,
                Standing::Granted => state::Standing::Granted,
                Standing::Held => state::Standing::Held,
            },
        });
        target.stores.tokens = Tokens::from(claims.collect::<Vec<_>>());
        for held in &self.held {
            let pool = Pool {
                target: held.what.target,
                name: fingerprint(&held.what.pool),
            };
            target.hold(held, Hold::Token(pool, held.what.pool.as_str().into()))?;
        }
        Ok(())
    }
}
