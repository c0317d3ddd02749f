//! Looking into queries, trees and avoidance, without changing the run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Sim, SimError};
use crate::base::{ActorId, Place};
use crate::brain::{Game, QueryWorld};
use crate::eqs::{self, Claims, Finished, Outcome, Runner, Scheduler, Scored};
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
    /// The tick on which it ended.
    pub tick: u64,
    /// Its result, with a [report](Outcome::report).
    pub outcome: Outcome<ActorId>,
    /// The item that the brain was given. A query for a target passes over those that its
    /// [rules](crate::TargetRules) do not admit, so this need not be the query's own pick.
    pub taken: Option<Scored<ActorId>>,
}

/// The names of the queries that watched actors are running.
type WatchedRuns = BTreeMap<eqs::Ticket, Arc<str>>;

impl Watch {
    /// Has the runs of the watched actors end with reports.
    pub fn follow<H: eqs::Host<Id = ActorId>>(&self, scheduler: &mut Scheduler<H>) -> WatchedRuns {
        if self.0.is_empty() {
            return WatchedRuns::new();
        }
        let runs = scheduler.watch(|id| self.0.contains_key(&id)).into_iter();
        runs.map(|(ticket, query)| (ticket, query.name().into()))
            .collect()
    }

    /// Keeps a run that has ended, if it is one of `runs`.
    pub fn keep(
        &mut self,
        runs: &WatchedRuns,
        finished: Finished<ActorId>,
        taken: Option<Place>,
        tick: u64,
    ) {
        let (Some(name), Some(querier)) = (runs.get(&finished.ticket), finished.querier) else {
            return;
        };
        let outcome = finished.outcome;
        let place = |item: &Scored<_>| item.actor.map_or(Place::Point(item.position), Place::Actor);
        let mut items = outcome.picked.iter().chain(&outcome.all).copied();
        let explained = ExplainedQuery {
            name: name.clone(),
            tick,
            taken: items.find(|item| Some(place(item)) == taken),
            outcome,
        };
        self.0.insert(querier, Some(Arc::new(explained)));
    }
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
        let (query, game) = (self.definitions.query(name)?, G::shorten(view));
        let world = World::new(&self.definitions, &self.stores, G::geometry(game));
        let world = QueryWorld::<G>::new(world, G::shorten(game));
        Ok(Runner::new().run(query, &world, request, self.claims()))
    }

    /// Keeps the report of the latest query that each of these actors runs, in place of any others.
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

    /// Has the brains of these actors, in place of any others, keep a
    /// [journal](crate::ControllerView::journal) of why their nodes are not running. A journal ends
    /// with its brain, as on a restore or a reload, so call this before each step.
    pub fn watch_trees(&mut self, actors: impl IntoIterator<Item = ActorId>) {
        let actors: BTreeSet<_> = actors.into_iter().collect();
        for (_, controller) in self.brains.controllers.iter_mut() {
            let is_watched = (controller.record.actor).is_some_and(|id| actors.contains(&id));
            controller.journal = is_watched.then(|| controller.journal.take().unwrap_or_default());
        }
    }

    /// Has the crowd [keep](crate::crowd::Crowd::watch_avoidance) how these actors, in place of any
    /// others, choose their velocities. Call it before each step.
    pub fn watch_avoidance(&mut self, actors: impl IntoIterator<Item = ActorId>) {
        let stores = &mut self.stores;
        let agents = actors.into_iter();
        let agents = agents.filter_map(|id| stores.actors.get(id)?.agent);
        stores.bodies.crowd.watch_avoidance(agents);
    }
}
