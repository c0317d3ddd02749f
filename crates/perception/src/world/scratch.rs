//! The buffers of an update, and the count of its work.

use crate::budget::{RayAllocator, RayRequests};
use crate::grid::Index;
use crate::sight::Candidate;
use crate::{ActorId, Event};
use std::{fmt, ops::Range};

/// How much work an update did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpdateStats {
    /// Rays cast by sight.
    pub rays: usize,
    /// Pairs that needed a ray and were put off by the budget.
    pub waiting: usize,
}

/// Buffers that are reused from update to update. They hold no state, so a clone starts empty.
pub(super) struct Scratch<Id> {
    pub sources: Index,
    pub hearers: Index,
    pub noticeables: Index,
    pub deliveries: Vec<(usize, usize)>,
    pub allocator: RayAllocator<Id>,
    pub batches: Vec<Batch<Id>>,
    /// Each listener's events: its id, its batch and their place there.
    runs: Vec<(Id, usize, Range<usize>)>,
}

impl<Id> Default for Scratch<Id> {
    fn default() -> Self {
        Self {
            sources: Index::default(),
            hearers: Index::default(),
            noticeables: Index::default(),
            deliveries: Vec::new(),
            allocator: RayAllocator::default(),
            batches: Vec::new(),
            runs: Vec::new(),
        }
    }
}

impl<Id> Clone for Scratch<Id> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Id> fmt::Debug for Scratch<Id> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

pub(super) struct Batch<Id> {
    pub found: Vec<Candidate<Id>>,
    pub requests: RayRequests<Id>,
    pub events: Vec<Event<Id>>,
    pub stats: UpdateStats,
}

impl<Id> Batch<Id> {
    pub fn new() -> Self {
        Self {
            found: Vec::new(),
            requests: RayRequests::new(),
            events: Vec::new(),
            stats: UpdateStats::default(),
        }
    }
}

impl<Id: ActorId> Scratch<Id> {
    /// Joins the batches' events in order of listener, and adds up their work.
    pub fn collect(&mut self, events: &mut Vec<Event<Id>>) -> UpdateStats {
        let mut stats = UpdateStats::default();
        self.runs.clear();
        for (index, batch) in self.batches.iter().enumerate() {
            stats.rays += batch.stats.rays;
            stats.waiting += batch.stats.waiting;
            let mut start = 0;
            for run in batch.events.chunk_by(|a, b| a.listener() == b.listener()) {
                self.runs
                    .push((run[0].listener(), index, start..start + run.len()));
                start += run.len();
            }
        }
        self.runs.sort_unstable_by_key(|run| run.0);
        events.reserve(self.batches.iter().map(|batch| batch.events.len()).sum());
        for (_, batch, range) in self.runs.drain(..) {
            events.extend_from_slice(&self.batches[batch].events[range]);
        }
        stats
    }
}
