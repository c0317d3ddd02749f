//! One brain's progress through one tree.
//!
//! The active composites always form a single chain from the top down to `tip`. Tasks run in lanes:
//! one for the main task of each parallel on the chain, and one at its end. Everything whose size
//! depends on the tree is packed into one array of words, so that a brain is small and quick to clone.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    Host, Outcome, Signal, Tree,
    model::erased::Cell,
    model::flat::{Flat, Kind, NO_NODE},
    time::NEVER,
};

pub(crate) const TIME_WORDS: usize = 2;
pub(crate) const LANE_WORDS: usize = 2 + TIME_WORDS;
pub(crate) const OBSERVER_SETS: usize = 6;

/// The bits that each observer has.
#[derive(Clone, Copy)]
pub(crate) enum Set {
    /// It can fire: to abort its own active node, or a lower-priority one.
    Listening,
    /// Its result may have changed since its last test.
    Stale,
    /// One of its signals was raised since its last test.
    Signaled,
    /// Its last test passed.
    Passed,
    /// It has fired in this update.
    Fired,
    /// The search under way has tested it.
    Visited,
}

/// What a lane is doing with its node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Empty,
    Running,
    Aborting,
    /// The node has been left, and its result waits for its loops and its parent.
    Ended,
    /// A main task has ended, and its result waits for the background to finish.
    Held,
    /// The node's loop goes on in the next update.
    Looping,
    /// The top or a background starts over in the next update.
    Rerun,
}

#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub phase: Phase,
    pub node: u16,
    pub succeeded: bool,
    /// The node ended by itself, so its loop decorators may repeat it.
    pub may_loop: bool,
    /// The task ended in the update in which it started.
    pub instant: bool,
    /// A task without `ticks` has started a timer, or has no `tick`.
    pub sleeps: bool,
    /// A running task's run id. For a waiting lane, when it began to wait, as a serial number.
    pub stamp: u32,
}

impl Lane {
    pub const EMPTY: Self = Self::new(Phase::Empty, 0, 0);

    pub const fn new(phase: Phase, node: u16, stamp: u32) -> Self {
        Self {
            phase,
            node,
            succeeded: false,
            may_loop: false,
            instant: false,
            sleeps: false,
            stamp,
        }
    }

    pub fn has_task(self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Aborting)
    }
}

/// What happens once the latent aborts under way have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Goal {
    /// Leave this node and report its failure.
    Fail(u16),
    /// Search for this node again.
    Seek(u16),
    /// Leave this parallel and report its main task's result.
    Join(u16),
    /// Start this leaf again, since its subtree or its parameters have changed.
    Swap(u16),
    Stop,
}

#[derive(Clone)]
pub(crate) struct Words(pub Box<[u32]>);

impl Words {
    #[inline(always)]
    fn array<const N: usize>(&self, at: usize) -> &[u32; N] {
        self.0[span(at, N)].as_array().expect("it is that long")
    }

    #[inline(always)]
    fn array_mut<const N: usize>(&mut self, at: usize) -> &mut [u32; N] {
        self.0[span(at, N)].as_mut_array().expect("it is that long")
    }

    #[inline]
    pub fn time(&self, at: usize) -> f64 {
        let pair = self.array::<2>(at);
        f64::from_bits(u64::from(pair[0]) | u64::from(pair[1]) << 32)
    }

    #[inline]
    pub fn set_time(&mut self, at: usize, time: f64) {
        let bits = time.to_bits();
        *self.array_mut(at) = [bits as u32, (bits >> 32) as u32];
    }

    #[inline]
    pub fn lane<H: Host>(&self, tree: &Flat<H>, lane: u8) -> Lane {
        let pair = self.array::<2>(lane_word(tree, lane));
        let flag = |bit: u32| pair[0] >> bit & 1 != 0;
        let phase = match pair[0] >> 16 & 7 {
            1 => Phase::Running,
            2 => Phase::Aborting,
            3 => Phase::Ended,
            4 => Phase::Held,
            5 => Phase::Looping,
            6 => Phase::Rerun,
            _ => Phase::Empty,
        };
        Lane {
            phase,
            node: pair[0] as u16,
            succeeded: flag(19),
            may_loop: flag(20),
            instant: flag(21),
            sleeps: flag(22),
            stamp: pair[1],
        }
    }

    #[inline]
    pub fn is_running<H: Host>(&self, tree: &Flat<H>, lane: u8) -> bool {
        self.0[lane_word(tree, lane)] >> 16 & 7 == Phase::Running as u32
    }

    #[inline]
    pub fn set_lane<H: Host>(&mut self, tree: &Flat<H>, lane: u8, value: Lane) {
        let flags = u32::from(value.succeeded)
            | u32::from(value.may_loop) << 1
            | u32::from(value.instant) << 2
            | u32::from(value.sleeps) << 3;
        let packed = u32::from(value.node) | (value.phase as u32) << 16 | flags << 19;
        *self.array_mut(lane_word(tree, lane)) = [packed, value.stamp];
    }

    #[inline]
    pub fn set_sleeps<H: Host>(&mut self, tree: &Flat<H>, lane: u8, sleeps: bool) {
        let packed = &mut self.0[lane_word(tree, lane)];
        *packed = *packed & !(1 << 22) | u32::from(sleeps) << 22;
    }

    /// The sets of 32 neighbouring observers, indexed by [`Set`].
    #[inline]
    pub fn group<H: Host>(&mut self, tree: &Flat<H>, group: usize) -> &mut [u32] {
        self.array_mut::<OBSERVER_SETS>(tree.layout.observers + group * OBSERVER_SETS)
    }

    /// The observers of one group that listen and need a test.
    #[inline]
    pub fn due_observers<H: Host>(&self, tree: &Flat<H>, group: usize) -> u32 {
        let sets = self.array::<OBSERVER_SETS>(tree.layout.observers + group * OBSERVER_SETS);
        sets[Set::Stale as usize] & sets[Set::Listening as usize]
    }

    #[cfg(feature = "serde")]
    #[inline]
    pub fn has<H: Host>(&self, tree: &Flat<H>, set: Set, observer: u16) -> bool {
        let at = tree.layout.observers + usize::from(observer / 32) * OBSERVER_SETS;
        self.0[at + set as usize] >> (observer % 32) & 1 != 0
    }

    #[inline]
    pub fn put<H: Host, const N: usize>(
        &mut self,
        tree: &Flat<H>,
        observer: u16,
        changes: [(Set, bool); N],
    ) {
        let (sets, bit) = (self.group(tree, usize::from(observer / 32)), observer % 32);
        for (set, on) in changes {
            sets[set as usize] = sets[set as usize] & !(1 << bit) | u32::from(on) << bit;
        }
    }

    #[inline]
    pub fn remove<H: Host>(&mut self, tree: &Flat<H>, set: Set, observers: Range<u16>) {
        let (mut from, end) = (usize::from(observers.start), usize::from(observers.end));
        while from < end {
            let count = (end - from).min(32 - from % 32);
            self.group(tree, from / 32)[set as usize] &= !(u32::MAX >> (32 - count) << (from % 32));
            from += count;
        }
    }

    #[inline]
    pub fn is_service_active<H: Host>(&self, tree: &Flat<H>, service: u16) -> bool {
        self.0[tree.layout.active_services + usize::from(service / 32)] >> (service % 32) & 1 != 0
    }

    /// Marks a signal's observers as stale and its services as due. Returns whether one of them is
    /// listening.
    #[inline]
    pub fn signal<H: Host>(&mut self, tree: &Flat<H>, signal: Signal) -> bool {
        let Some(listeners) = tree.listeners.get(usize::from(signal.0)) else {
            return false;
        };
        let mut is_listening = false;
        for &(group, bits) in &listeners.observers {
            let sets = self.group(tree, group.into());
            sets[Set::Stale as usize] |= bits;
            sets[Set::Signaled as usize] |= bits;
            is_listening |= sets[Set::Listening as usize] & bits != 0;
        }
        for &service in &listeners.services {
            if self.is_service_active(tree, service) {
                self.set_time(tree.services[usize::from(service)].times, 0.0);
                is_listening = true;
            }
        }
        is_listening
    }
}

/// A tree has far fewer than 2³² words. Saying so spares each access a test for overflow.
#[inline(always)]
fn span(at: usize, length: usize) -> Range<usize> {
    let at = at as u32 as usize;
    at..at + length
}

#[inline]
fn lane_word<H: Host>(tree: &Flat<H>, lane: u8) -> usize {
    tree.layout.lanes + usize::from(lane) * LANE_WORDS
}

/// The word of a lane's timer.
#[inline]
pub(crate) fn lane_timer<H: Host>(tree: &Flat<H>, lane: u8) -> usize {
    lane_word(tree, lane) + 2
}

/// The positions of the set bits in one group of 32.
#[inline]
pub(crate) fn bits(group: usize, mut word: u32) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(group as u16 * 32 + bit as u16)
    })
}

pub(crate) struct State<H: Host> {
    pub words: Words,
    pub cells: Box<[Box<dyn Cell>]>,
    /// For each dynamic node, the subtree it ran last, which keeps its memory between runs.
    pub subtrees: Box<[Option<Instance<H>>]>,
    /// The deepest active composite.
    pub tip: u16,
    /// The lowest node of the chain that was started in this update. Those below it were too.
    pub first_started: u16,
    pub goal: Option<Goal>,
    /// How a single run or a stop ended.
    pub result: Option<Outcome>,
}

impl<H: Host> State<H> {
    #[inline]
    pub fn is_active(&self, tree: &Flat<H>, index: u16) -> bool {
        let node = tree.node(index);
        if node.is_leaf() {
            let lane = self.words.lane(tree, node.lane);
            lane.node == index && lane.has_task()
        } else {
            index <= self.tip && self.tip < node.end
        }
    }

    /// The lane at the end of the chain, which is the rightmost that is in use.
    #[inline]
    pub fn last_lane(&self, tree: &Flat<H>) -> Lane {
        let mut lanes = (0..tree.layout.lane_count)
            .rev()
            .map(|lane| self.words.lane(tree, lane));
        lanes
            .find(|lane| lane.phase != Phase::Empty)
            .unwrap_or(Lane::EMPTY)
    }

    /// The slot of the dynamic subtree that is running. It can only be at the end of the chain.
    #[inline]
    pub fn running_slot(&self, tree: &Flat<H>) -> Option<usize> {
        if self.subtrees.is_empty() {
            return None;
        }
        let lane = self.last_lane(tree);
        match tree.node(lane.node).kind {
            Kind::Dynamic { slot } if lane.has_task() => Some(slot),
            _ => None,
        }
    }

    #[inline]
    pub fn running_subtree(&self, tree: &Flat<H>) -> Option<&Instance<H>> {
        self.subtrees[self.running_slot(tree)?].as_ref()
    }

    /// Marks a signal's observers as stale, here and in subtrees. Returns whether one is listening.
    #[inline]
    pub fn signal(&mut self, tree: &Flat<H>, signal: Signal) -> bool {
        self.words.signal(tree, signal)
            | (!self.subtrees.is_empty() && self.signal_subtrees(signal))
    }

    #[cold]
    fn signal_subtrees(&mut self, signal: Signal) -> bool {
        let subtrees = self.subtrees.iter_mut().flatten();
        subtrees.fold(false, |is_listening, subtree| {
            subtree.state.signal(&subtree.tree.0, signal) | is_listening
        })
    }
}

/// A tree with one brain's progress through it.
pub(crate) struct Instance<H: Host> {
    pub tree: Tree<H>,
    pub state: State<H>,
}

impl<H: Host> Instance<H> {
    pub fn new(tree: &Tree<H>) -> Self {
        let flat = &*tree.0;
        let mut words = Words(vec![0; flat.layout.words].into());
        for timer in flat
            .decorators
            .iter()
            .filter_map(|decorator| decorator.timer)
        {
            words.set_time(timer as usize, NEVER);
        }
        let state = State {
            words,
            cells: flat
                .memory
                .iter()
                .map(|(kind, count)| (kind.create)(*count))
                .collect(),
            subtrees: flat.dynamic.iter().map(|_| None).collect(),
            tip: NO_NODE,
            first_started: NO_NODE,
            goal: None,
            result: None,
        };
        Self {
            tree: tree.clone(),
            state,
        }
    }
}

impl<H: Host> Clone for Instance<H> {
    fn clone(&self) -> Self {
        let state = State {
            words: self.state.words.clone(),
            cells: self
                .state
                .cells
                .iter()
                .map(|cell| Cell::duplicate(&**cell))
                .collect(),
            subtrees: self.state.subtrees.clone(),
            ..self.state
        };
        Self {
            tree: self.tree.clone(),
            state,
        }
    }
}
