//! Decorators that watch their condition and interrupt what runs.

use super::Runner;
use crate::{
    DecoratorId, Host, NodeId, Notify, Trace,
    model::flat::{FlatDecorator, NO_NODE},
    state::{Goal, Set, bits},
    time::NEVER,
};

impl<H: Host> Runner<'_, '_, H> {
    /// Resets the per-update state, here and in subtrees.
    #[inline(always)]
    pub fn begin(&mut self) {
        self.state.first_started = NO_NODE;
        self.begin_observing();
        self.in_subtree(|subtree| subtree.begin());
    }

    /// Marks the observers that are polled or whose timer has run out.
    #[inline(always)]
    pub(super) fn begin_observing(&mut self) {
        for (group, masks) in self.tree.masks.iter().enumerate() {
            let listening = self.state.words.group(self.tree, group)[Set::Listening as usize];
            let mut stale = listening & masks.polled;
            for observer in bits(group, listening & masks.timed) {
                if let Some(at) = self.tree.observer(observer).timer
                    && self.core.now >= self.state.words.time(at as usize)
                {
                    self.state.words.set_time(at as usize, NEVER);
                    stale |= 1 << (observer % 32);
                }
            }
            let sets = self.state.words.group(self.tree, group);
            sets[Set::Stale as usize] |= stale;
            sets[Set::Fired as usize] = 0;
        }
    }

    /// When an observer next needs a test; `None` if one does in the next update. Those that a
    /// steady update polls do not count.
    pub(super) fn next_observation(&mut self) -> Option<f64> {
        let mut next = NEVER;
        for (group, masks) in self.tree.masks.iter().enumerate() {
            let sets = self.state.words.group(self.tree, group);
            let listening = sets[Set::Listening as usize];
            let polls = listening & masks.polled != 0;
            if listening & sets[Set::Stale as usize] != 0 || polls && !self.core.is_steady {
                return None;
            }
            self.core.polling |= polls;
            for observer in bits(group, listening & masks.timed) {
                let timer = self.tree.observer(observer).timer;
                next = next.min(timer.map_or(NEVER, |at| self.state.words.time(at as usize)));
            }
        }
        Some(next)
    }

    #[inline(always)]
    pub(super) fn is_any_observer_due(&self) -> bool {
        for group in 0..self.tree.masks.len() {
            if self.state.words.due_observers(self.tree, group) != 0 {
                return true;
            }
        }
        false
    }

    /// Handles the first observer in tree order that fires, and returns whether one did.
    #[inline]
    pub(super) fn observe(&mut self) -> bool {
        if std::mem::take(&mut self.core.cooldowns_changed) {
            self.mark_timed();
        }
        self.fire_first()
    }

    fn mark_timed(&mut self) {
        for (group, masks) in self.tree.masks.iter().enumerate() {
            self.state.words.group(self.tree, group)[Set::Stale as usize] |= masks.timed;
        }
        self.in_subtree(|subtree| subtree.mark_timed());
    }

    #[inline]
    fn fire_first(&mut self) -> bool {
        for group in 0..self.tree.masks.len() {
            let due = self.state.words.due_observers(self.tree, group);
            if bits(group, due).any(|observer| self.check(observer)) {
                return true;
            }
        }
        self.in_subtree(|subtree| subtree.fire_first()) == Some(true)
    }

    /// Tests one observer, and acts if it fires.
    fn check(&mut self, observer: u16) -> bool {
        let decorator = self.tree.observer(observer);
        let (index, node) = (decorator.node, self.tree.node(decorator.node));
        let active = self.state.is_active(self.tree, index);
        if !active && self.state.last_lane(self.tree).node < node.end {
            // The node was just left, and execution has yet to move to its right.
            return false;
        }
        self.retest(observer, decorator, active)
    }

    /// As [`check`](Self::check), for an observer whose node is active or to the left of what is.
    #[inline(always)]
    pub(super) fn retest(
        &mut self,
        observer: u16,
        decorator: &FlatDecorator<H>,
        active: bool,
    ) -> bool {
        let sets = self
            .state
            .words
            .group(self.tree, usize::from(observer / 32));
        let has = |set: Set| sets[set as usize] >> (observer % 32) & 1 != 0;
        let (passed_before, fired_before) = (has(Set::Passed), has(Set::Fired));
        let new_value = decorator.any.notify == Notify::OnValueChange && has(Set::Signaled);
        let passed = self.test(decorator, active);
        let fires = if active {
            !passed || new_value
        } else {
            passed && (!passed_before || new_value)
        };
        if fires && fired_before {
            // It stays stale and fires in the next update, so that this update cannot loop forever.
            return false;
        }
        self.record(observer, passed);
        if fires {
            self.fire(observer, passed, passed_before);
        }
        fires
    }

    #[inline(never)]
    fn fire(&mut self, observer: u16, passed: bool, passed_before: bool) {
        self.state
            .words
            .put(self.tree, observer, [(Set::Fired, true)]);
        let id = DecoratorId(self.tree.observers[usize::from(observer)]);
        let index = self.tree.observer(observer).node;
        if self.has_journal() {
            self.note_firing(!passed || !passed_before);
        }
        if passed {
            self.preempt(index, Some(id));
        } else {
            self.trace(Trace::AbortedSelf(NodeId(index), id));
            self.abort(self.tree.node(index).lane, Goal::Fail(index));
        }
    }

    #[inline]
    pub(super) fn record(&mut self, observer: u16, passed: bool) {
        let changes = [
            (Set::Passed, passed),
            (Set::Stale, false),
            (Set::Signaled, false),
        ];
        self.state.words.put(self.tree, observer, changes);
    }

    /// Lets the lower-priority observers that the last search tested fire from now on.
    #[inline]
    pub(super) fn start_observers(&mut self) {
        for group in 0..self.tree.masks.len() {
            let sets = self.state.words.group(self.tree, group);
            sets[Set::Listening as usize] |= std::mem::take(&mut sets[Set::Visited as usize]);
        }
    }

    /// Stops the observers of this node and of all that follow it.
    #[inline]
    pub(super) fn stop_observers_from(&mut self, index: u16) {
        let observers = self.tree.node(index).observers.start..self.tree.observers.len() as u16;
        self.state
            .words
            .remove(self.tree, Set::Listening, observers);
    }

    pub(super) fn discard_search(&mut self) {
        self.state
            .words
            .remove(self.tree, Set::Visited, 0..self.tree.observers.len() as u16);
    }
}
