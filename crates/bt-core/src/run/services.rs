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
    pub(super) fn tick_services(&mut self) {
        for group in 0..self.tree.services.len().div_ceil(32) {
            for index in bits(
                group,
                self.state.words.0[self.tree.layout.active_services + group],
            ) {
                if self.core.now >= self.state.words.time(self.service(index).times) {
                    self.tick_service(index);
                }
            }
        }
        self.in_subtree(|subtree| subtree.tick_services());
    }

    pub(super) fn next_service_tick(&self) -> f64 {
        let mut next = NEVER;
        for group in 0..self.tree.services.len().div_ceil(32) {
            for index in bits(
                group,
                self.state.words.0[self.tree.layout.active_services + group],
            ) {
                next = next.min(self.state.words.time(self.service(index).times));
            }
        }
        next
    }

    pub(super) fn start_service_search(&mut self, index: u16) {
        let service = self.service(index);
        self.call_service(index, |call, memory_ref| {
            service.any.inner.search_start(call, memory_ref)
        });
        if service.any.tick_on_search_start {
            self.tick_service(index);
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
            self.tick_service(index);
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
        self.state
            .words
            .set_time(service.times, if left > 0.0 { left } else { 0.0 });
        self.toggle_service(index);
        true
    }

    fn tick_service(&mut self, index: u16) {
        let (service, now) = (self.service(index), self.core.now);
        let mut next = self.draw_interval(service);
        let mut dt = 0.0;
        if self.is_service_active(index) {
            dt = (now - self.state.words.time(service.times + TIME_WORDS)) as f32;
            next += now;
        }
        self.state.words.set_time(service.times, next);
        self.state.words.set_time(service.times + TIME_WORDS, now);
        self.call_service(index, |call, memory_ref| {
            service.any.inner.tick(call, memory_ref, dt)
        });
    }

    fn draw_interval(&mut self, service: &FlatService<H>) -> f64 {
        duration(
            self.core
                .random_around(service.any.interval, service.deviation),
        )
    }

    fn service(&self, index: u16) -> &'r FlatService<H> {
        &self.tree.services[usize::from(index)]
    }

    fn is_service_active(&self, index: u16) -> bool {
        self.state.words.0[self.tree.layout.active_services + usize::from(index / 32)]
            >> (index % 32)
            & 1
            != 0
    }

    fn toggle_service(&mut self, index: u16) {
        self.state.words.0[self.tree.layout.active_services + usize::from(index / 32)] ^=
            1 << (index % 32);
    }

    /// Calls one of a service's hooks. A timer that it starts sets the time of its next tick.
    #[inline]
    fn call_service(&mut self, index: u16, hook: impl FnOnce(&mut Call<'_, 'c, H>, MemoryRef<'_>)) {
        let (service, active) = (self.service(index), self.is_service_active(index));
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
    }
}
