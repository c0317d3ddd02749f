//! The tick.

use glam::Vec3;

use super::report::report;
use super::{Report, Sim, SimError};
use crate::animation::advance_montages;
use crate::base::{ActorId, Fault, Poses, update_detail};
use crate::brain::{Game, QueryWorld, sort_by_actor, think_all};
use crate::gas_lite::Output;
use crate::movement::MovementScratch;
use crate::perception;
use crate::traversal::move_platforms;
use crate::world::{Stores, World};

/// When a whole army sees its enemies in one step, it needs buffers a hundred times the usual size, which
/// would otherwise stay as a third of the simulation's memory.
const STEPS_BETWEEN_TRIMS: u64 = 256;

/// Memory that steps reuse.
#[derive(Default)]
pub(super) struct Scratch {
    poses: Poses,
    viewers: Vec<Vec3>,
    sensed: Vec<perception::Event<ActorId>>,
    animated: Vec<Vec<ActorId>>,
    movement: MovementScratch,
    pub outputs: Vec<Output<ActorId>>,
    bytes: Vec<u8>,
}

impl<G: Game> Sim<G> {
    /// Advances by `dt` seconds, and reports what happened. `view` is the game's data; a game
    /// with none passes `&()`.
    ///
    /// # Errors
    /// If `dt` is not from 0.0001 to 1, or a step is half taken.
    pub fn step(&mut self, dt: f32, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        self.begin_step(dt, view)?;
        self.finish_step(view)
    }

    /// Takes a step as far as the moves: agents sense, think and decide how to move. The game then
    /// moves its own bodies by what each [wants](crate::ActorView::wanted), sets their
    /// [poses](Self::set_pose), and calls [`finish_step`](Self::finish_step).
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn begin_step(&mut self, dt: f32, view: &G::View<'_>) -> Result<(), SimError> {
        Fault::unless("dt", dt, (1e-4..=1.0).contains(&dt), "from 0.0001 to 1")?;
        let (catalog, stores, scratch) = (
            &*self.definitions.catalog,
            &mut self.stores,
            &mut self.scratch,
        );
        if stores.clock.half_step.is_some() {
            return Err(SimError::OutOfStep);
        }
        (stores.clock.tick, stores.clock.dt) = (stores.clock.tick + 1, dt);
        stores.clock.are_brains_woken = false;
        stores.events.now += f64::from(dt);
        let game = G::shorten(view);
        let (physics, poses) = (G::geometry(game), &mut scratch.poses);

        // Take in the level and the poses, and sense.
        stores.terrain.update(stores.settings.tile_budget as usize);
        let defs = (&catalog.kinds, &*catalog.terrain.filters);
        move_platforms(
            &mut stores.terrain,
            &mut stores.actors,
            &mut stores.bodies,
            defs,
            dt,
        );
        poses.copy_from(&stores.actors);
        // An actor without senses needs no interval.
        let changed = |id, every| _ = stores.senses.perception.set_sight_interval(id, every);
        update_detail(
            &mut stores.actors,
            &catalog.kinds,
            &stores.settings,
            &mut scratch.viewers,
            changed,
        );
        stores.squads(catalog, physics).step(dt);
        (stores.senses(catalog, physics)).step(dt, &mut scratch.sensed);

        // Think, and carry out what the brains asked for.
        let (world, game) = (World::new(catalog, stores, physics), G::shorten(game));
        think_all(world, game, &mut self.brains, poses, dt, &mut self.batches);
        self.brains.commands.collect(&mut self.batches);
        self.apply_requests();
        self.grant_tokens();
        self.run_queries(view);
        self.brains.sync_keys(&self.definitions.schemas);
        self.systems().handle_outputs();

        // Move.
        self.stores.doors(&self.definitions).stop_arrivals(dt);
        let (
            stores,
            Scratch {
                poses,
                animated,
                movement,
                ..
            },
        ) = (&mut self.stores, &mut self.scratch);
        let animated = advance_montages(
            &mut stores.animators,
            &mut stores.movers,
            dt,
            poses,
            &stores.senses.perception,
            animated,
        );
        let tick = stores.clock.tick;
        stores.objects(&self.definitions).step(tick, dt);
        stores.movement(&self.definitions).step(dt, poses, movement);
        stores.traversal(&self.definitions).step(dt);
        stores.clock.half_step = Some(animated);
        Ok(())
    }

    /// Takes the rest of a step: weapons, projectiles and effects, and then the report.
    ///
    /// # Errors
    /// If no step is half taken.
    pub fn finish_step(&mut self, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        let (catalog, stores) = (&*self.definitions.catalog, &mut self.stores);
        let animated = stores.clock.half_step.take().ok_or(SimError::OutOfStep)?;
        let (physics, dt) = (G::geometry(G::shorten(view)), stores.clock.dt);

        // Fight, and open or shut doors.
        stores.combat(catalog, physics).step(dt);
        stores.notifies(catalog, physics).step(&animated);
        stores.doors(catalog).advance(dt);
        self.systems().handle_outputs();
        self.spawn_summons(physics);

        // Report.
        let Stores { clock, events, .. } = &mut self.stores;
        let commands = self.brains.commands.take(events);
        let report = report(clock, events, commands, &mut self.scratch.bytes);
        if clock.tick.is_multiple_of(STEPS_BETWEEN_TRIMS) {
            self.trim();
        }
        Ok(report)
    }

    fn apply_requests(&mut self) {
        let mut batches = std::mem::take(&mut self.batches);
        sort_by_actor(&mut batches);
        for (id, request) in batches
            .iter_mut()
            .flat_map(|batch| batch.requests.drain(..))
        {
            if let Some(request) = self.systems().apply(id, request) {
                let (queries, scheduler) = (
                    &self.definitions.behaviors.queries,
                    &mut self.brains.queries,
                );
                self.stores.queries().apply(id, request, queries, scheduler);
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
        for finished in brains.queries.update_parallel(&world).collect::<Vec<_>>() {
            if let Some(id) = finished.querier
                && let Some(controller) = self.stores.actors.get(id).and_then(|it| it.controller)
            {
                let board = &mut brains.controllers[controller].board;
                let taken = self.stores.queries().deliver(id, &finished, board);
                (self.watch).keep(&watched, finished, taken, self.stores.clock.tick);
            }
        }
    }

    /// Gives back the buffers, which grow again only as far as the present work needs.
    fn trim(&mut self) {
        (self.scratch, self.batches) = Default::default();
        self.stores.abilities.shrink_to_fit();
        self.stores.objects.cover_cache.trim();
        self.brains.queries.shrink_to_fit();
        self.stores.senses.perception.shrink_to_fit();
    }
}
