//! Taking turns.

use serde::{Deserialize, Serialize};

use super::patterns::{describe, release};
use crate::blackboard::{Key, Object};
use crate::bt_core::{Decorator, Outcome, Watch};
use crate::nodes::{AnyDecorator, Bind, Call, Mind, TreeBuilder, check_ranges};
use crate::{Fault, Game, Ticket, TokenPool};

node! {
    /// A decorator that passes while the actor has one of a target's tokens. Each failed test asks
    /// for one, and the longest wait is served first. A grant expires unless the next think enters
    /// the node, and leaving the node or dying gives the token back.
    ///
    /// It needs the abort mode `Both`, which is its default under a `Selector` in a data file. It
    /// then keeps its place in the queue, starts its node when its turn comes, and ends it if the
    /// target changes.
    Token {
        /// The name of the pool.
        pool: String,
        /// The Object key of the actor whose pool it is.
        target: String,
        /// How many may hold a token at once, at least 1. Default 1.
        count: u32 = 1_u32,
    }
}

impl<G: Game> Bind<G, AnyDecorator<G>> for Token {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyDecorator<G>, Fault> {
        check_ranges(self)?;
        Ok(AnyDecorator::new(TokenDecorator {
            description: describe("Token", self),
            pool: TokenPool::new(&self.pool, self.count),
            target: tree.key(&self.target).map_err(Fault::in_field("target"))?,
        }))
    }
}

struct TokenDecorator {
    description: String,
    pool: TokenPool,
    target: Key<Object>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Turn {
    held: Option<Ticket>,
    /// The tick on which the node was last left. The frozen world still shows the token then.
    returned: Option<u64>,
}

impl<G: Game> Decorator<Mind<G>> for TokenDecorator {
    type Memory = Turn;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, G>, turn: &mut Turn) -> bool {
        let Some(target) = call.board.get(self.target).filter(|_| call.me.is_alive()) else {
            call.explain(|call| call.show_key(self.target));
            return false;
        };
        call.explain(|call| call.me.show_tokens(&self.pool, target));
        let has_token =
            call.me.has_token(&self.pool, target) && turn.returned != Some(call.world.tick());
        if !has_token {
            call.ask_for_token(&self.pool, target);
        }
        has_token
    }

    fn watch(&self) -> Watch {
        Watch::every_update()
    }

    fn enter(&self, call: &mut Call<'_, '_, G>, turn: &mut Turn) {
        let target = call.board.get(self.target);
        turn.held = target.map(|target| call.take_token(&self.pool, target));
    }

    fn leave(&self, call: &mut Call<'_, '_, G>, turn: &mut Turn, _: Outcome) {
        release(call, &mut turn.held);
        turn.returned = Some(call.world.tick());
    }
}
