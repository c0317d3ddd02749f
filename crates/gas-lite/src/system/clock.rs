//! Time: one queue of deadlines for all actors, so that idle ones cost nothing.

use crate::{
    time::{self, Nanos},
    *,
};
use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

/// In the order that they run when one effect has two at the same moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TimerKind {
    Tick,
    Expiry,
    Delay,
}

/// Deadlines by time, then by the serial of their effect or task.
///
/// An entry is not removed when its deadline moves. It is checked against the actor when it is
/// popped. So the heap can be rebuilt from the actors at any time, and is not saved.
#[derive(Clone, Debug)]
pub(super) struct Timers<Id> {
    heap: BinaryHeap<Reverse<(Nanos, u64, TimerKind, Id)>>,
    live_at_rebuild: usize,
}

impl<Id: Ord> Default for Timers<Id> {
    fn default() -> Self {
        Self {
            heap: BinaryHeap::new(),
            live_at_rebuild: 0,
        }
    }
}

impl<Id: Ord> Timers<Id> {
    pub fn set(&mut self, at: Option<Nanos>, serial: u64, kind: TimerKind, actor: Id) {
        // A deadline that saturated the clock never comes.
        if let Some(at) = at.filter(|&at| at < Nanos::MAX) {
            self.heap.push(Reverse((at, serial, kind, actor)));
        }
    }
}

impl<Id: ActorId> System<Id> {
    /// Seconds since the system was made.
    pub fn time(&self) -> f64 {
        time::seconds(self.now)
    }

    /// Advances by `dt` seconds. Ticks, expiries and delays run at their own moments, in time
    /// order and then in the order they were made, whatever the size of `dt`.
    ///
    /// # Errors
    /// `dt` is negative or not finite, or this is inside a hook or custom ability: nothing
    /// happens. An endless chain was stopped: the update is otherwise complete.
    pub fn update(&mut self, dt: f32) -> Result<(), Refusal> {
        self.require_idle()?;
        let end = self
            .now
            .checked_add(time::step(dt))
            .filter(|&end| end < Nanos::MAX);
        let end = end
            .filter(|_| dt.is_finite() && dt >= 0.0)
            .ok_or(Refusal::BadNumber)?;
        let mut result = Ok(());
        while let Some(&Reverse((at, serial, kind, actor))) = self.timers.heap.peek()
            && at <= end
        {
            self.timers.heap.pop();
            let Ok(slot) = self.slot(actor) else { continue };
            self.now = self.now.max(at);
            let library = Arc::clone(&self.library);
            let ((), ending) = self.try_then_drain_queue(|system| match kind {
                TimerKind::Tick => system.tick(&library, slot, ActiveEffectId(serial), at),
                TimerKind::Expiry => system.expire(slot, ActiveEffectId(serial), at),
                TimerKind::Delay => system.wake_tasks(&library, slot, None, |task| {
                    task.id.0 == serial && task.due == Some(at)
                }),
            });
            result = result.and(ending);
        }
        self.now = end;
        // Stale entries are swept once they outnumber what a sweep has to visit.
        if self.timers.heap.len() > 2 * (self.timers.live_at_rebuild + self.actors.len()) + 64 {
            self.rebuild_timers();
        }
        result
    }

    pub(crate) fn rebuild_timers(&mut self) {
        self.timers.heap.clear();
        for actor in &self.actors {
            for active in &actor.effects {
                self.timers
                    .set(active.next_tick, active.id.0, TimerKind::Tick, actor.id);
                self.timers
                    .set(active.ends, active.id.0, TimerKind::Expiry, actor.id);
            }
            for task in actor.runs.iter().flat_map(|run| &run.tasks) {
                self.timers
                    .set(task.due, task.id.0, TimerKind::Delay, actor.id);
            }
        }
        self.timers.live_at_rebuild = self.timers.heap.len();
    }
}
