//! The search from a node down to a leaf. It tests decorators, but enters nothing.

use super::Runner;
use crate::{
    DecoratorId, Host, Input, NodeId, Trace,
    model::flat::{FlatDecorator, Kind, NO_NODE, TOP},
    state::Set,
};

#[derive(Clone, Copy)]
pub(super) enum Search {
    Found(u16),
    /// There is nothing to run, and the branch succeeded or failed.
    Done(bool),
}

impl<'r, H: Host> Runner<'r, '_, H> {
    pub(super) fn search(&mut self, index: u16) -> Search {
        let node = self.tree.node(index);
        if !self.try_node(index) {
            return Search::Done(node.force_success);
        }
        let search = match &node.kind {
            Kind::Task { .. } | Kind::Dynamic { .. } => return Search::Found(index),
            _ if node.end == index + 1 => Search::Done(false),
            Kind::Parallel(_) => self.search(index + 1),
            Kind::Ranked {
                random,
                children,
                scores,
            } => {
                let new_scores = scores + children.len();
                self.rank(children, *random, new_scores);
                self.search_from(self.next_ranked(children, new_scores, None), children.len())
            }
            Kind::Selector | Kind::Sequence => self.search_from(Some(index + 1), 0),
        };
        let Search::Done(succeeded) = search else {
            return search;
        };
        if node.scope {
            self.state.words.remove(
                self.tree,
                Set::Visited,
                node.observers.end..node.observers_end,
            );
        }
        Search::Done(succeeded || node.force_success)
    }

    /// Searches a child and then its siblings, until their parent's result is known. `offset`
    /// picks a ranked parent's new scores over those it was entered with.
    pub(super) fn search_from(&mut self, mut child: Option<u16>, offset: usize) -> Search {
        let mut last = false;
        while let Some(index) = child {
            match self.search(index) {
                Search::Done(succeeded) => last = succeeded,
                found => return found,
            }
            child = self.next_sibling(index, last, offset);
        }
        Search::Done(last)
    }

    /// The child to try after one that ended this way.
    #[inline]
    pub(super) fn next_sibling(&self, index: u16, succeeded: bool, offset: usize) -> Option<u16> {
        let node = self.tree.node(index);
        let parent = self.tree.node(node.parent);
        match (&parent.kind, succeeded) {
            (Kind::Selector, false) | (Kind::Sequence, true) => {
                (node.end < parent.end).then_some(node.end)
            }
            (
                Kind::Ranked {
                    children, scores, ..
                },
                false,
            ) => self.next_ranked(children, scores + offset, Some(index)),
            _ => None,
        }
    }

    /// Searches straight down from below `above` to `target`, skipping earlier siblings, then on
    /// into `target`.
    pub(super) fn search_towards(&mut self, above: u16, target: u16) -> Option<u16> {
        if !self.try_path(above, self.tree.node(target).parent) {
            return None;
        }
        match self.search(target) {
            Search::Found(leaf) => Some(leaf),
            Search::Done(_) => None,
        }
    }

    fn try_path(&mut self, above: u16, index: u16) -> bool {
        index == above || self.try_path(above, self.tree.node(index).parent) && self.try_node(index)
    }

    /// The lowest active node above this one.
    pub(super) fn active_ancestor(&self, index: u16) -> u16 {
        let mut above = self.tree.node(index).parent;
        while above != NO_NODE && !self.tree.contains(above, self.state.tip) {
            above = self.tree.node(above).parent;
        }
        above
    }

    /// The child of `above` that holds `index`.
    pub(super) fn branch_of(&self, above: u16, mut index: u16) -> u16 {
        while index != TOP && self.tree.node(index).parent != above {
            index = self.tree.node(index).parent;
        }
        index
    }

    /// Tests a node's decorators and, if they pass, notifies its services.
    #[inline]
    fn try_node(&mut self, index: u16) -> bool {
        let node = self.tree.node(index);
        if !node.decorators.is_empty() && !self.test_decorators(index) {
            return false;
        }
        node.services
            .clone()
            .for_each(|service| self.start_service_search(service));
        true
    }

    fn test_decorators(&mut self, index: u16) -> bool {
        let node = self.tree.node(index);
        if !node.observers.is_empty() {
            // Changes that these tests will see must not count again afterwards.
            self.drain_signals();
        }
        let active = self.state.is_active(self.tree, index);
        let mut admitted = true;
        for (decorator, id) in self.decorators(index).iter().zip(node.decorators.clone()) {
            // After a rejection only lower-priority observers are tested, since they need a result
            // to compare with.
            let watches = decorator.any.aborts.aborts_lower();
            if !admitted && !watches {
                continue;
            }
            let passed = self.test(decorator, active);
            if let Some(observer) = decorator.observer {
                self.state
                    .words
                    .put(self.tree, observer, [(Set::Visited, watches)]);
                // A search to restart an active node may find no task, so its changes stay pending.
                if !active {
                    self.record(observer, passed);
                }
            }
            if admitted && !passed {
                admitted = false;
                self.trace(Trace::Rejected(NodeId(index), DecoratorId(id)));
            }
        }
        admitted
    }

    #[inline(always)]
    pub(super) fn test(&mut self, decorator: &FlatDecorator<H>, active: bool) -> bool {
        let passed = self.call_decorator(decorator, active, |call, memory_ref| {
            if decorator.interval > 0.0 {
                call.start_timer(decorator.interval);
            }
            decorator.any.inner.test(call, memory_ref) != decorator.any.inverse
        });
        if self.has_journal() {
            self.note_test(decorator, active, passed);
        }
        passed
    }

    #[inline]
    pub(super) fn decorators(&self, index: u16) -> &'r [FlatDecorator<H>] {
        let range = &self.tree.node(index).decorators;
        &self.tree.decorators[range.start.into()..range.end.into()]
    }

    /// Writes each child's score, from the word `at` on.
    fn rank(&mut self, children: &[(u16, Input<H>)], random: bool, at: usize) {
        let scores = &mut self.state.words.0[at..at + children.len()];
        for (score, (_, weight)) in scores.iter_mut().zip(children) {
            // `max` also drops NaN, and adding zero makes -0 tie with 0.
            let floor = if random { 0.0 } else { f32::NEG_INFINITY };
            *score = (weight.read(self.context).max(floor) + 0.0).to_bits();
        }
        if random {
            draw_order(scores, || self.core.random());
        }
        if self.has_journal() {
            self.note_ranks(children.iter().map(|child| child.0), at);
        }
    }

    /// The child with the best score that ranks below `after`.
    fn next_ranked(
        &self,
        children: &[(u16, Input<H>)],
        at: usize,
        after: Option<u16>,
    ) -> Option<u16> {
        let ranked = || {
            children
                .iter()
                .zip(&self.state.words.0[at..])
                .map(|(child, bits)| (f32::from_bits(*bits), child.0))
        };
        let order = |a: &(f32, u16), b: &(f32, u16)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        let after = ranked().find(|child| Some(child.1) == after);
        let later = ranked().filter(|child| after.is_none_or(|after| order(&after, child).is_lt()));
        later.min_by(order).map(|child| child.1)
    }
}

/// Turns weights into descending scores by drawing without replacement. Those of weight 0 come
/// last.
fn draw_order(scores: &mut [u32], mut random: impl FnMut() -> f32) {
    // A drawn child stores its negated rank, to tell it from the weights that are still to draw.
    for place in 1..=scores.len() {
        let weight = |bits: &u32| f64::from(f32::from_bits(*bits).clamp(0.0, f32::MAX));
        let mut left = scores.iter().map(weight).sum::<f64>() * f64::from(random());
        let mut drawn = scores.iter().position(|bits| f32::from_bits(*bits) >= 0.0);
        for (index, weight) in scores
            .iter()
            .map(weight)
            .enumerate()
            .filter(|(_, weight)| *weight > 0.0)
        {
            drawn = Some(index);
            left -= weight;
            if left < 0.0 {
                break;
            }
        }
        if let Some(index) = drawn {
            scores[index] = (-(place as f32)).to_bits();
        }
    }
}
