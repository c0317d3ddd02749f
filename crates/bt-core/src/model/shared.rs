//! The clock, random stream, queue and cooldowns that a tree shares with its dynamic subtrees.

use std::collections::VecDeque;

use rand_pcg::{Pcg32, rand_core::Rng};
use serde::{Deserialize, Serialize};

use crate::{
    CooldownUpdate, Host, Label, Outcome, Restart, Stop, Tree,
    time::{NEVER, duration},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Request {
    Finish(u32, Outcome),
    Start,
    Stop(Stop),
    Restart(Restart),
    Swap(u64),
    /// Brings an edited part up to date, in the running subtree that is this many levels down.
    Refresh(u8, Part),
}

/// An active part of a tree that was added or changed while the brain was saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Part {
    Decorator(u16),
    Service(u16),
    Leaf(u16),
}

/// State that most brains never use, allocated on first use.
pub(crate) struct LazyState<H: Host> {
    pub requests: VecDeque<Request>,
    /// The hash of each tag, and when its cooldown ends.
    pub cooldowns: Vec<(u64, f64)>,
    /// The hash of each slot, and its tree.
    pub subtrees: Vec<(u64, Tree<H>)>,
}

impl<H: Host> Clone for LazyState<H> {
    fn clone(&self) -> Self {
        Self {
            requests: self.requests.clone(),
            cooldowns: self.cooldowns.clone(),
            subtrees: self.subtrees.clone(),
        }
    }
}

/// What a tree shares with its dynamic subtrees.
pub(crate) struct Core<H: Host> {
    pub now: f64,
    /// The time step of the update under way.
    pub dt: f32,
    /// Before this time an update has nothing to do, unless a signal is raised.
    pub wake: f64,
    pub random: Pcg32,
    pub lazy: Option<Box<LazyState<H>>>,
    pub next_stamp: u32,
    /// Some task wants a tick in every update, even before `wake`.
    pub ticking: bool,
    /// One task runs, outside any parallel or subtree.
    pub is_steady: bool,
    /// It is steady, and a service or an observer is due on every update.
    pub polling: bool,
    pub paused: bool,
    pub single_run: bool,
    /// Start afresh as soon as the brain has stopped.
    pub start_wanted: bool,
    pub cooldowns_changed: bool,
}

impl<H: Host> Core<H> {
    pub fn lazy(&mut self) -> &mut LazyState<H> {
        self.wake = f64::NEG_INFINITY;
        let empty = || LazyState {
            requests: VecDeque::new(),
            cooldowns: Vec::new(),
            subtrees: Vec::new(),
        };
        self.lazy.get_or_insert_with(|| Box::new(empty()))
    }

    pub fn request(&mut self, request: Request) {
        self.lazy().requests.push_back(request);
    }

    #[inline]
    pub fn request_count(&self) -> usize {
        self.lazy.as_ref().map_or(0, |lazy| lazy.requests.len())
    }

    pub fn random(&mut self) -> f32 {
        (self.random.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    #[inline]
    pub fn random_around(&mut self, center: f32, deviation: f32) -> f32 {
        let offset = if deviation > 0.0 {
            (2.0 * self.random() - 1.0) * deviation
        } else {
            0.0
        };
        (center + offset).max(0.0)
    }

    /// When a tag's cooldown ends; `NEVER`, like a stopped timer, if it is not running.
    pub fn cooldown_end(&self, tag: &Label) -> f64 {
        let found = self
            .lazy
            .as_ref()
            .and_then(|lazy| lazy.cooldowns.iter().find(|held| held.0 == tag.hash));
        found
            .map(|held| held.1)
            .filter(|&end| end > self.now)
            .unwrap_or(NEVER)
    }

    pub fn cooldown_left(&self, tag: &Label) -> f32 {
        let end = self.cooldown_end(tag);
        if end == NEVER {
            0.0
        } else {
            (end - self.now) as f32
        }
    }

    pub fn set_cooldown(&mut self, tag: &Label, seconds: f32, update: CooldownUpdate) {
        let running = self.cooldown_end(tag);
        let from = if update == CooldownUpdate::Add && running != NEVER {
            running
        } else {
            self.now
        };
        let cooldowns = &mut self.lazy().cooldowns;
        cooldowns.retain(|held| held.0 != tag.hash);
        cooldowns.push((tag.hash, from + duration(seconds)));
        self.cooldowns_changed = true;
    }

    pub fn subtree(&self, slot: &Label) -> Option<&Tree<H>> {
        self.lazy
            .as_ref()?
            .subtrees
            .iter()
            .find(|held| held.0 == slot.hash)
            .map(|held| &held.1)
    }

    /// Whether running `tree` could run `slot`. Defaults count even while overridden, so that
    /// emptying a slot cannot close a cycle.
    pub fn reaches(&self, tree: &Tree<H>, slot: u64) -> bool {
        let (mut open, mut seen) = (vec![tree], Vec::new());
        while let Some(tree) = open.pop() {
            if seen.contains(&tree.fingerprint()) {
                continue;
            }
            seen.push(tree.fingerprint());
            for (label, default) in &tree.0.dynamic {
                if label.hash == slot {
                    return true;
                }
                open.extend(self.subtree(label).into_iter().chain(default));
            }
        }
        false
    }
}
