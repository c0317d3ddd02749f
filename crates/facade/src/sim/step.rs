//! The seven phases, in order.

use glam::Vec3;

use super::{Sim, SimError};
use crate::defs::{Fault, Game};
use crate::geometry::ActorId;
use crate::nodes::Orders;
use crate::perception;
use crate::phases::apply::Apply;
use crate::phases::fight::Fight;
use crate::phases::poses::Poses;
use crate::phases::report::{self, Report};
use crate::phases::{movement, sense, take_in, think};
use crate::state::{HalfStep, World};

/// An army that all sees its foes on one step needs buffers a hundred times the usual size, which
/// would otherwise stay as a third of the simulation's memory.
const STEPS_BETWEEN_TRIMS: u64 = 256;

/// Memory that steps reuse.
pub(super) struct Scratch<G: Game> {
    poses: Poses,
    viewers: Vec<Vec3>,
    sensed: Vec<perception::Event<ActorId>>,
    orders: Vec<Orders<G>>,
    movement: movement::Scratch,
    bytes: Vec<u8>,
}

impl<G: Game> Default for Scratch<G> {
    fn default() -> Self {
        Self {
            poses: Poses::default(),
            viewers: Vec::new(),
            sensed: Vec::new(),
            orders: Vec::new(),
            movement: Default::default(),
            bytes: Vec::new(),
        }
    }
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
        let Self {
            definitions,
            stores,
            minds,
            scratch,
            ..
        } = self;
        if stores.clock.half_step.is_some() {
            return Err(SimError::OutOfStep);
        }
        (stores.clock.tick, stores.clock.dt) = (stores.clock.tick + 1, dt);
        stores.clock.are_brains_woken = false;
        stores.journal.now += f64::from(dt);
        let (catalog, game) = (&*definitions.catalog, G::shorten(view));
        let lent = G::geometry(game);

        take_in::run(catalog, stores, &mut scratch.poses, &mut scratch.viewers);
        sense::run(catalog, stores, lent, dt, &mut scratch.sensed);
        think::run(
            World {
                catalog,
                stores,
                lent,
            },
            G::shorten(game),
            minds,
            &scratch.poses,
            dt,
            &mut scratch.orders,
        );
        self.apply(view);
        let mut performers = Vec::new();
        movement::run(
            &self.definitions,
            &mut self.stores,
            &self.scratch.poses,
            dt,
            &mut self.scratch.movement,
            &mut performers,
        );
        self.stores.clock.half_step = Some(HalfStep { performers });
        Ok(())
    }

    fn apply(&mut self, view: &G::View<'_>) {
        let mut orders = std::mem::take(&mut self.scratch.orders);
        sort_by_actor(&mut orders);
        for orders in &orders {
            self.explain_queries(&orders.commands, view);
        }
        let mut apply = Apply {
            catalog: &self.definitions.catalog,
            behaviors: &self.definitions.behaviors,
            stores: &mut self.stores,
            minds: &mut self.minds,
        };
        for (actor, command) in orders
            .iter_mut()
            .flat_map(|orders| orders.commands.drain(..))
        {
            apply.command(actor, command);
        }
        apply.grant_tokens();
        apply.serve_queries(G::shorten(view));
        apply.sync_keys();
        self.scratch.orders = orders;
        self.settle();
    }

    /// Takes the rest of a step: weapons, projectiles and effects, and then the report.
    ///
    /// # Errors
    /// If no step is half taken.
    pub fn finish_step(&mut self, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        let HalfStep { performers } = self
            .stores
            .clock
            .half_step
            .take()
            .ok_or(SimError::OutOfStep)?;
        let (lent, dt) = (G::geometry(G::shorten(view)), self.stores.clock.dt);
        Fight::new(&self.definitions, &mut self.stores, lent).run(dt, &performers);
        self.settle();
        let orders = self.scratch.orders.iter_mut();
        let mut commands: Vec<_> = orders.flat_map(|orders| orders.of_game.drain(..)).collect();
        commands.sort_by_key(|(actor, _)| *actor);
        let report = report::run(
            &mut self.stores.clock,
            &mut self.stores.journal,
            commands,
            &mut self.scratch.bytes,
        );
        if self.stores.clock.tick.is_multiple_of(STEPS_BETWEEN_TRIMS) {
            self.trim();
        }
        Ok(report)
    }

    /// Gives back the buffers, which grow again only as far as the present work needs.
    fn trim(&mut self) {
        self.scratch = Scratch::default();
        self.minds.spare_outputs = Vec::new();
        self.stores.abilities.shrink_to_fit();
        self.minds.queries.shrink_to_fit();
        self.stores.perception.shrink_to_fit();
    }
}

/// Controllers think in their own order, which possession can part from that of the actors.
fn sort_by_actor<G: Game>(orders: &mut [Orders<G>]) {
    let commands = orders.iter().flat_map(|orders| &orders.commands);
    if !commands.is_sorted_by_key(|(actor, _)| *actor)
        && let [first, rest @ ..] = orders
    {
        for orders in rest {
            first.commands.append(&mut orders.commands);
        }
        first.commands.sort_by_key(|(actor, _)| *actor);
    }
}
