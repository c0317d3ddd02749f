//! Every brain that is due reads the frozen world, in parallel.

use super::{Brains, Controller, Game, RequestBatch, Think};
use crate::bt_core::BrainStatus;
use crate::world::World;

/// Each batch of controllers leaves its requests in one entry of `batches`.
pub(crate) fn think_all<'a, G: Game>(
    world: World<'a>,
    game: &'a G::View<'a>,
    brains: &mut Brains<G>,
    dt: f32,
    batches: &mut Vec<RequestBatch<G>>,
) {
    (brains.controllers).for_each_in_parallel(batches, |_, controller, batch| {
        let removals = world.stores.clock.removals;
        if std::mem::replace(&mut controller.record.removals, removals) != removals {
            controller
                .board
                .forget_where(|actor| world.actor(actor).is_none());
        }
        think(world, G::shorten(game), controller, dt, batch);
    });
}

#[inline]
fn think<'a, G: Game>(
    world: World<'a>,
    game: &'a G::View<'a>,
    Controller {
        record,
        brain,
        board,
        journal,
    }: &'a mut Controller<G>,
    dt: f32,
    batch: &'a mut RequestBatch<G>,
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
    let (interval, has_news) = (me.think_interval(), me.actor.changes != record.seen);
    if interval == 1 || has_news || turn.is_multiple_of(interval.into()) {
        record.thought = world.tick();
        let waited = std::mem::take(&mut record.waited);
        if let Some(journal) = journal {
            journal.set_time(world.time());
        }
        let mut think = Think {
            world,
            game,
            me,
            board,
            record,
            batch,
            renewed: None,
            journal: journal.as_deref_mut(),
            has_news,
        };
        brain.update(&mut think, waited);
    }
}
