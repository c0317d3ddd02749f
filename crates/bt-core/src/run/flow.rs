//! Passes results up the tree, and starts the next node.

use super::{Runner, search::Search};
use crate::{
    FinishMode, Host, Outcome, Role,
    model::flat::{Kind, TOP},
    state::{Goal, Lane, Phase, Set},
};

impl<H: Host> Runner<'_, '_, H> {
    /// Advances the lane that has waited longest. Returns whether there was one.
    #[inline(always)]
    pub(super) fn advance_oldest(&mut self) -> bool {
        let own = self.oldest_lane();
        (own.is_some() || !self.state.subtrees.is_empty()) && self.advance_older_of(own)
    }

    /// Advances this lane, or a running subtree's if that has waited longer.
    #[inline(never)]
    fn advance_older_of(&mut self, own: Option<(u32, u8)>) -> bool {
        let nested = self.in_subtree(|subtree| subtree.oldest_age()).flatten();
        if nested > own.map(|(age, _)| age) {
            return self
                .in_subtree(|subtree| subtree.advance_oldest())
                .is_some();
        }
        let Some((_, index)) = own else { return false };
        let lane = self.lane(index);
        self.set_lane(index, Lane::EMPTY);
        match lane.phase {
            Phase::Ended => {
                let began_now = match self.tree.node(lane.node).is_main {
                    true => lane.instant && self.is_from_this_update(lane),
                    false => lane.node >= self.state.first_started,
                };
                if !(lane.may_loop && self.loops(lane.node, began_now)) {
                    self.pass_up(lane.node, lane.succeeded);
                }
            }
            Phase::Rerun if lane.node != TOP => self.rerun_background(lane.node, false),
            _ => self.start(lane.node),
        }
        true
    }

    /// The age and index of the oldest lane that can go on in this update.
    #[inline]
    fn oldest_lane(&self) -> Option<(u32, u8)> {
        let mut oldest = None;
        for index in 0..self.tree.layout.lane_count {
            let lane = self.lane(index);
            let ready = match lane.phase {
                Phase::Ended => true,
                Phase::Looping | Phase::Rerun => !self.is_from_this_update(lane),
                _ => false,
            };
            if ready {
                oldest = oldest.max(Some((self.core.next_stamp.wrapping_sub(lane.stamp), index)));
            }
        }
        oldest
    }

    fn oldest_age(&mut self) -> Option<u32> {
        self.oldest_lane()
            .map(|(age, _)| age)
            .max(self.in_subtree(|subtree| subtree.oldest_age()).flatten())
    }

    /// Begins a pass of a child of the tip, or of the top.
    pub(super) fn start(&mut self, index: u16) {
        if !self.tree.node(index).is_main {
            self.state.first_started = self.state.first_started.min(index);
        }
        let search = self.search(index);
        self.start_observers();
        match search {
            Search::Found(leaf) => self.start_leaf(leaf),
            Search::Done(succeeded) => self.post_result(index, succeeded, false),
        }
    }

    /// Leaves a result in the node's lane, so that observers can fire before it is passed up.
    pub(super) fn post_result(&mut self, index: u16, succeeded: bool, may_loop: bool) {
        let lane = Lane {
            succeeded,
            may_loop,
            ..self.stamped(Phase::Ended, index)
        };
        self.set_lane(self.tree.node(index).lane, lane);
    }

    fn wait(&mut self, phase: Phase, index: u16) {
        let lane = self.stamped(phase, index);
        self.set_lane(self.tree.node(index).lane, lane);
    }

    /// Asks a finished node's decorators whether to repeat it, and starts or schedules its next
    /// pass.
    #[inline]
    fn loops(&mut self, index: u16, began_now: bool) -> bool {
        let node = self.tree.node(index);
        if node.decorators.is_empty() {
            return false;
        }
        let passes = self.state.words.passes(self.tree, index).saturating_add(1);
        let mut loops = self
            .decorators(index)
            .iter()
            .filter(|decorator| matches!(decorator.role, Role::Loop | Role::Condition));
        if !loops.any(|decorator| {
            self.call_decorator(decorator, false, |call, memory_ref| {
                call.passes = passes;
                decorator.any.inner.repeat(call, memory_ref)
            })
        }) {
            return false;
        }
        self.state.words.set_passes(self.tree, index, passes);
        self.state.words.remove(
            self.tree,
            Set::Listening,
            node.observers.start..node.observers_end,
        );
        if !began_now {
            self.start(index);
            return true;
        }
        self.wait(Phase::Looping, index);
        if node.is_main {
            self.ensure_background(index);
        }
        true
    }

    #[inline]
    pub(super) fn reset_loop(&mut self, index: u16) {
        self.state.words.set_passes(self.tree, index, 0);
    }

    /// Gives a node's last result to its parent, and so on up until something is left to run.
    fn pass_up(&mut self, mut index: u16, mut succeeded: bool) {
        loop {
            let node = self.tree.node(index);
            succeeded |= node.force_success;
            self.reset_loop(index);
            if index == TOP {
                return self.end_tree(succeeded);
            }
            if let Kind::Parallel(mode) = self.tree.node(node.parent).kind {
                return match node.is_main {
                    true => self.end_main(index, mode, succeeded),
                    false => self.rerun_background(index, index >= self.state.first_started),
                };
            }
            if let next @ Some(_) = self.next_sibling(index, succeeded, 0) {
                let search = self.search_from(next, 0);
                self.start_observers();
                match search {
                    Search::Found(leaf) => return self.start_leaf(leaf),
                    Search::Done(last) => succeeded = last,
                }
            }
            index = node.parent;
            self.leave_tip(succeeded.into());
            if self.loops(index, index >= self.state.first_started) {
                return;
            }
        }
    }

    fn end_tree(&mut self, succeeded: bool) {
        if self.core.single_run || self.callers.is_some() {
            return self.shut_down(succeeded.into());
        }
        self.stop_observers_from(TOP);
        // If no task was found the top was never entered, but its services must run, since they may
        // enable a branch.
        for service in self.tree.node(TOP).services.clone() {
            self.activate_service(service);
        }
        if self.state.first_started == TOP {
            self.wait(Phase::Rerun, TOP)
        } else {
            self.start(TOP)
        }
    }

    /// The last step of a stop or of a single run, when no node is active any more.
    pub(super) fn shut_down(&mut self, outcome: Outcome) {
        self.deactivate_services(TOP);
        self.stop_observers_from(TOP);
        self.state.result = Some(outcome);
    }

    pub(super) fn ensure_background(&mut self, main: u16) {
        if self.lane(self.tree.node(main).lane + 1).phase == Phase::Empty {
            self.start(main + 1);
        }
    }

    fn end_main(&mut self, main: u16, mode: FinishMode, succeeded: bool) {
        let node = self.tree.node(main);
        self.set_lane(
            node.lane,
            Lane {
                succeeded,
                ..Lane::new(Phase::Held, main, 0)
            },
        );
        let background = self.lane(node.lane + 1).phase;
        if mode == FinishMode::Immediate || matches!(background, Phase::Empty | Phase::Rerun) {
            self.abort(node.lane + 1, Goal::Join(node.parent));
        }
    }

    fn rerun_background(&mut self, background: u16, began_now: bool) {
        let node = self.tree.node(background);
        match self.lane(node.lane - 1).phase {
            Phase::Held => self.run_goal(Goal::Join(node.parent)),
            // Handle an ended main task first, so that no background pass starts only to be aborted.
            main if began_now || main == Phase::Ended => self.wait(Phase::Rerun, background),
            _ => self.start(background),
        }
    }
}
