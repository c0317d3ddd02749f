//! What a brain last found at each node, kept for a debugger.

use std::collections::BTreeMap;

use crate::{DecoratorId, NodeId, Outcome};

/// One test of a decorator.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// The decorator.
    pub decorator: DecoratorId,
    /// Its result, after any inversion.
    pub passed: bool,
    /// When, on the [journal's clock](Journal::set_time).
    pub time: f64,
    /// What it saw, if it [said](crate::Call::explain).
    pub values: String,
}

/// A decorator aborted what was running.
///
/// A branch goes by the name of its outermost node that has one, or else by its task.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interruption {
    /// The [title](crate::NodeInfo::title) of the node that the decorator is on.
    pub node: String,
    /// The decorator's description.
    pub decorator: String,
    /// The test that caused it. One that passed started its node, and one that failed stopped it.
    pub test: Test,
    /// Whether the result changed. If not, the condition held already and its key has a new value.
    pub has_turned: bool,
    /// The branch that was running.
    pub stopped: String,
    /// The branch that ran next, once there is one.
    pub started: Option<String>,
}

/// How a search or a run last left a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Visit {
    Rejected,
    Entered,
    Left(Outcome),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeRecord {
    pub visit: Option<Visit>,
    /// Orders the visits. 0 if there has been none.
    pub stamp: u64,
    pub time: f64,
    /// When it was last entered.
    pub entered: Option<f64>,
    /// The failed test that keeps it from running.
    pub blocker: Option<Test>,
    /// Why it ended.
    pub details: String,
    /// The stamp at which its parent last ranked it, and its score.
    pub rank: Option<(u64, f32)>,
}

/// A record of what one brain's searches and observers found, from which
/// [`why_not`](Self::why_not) tells why each node is not running.
///
/// A brain writes to the one that [`Host::journal`](crate::Host::journal) gives it. That changes
/// neither what it does nor what it saves.
#[doc(alias("debugger", "why"))]
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub(crate) time: f64,
    stamp: u64,
    /// By the fingerprint of the tree, and then by node.
    pub(crate) trees: BTreeMap<u64, Vec<NodeRecord>>,
    /// What a node's callback has just said, and which node that was.
    said: (u16, String),
    pub(crate) last_test: Option<Test>,
    /// The test of the observer that last fired, and whether its result changed.
    pub(crate) fired: Option<(Test, bool)>,
    pub(crate) interruptions: Vec<Interruption>,
}

impl Journal {
    /// Sets the time of what is recorded from now on. Call it before each update.
    pub fn set_time(&mut self, time: f64) {
        self.time = time;
        self.said.1.clear();
        let earlier = self.interruptions.len().saturating_sub(1);
        self.interruptions.drain(..earlier);
    }

    /// The interruptions since [`set_time`](Self::set_time) and the last one before, oldest first.
    pub fn interruptions(&self) -> &[Interruption] {
        &self.interruptions
    }

    pub(crate) fn say(&mut self, node: u16, text: &str) {
        let (speaker, said) = &mut self.said;
        if std::mem::replace(speaker, node) != node {
            said.clear();
        }
        if !said.is_empty() && !text.is_empty() {
            said.push_str("; ");
        }
        said.push_str(text);
    }

    pub(crate) fn take_said(&mut self, node: u16) -> String {
        let said = std::mem::take(&mut self.said.1);
        if self.said.0 == node {
            said
        } else {
            String::new()
        }
    }

    pub(crate) fn next_stamp(&mut self) -> u64 {
        self.stamp += 1;
        self.stamp
    }

    pub(crate) fn record(&mut self, tree: u64, node: NodeId) -> &mut NodeRecord {
        let (records, index) = (self.trees.entry(tree).or_default(), usize::from(node.0));
        if records.len() <= index {
            records.resize_with(index + 1, NodeRecord::default);
        }
        &mut records[index]
    }

    pub(crate) fn visit(&mut self, tree: u64, node: NodeId, visit: Visit) -> &mut NodeRecord {
        let (stamp, time) = (self.next_stamp(), self.time);
        let record = self.record(tree, node);
        (record.visit, record.stamp, record.time) = (Some(visit), stamp, time);
        if visit == Visit::Entered {
            record.entered = Some(time);
        }
        record
    }
}
