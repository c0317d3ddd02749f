//! Phase 3: every brain that is due reads the frozen world, in parallel.

use super::poses::Poses;
use crate::bt_core::BrainStatus;
use crate::defs::Game;
use crate::nodes::{Controller, Minds, Orders, Think};
use crate::state::World;

/// Each run of controllers leaves its commands in one entry of `orders`.
pub(crate) fn run<'a, G: Game>(
    world: World<'a>,
    game: &'a G::View<'a>,
    minds: &mut Minds<G>,
    poses: &Poses,
    dt: f32,
    orders: &mut Vec<Orders<G>>,
) {
    minds
        .controllers
        .visit_in_parallel(orders, |_, controller, orders| {
            let removals = world.stores.clock.removals;
            if std::mem::replace(&mut controller.record.removals, removals) != removals {
                controller
                    .board
                    .forget_where(|actor| poses.of(actor).is_none());
            }
            think(world, G::shorten(game), controller, dt, orders);
        });
}

fn think<'a, G: Game>(
    world: World<'a>,
    game: &'a G::View<'a>,
    Controller {
        record,
        brain,
        board,
    }: &'a mut Controller<G>,
    dt: f32,
    orders: &'a mut Orders<G>,
) {
    let (Some(brain), Some(me)) = (brain, record.actor.and_then(|id| world.actor(id))) else {
        return;
    };
    if !me.is_enabled() {
        return;
    }
    if brain.status() != BrainStatus::Paused {
        record.waited += dt;
    }
    let turn = world.tick() + u64::from(me.id().number());
    let is_due = turn.is_multiple_of(me.think_interval().into());
    if is_due || me.actor.news != record.seen {
        record.thought = world.tick();
        let waited = std::mem::take(&mut record.waited);
        brain.update(
            &mut Think::new(world, game, me, board, record, orders),
            waited,
        );
    }
}
