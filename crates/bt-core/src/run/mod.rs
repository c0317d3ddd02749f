//! One update of one tree. A dynamic subtree gets a runner of its own, nested in its caller's.

mod abort;
mod flow;
mod journaling;
mod nodes;
mod observe;
mod refresh;
mod search;
mod services;
mod steady;

use crate::{
    Host, Outcome, Signal, Trace, Tree,
    model::flat::{Flat, Kind},
    model::shared::Core,
    state::{Instance, Lane, Phase, State, lane_timer},
    time::NEVER,
};

pub(crate) struct Runner<'r, 'c, H: Host> {
    context: &'r mut H::Context<'c>,
    core: &'r mut Core<H>,
    handle: &'r Tree<H>,
    tree: &'r Flat<H>,
    state: &'r mut State<H>,
    /// For a dynamic subtree, passes signals on to the trees that called it.
    callers: Option<&'r mut dyn FnMut(Signal)>,
    /// The first stamp of this update.
    epoch: u32,
}

impl<'r, 'c, H: Host> Runner<'r, 'c, H> {
    #[inline]
    pub fn new(
        context: &'r mut H::Context<'c>,
        core: &'r mut Core<H>,
        instance: &'r mut Instance<H>,
        epoch: u32,
    ) -> Self {
        let Instance { tree, state } = instance;
        Self {
            context,
            core,
            handle: tree,
            tree: &tree.0,
            state,
            callers: None,
            epoch,
        }
    }

    /// The part of an update after the queued calls. Returns the time at which the brain next has
    /// work.
    #[inline]
    pub fn update(&mut self, dt: f32) -> f64 {
        self.update_from_service(0, dt)
    }

    #[inline(never)]
    fn update_from_service(&mut self, first: u16, dt: f32) -> f64 {
        self.tick_services(first);
        self.update_from_observers(dt)
    }

    #[inline(never)]
    fn update_from_observers(&mut self, dt: f32) -> f64 {
        self.resolve();
        if self.tick_tasks(dt) {
            self.resolve();
        }
        self.schedule()
    }

    /// The rest of an update that began with only the tasks' ticks.
    pub fn follow_ticks(&mut self) -> f64 {
        self.begin();
        self.resolve();
        self.schedule()
    }

    /// Notes what the brain does on every update, and returns the time at which it has more to do.
    fn schedule(&mut self) -> f64 {
        (self.core.ticking, self.core.polling) = (false, false);
        self.core.is_steady = self.is_steady();
        self.next_wake()
    }

    /// Handles observers and results until there are none, or a latent abort holds them up.
    #[inline(always)]
    fn resolve(&mut self) {
        self.drain_signals();
        if !self.is_settled() {
            self.resolve_pending();
        }
    }

    /// True only if there is nothing to resolve, which is so after most callbacks.
    #[inline(always)]
    fn is_settled(&self) -> bool {
        self.state.goal.is_none()
            && self.state.subtrees.is_empty()
            && !self.core.cooldowns_changed
            && !self.is_any_observer_due()
            && (0..self.tree.layout.lane_count)
                .all(|lane| self.state.words.is_running(self.tree, lane))
    }

    fn resolve_pending(&mut self) {
        loop {
            let progressed = match self.resume_after_aborts() {
                Some(resumed) => resumed,
                None => self.observe() || self.advance_oldest(),
            };
            if !progressed {
                return;
            }
            self.drain_signals();
        }
    }

    #[inline]
    fn drain_signals(&mut self) {
        H::drain_signals(self.context, |signal| {
            self.state.signal(self.tree, signal);
            if let Some(callers) = &mut self.callers {
                callers(signal);
            }
        });
    }

    /// Runs `work` in the running dynamic subtree, if there is one. If the subtree finishes, so
    /// does its node.
    #[inline(always)]
    fn in_subtree<R>(&mut self, work: impl FnOnce(&mut Runner<'_, 'c, H>) -> R) -> Option<R> {
        // Few trees have one, and this keeps the rest of the work out of their way.
        match self.state.subtrees.is_empty() {
            true => None,
            false => self.in_running_subtree(work),
        }
    }

    #[inline(never)]
    fn in_running_subtree<R>(
        &mut self,
        work: impl FnOnce(&mut Runner<'_, 'c, H>) -> R,
    ) -> Option<R> {
        let slot = self.state.running_slot(self.tree)?;
        let State {
            words, subtrees, ..
        } = &mut *self.state;
        let Instance {
            tree: handle,
            state,
        } = subtrees[slot].as_mut()?;
        let (tree, callers) = (self.tree, &mut self.callers);
        let mut relay = |signal| {
            words.signal(tree, signal);
            if let Some(callers) = callers {
                callers(signal);
            }
        };
        let answer = work(&mut Runner {
            context: self.context,
            core: self.core,
            handle,
            tree: &handle.0,
            state,
            callers: Some(&mut relay),
            epoch: self.epoch,
        });
        if let Some(outcome) = state.result.take() {
            let lane = self.state.last_lane(tree);
            self.end_task(
                lane.node,
                if lane.phase == Phase::Aborting {
                    Outcome::Aborted
                } else {
                    outcome
                },
            );
        }
        Some(answer)
    }

    /// The earliest brain time at which an update would do more than tick tasks or poll, without a
    /// signal.
    fn next_wake(&mut self) -> f64 {
        const AT_ONCE: f64 = f64::NEG_INFINITY;
        let nested = self.in_subtree(|subtree| subtree.next_wake());
        let Some(mut wake) = self.next_service_tick() else {
            return AT_ONCE;
        };
        wake = wake.min(nested.unwrap_or(NEVER));
        for index in 0..self.tree.layout.lane_count {
            let lane = self.lane(index);
            match (lane.phase, &self.tree.node(lane.node).kind) {
                (Phase::Empty | Phase::Held, _) => {}
                (Phase::Running | Phase::Aborting, Kind::Dynamic { .. }) => {}
                (Phase::Running | Phase::Aborting, &Kind::Task { ticking, .. })
                    if !self.ticks_every_update(lane, ticking) =>
                {
                    wake = wake.min(self.state.words.time(lane_timer(self.tree, index)));
                }
                (Phase::Running, _) => self.core.ticking = true,
                _ => return AT_ONCE,
            }
        }
        self.next_observation()
            .map_or(AT_ONCE, |time| wake.min(time))
    }

    #[inline]
    fn lane(&self, lane: u8) -> Lane {
        self.state.words.lane(self.tree, lane)
    }

    #[inline]
    fn set_lane(&mut self, lane: u8, value: Lane) {
        self.state.words.set_lane(self.tree, lane, value);
    }

    /// A lane value for `node`, with a newer stamp than any other.
    #[inline]
    fn stamped(&mut self, phase: Phase, node: u16) -> Lane {
        let stamp = self.core.next_stamp;
        self.core.next_stamp = stamp.wrapping_add(1);
        Lane::new(phase, node, stamp)
    }

    #[inline]
    fn is_from_this_update(&self, lane: Lane) -> bool {
        lane.stamp.wrapping_sub(self.epoch) < self.core.next_stamp.wrapping_sub(self.epoch)
    }

    #[inline]
    fn trace(&mut self, event: Trace) {
        H::trace(self.context, self.handle, event);
        if self.has_journal() {
            self.note_event(event);
        }
    }
}
