//! The commonest update: one task goes on running, services that have no interval tick, and no
//! observer fires. It knows which nodes are active without looking, and leaves the brain's wake time
//! alone. As soon as anything else happens, it hands over to the ordinary update.

use super::Runner;
use crate::{
    Host,
    model::flat::Kind,
    state::{Phase, bits, lane_timer},
};

impl<H: Host> Runner<'_, '_, H> {
    /// Whether the next update can be a steady one: a task runs, outside any parallel.
    pub(super) fn is_steady(&self) -> bool {
        let lane = self.state.last_lane(self.tree);
        let node = self.tree.node(lane.node);
        lane.phase == Phase::Running
            && matches!(node.kind, Kind::Task { .. })
            && node.lane == 0
            && !node.is_main
            && self.state.goal.is_none()
            && self.tree.services.len() <= u32::BITS as usize
    }

    /// A steady update with services or observers to poll. Returns the time at which the brain next
    /// has work, unless that is unchanged.
    #[inline(always)]
    pub fn poll(&mut self, dt: f32) -> Option<f64> {
        self.begin();
        if let Some(next) = self.poll_services() {
            return Some(self.update_from_service(next, dt));
        }
        if self.core.cooldowns_changed || self.poll_observers() {
            return Some(self.update_from_observers(dt));
        }
        if self.core.ticking && self.tick_only_task(dt) {
            self.resolve();
            return Some(self.schedule());
        }
        None
    }

    /// Ticks the services that tick on every update. If that may have woken one that sleeps, it
    /// returns the first that has not had its turn.
    #[inline(always)]
    fn poll_services(&mut self) -> Option<u16> {
        let polled = self.tree.polled_services;
        if polled == 0 {
            return None;
        }
        let active = self.state.words.0[self.tree.layout.active_services];
        for index in bits(0, active & polled) {
            let service = self.service(index);
            if self.core.now >= self.state.words.time(service.times) {
                self.tick_service(service, true);
            }
            let later = active & (!1 << index);
            let is_next_polled = later & later.wrapping_neg() & polled != 0;
            if !is_next_polled && self.drain_wakes_service() {
                return Some(index + 1);
            }
        }
        None
    }

    /// Tests the observers that are due, and returns whether one fired.
    #[inline(always)]
    fn poll_observers(&mut self) -> bool {
        let leaf = self.lane(0).node;
        for group in 0..self.tree.masks.len() {
            for observer in bits(group, self.state.words.due_observers(self.tree, group)) {
                let decorator = self.tree.observer(observer);
                // Execution has yet to reach a node to the right of the task.
                if decorator.node <= leaf {
                    let active = leaf < self.tree.node(decorator.node).end;
                    if self.retest(observer, decorator, active) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Ticks the one task that runs, and returns whether anything came of it.
    #[inline(always)]
    pub fn tick_only_task(&mut self, dt: f32) -> bool {
        let lane = self.lane(0);
        if self.core.now >= self.state.words.time(lane_timer(self.tree, 0)) {
            self.tick_tasks(dt);
            return true;
        }
        let status = self.call_task(lane, |task, call, memory| task.tick(call, memory, dt));
        self.report(lane, status);
        self.needs_resolving()
    }

    /// As [`tick_only_task`](Self::tick_only_task), for the tasks of a parallel or a subtree.
    #[inline(never)]
    pub fn tick_every_task(&mut self, dt: f32) -> bool {
        self.tick_tasks(dt);
        self.needs_resolving()
    }

    /// Whether the tasks' ticks ended one of them, raised a signal or made a request.
    #[inline(always)]
    fn needs_resolving(&mut self) -> bool {
        let (state, tree, mut is_signaled) = (&mut *self.state, self.tree, false);
        H::drain_signals(self.context, |signal| {
            is_signaled |= state.signal(tree, signal);
        });
        is_signaled
            || self.core.next_stamp != self.epoch
            || self.core.now >= self.core.wake
            || self.core.cooldowns_changed
    }

    /// Drains the signals, and returns whether a service sleeps on any of them.
    #[inline(always)]
    fn drain_wakes_service(&mut self) -> bool {
        let mut wakes = false;
        H::drain_signals(self.context, |signal| {
            self.state.signal(self.tree, signal);
            let listeners = self.tree.listeners.get(usize::from(signal.0));
            wakes |= listeners.is_some_and(|it| !it.services.is_empty());
        });
        wakes
    }
}
