//! Aborts running tasks, waits for latent aborts, and continues after them.

use super::Runner;
use crate::{
    Abort, DecoratorId, Host, NodeId, Outcome, Stop, Trace,
    model::flat::{Kind, NO_NODE, TOP},
    state::{Goal, Lane, Phase},
};

impl<H: Host> Runner<'_, '_, H> {
    /// Aborts the lanes from `first` on. Then carries out `goal`, at once or when their latent
    /// aborts end.
    pub(super) fn abort(&mut self, first: u8, goal: Goal) {
        if self.abort_lanes(first) {
            self.run_goal(goal)
        } else {
            self.state.goal = Some(goal)
        }
    }

    /// Aborts the tasks and drops the results of these lanes. Returns whether all have ended.
    fn abort_lanes(&mut self, first: u8) -> bool {
        let mut ended = true;
        for index in first..self.tree.layout.lane_count {
            let lane = self.lane(index);
            match lane.phase {
                Phase::Empty => continue,
                Phase::Aborting => {}
                Phase::Running => {
                    // A task with no `tick` may still have a `tick_abort`.
                    let lane = Lane {
                        phase: Phase::Aborting,
                        sleeps: false,
                        ..lane
                    };
                    self.set_lane(index, lane);
                    if let Kind::Dynamic { .. } = self.tree.node(lane.node).kind {
                        self.in_subtree(|subtree| subtree.stop(Stop::Safe));
                    } else if self
                        .call_task(lane, |task, call, memory_ref| task.abort(call, memory_ref))
                        == Abort::Done
                    {
                        self.end_task(lane.node, Outcome::Aborted);
                    }
                }
                _ => {
                    self.reset_loop(lane.node);
                    self.set_lane(index, Lane::EMPTY);
                }
            }
            ended &= self.lane(index).phase == Phase::Empty;
        }
        ended
    }

    /// Continues if the latent aborts have ended, and returns whether they have. `None` if there
    /// are none.
    #[inline]
    pub(super) fn resume_after_aborts(&mut self) -> Option<bool> {
        let nested = self
            .in_subtree(|subtree| subtree.resume_after_aborts())
            .flatten();
        let Some(goal) = self.state.goal else {
            return nested;
        };
        let waiting =
            (0..self.tree.layout.lane_count).any(|lane| self.lane(lane).phase == Phase::Aborting);
        if !waiting {
            self.run_goal(goal);
        }
        Some(!waiting)
    }

    pub(super) fn run_goal(&mut self, goal: Goal) {
        self.state.goal = None;
        match goal {
            Goal::Fail(index) => {
                self.leave_below(self.tree.node(index).parent);
                self.post_result(index, false, false);
            }
            Goal::Seek(index) => {
                let above = self.active_ancestor(index);
                self.leave_below(above);
                self.stop_observers_from(index);
                let found = self.search_towards(above, index);
                self.start_observers();
                match found {
                    Some(leaf) => self.start_leaf(leaf),
                    None => self.post_result(self.branch_of(above, index), false, false),
                }
            }
            Goal::Join(parallel) => {
                let succeeded = self.lane(self.tree.node(parallel).lane).succeeded;
                self.leave_below(parallel);
                self.leave_tip(succeeded.into());
                self.post_result(parallel, succeeded, true);
            }
            Goal::Swap(leaf) => {
                self.leave_below(self.tree.node(leaf).parent);
                self.start_leaf(leaf);
            }
            Goal::Stop => {
                self.leave_below(NO_NODE);
                self.shut_down(Outcome::Aborted);
            }
        }
    }

    #[inline]
    fn leave_below(&mut self, above: u16) {
        while self.state.tip != above {
            self.leave_tip(Outcome::Aborted);
        }
    }

    /// If this node can start a task, interrupts the running one with it.
    pub(super) fn preempt(&mut self, index: u16, cause: Option<DecoratorId>) {
        let restarts = self.state.is_active(self.tree, index);
        let above = self.active_ancestor(index);
        let found = self.search_towards(above, index);
        let runs_on = |leaf| {
            self.tree.node(leaf).ignore_restart_self && self.state.is_active(self.tree, leaf)
        };
        let Some(leaf) = found.filter(|&leaf| !runs_on(leaf)) else {
            return if restarts {
                self.discard_search()
            } else {
                self.start_observers()
            };
        };
        if let Some(decorator) = cause {
            self.trace(Trace::Preempted(NodeId(index), decorator));
        }
        if self.abort_lanes(self.tree.node(index).lane) {
            self.leave_below(above);
            self.stop_observers_from(index);
            self.start_observers();
            self.start_leaf(leaf);
        } else {
            self.discard_search();
            self.state.goal = Some(Goal::Seek(index));
        }
    }

    pub fn stop(&mut self, how: Stop) {
        if self.state.result.is_some() {
            return;
        }
        let ended = self.abort_lanes(0);
        self.state.goal = Some(Goal::Stop);
        if ended || how == Stop::Forced {
            self.force_end_aborts();
        }
    }

    fn force_end_aborts(&mut self) {
        for index in 0..self.tree.layout.lane_count {
            let lane = self.lane(index);
            match self.tree.node(lane.node).kind {
                _ if !lane.has_task() => {}
                Kind::Dynamic { .. } => _ = self.in_subtree(|subtree| subtree.force_end_aborts()),
                _ => self.end_task(lane.node, Outcome::Aborted),
            }
        }
        self.run_goal(Goal::Stop);
    }

    /// Searches again from the top, keeping memory and timers.
    pub fn reevaluate(&mut self) {
        if self.state.tip == NO_NODE || self.state.goal == Some(Goal::Stop) {
            return;
        }
        if self.is_aborting() {
            self.abort(0, Goal::Seek(TOP))
        } else {
            self.preempt(TOP, None)
        }
    }

    fn is_aborting(&mut self) -> bool {
        self.state.goal.is_some() || self.in_subtree(|subtree| subtree.is_aborting()) == Some(true)
    }

    /// Replaces the running dynamic subtree of this slot, if the slot now holds another tree.
    pub fn swap_subtree(&mut self, label: u64) {
        let (Some(slot), Some(running)) = (
            self.state.running_slot(self.tree),
            self.state.running_subtree(self.tree),
        ) else {
            return;
        };
        // An abort under way leaves the node anyway, and its next run takes the new tree.
        if self.state.goal.is_some() {
            return;
        }
        let (own, default) = &self.tree.dynamic[slot];
        let wanted = self.core.subtree(own).or(default.as_ref());
        if own.hash == label && !wanted.is_some_and(|tree| tree.is(&running.tree)) {
            let leaf = self.state.last_lane(self.tree).node;
            self.abort(self.tree.node(leaf).lane, Goal::Swap(leaf));
        } else {
            self.in_subtree(|subtree| subtree.swap_subtree(label));
        }
    }
}
