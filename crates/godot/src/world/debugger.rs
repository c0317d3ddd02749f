//! The debugger's live page, which pauses and steps the whole scene tree.

use godot::classes::Os;
use godot::prelude::*;
use skirmish::Event;
use skirmish_replay::{Live, Message, Settings};

use super::SkirmishWorld;
use crate::report::{self, Cause};

#[derive(Default)]
pub(super) struct Debugger {
    pub live: Option<Live>,
    /// Whether the tree's pause is the page's. The game's own is left for the game to end.
    has_paused: bool,
}

impl Debugger {
    /// Shows these over the page's view, in place of the earlier ones.
    pub fn show(&mut self, messages: impl IntoIterator<Item = Message>) {
        if let Some(live) = &mut self.live {
            live.show(messages);
        }
    }

    /// Whether the tree must be paused for the next tick, unless that is not for the page to say.
    fn pause(&mut self, is_tree_paused: bool) -> Option<bool> {
        let live = self.live.as_mut();
        let (is_paused, may_step) =
            live.map_or((false, true), |it| (it.is_paused(), it.should_step()));
        if !is_paused {
            return std::mem::take(&mut self.has_paused).then_some(false);
        }
        self.has_paused |= !is_tree_paused;
        self.has_paused.then_some(!may_step)
    }
}

impl SkirmishWorld {
    /// Runs before each physics tick, even while the tree is paused.
    pub(super) fn obey_debugger(mut this: Gd<Self>) {
        let Some(mut tree) = this.get_tree_or_null() else {
            return;
        };
        let pause = {
            let mut world = this.bind_mut();
            world.start_or_stop_debugger();
            let is_between_steps = world.ticks.is_multiple_of(world.ticks_per_step.max(1));
            is_between_steps.then(|| world.debugger.pause(tree.is_paused()))
        };
        if let Some(is_paused) = pause.flatten() {
            tree.set_pause(is_paused);
        }
    }

    fn start_or_stop_debugger(&mut self) {
        if !self.live_debugger {
            self.debugger.live = None;
        } else if self.debugger.live.is_none() && Os::singleton().is_debug_build() {
            let started = Live::start(Settings::titled("Live")).map_err(Cause::from);
            self.debugger.live = report::unless_refused(&self.to_gd(), started);
            match &self.debugger.live {
                Some(live) => godot_print!("The AI debugger is at {}", live.url()),
                None => self.live_debugger = false,
            }
        }
    }

    pub(super) fn stop_debugger(&mut self) {
        if std::mem::take(&mut self.debugger).has_paused {
            self.base()
                .get_tree()
                .call_deferred("set_pause", vslice![false]);
        }
    }

    pub(super) fn record(&mut self, events: &[Event]) {
        if let (Some(live), Some(runtime)) = (&mut self.debugger.live, &self.runtime) {
            live.record(&mut runtime.session.borrow_mut().sim, events);
        }
    }
}
