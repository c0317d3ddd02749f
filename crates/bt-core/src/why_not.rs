//! Reads from a journal why each node is not running.

use crate::{
    Brain, Host, Journal, NodeId, NodeInfo, NodeKind, Outcome, Test,
    journal::{NodeRecord, Visit},
    state::Instance,
};

/// Why a node is not running. The nodes that it names are in the same tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WhyNot<'j> {
    /// This is the first of its decorators that failed, at its latest test.
    Blocked(&'j Test),
    /// It ran, and ended.
    #[non_exhaustive]
    Ended {
        /// How.
        outcome: Outcome,
        /// When, on the [journal's clock](Journal::set_time).
        time: f64,
        /// What the task [said](crate::Call::explain) as it ended. After an interruption, the
        /// title of the node whose decorator caused it.
        details: &'j str,
    },
    /// It failed or could not start because of this child.
    Child(NodeId),
    /// It was not reached, because its parent went no further than this sibling.
    Sibling(NodeId),
    /// It was not reached, because a `UtilitySelector` went no further than a sibling that scored
    /// at least as much.
    #[non_exhaustive]
    Outscored {
        /// That sibling.
        by: NodeId,
        /// The sibling's score.
        winning: f32,
        /// Its own score.
        score: f32,
    },
    /// It was not reached, because this ancestor was blocked or was not reached.
    Ancestor(NodeId),
    /// Nothing has happened to it since the journal began.
    Unknown,
}

impl Journal {
    /// Every node of the brain's tree and then of each dynamic subtree that runs, in tree order,
    /// with why it is not running. An active node has `None`.
    ///
    /// It tests nothing, and tells only what the brain found as it ran.
    pub fn why_not<'b, H: Host>(
        &self,
        brain: &'b Brain<H>,
    ) -> Vec<(NodeInfo<'b, H>, Option<WhyNot<'_>>)> {
        let mut all = Vec::new();
        for instance in brain.instances() {
            let records = self.trees.get(&instance.tree.fingerprint());
            let reader = Reader {
                records: records.map_or(&[], Vec::as_slice),
                instance,
            };
            if let Some(top) = instance.tree.nodes().next() {
                reader.explain(top, None, &mut all);
            }
        }
        all
    }

    /// When each node was last entered, in the order of [`why_not`](Self::why_not). That includes
    /// a node that was left again in the same update.
    pub fn last_entries<H: Host>(&self, brain: &Brain<H>) -> impl Iterator<Item = Option<f64>> {
        brain.instances().flat_map(|instance| {
            let records = self.trees.get(&instance.tree.fingerprint());
            (0..instance.tree.nodes().len()).map(move |index| records?.get(index)?.entered)
        })
    }
}

struct Reader<'j, 'b, H: Host> {
    records: &'j [NodeRecord],
    instance: &'b Instance<H>,
}

impl<'j, 'b, H: Host> Reader<'j, 'b, H> {
    fn record(&self, node: NodeInfo<'_, H>) -> Option<&'j NodeRecord> {
        self.records.get(usize::from(node.index))
    }

    fn is_active(&self, node: NodeInfo<'_, H>) -> bool {
        self.instance.state.is_active(node.tree, node.index)
    }

    /// The stamp of the latest visit to a node or to one below it.
    fn latest(&self, node: NodeInfo<'_, H>) -> u64 {
        let end = node.tree.node(node.index).end;
        let branch = self.records.iter().take(end.into()).skip(node.index.into());
        branch.map(|record| record.stamp).max().unwrap_or(0)
    }

    /// The child that runs, or else the one that was visited last.
    fn last_child(&self, node: NodeInfo<'b, H>) -> Option<NodeInfo<'b, H>> {
        let visited = node.children().filter(|child| self.latest(*child) > 0);
        let active = node.children().filter(|child| self.is_active(*child));
        (active.last()).or_else(|| visited.max_by_key(|child| self.latest(*child)))
    }

    /// Whether a search has passed its decorators since its own last visit, and found no task.
    fn was_searched(&self, node: NodeInfo<'_, H>) -> bool {
        self.latest(node) > self.record(node).map_or(0, |record| record.stamp)
    }

    /// Adds a node and all below it. `skipped` says why it was not reached, if so.
    fn explain(
        &self,
        node: NodeInfo<'b, H>,
        skipped: Option<WhyNot<'j>>,
        all: &mut Vec<(NodeInfo<'b, H>, Option<WhyNot<'j>>)>,
    ) {
        let why = (!self.is_active(node)).then(|| skipped.unwrap_or_else(|| self.own_reason(node)));
        all.push((node, why));
        let has_run = |record: &NodeRecord| matches!(record.visit, Some(Visit::Left(_)));
        let inherited = match why {
            Some(WhyNot::Ancestor(_)) => why,
            Some(WhyNot::Blocked(_)) if self.record(node).is_some_and(has_run) => None,
            Some(WhyNot::Blocked(_) | WhyNot::Sibling(_) | WhyNot::Outscored { .. }) => {
                Some(WhyNot::Ancestor(node.id()))
            }
            _ => None,
        };
        let last = self.last_child(node);
        for child in node.children() {
            let skipped = inherited.or_else(|| self.skipped(node.kind(), child, last?));
            self.explain(child, skipped, all);
        }
    }

    /// Why a composite that went as far as `last` did not reach `child`, if it did not.
    fn skipped(
        &self,
        parent: NodeKind,
        child: NodeInfo<'_, H>,
        last: NodeInfo<'_, H>,
    ) -> Option<WhyNot<'j>> {
        let by = last.id();
        let rank = |node| self.record(node)?.rank;
        match (parent, rank(child).zip(rank(last))) {
            _ if child.index == last.index => None,
            (_, Some(((ranked, _), _))) if self.latest(child) > ranked => None,
            (NodeKind::UtilitySelector, Some(((_, score), (_, winning)))) => {
                Some(WhyNot::Outscored { by, winning, score })
            }
            (NodeKind::RandomSelector, Some(_)) => Some(WhyNot::Sibling(by)),
            (NodeKind::Selector | NodeKind::Sequence, _) if child.index > last.index => {
                Some(WhyNot::Sibling(by))
            }
            _ => None,
        }
    }

    fn own_reason(&self, node: NodeInfo<'b, H>) -> WhyNot<'j> {
        let last = self.last_child(node);
        if self.was_searched(node) {
            // All the children of a selector failed, and the first is the one that it prefers.
            let first = node.children().next();
            let first =
                first.filter(|it| node.kind() == NodeKind::Selector && self.latest(*it) > 0);
            return (first.or(last)).map_or(WhyNot::Unknown, |child| WhyNot::Child(child.id()));
        }
        let Some(record) = self.record(node) else {
            return WhyNot::Unknown;
        };
        match (&record.blocker, record.visit, last) {
            (Some(test), ..) => WhyNot::Blocked(test),
            (_, Some(Visit::Left(Outcome::Failed)), Some(child)) => WhyNot::Child(child.id()),
            (_, Some(Visit::Left(outcome)), _) => WhyNot::Ended {
                outcome,
                time: record.time,
                details: &record.details,
            },
            _ => WhyNot::Unknown,
        }
    }
}
