//! One agent's running tree, and the host's controls.

use std::fmt;

use rand_pcg::{Pcg32, rand_core::SeedableRng};

use crate::{
    CooldownUpdate, Host, Label, NodeInfo, Outcome, Restart, RunId, Signal, Stop, SubtreeCycle,
    Tree,
    model::flat::{Kind, TOP},
    model::shared::{Core, Request},
    run::Runner,
    state::{Goal, Instance, Lane, Phase},
    time::duration,
};

/// What a brain is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BrainStatus {
    /// It runs its tree.
    Running,
    /// Its time is frozen.
    Paused,
    /// It waits for a latent abort before it stops.
    Stopping,
    /// It was stopped.
    Stopped,
    /// Its single run succeeded or failed.
    Finished(Outcome),
}

/// One agent's running tree.
///
/// Calls that end tasks or stop, start and restart the brain are queued, and take effect in order
/// at the start of the next [`update`](Self::update).
#[doc(alias = "BehaviorTreeComponent", alias = "BrainComponent")]
pub struct Brain<H: Host> {
    pub(crate) core: Core<H>,
    pub(crate) instance: Instance<H>,
}

impl<H: Host> Brain<H> {
    /// A brain that starts in its first update and starts over whenever its tree ends. `seed` sets
    /// its random stream; give each agent its own.
    pub fn new(tree: &Tree<H>, seed: u64) -> Self {
        let core = Core {
            now: 0.0,
            dt: 0.0,
            wake: f64::NEG_INFINITY,
            ticking: false,
            is_steady: false,
            polling: false,
            random: Pcg32::seed_from_u64(seed),
            lazy: None,
            next_stamp: 1,
            paused: false,
            single_run: false,
            start_wanted: false,
            cooldowns_changed: false,
        };
        Self {
            core,
            instance: starting(tree, 1),
        }
    }

    /// Makes the brain stop when its tree ends, with [`BrainStatus::Finished`].
    pub fn single_run(mut self) -> Self {
        self.core.single_run = true;
        self
    }

    /// Advances the brain by `dt` seconds; a negative or NaN `dt` counts as 0. With no signal, due
    /// timer or ticking task this is a few comparisons, however large the tree.
    #[inline]
    #[doc(alias = "tick")]
    pub fn update(&mut self, context: &mut H::Context<'_>, dt: f32) {
        H::drain_signals(context, |signal| self.signal(signal));
        if !self.core.paused {
            let dt = duration(dt);
            self.core.now += dt;
            if self.core.now >= self.core.wake {
                self.work(context, dt as f32);
            } else if self.core.polling {
                self.poll(context, dt as f32);
            } else if self.core.ticking {
                self.tick(context, dt as f32);
            }
        }
    }

    /// A fast path for a steady update in which services or observers are due.
    #[inline(never)]
    fn poll(&mut self, context: &mut H::Context<'_>, dt: f32) {
        self.core.dt = dt;
        let epoch = self.core.next_stamp;
        let mut runner = Runner::new(context, &mut self.core, &mut self.instance, epoch);
        if let Some(wake) = runner.poll(dt) {
            self.sleep_until(wake);
        }
    }

    /// A fast path for an update in which only tasks' ticks are due.
    #[inline(never)]
    fn tick(&mut self, context: &mut H::Context<'_>, dt: f32) {
        self.core.dt = dt;
        let epoch = self.core.next_stamp;
        let (core, instance) = (&mut self.core, &mut self.instance);
        let has_more = match core.is_steady {
            true => Runner::new(context, core, instance, epoch).tick_only_task(dt),
            false => Runner::new(context, core, instance, epoch).tick_every_task(dt),
        };
        if has_more {
            let wake = Runner::new(context, core, instance, epoch).follow_ticks();
            self.sleep_until(wake);
        }
    }

    fn sleep_until(&mut self, wake: f64) {
        self.core.wake = if self.core.request_count() > 0 {
            f64::NEG_INFINITY
        } else {
            wake
        };
    }

    #[inline(never)]
    fn work(&mut self, context: &mut H::Context<'_>, dt: f32) {
        self.core.dt = dt;
        let epoch = self.core.next_stamp;
        Runner::new(context, &mut self.core, &mut self.instance, epoch).begin();
        if self.core.lazy.is_some() {
            self.apply_requests(context, epoch);
        }
        let mut wake = Runner::new(context, &mut self.core, &mut self.instance, epoch).update(dt);
        if self.start_if_wanted(epoch) {
            wake = Runner::new(context, &mut self.core, &mut self.instance, epoch).update(dt);
        }
        self.sleep_until(wake);
    }

    fn apply_requests(&mut self, context: &mut H::Context<'_>, epoch: u32) {
        // Requests that callbacks make meanwhile wait for the next update.
        for _ in 0..self.core.request_count() {
            let Some(request) = self.core.lazy().requests.pop_front() else {
                break;
            };
            let state = &self.instance.state;
            match request {
                Request::Start => {
                    self.core.start_wanted =
                        state.result.is_some() || state.goal == Some(Goal::Stop)
                }
                Request::Stop(_) => self.core.start_wanted = false,
                Request::Restart(Restart::Full) => self.core.start_wanted = true,
                _ => {}
            }
            let mut runner = Runner::new(context, &mut self.core, &mut self.instance, epoch);
            match request {
                Request::Finish(run, outcome) => runner.finish(run, outcome),
                Request::Start => {}
                Request::Stop(how) => runner.stop(how),
                Request::Restart(Restart::Full) => runner.stop(Stop::Safe),
                Request::Restart(Restart::Reevaluate) => runner.reevaluate(),
                Request::Swap(slot) => runner.swap_subtree(slot),
                Request::Refresh(depth, part) => runner.refresh(depth, part),
            }
            self.start_if_wanted(epoch);
        }
    }

    fn start_if_wanted(&mut self, epoch: u32) -> bool {
        let starts = self.core.start_wanted && self.instance.state.result.is_some();
        if starts {
            self.core.start_wanted = false;
            self.core.lazy().cooldowns.clear();
            self.instance = starting(&self.instance.tree, epoch);
        }
        starts
    }

    /// Raises a signal directly, for hosts that do not collect them in their context.
    #[inline]
    pub fn signal(&mut self, signal: Signal) {
        if self.instance.state.signal(&self.instance.tree.0, signal) {
            self.core.wake = f64::NEG_INFINITY;
        }
    }

    /// Ends a task that is in progress, in success or failure. Ignored if the run is over or is
    /// being aborted. [`Outcome::Aborted`] means [`finish_abort`](Self::finish_abort).
    #[doc(alias = "FinishLatentTask")]
    pub fn finish(&mut self, run: RunId, outcome: Outcome) {
        self.core.request(Request::Finish(run.0, outcome));
    }

    /// Ends a latent abort. Ignored for a run that is not in one.
    #[doc(alias = "FinishLatentAbort")]
    pub fn finish_abort(&mut self, run: RunId) {
        self.finish(run, Outcome::Aborted);
    }

    /// Starts a stopped or stopping brain with fresh memory, timers and cooldowns.
    pub fn start(&mut self) {
        self.core.request(Request::Start);
    }

    /// Aborts the running tasks and leaves every node. It also ends a pause.
    #[doc(alias = "StopLogic")]
    pub fn stop(&mut self, how: Stop) {
        self.core.paused = false;
        self.core.request(Request::Stop(how));
    }

    /// Forces a stop without waiting for an update, for an agent about to be removed. Queued calls
    /// are dropped.
    pub fn stop_now(&mut self, context: &mut H::Context<'_>) {
        self.core.dt = 0.0;
        let epoch = self.core.next_stamp;
        Runner::new(context, &mut self.core, &mut self.instance, epoch).stop(Stop::Forced);
        (self.core.paused, self.core.start_wanted) = (false, false);
        // What it did on every update is over, which the next must find out.
        self.core.wake = f64::NEG_INFINITY;
        if let Some(lazy) = &mut self.core.lazy {
            lazy.requests.clear();
        }
    }

    /// Starts over from the top.
    #[doc(alias = "RestartLogic")]
    pub fn restart(&mut self, how: Restart) {
        self.core.request(Request::Restart(how));
    }

    /// Freezes the brain's time. Nothing is aborted; signals and queued calls wait for `resume`.
    pub fn pause(&mut self) {
        self.core.paused = true;
    }

    /// Ends a pause.
    pub fn resume(&mut self) {
        self.core.paused = false;
    }

    /// Puts a tree in a slot of [`Node::dynamic_subtree`](crate::Node::dynamic_subtree), or empties
    /// it. If the slot is running another tree, the next update aborts that and starts this one.
    ///
    /// # Errors
    /// If the tree could run this same slot, directly or through other subtrees. Nothing changes
    /// then.
    #[doc(alias = "SetDynamicSubtree")]
    pub fn set_subtree(&mut self, slot: &str, tree: Option<&Tree<H>>) -> Result<(), SubtreeCycle> {
        let hash = Label::from(slot).hash;
        if tree.is_some_and(|tree| self.core.reaches(tree, hash)) {
            return Err(SubtreeCycle { slot: slot.into() });
        }
        let subtrees = &mut self.core.lazy().subtrees;
        subtrees.retain(|held| held.0 != hash);
        subtrees.extend(tree.map(|tree| (hash, tree.clone())));
        self.core.request(Request::Swap(hash));
        Ok(())
    }

    /// Starts or extends a tag's cooldown.
    pub fn set_cooldown(&mut self, tag: &Label, seconds: f32, update: CooldownUpdate) {
        self.core.set_cooldown(tag, seconds, update);
    }

    /// The seconds left of a tag's cooldown; 0 if it has none.
    pub fn cooldown_left(&self, tag: &Label) -> f32 {
        self.core.cooldown_left(tag)
    }

    /// The tree it runs.
    pub fn tree(&self) -> &Tree<H> {
        &self.instance.tree
    }

    /// Brain time in seconds.
    pub fn now(&self) -> f64 {
        self.core.now
    }

    /// What it is doing. Queued calls are not taken into account.
    pub fn status(&self) -> BrainStatus {
        match self.instance.state.result {
            Some(Outcome::Aborted) => BrainStatus::Stopped,
            Some(outcome) => BrainStatus::Finished(outcome),
            None if self.core.paused => BrainStatus::Paused,
            None if self.instance.state.goal == Some(Goal::Stop) => BrainStatus::Stopping,
            None => BrainStatus::Running,
        }
    }

    /// The active nodes of its own tree, in tree order.
    pub fn active_nodes(&self) -> impl Iterator<Item = NodeInfo<'_, H>> {
        active_nodes(&self.instance)
    }

    /// The active nodes of the dynamic subtrees that are running, outermost first.
    pub fn active_subtree_nodes(&self) -> impl Iterator<Item = NodeInfo<'_, H>> {
        self.instances().skip(1).flat_map(active_nodes)
    }

    /// The tasks in progress with their runs, in tree order, dynamic subtrees included.
    pub fn running_tasks(&self) -> impl Iterator<Item = (NodeInfo<'_, H>, RunId)> {
        self.instances().flat_map(|instance| {
            let tree = &*instance.tree.0;
            (0..tree.layout.lane_count)
                .map(|lane| instance.state.words.lane(tree, lane))
                .filter(|lane| {
                    lane.has_task() && matches!(tree.node(lane.node).kind, Kind::Task { .. })
                })
                .map(|lane| {
                    (
                        NodeInfo {
                            tree,
                            index: lane.node,
                        },
                        RunId(lane.stamp),
                    )
                })
        })
    }

    pub(crate) fn instances(&self) -> impl Iterator<Item = &Instance<H>> {
        std::iter::successors(Some(&self.instance), |outer| {
            outer.state.running_subtree(&outer.tree.0)
        })
    }
}

/// A fresh instance whose first pass is due in the update that begins with this stamp.
fn starting<H: Host>(tree: &Tree<H>, epoch: u32) -> Instance<H> {
    let mut instance = Instance::new(tree);
    instance.state.words.set_lane(
        &tree.0,
        0,
        Lane::new(Phase::Rerun, TOP, epoch.wrapping_sub(1)),
    );
    instance
}

fn active_nodes<H: Host>(instance: &Instance<H>) -> impl Iterator<Item = NodeInfo<'_, H>> {
    instance
        .tree
        .nodes()
        .filter(|node| instance.state.is_active(node.tree, node.index))
}

impl<H: Host> Clone for Brain<H> {
    fn clone(&self) -> Self {
        let core = Core {
            random: self.core.random.clone(),
            lazy: self.core.lazy.clone(),
            ..self.core
        };
        Self {
            core,
            instance: self.instance.clone(),
        }
    }
}

impl<H: Host> fmt::Debug for Brain<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let active: Vec<&str> = self
            .instances()
            .flat_map(active_nodes)
            .map(NodeInfo::title)
            .collect();
        f.debug_struct("Brain")
            .field("status", &self.status())
            .field("now", &self.now())
            .field("active", &active)
            .finish()
    }
}
