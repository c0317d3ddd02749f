//! Entering and leaving nodes, and the life of a task.

use super::Runner;
use crate::{
    Abort, Call, FinishMode, Host, NodeId, Outcome, Status, Trace,
    model::erased::{ErasedTask, MemoryRef},
    model::flat::{FlatDecorator, Kind, NO_NODE, TOP},
    state::{Instance, Lane, Phase, Set, lane_timer},
    ticking::Ticking,
    time::NEVER,
};

impl<'c, H: Host> Runner<'_, 'c, H> {
    /// Enters every node below the tip down to the leaf that a search found, and starts that.
    pub(super) fn start_leaf(&mut self, leaf: u16) {
        let node = self.tree.node(leaf);
        self.enter_down_to(node.parent);
        let lane = self.stamped(Phase::Running, leaf);
        self.set_lane(node.lane, lane);
        self.state
            .words
            .set_time(lane_timer(self.tree, node.lane), NEVER);
        self.enter(leaf);
        match node.kind {
            Kind::Dynamic { slot } => self.start_subtree(lane, slot),
            _ => {
                let status = self.call_task(lane, |task, call, memory_ref| {
                    task.execute(call, memory_ref)
                });
                self.report(lane, status);
            }
        }
        if node.is_main {
            let delayed = matches!(
                self.tree.node(node.parent).kind,
                Kind::Parallel(FinishMode::Delayed)
            );
            if delayed || self.lane(node.lane).has_task() {
                self.ensure_background(leaf);
            }
        }
    }

    fn enter_down_to(&mut self, composite: u16) {
        // The tip may lie deeper: a main task loops while its background runs.
        if composite == NO_NODE || self.tree.contains(composite, self.state.tip) {
            return;
        }
        let node = self.tree.node(composite);
        self.enter_down_to(node.parent);
        self.state.tip = composite;
        if let Kind::Ranked {
            children, scores, ..
        } = &node.kind
        {
            let count = children.len();
            self.state
                .words
                .0
                .copy_within(scores + count..scores + 2 * count, *scores);
        }
        self.enter(composite);
    }

    fn enter(&mut self, index: u16) {
        let node = self.tree.node(index);
        if !node.is_main {
            self.state.first_started = self.state.first_started.min(index);
        }
        self.trace(Trace::Entered(NodeId(index)));
        for decorator in self.decorators(index) {
            self.call_decorator(decorator, true, |call, memory_ref| {
                decorator.any.inner.enter(call, memory_ref)
            });
            if let Some(observer) = decorator.observer {
                self.state.words.put(
                    self.tree,
                    observer,
                    [(Set::Listening, decorator.any.aborts.aborts_self())],
                );
            }
        }
        node.services
            .clone()
            .for_each(|service| self.activate_service(service));
    }

    /// Leaves the deepest active composite.
    pub(super) fn leave_tip(&mut self, outcome: Outcome) {
        let tip = self.state.tip;
        self.state.tip = self.tree.node(tip).parent;
        self.leave(tip, outcome);
    }

    fn leave(&mut self, index: u16, outcome: Outcome) {
        let node = self.tree.node(index);
        if index != TOP || outcome == Outcome::Aborted {
            self.deactivate_services(index);
        }
        if !node.observers.is_empty() {
            // Changes made while the node ran must not fire its observers after it is left.
            self.drain_signals();
        }
        for decorator in self.decorators(index).iter().rev() {
            self.call_decorator(decorator, false, |call, memory_ref| {
                decorator.any.inner.leave(call, memory_ref, outcome)
            });
            if let Some(observer) = decorator.observer {
                // A lower-priority observer is tested again, since its last result is from the
                // node's entry.
                let watches = decorator.any.aborts.aborts_lower();
                let changes = [
                    (Set::Listening, watches),
                    (Set::Stale, true),
                    (Set::Signaled, false),
                ];
                self.state.words.put(self.tree, observer, changes);
            }
        }
        if node.scope {
            self.state.words.remove(
                self.tree,
                Set::Listening,
                node.observers.end..node.observers_end,
            );
        }
        if outcome == Outcome::Aborted {
            self.reset_loop(index);
        }
        self.trace(Trace::Left(NodeId(index), outcome));
    }

    fn start_subtree(&mut self, lane: Lane, slot: usize) {
        let (label, default) = &self.tree.dynamic[slot];
        let Some(tree) = self.core.subtree(label).or(default.as_ref()) else {
            return self.end_task(lane.node, Outcome::Failed);
        };
        let instance = &mut self.state.subtrees[slot];
        if !instance
            .as_ref()
            .is_some_and(|instance| instance.tree.is(tree))
        {
            *instance = Some(Instance::new(tree));
        }
        self.in_subtree(|subtree| {
            subtree.state.first_started = NO_NODE;
            subtree.begin_observing();
            subtree.start(TOP);
        });
    }

    /// Ticks the tasks that started before this update, and returns whether there was one.
    #[inline]
    pub fn tick_tasks(&mut self, dt: f32) -> bool {
        let mut ticked = false;
        for index in 0..self.tree.layout.lane_count {
            let mut lane = self.lane(index);
            if !lane.has_task() || self.is_from_this_update(lane) {
                continue;
            }
            let Kind::Task { ticking, .. } = self.tree.node(lane.node).kind else {
                ticked |= self.in_subtree(|subtree| subtree.tick_tasks(dt)) == Some(true);
                continue;
            };
            let timer = lane_timer(self.tree, index);
            if self.core.now >= self.state.words.time(timer) {
                self.state.words.set_time(timer, NEVER);
                // A restored or aborting task can have a timer without the flag.
                lane.sleeps = ticking == Ticking::Automatic;
                self.set_lane(index, lane);
            } else if !self.ticks_every_update(lane, ticking) {
                continue;
            }
            ticked = true;
            if lane.phase == Phase::Running {
                let status = self.call_task(lane, |task, call, memory_ref| {
                    task.tick(call, memory_ref, dt)
                });
                self.report(lane, status);
            } else if self.call_task(lane, |task, call, memory_ref| {
                task.tick_abort(call, memory_ref, dt)
            }) == Abort::Done
            {
                self.end_task(lane.node, Outcome::Aborted);
            }
        }
        ticked
    }

    #[inline]
    pub(super) fn ticks_every_update(&self, lane: Lane, ticking: Ticking) -> bool {
        match ticking {
            Ticking::EveryUpdate => true,
            Ticking::TimerOnly => false,
            Ticking::Automatic => {
                let timer = lane_timer(self.tree, self.tree.node(lane.node).lane);
                !lane.sleeps && self.state.words.time(timer) == NEVER
            }
        }
    }

    /// Carries out `Brain::finish`, unless the run is over or the outcome does not fit its phase.
    pub fn finish(&mut self, run: u32, outcome: Outcome) {
        let expected = if outcome == Outcome::Aborted {
            Phase::Aborting
        } else {
            Phase::Running
        };
        for index in 0..self.tree.layout.lane_count {
            let lane = self.lane(index);
            if (lane.stamp, lane.phase) == (run, expected)
                && matches!(self.tree.node(lane.node).kind, Kind::Task { .. })
            {
                return self.end_task(lane.node, outcome);
            }
        }
        self.in_subtree(|subtree| subtree.finish(run, outcome));
    }

    #[inline]
    pub(super) fn report(&mut self, lane: Lane, status: Status) {
        if status != Status::InProgress {
            self.end_task(lane.node, (status == Status::Succeeded).into());
        }
    }

    /// Leaves a leaf. Unless it was aborted, its result then waits in its lane.
    pub(super) fn end_task(&mut self, leaf: u16, outcome: Outcome) {
        let node = self.tree.node(leaf);
        let lane = self.lane(node.lane);
        if let Kind::Task { .. } = node.kind {
            self.call_task(lane, |task, call, memory_ref| {
                task.finished(call, memory_ref, outcome)
            });
        }
        let next = match outcome {
            Outcome::Aborted => Lane::EMPTY,
            _ => Lane {
                succeeded: outcome == Outcome::Succeeded,
                may_loop: true,
                instant: self.is_from_this_update(lane),
                ..self.stamped(Phase::Ended, lane.node)
            },
        };
        self.set_lane(node.lane, next);
        self.leave(lane.node, outcome);
    }

    #[inline(always)]
    pub(super) fn call_task<R>(
        &mut self,
        lane: Lane,
        hook: impl FnOnce(&dyn ErasedTask<H>, &mut Call<'_, 'c, H>, MemoryRef<'_>) -> R,
    ) -> R {
        let node = self.tree.node(lane.node);
        let Kind::Task {
            task,
            memory,
            ticking,
        } = &node.kind
        else {
            unreachable!("callers have told tasks from subtrees");
        };
        let at = lane_timer(self.tree, node.lane);
        let timer = self.state.words.time(at);
        let mut call = Call {
            run: lane.stamp,
            active: true,
            timer,
            sleeps: lane.sleeps,
            ..Call::new(self.context, self.core, lane.node)
        };
        let answer = hook(
            &*task.0,
            &mut call,
            MemoryRef(&mut self.state.cells, *memory),
        );
        self.state.words.set_time(at, call.timer);
        let sleeps = call.sleeps;
        if *ticking == Ticking::Automatic && sleeps != lane.sleeps {
            self.state.words.set_sleeps(self.tree, node.lane, sleeps);
            // The brain must recompute whether it can be idle.
            self.core.wake = f64::NEG_INFINITY;
        }
        answer
    }

    #[inline(always)]
    pub(super) fn call_decorator<R>(
        &mut self,
        decorator: &FlatDecorator<H>,
        active: bool,
        hook: impl FnOnce(&mut Call<'_, 'c, H>, MemoryRef<'_>) -> R,
    ) -> R {
        let words = &mut self.state.words;
        let timer = words.decorator_timer(self.tree, decorator);
        let mut call = Call {
            active,
            passes: words.passes(self.tree, decorator.node),
            timer,
            ..Call::new(self.context, self.core, decorator.node)
        };
        let answer = hook(
            &mut call,
            MemoryRef(&mut self.state.cells, decorator.memory),
        );
        if call.timer != timer {
            words.set_decorator_timer(self.tree, decorator, call.timer);
        }
        answer
    }
}
