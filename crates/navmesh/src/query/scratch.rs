//! Buffers that searches reuse. They are cleared before use, so they never affect an answer.

use std::cell::RefCell;

use super::corridor::Corridor;
use super::graph::{Goal, NodePool, Queue};

/// A pool entry that reached a goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ReachedGoal {
    pub parent: u32,
    pub index: u32,
    pub number: u32,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub pool: NodePool,
    pub queue: Queue,
    pub goals: Vec<Goal>,
    pub reached: Vec<ReachedGoal>,
    pub corridor: Corridor,
}

thread_local! {
    pub(super) static SCRATCH: RefCell<Scratch> = RefCell::default();
}
