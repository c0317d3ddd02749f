//! Looking into environment queries, without changing the run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Sim, SimError};
use crate::base::ActorId;
use crate::brain::{Game, Queries, QueryWorld, Request};
use crate::eqs::{self, Claims, Outcome, Query, Runner};
use crate::queries::QueryRequest;
use crate::world::World;

/// The actors whose queries are explained, each with its latest.
#[derive(Clone, Default)]
pub(super) struct Watch(BTreeMap<ActorId, Option<Arc<ExplainedQuery>>>);

/// A query that an actor ran, with what became of every item.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedQuery {
    /// The name of the query.
    pub name: Arc<str>,
    /// The tick on which it was asked.
    pub tick: u64,
    /// Its result in the world of that tick, with a [report](Outcome::report).
    pub outcome: Outcome<ActorId>,
}

impl<G: Game> Sim<G> {
    /// Everyone's claims on spots.
    pub fn claims(&self) -> &Claims<ActorId> {
        self.brains.queries.claims()
    }

    /// Runs a query at once, by name. It reads the claims, makes none and spends no budget.
    ///
    /// # Errors
    /// If the name is unknown.
    pub fn run_query(
        &self,
        name: &str,
        request: &eqs::Request<ActorId>,
        view: &G::View<'_>,
    ) -> Result<Outcome<ActorId>, SimError> {
        Ok(self.run_aside(self.definitions.query(name)?, request, view))
    }

    fn run_aside(
        &self,
        query: &Query<Queries<G>>,
        request: &eqs::Request<ActorId>,
        view: &G::View<'_>,
    ) -> Outcome<ActorId> {
        let game = G::shorten(view);
        let world = World::new(&self.definitions, &self.stores, G::geometry(game));
        Runner::new().run(
            query,
            &QueryWorld::<G>::new(world, G::shorten(game)),
            request,
            self.claims(),
        )
    }

    /// Keeps an explanation of the latest query of each of these actors, in place of any others.
    /// Each of their queries is then run a second time, aside.
    pub fn watch_queries(&mut self, actors: impl IntoIterator<Item = ActorId>) {
        let kept = actors
            .into_iter()
            .map(|id| (id, self.watch.0.get(&id).cloned().flatten()));
        self.watch = Watch(kept.collect());
    }

    /// The latest query of an actor that is [watched](Self::watch_queries).
    pub fn last_query(&self, actor: ActorId) -> Option<&ExplainedQuery> {
        self.watch.0.get(&actor)?.as_deref()
    }

    pub(super) fn explain_queries(&mut self, requests: &[(ActorId, Request)], view: &G::View<'_>) {
        for (actor, request) in requests {
            if let Request::Queries(QueryRequest::Run(_, query, details)) = request
                && self.watch.0.contains_key(actor)
            {
                let queries = &self.definitions.behaviors.queries;
                let explained = ExplainedQuery {
                    name: queries.name(*query).clone(),
                    tick: self.stores.clock.tick,
                    outcome: self.run_aside(&queries[*query], &details.0.clone().explain(), view),
                };
                self.watch.0.insert(*actor, Some(Arc::new(explained)));
            }
        }
    }
}
