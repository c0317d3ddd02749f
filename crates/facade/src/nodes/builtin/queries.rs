//! Nodes that run environment queries and claim spots.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::patterns::{describe, holding, release, requesting};
use crate::adapters::tree_blackboard::{Param, key_signal};
use crate::bt_core::Service;
use crate::eqs::RunMode;
use crate::nodes::{AnyService, Bind, BoundQuery, Call, Mind, Node, TreeBuilder, check_ranges};
use crate::{Fault, Game, Ticket};

node! {
    /// A task that runs an environment query and writes the winner to a key. It fails if no item
    /// passes.
    RunQuery {
        /// The name of the query.
        query: String,
        /// A Vector key, or an Object key for a query of actors.
        into: String,
        /// How the winner is picked. By default as the query says.
        mode: Option<RunMode>,
        /// The key that feeds each context. Any other reads the key of its own name.
        contexts: BTreeMap<String, String>,
        /// The key that feeds each parameter. Any other keeps its default.
        params: BTreeMap<String, String>,
        /// Claims the winner with this radius as it is picked, so that queries which end in one
        /// step pick apart. A `Claim` service above then keeps the claim and releases it.
        claim: Option<f32>,
        /// Clears the key if no item passes.
        update_on_fail: bool,
    }
}

/// [`RunQuery`] as a service, with the same fields: each tick starts a query unless one is
/// pending.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct QueryService(pub RunQuery);

impl RunQuery {
    fn resolve<G: Game>(&self, tree: &TreeBuilder<'_, G>) -> Result<BoundQuery, Fault> {
        check_ranges(self)?;
        let query = tree.query(&self.query, &self.contexts, &self.params)?;
        let into = tree.place(&self.into).map_err(Fault::in_field("into"))?;
        let query = query.mode(self.mode).claim(self.claim);
        Ok(query.writing_to(into).clear_on_fail(self.update_on_fail))
    }
}

pub(super) fn start<G: Game>(call: &mut Call<'_, '_, G>, query: &BoundQuery) -> Ticket {
    let random = call.random_bits();
    call.run_query(query, random)
}

impl<G: Game> Bind<G, Node<G>> for RunQuery {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let query = self.resolve(tree)?;
        Ok(requesting(describe("RunEQSQuery", self), move |call| {
            Ok(start(call, &query))
        }))
    }
}

impl<G: Game> Bind<G, AnyService<G>> for QueryService {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        Ok(AnyService::new(QueryRunner(
            describe("RunEQS", &self.0),
            self.0.resolve(tree)?,
        )))
    }
}

struct QueryRunner(String, BoundQuery);

impl<G: Game> Service<Mind<G>> for QueryRunner {
    type Memory = Option<Ticket>;

    fn describe(&self) -> String {
        self.0.clone()
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: f32) {
        if ticket.is_none_or(|ticket| call.outcome(ticket).is_some()) {
            release(call, ticket);
            *ticket = Some(start(call, &self.1));
        }
    }

    fn deactivate(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) {
        release(call, ticket);
    }
}

node! {
    /// A service that claims a spot, so that others' `Unclaimed` tests pass it over.
    Claim {
        /// A Vector or Object key.
        spot: String,
        /// In metres. Default 1.
        radius: Param = 1.0,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Claim {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        check_ranges(self)?;
        let (spot, radius) = (tree.place(&self.spot)?, tree.param(&self.radius)?);
        let service = holding(
            describe("Claim", self),
            move |call| call.position(spot),
            move |call, point| {
                let radius = radius.read(call.board);
                call.claim(point, radius)
            },
        );
        // An actor moves while its key stays the same.
        Ok(match tree.key::<Vec3>(&self.spot) {
            Ok(point) => service.wakes_on([key_signal(point)]),
            Err(_) => service,
        })
    }
}
