//! The tick.

use super::report::report;
use super::{Phase, Report, Sim, SimError};
use crate::animation::advance_montages;
use crate::base::{ActorId, Fault};
use crate::brain::{Game, QueryWorld, sort_by_actor, think_all};
use crate::queries::QueryRequest;
use crate::traversal::move_platforms;
use crate::world::{Stores, World};

/// A batch of brains keeps at most this many used query requests, for their memory.
const SPARE_QUERIES: usize = 16;
/// Cover that nobody has asked for is dropped once in this many steps.
const STEPS_BETWEEN_COVER_TRIMS: u64 = 256;

impl<G: Game> Sim<G> {
    /// Advances by `dt` seconds, and reports what happened. `view` is the game's data; a game
    /// with none passes `&()`.
    ///
    /// # Errors
    /// If `dt` is not from 0.0001 to 1, or a step is half taken.
    pub fn step(&mut self, dt: f32, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        self.step_with(dt, view, &mut |_| {})
    }

    /// As [`step`](Self::step), and calls `ended` as each phase ends, so that a game can time them.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn step_with(
        &mut self,
        dt: f32,
        view: &G::View<'_>,
        ended: &mut dyn FnMut(Phase),
    ) -> Result<Report<G>, SimError> {
        self.begin_step_with(dt, view, ended)?;
        self.finish_step_with(view, ended)
    }

    /// Takes a step as far as the moves: agents sense, think and decide how to move. The game then
    /// moves its own bodies by what each [wants](crate::ActorView::wanted), sets their
    /// [poses](Self::set_pose), and calls [`finish_step`](Self::finish_step).
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn begin_step(&mut self, dt: f32, view: &G::View<'_>) -> Result<(), SimError> {
        self.begin_step_with(dt, view, &mut |_| {})
    }

    /// As [`begin_step`](Self::begin_step), and calls `ended` as each phase ends.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn begin_step_with(
        &mut self,
        dt: f32,
        view: &G::View<'_>,
        ended: &mut dyn FnMut(Phase),
    ) -> Result<(), SimError> {
        self.advance_clock(dt)?;
        let game = G::shorten(view);
        let physics = G::geometry(game);

        self.take_in(dt);
        ended(Phase::TakeIn);

        let (catalog, stores, scratch) = (
            &*self.definitions.catalog,
            &mut self.stores,
            &mut self.scratch,
        );
        stores.squads(catalog, physics).step(dt);
        ended(Phase::Squads);

        (stores.senses(catalog, physics)).step(dt, &scratch.poses, &mut scratch.sensed);
        ended(Phase::Sense);

        let (world, game) = (World::new(catalog, stores, physics), G::shorten(game));
        think_all(world, game, &mut self.brains, dt, &mut self.batches);
        ended(Phase::Think);

        self.brains.commands.collect(&mut self.batches);
        self.apply_requests();
        self.grant_tokens();
        ended(Phase::Apply);

        self.run_queries(view);
        self.brains.sync_keys(&self.definitions.schemas);
        ended(Phase::Query);

        self.systems().handle_outputs();
        self.stores.doors(&self.definitions).stop_arrivals(dt);
        let animated = self.advance_montages(dt);
        ended(Phase::Animate);

        let (catalog, stores, scratch) = (
            &*self.definitions.catalog,
            &mut self.stores,
            &mut self.scratch,
        );
        let tick = stores.clock.tick;
        stores.objects(catalog).step(tick, dt);
        (stores.movement(catalog)).step(dt, &scratch.poses, &mut scratch.movement);
        stores.traversal(catalog).step(dt);
        stores.clock.half_step = Some(animated);
        ended(Phase::Move);
        Ok(())
    }

    /// Takes the rest of a step: weapons, projectiles and effects, and then the report.
    ///
    /// # Errors
    /// If no step is half taken.
    pub fn finish_step(&mut self, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        self.finish_step_with(view, &mut |_| {})
    }

    /// As [`finish_step`](Self::finish_step), and calls `ended` as each phase ends.
    ///
    /// # Errors
    /// If no step is half taken.
    pub fn finish_step_with(
        &mut self,
        view: &G::View<'_>,
        ended: &mut dyn FnMut(Phase),
    ) -> Result<Report<G>, SimError> {
        let (catalog, stores) = (&*self.definitions.catalog, &mut self.stores);
        let animated = stores.clock.half_step.take().ok_or(SimError::OutOfStep)?;
        let (physics, dt) = (G::geometry(G::shorten(view)), stores.clock.dt);

        stores.combat(catalog, physics).step(dt);
        stores.notifies(catalog, physics).step(&animated);
        self.scratch.animated = animated;
        stores.doors(catalog).advance(dt);
        self.systems().handle_outputs();
        self.spawn_summons(physics);
        ended(Phase::Fight);

        let Stores { clock, events, .. } = &mut self.stores;
        let commands = self.brains.commands.take(events);
        let report = report(clock, events, commands, &mut self.scratch.bytes);
        self.trim(report.events.len());
        ended(Phase::Report);
        Ok(report)
    }

    fn advance_clock(&mut self, dt: f32) -> Result<(), SimError> {
        Fault::unless("dt", dt, (1e-4..=1.0).contains(&dt), "from 0.0001 to 1")?;
        let Stores { clock, events, .. } = &mut self.stores;
        if clock.half_step.is_some() {
            return Err(SimError::OutOfStep);
        }
        (clock.tick, clock.dt, clock.are_brains_woken) = (clock.tick + 1, dt, false);
        events.now += f64::from(dt);
        Ok(())
    }

    fn take_in(&mut self, dt: f32) {
        let (catalog, scratch) = (&*self.definitions.catalog, &mut self.scratch);
        let Stores {
            terrain,
            actors,
            bodies,
            movers,
            senses,
            settings,
            ..
        } = &mut self.stores;
        terrain.update(settings.tile_budget as usize);
        let defs = (&catalog.kinds, &*catalog.terrain.filters);
        move_platforms(terrain, actors, bodies, defs, dt);
        let (detail, poses) = (&mut scratch.detail, &mut scratch.poses);
        for (id, interval) in detail.update(actors, poses, &catalog.kinds, settings) {
            movers.activate(id);
            // An actor without senses needs no interval.
            let _ = senses.perception.set_sight_interval(id, interval);
        }
    }

    /// Returns the actors whose montages passed something.
    fn advance_montages(&mut self, dt: f32) -> Vec<ActorId> {
        let Stores {
            animators,
            movers,
            actors,
            senses,
            ..
        } = &mut self.stores;
        let mut passed = std::mem::take(&mut self.scratch.animated);
        passed.clear();
        let (known, batches) = (
            (&*actors, &senses.perception),
            &mut self.scratch.animated_batches,
        );
        advance_montages(animators, movers, dt, known, batches, &mut passed);
        passed
    }

    fn apply_requests(&mut self) {
        let mut batches = std::mem::take(&mut self.batches);
        sort_by_actor(&mut batches);
        for batch in &mut batches {
            for (id, request) in batch.requests.drain(..) {
                let Some(request) = self.systems().apply(id, request) else {
                    continue;
                };
                let (queries, scheduler) = (
                    &self.definitions.behaviors.queries,
                    &mut self.brains.queries,
                );
                self.stores
                    .queries()
                    .apply(id, &request, queries, scheduler);
                if let QueryRequest::Run(.., details) = request
                    && batch.spare_queries.len() < SPARE_QUERIES
                {
                    batch.spare_queries.push(details);
                }
            }
        }
        self.batches = batches;
    }

    fn grant_tokens(&mut self) {
        let (actors, tick) = (&self.stores.actors, self.stores.clock.tick);
        let controller = |id| self.brains.controllers.get(actors.get(id)?.controller?);
        let thought = |id| controller(id).is_none_or(|it| it.record.thought == tick);
        self.stores.tokens.grant(tick, thought);
    }

    fn run_queries(&mut self, view: &G::View<'_>) {
        let (settings, brains, game) = (&self.stores.settings, &mut self.brains, G::shorten(view));
        let more = settings.query_budget_per_agent * brains.controllers.len() as f32;
        (brains.queries).set_budget(settings.query_budget.saturating_add(more as u32));
        let world = World::new(&self.definitions, &self.stores, G::geometry(game));
        let world = QueryWorld::<G>::new(world, G::shorten(game));
        let watched = self.watch.follow(&mut brains.queries);
        (self.scratch.finished).extend(brains.queries.update_parallel(&world));
        for finished in self.scratch.finished.drain(..) {
            if let Some(id) = finished.querier
                && let Some(controller) = self.stores.actors.get(id).and_then(|it| it.controller)
            {
                let board = &mut brains.controllers[controller].board;
                let taken = self.stores.queries().deliver(id, &finished, board);
                (self.watch).keep(&watched, finished, taken, self.stores.clock.tick);
            }
        }
    }

    /// Gives back the buffers after a burst. They grow again only as far as the present work needs.
    fn trim(&mut self, events: usize) {
        if (self.stores.clock.tick).is_multiple_of(STEPS_BETWEEN_COVER_TRIMS) {
            self.stores.objects.cover_cache.trim();
        }
        if self.scratch.bursts.is_over(events) {
            (self.scratch, self.batches) = Default::default();
            self.stores.events.pending.shrink_to_fit();
            self.stores.abilities.shrink_to_fit();
            self.brains.queries.shrink_to_fit();
            self.stores.senses.perception.shrink_to_fit();
        }
    }
}
