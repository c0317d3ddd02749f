//! Writes to the host's journal. None of this runs for a brain that has none.

use super::Runner;
use crate::{
    DecoratorId, Host, Interruption, NodeId, NodeInfo, NodeKind, Outcome, Test, Trace,
    journal::Visit,
    model::flat::{FlatDecorator, NO_NODE},
};

impl<H: Host> Runner<'_, '_, H> {
    #[inline]
    pub(super) fn has_journal(&mut self) -> bool {
        H::journal(self.context).is_some()
    }

    #[cold]
    pub(super) fn note_test(&mut self, decorator: &FlatDecorator<H>, active: bool, passed: bool) {
        let (tree, node) = (self.tree, decorator.node);
        let mut ids = tree.node(node).decorators.clone();
        let id = ids.find(|&id| std::ptr::eq(&tree.decorators[usize::from(id)], decorator));
        let (Some(journal), Some(id)) = (H::journal(self.context), id) else {
            return;
        };
        let test = Test {
            decorator: DecoratorId(id),
            passed,
            time: journal.time,
            values: journal.take_said(node),
        };
        // An observer is tested between searches too. The first decorator that fails counts.
        let blocker = &mut journal.record(tree.fingerprint, NodeId(node)).blocker;
        if !passed && !active && blocker.as_ref().is_none_or(|it| id <= it.decorator.0) {
            *blocker = Some(test.clone());
        }
        journal.last_test = Some(test);
    }

    /// `at` is the word from which the children's scores have just been written.
    #[cold]
    pub(super) fn note_ranks(&mut self, children: impl Iterator<Item = u16>, at: usize) {
        let Some(journal) = H::journal(self.context) else {
            return;
        };
        let stamp = journal.next_stamp();
        for (child, bits) in children.zip(&self.state.words.0[at..]) {
            let record = journal.record(self.tree.fingerprint, NodeId(child));
            record.rank = Some((stamp, f32::from_bits(*bits)));
        }
    }

    #[cold]
    pub(super) fn note_event(&mut self, event: Trace) {
        let interruption = self.interruption(event);
        let (tree, Some(journal)) = (self.tree, H::journal(self.context)) else {
            return;
        };
        journal.interruptions.extend(interruption);
        let (key, test) = (tree.fingerprint, journal.last_test.clone());
        match event {
            Trace::Rejected(node, _) => journal.visit(key, node, Visit::Rejected).blocker = test,
            Trace::AbortedSelf(node, _) => journal.record(key, node).blocker = test,
            Trace::Preempted(..) => {}
            Trace::Entered(node) => {
                journal.visit(key, node, Visit::Entered).blocker = None;
                let info = NodeInfo {
                    tree,
                    index: node.0,
                };
                if let Some(last) = journal.interruptions.last_mut()
                    && (info.name().is_some() || info.kind() == NodeKind::Task)
                {
                    last.started.get_or_insert_with(|| info.title().to_owned());
                }
            }
            Trace::Left(node, outcome) => {
                let mut details = journal.take_said(node.0);
                if outcome == Outcome::Aborted {
                    let cause = journal.interruptions.last();
                    let cause = cause.filter(|it| it.started.is_none());
                    details = cause.map(|it| it.node.clone()).unwrap_or_default();
                }
                let record = journal.visit(key, node, Visit::Left(outcome));
                record.blocker.take_if(|_| outcome != Outcome::Aborted);
                record.details = details;
            }
        }
    }

    fn interruption(&mut self, event: Trace) -> Option<Interruption> {
        let (node, id, outermost) = match event {
            Trace::AbortedSelf(node, id) => (node, id, node.0),
            Trace::Preempted(node, id) => {
                let running = self.state.last_lane(self.tree).node;
                (
                    node,
                    id,
                    self.branch_of(self.active_ancestor(node.0), running),
                )
            }
            _ => return None,
        };
        let (test, has_turned) = H::journal(self.context)?.fired.take()?;
        Some(Interruption {
            node: self.handle.node(node)?.title().to_owned(),
            decorator: self.handle.decorator(id)?.to_owned(),
            test,
            has_turned,
            stopped: self.running_branch(outermost)?,
            started: None,
        })
    }

    /// Keeps the test of an observer that is about to act, since its trial search tests others.
    #[cold]
    pub(super) fn note_firing(&mut self, has_turned: bool) {
        if let Some(journal) = H::journal(self.context) {
            journal.fired = journal.last_test.clone().map(|test| (test, has_turned));
        }
    }

    /// The first name on the way from `outermost` down to what runs, or else the title of that.
    fn running_branch(&self, outermost: u16) -> Option<String> {
        let running = self.state.last_lane(self.tree).node;
        let is_below = running != NO_NODE && self.tree.contains(outermost, running);
        let innermost = self
            .handle
            .node(NodeId(if is_below { running } else { outermost }))?;
        let path = std::iter::successors(Some(innermost), |node| node.parent());
        let path = path.take_while(|node| node.index >= outermost);
        let name = path.filter_map(NodeInfo::name).last();
        Some(name.unwrap_or(innermost.title()).to_owned())
    }
}
