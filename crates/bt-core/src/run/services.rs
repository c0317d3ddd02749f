//! Services and their schedules.

use super::Runner;
use crate::{
    Call, Host,
    model::erased::MemoryRef,
    model::flat::FlatService,
    state::{TIME_WORDS, bits},
    time::{NEVER, duration},
};

impl<'r, 'c, H: Host> Runner<'r, 'c, H> {
    /// Ticks the services that are due, from the one at `first` on.
    #[inline]
    pub(super) fn tick_services(&mut self, first: u16) {
        for group in 0..self.tree.services.len().div_ceil(32) {
            for index in self.active_services(group).filter(|&index| index >= first) {
                let service = self.service(index);
                if service.sleeps {
                    // A service before it may have just changed its inputs.
                    self.drain_signals();
                }
                if self.core.now >= self.state.words.time(service.times) {
                    self.tick_service(service, true);
                }
            }
        }
        self.in_subtree(|subtree| subtree.tick_services(0));
    }

    /// When a service next ticks; `None` if one does in the next update. Those that a steady update
    /// polls do not count.
    #[inline]
    pub(super) fn next_service_tick(&mut self) -> Option<f64> {
        let mut next = NEVER;
        for group in 0..self.tree.services.len().div_ceil(32) {
            for index in self.active_services(group) {
                let deadline = self.state.words.time(self.service(index).times);
                if deadline > self.core.now {
                    next = next.min(deadline);
                } else if self.core.is_steady && self.tree.polled_services >> index & 1 != 0 {
                    self.core.polling = true;
                } else {
                    return None;
                }
            }
        }
        Some(next)
    }

    #[inline]
    fn active_services(&self, group: usize) -> impl Iterator<Item = u16> + use<H> {
        bits(
            group,
            self.state.words.0[self.tree.layout.active_services + group],
        )
    }

    pub(super) fn start_service_search(&mut self, index: u16) {
        let service = self.service(index);
        self.call_service(index, |call, memory_ref| {
            service.any.inner.search_start(call, memory_ref)
        });
        if service.any.tick_on_search_start {
            self.tick_service(service, self.is_service_active(index));
        }
    }

    pub(super) fn activate_service(&mut self, index: u16) {
        // Those of the top node stay active when the tree starts over.
        if self.is_service_active(index) {
            return;
        }
        let (service, now) = (self.service(index), self.core.now);
        let left = match service.any.restart_timer {
            true => self.draw_interval(service),
            false => self.state.words.time(service.times),
        };
        self.toggle_service(index);
        self.state.words.set_time(service.times, now + left);
        self.state.words.set_time(service.times + TIME_WORDS, now);
        self.call_service(index, |call, memory_ref| {
            service.any.inner.activate(call, memory_ref)
        });
        if self.state.words.time(service.times) <= now && !service.any.restart_timer {
            self.tick_service(service, true);
        }
    }

    pub(super) fn deactivate_services(&mut self, node: u16) {
        for index in self.tree.node(node).services.clone().rev() {
            self.deactivate_service(index);
        }
    }

    /// Returns whether it was active.
    #[inline]
    pub(super) fn deactivate_service(&mut self, index: u16) -> bool {
        if !self.is_service_active(index) {
            return false;
        }
        let service = self.service(index);
        self.call_service(index, |call, memory_ref| {
            service.any.inner.deactivate(call, memory_ref)
        });
        let left = self.state.words.time(service.times) - self.core.now;
        // One that sleeps hears no signal while it is inactive, so it ticks on its next activation.
        let left = if left > 0.0 && !service.sleeps {
            left
        } else {
            0.0
        };
        self.state.words.set_time(service.times, left);
        self.toggle_service(index);
        true
    }

    #[inline(always)]
    pub(super) fn tick_service(&mut self, service: &FlatService<H>, active: bool) {
        let (now, last_tick) = (self.core.now, service.times + TIME_WORDS);
        let interval = match service.any.interval > 0.0 {
            true => self.draw_interval(service),
            false => 0.0,
        };
        let (dt, next) = match active {
            true if service.sleeps => (now - self.state.words.time(last_tick), NEVER),
            true => (now - self.state.words.time(last_tick), now + interval),
            false => (0.0, interval),
        };
        self.state.words.set_time(service.times, next);
        self.state.words.set_time(last_tick, now);
        self.call_hook(service, active, |call, memory_ref| {
            service.any.inner.tick(call, memory_ref, dt as f32)
        });
    }

    fn draw_interval(&mut self, service: &FlatService<H>) -> f64 {
        duration(
            self.core
                .random_around(service.any.interval, service.deviation),
        )
    }

    #[inline]
    pub(super) fn service(&self, index: u16) -> &'r FlatService<H> {
        &self.tree.services[usize::from(index)]
    }

    fn is_service_active(&self, index: u16) -> bool {
        self.state.words.is_service_active(self.tree, index)
    }

    fn toggle_service(&mut self, index: u16) {
        self.state.words.0[self.tree.layout.active_services + usize::from(index / 32)] ^=
            1 << (index % 32);
    }

    #[inline]
    fn call_service(&mut self, index: u16, hook: impl FnOnce(&mut Call<'_, 'c, H>, MemoryRef<'_>)) {
        self.call_hook(self.service(index), self.is_service_active(index), hook);
    }

    /// Calls one of a service's hooks. A timer that it starts sets the time of its next tick.
    #[inline(always)]
    fn call_hook(
        &mut self,
        service: &FlatService<H>,
        active: bool,
        hook: impl FnOnce(&mut Call<'_, 'c, H>, MemoryRef<'_>),
    ) {
        let mut call = Call {
            active,
            ..Call::new(self.context, self.core, service.node)
        };
        hook(&mut call, MemoryRef(&mut self.state.cells, service.memory));
        if call.timer != NEVER {
            let next = if active {
                call.timer
            } else {
                call.timer - call.now()
            };
            self.state.words.set_time(service.times, next);
        }
        if service.sleeps && active && call.wake < self.state.words.time(service.times) {
            self.state.words.set_time(service.times, call.wake);
        }
    }
}
