//! A brain's progress through one tree, stored node by node so that it does not depend on the
//! packed layout.

mod migrate;

use serde::{Deserialize, Serialize};

use super::{NamedTrees, RestoreError, SaveError, TreeMigration, migration::Diff, verify};
use crate::{
    Host, NodeInfo, Outcome, Tree,
    model::erased::{Cell, Slot},
    model::flat::{Flat, Kind, NO_NODE},
    model::shared::Part,
    state::{self, Instance, Set, State, TIME_WORDS, lane_timer},
    time::NEVER,
};

/// A node is known by its position in the tree's [`Outline`](super::Outline).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The deepest active composite.
    tip: Option<u16>,
    goal: Option<Goal>,
    result: Option<Outcome>,
    lanes: Vec<Lane>,
    /// Only those that have something to save, in order.
    nodes: Vec<Node>,
    /// For each dynamic node, what it ran last.
    subtrees: Vec<Option<Subtree>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Subtree {
    /// None for the node's fallback.
    tree: Option<String>,
    progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Goal {
    Fail(u16),
    Seek(u16),
    Join(u16),
    Swap(u16),
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Phase {
    Empty,
    Running,
    Aborting,
    Ended,
    Held,
    Looping,
    Rerun,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Lane {
    phase: Phase,
    node: u16,
    succeeded: bool,
    may_loop: bool,
    instant: bool,
    #[serde(default)]
    sleeps: bool,
    run: u32,
    timer: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Node {
    node: u16,
    #[serde(skip_serializing_if = "is_default")]
    passes: u32,
    /// The words by which a random or utility selector orders its children.
    #[serde(skip_serializing_if = "is_default")]
    scores: Vec<u32>,
    #[serde(skip_serializing_if = "is_default")]
    memory: Memory,
    /// It is running with parameters that have changed since, and must start again.
    #[serde(skip_serializing_if = "is_default")]
    pending: bool,
    #[serde(skip_serializing_if = "is_default")]
    decorators: Vec<Decorator>,
    #[serde(skip_serializing_if = "is_default")]
    services: Vec<Service>,
}

/// MessagePack of the node's own type; empty if it has none.
type Memory = Vec<u8>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Decorator {
    #[serde(skip_serializing_if = "is_default")]
    timer: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    listening: bool,
    #[serde(skip_serializing_if = "is_default")]
    stale: bool,
    #[serde(skip_serializing_if = "is_default")]
    signaled: bool,
    #[serde(skip_serializing_if = "is_default")]
    passed: bool,
    /// It was added to an active node, and has yet to be entered.
    #[serde(skip_serializing_if = "is_default")]
    pending: bool,
    #[serde(skip_serializing_if = "is_default")]
    memory: Memory,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Service {
    #[serde(skip_serializing_if = "is_default")]
    active: bool,
    /// The time of its next tick or, while it is not active, what is left of its interval.
    #[serde(skip_serializing_if = "is_default")]
    due: f64,
    #[serde(skip_serializing_if = "is_default")]
    ticked: f64,
    /// It was added to an active node or changed, and has yet to be started.
    #[serde(skip_serializing_if = "is_default")]
    pending: bool,
    #[serde(skip_serializing_if = "is_default")]
    memory: Memory,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn require(holds: bool) -> Result<(), RestoreError> {
    holds.then_some(()).ok_or(RestoreError::Damaged)
}

impl Progress {
    /// `pending` lists the parts that wait to be refreshed, with their depths below this tree.
    pub fn of<H: Host>(
        instance: &Instance<H>,
        trees: &NamedTrees<H>,
        pending: &[(u8, Part)],
    ) -> Result<Self, SaveError> {
        let (tree, state) = (&*instance.tree.0, &instance.state);
        let below = |&(depth, part): &(u8, _)| Some((depth.checked_sub(1)?, part));
        let pending_below: Vec<_> = pending.iter().filter_map(below).collect();
        let mut nodes = Vec::new();
        for index in 0..tree.nodes.len() as u16 {
            let node = Node::of(tree, state, index, |part| pending.contains(&(0, part)))?;
            nodes.extend((!is_default(&node)).then_some(Node {
                node: index,
                ..node
            }));
        }
        let subtrees = state.subtrees.iter().zip(&tree.dynamic).enumerate();
        let subtrees = subtrees.map(|(slot, (subtree, (_, fallback)))| {
            let Some(subtree) = subtree else {
                return Ok(None);
            };
            let is_fallback = fallback.as_ref().is_some_and(|tree| tree.is(&subtree.tree));
            let is_running = state.running_slot(tree) == Some(slot);
            let pending = if is_running { &pending_below[..] } else { &[] };
            Ok(Some(Subtree {
                tree: (!is_fallback).then(|| trees.name_of(&subtree.tree)),
                progress: Self::of(subtree, trees, pending)?,
            }))
        });
        Ok(Self {
            tip: (state.tip != NO_NODE).then_some(state.tip),
            goal: state.goal.map(Goal::of),
            result: state.result,
            lanes: (0..tree.layout.lane_count)
                .map(|lane| Lane::of(tree, state, lane))
                .collect(),
            nodes,
            subtrees: subtrees.collect::<Result<_, _>>()?,
        })
    }

    /// `diff` compares `tree` with the one that this was saved from.
    pub fn restore<H: Host>(
        &self,
        (tree, diff): (&Tree<H>, &Diff),
        migration: &TreeMigration<'_, H>,
        depth: u8,
    ) -> Result<Restored<H>, RestoreError> {
        require(usize::from(depth) <= crate::MAX_DEPTH)?;
        let mut restored = match diff.nodes {
            Some(_) => (self.migrated(diff, &tree.0))
                .ok_or(RestoreError::TreeChanged)?
                .restore_nodes(tree, depth),
            None => self.restore_nodes(tree, depth),
        }?;
        let (tree, state) = (&*tree.0, &mut restored.instance.state);
        let slots = diff.slots().into_iter().zip(&diff.fallbacks);
        for (subtree, (slot, fallback_diff)) in self.subtrees.iter().zip(slots) {
            let (Some(subtree), Some(slot)) = (subtree, slot) else {
                continue;
            };
            let (_, fallback) = tree.dynamic.get(slot).ok_or(RestoreError::Damaged)?;
            let fallback = fallback.as_ref().zip(fallback_diff.as_ref());
            let found = match &subtree.tree {
                Some(name) => migration.find(name),
                None => fallback.ok_or(RestoreError::TreeChanged),
            };
            match found.and_then(|found| subtree.progress.restore(found, migration, depth + 1)) {
                Ok(inner) => {
                    state.subtrees[slot] = Some(inner.instance);
                    restored.pending.extend(inner.pending);
                    restored.restarted.extend(inner.restarted);
                }
                Err(error) if state.running_slot(tree) == Some(slot) => return Err(error),
                // An idle subtree that does not fit starts its next run with no memory.
                Err(_) => {}
            }
        }
        match (verify::is_valid(tree, state), &diff.nodes) {
            (true, _) => Ok(restored),
            (false, Some(_)) => Err(RestoreError::TreeChanged),
            (false, None) => Err(RestoreError::Damaged),
        }
    }

    /// Restores all but the subtrees.
    fn restore_nodes<H: Host>(
        &self,
        tree: &Tree<H>,
        depth: u8,
    ) -> Result<Restored<H>, RestoreError> {
        let mut instance = Instance::new(tree);
        let (tree, state) = (&*tree.0, &mut instance.state);
        require(self.lanes.len() == usize::from(tree.layout.lane_count))?;
        (state.tip, state.result) = (self.tip.unwrap_or(NO_NODE), self.result);
        state.goal = self.goal.map(Goal::restore);
        for (lane, index) in self.lanes.iter().zip(0..) {
            require(usize::from(lane.node) < tree.nodes.len())?;
            lane.restore(tree, state, index);
        }
        for node in &self.nodes {
            node.restore(tree, state)?;
        }
        let pending = self.nodes.iter().flat_map(|node| node.pending(tree));
        let restarted = self.nodes.iter().filter(|node| node.pending);
        let title = |index| NodeInfo { tree, index }.title().into();
        Ok(Restored {
            pending: pending.map(|part| (depth, part)).collect(),
            restarted: restarted.map(|node| title(node.node)).collect(),
            instance,
        })
    }
}

/// Progress that has been made live.
pub(super) struct Restored<H: Host> {
    pub instance: Instance<H>,
    /// The parts to refresh in the next update, with their depths.
    pub pending: Vec<(u8, Part)>,
    /// The titles of the leaves among those.
    pub restarted: Vec<String>,
}

impl Goal {
    fn of(goal: state::Goal) -> Self {
        match goal {
            state::Goal::Fail(node) => Self::Fail(node),
            state::Goal::Seek(node) => Self::Seek(node),
            state::Goal::Join(node) => Self::Join(node),
            state::Goal::Swap(node) => Self::Swap(node),
            state::Goal::Stop => Self::Stop,
        }
    }

    fn restore(self) -> state::Goal {
        match self {
            Self::Fail(node) => state::Goal::Fail(node),
            Self::Seek(node) => state::Goal::Seek(node),
            Self::Join(node) => state::Goal::Join(node),
            Self::Swap(node) => state::Goal::Swap(node),
            Self::Stop => state::Goal::Stop,
        }
    }
}

impl Lane {
    const EMPTY: Self = Self {
        phase: Phase::Empty,
        node: 0,
        succeeded: false,
        may_loop: false,
        instant: false,
        sleeps: false,
        run: 0,
        timer: NEVER,
    };

    fn has_task(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Aborting)
    }

    fn of<H: Host>(tree: &Flat<H>, state: &State<H>, index: u8) -> Self {
        let lane = state.words.lane(tree, index);
        Self {
            phase: match lane.phase {
                state::Phase::Empty => Phase::Empty,
                state::Phase::Running => Phase::Running,
                state::Phase::Aborting => Phase::Aborting,
                state::Phase::Ended => Phase::Ended,
                state::Phase::Held => Phase::Held,
                state::Phase::Looping => Phase::Looping,
                state::Phase::Rerun => Phase::Rerun,
            },
            node: lane.node,
            succeeded: lane.succeeded,
            may_loop: lane.may_loop,
            instant: lane.instant,
            sleeps: lane.sleeps,
            run: lane.stamp,
            timer: state.words.time(lane_timer(tree, index)),
        }
    }

    fn restore<H: Host>(&self, tree: &Flat<H>, state: &mut State<H>, index: u8) {
        let lane = state::Lane {
            phase: match self.phase {
                Phase::Empty => state::Phase::Empty,
                Phase::Running => state::Phase::Running,
                Phase::Aborting => state::Phase::Aborting,
                Phase::Ended => state::Phase::Ended,
                Phase::Held => state::Phase::Held,
                Phase::Looping => state::Phase::Looping,
                Phase::Rerun => state::Phase::Rerun,
            },
            node: self.node,
            succeeded: self.succeeded,
            may_loop: self.may_loop,
            instant: self.instant,
            sleeps: self.sleeps,
            stamp: self.run,
        };
        state.words.set_lane(tree, index, lane);
        state.words.set_time(lane_timer(tree, index), self.timer);
    }
}

fn save_memory<H: Host>(state: &State<H>, slot: Slot) -> Result<Memory, SaveError> {
    let cell = state.cells.get(usize::from(slot.cell));
    let saved = cell.map_or(Ok(Vec::new()), |cell| Cell::save_named(&**cell, slot.index));
    saved.map_err(|error| SaveError(error.to_string()))
}

/// A node that had no memory then starts with its default.
fn load_memory<H: Host>(
    state: &mut State<H>,
    slot: Slot,
    saved: &[u8],
) -> Result<(), RestoreError> {
    let cell = state
        .cells
        .get_mut(usize::from(slot.cell))
        .filter(|_| !saved.is_empty());
    require(cell.is_none_or(|cell| Cell::load_named(&mut **cell, slot.index, saved).is_ok()))
}

/// The word and the bit that say whether a service is active.
fn active_bit<H: Host>(tree: &Flat<H>, service: u16) -> (usize, u32) {
    (
        tree.layout.active_services + usize::from(service / 32),
        1 << (service % 32),
    )
}

impl Node {
    fn of<H: Host>(
        tree: &Flat<H>,
        state: &State<H>,
        index: u16,
        is_pending: impl Fn(Part) -> bool,
    ) -> Result<Self, SaveError> {
        let (flat, words) = (tree.node(index), &state.words);
        let decorators = flat.decorators.clone().map(|index| {
            let flat = &tree.decorators[usize::from(index)];
            let has = |set| {
                flat.observer
                    .is_some_and(|observer| words.has(tree, set, observer))
            };
            Ok(Decorator {
                timer: Some(words.decorator_timer(tree, flat)).filter(|&time| time != NEVER),
                listening: has(Set::Listening),
                stale: has(Set::Stale),
                signaled: has(Set::Signaled),
                passed: has(Set::Passed),
                pending: is_pending(Part::Decorator(index)),
                memory: save_memory(state, flat.memory)?,
            })
        });
        let services = flat.services.clone().map(|index| {
            let (flat, (word, bit)) = (&tree.services[usize::from(index)], active_bit(tree, index));
            Ok(Service {
                active: words.0[word] & bit != 0,
                // Whatever a patch changes, one that sleeps must look at its inputs again.
                due: if flat.sleeps {
                    0.0
                } else {
                    words.time(flat.times)
                },
                ticked: words.time(flat.times + TIME_WORDS),
                pending: is_pending(Part::Service(index)),
                memory: save_memory(state, flat.memory)?,
            })
        });
        let mut node = Self {
            passes: words.passes(tree, index),
            pending: is_pending(Part::Leaf(index)),
            decorators: decorators.collect::<Result<_, _>>()?,
            services: services.collect::<Result<_, _>>()?,
            ..Self::default()
        };
        match &flat.kind {
            Kind::Ranked {
                children, scores, ..
            } => {
                node.scores = words.0[*scores..][..children.len()].into();
            }
            // Other tasks share their memory with whichever runs.
            Kind::Task { task, memory, .. }
                if state.is_active(tree, index) || task.0.keeps_memory() =>
            {
                node.memory = save_memory(state, *memory)?;
            }
            _ => {}
        }
        Ok(node)
    }

    /// Its parts that wait to be refreshed, in the order in which a node is entered.
    fn pending<H: Host>(&self, tree: &Flat<H>) -> impl Iterator<Item = Part> {
        let flat = tree.node(self.node);
        let decorators = flat.decorators.clone().zip(&self.decorators);
        let decorators = decorators.map(|(index, it)| (Part::Decorator(index), it.pending));
        let services = flat.services.clone().zip(&self.services);
        let services = services.map(|(index, it)| (Part::Service(index), it.pending));
        let parts = decorators
            .chain(services)
            .chain([(Part::Leaf(self.node), self.pending)]);
        parts.filter_map(|(part, is_pending)| is_pending.then_some(part))
    }

    fn restore<H: Host>(&self, tree: &Flat<H>, state: &mut State<H>) -> Result<(), RestoreError> {
        let flat = tree
            .nodes
            .get(usize::from(self.node))
            .ok_or(RestoreError::Damaged)?;
        state.words.set_passes(tree, self.node, self.passes);
        match &flat.kind {
            Kind::Ranked {
                children, scores, ..
            } => {
                require(self.scores.len() == children.len())?;
                state.words.0[*scores..][..children.len()].copy_from_slice(&self.scores);
            }
            Kind::Task { memory, .. } => load_memory(state, *memory, &self.memory)?,
            _ => {}
        }
        for (index, saved) in flat.decorators.clone().zip(&self.decorators) {
            let flat = &tree.decorators[usize::from(index)];
            let deadline = saved.timer.unwrap_or(NEVER);
            state.words.set_decorator_timer(tree, flat, deadline);
            if let Some(observer) = flat.observer {
                let sets = [
                    (Set::Listening, saved.listening),
                    (Set::Stale, saved.stale),
                    (Set::Signaled, saved.signaled),
                    (Set::Passed, saved.passed),
                ];
                state.words.put(tree, observer, sets);
            }
            load_memory(state, flat.memory, &saved.memory)?;
        }
        for (index, saved) in flat.services.clone().zip(&self.services) {
            let (flat, (word, bit)) = (&tree.services[usize::from(index)], active_bit(tree, index));
            state.words.0[word] |= if saved.active { bit } else { 0 };
            state.words.set_time(flat.times, saved.due);
            state.words.set_time(flat.times + TIME_WORDS, saved.ticked);
            load_memory(state, flat.memory, &saved.memory)?;
        }
        Ok(())
    }
}
