//! Moves saved progress onto a tree that has been edited.

use std::collections::BTreeSet;

use super::{Decorator, Goal, Lane, Node, Phase, Progress, Service};
use crate::{
    Host,
    model::flat::{Flat, Kind, NO_NODE, TOP},
    save::{matching::match_attachments, migration::Diff, verify::can_reach},
};

/// MessagePack's `nil`, which is how `None` is saved.
const NIL: &[u8] = &[0xc0];

impl Progress {
    /// The same progress in the new `tree`, apart from its subtrees. `None` if a running node is
    /// gone, or something active that is gone may still hold a handle that only it could release.
    pub(super) fn migrated<H: Host>(&self, diff: &Diff, tree: &Flat<H>) -> Option<Self> {
        let mut moved = self.place_in(diff, tree)?;
        let mover = Mover {
            diff,
            tree,
            saved: self,
            was_active: self.active_nodes(|node| Some(diff.old.nodes.get(node)?.parent)),
            is_active: moved.active_nodes(|node| Some(diff.new.nodes.get(node)?.parent)),
            old_place: self.last_node(),
            new_place: moved.last_node(),
            tip: moved.tip.unwrap_or(NO_NODE),
        };
        let mut origins = vec![None; tree.nodes.len()];
        for old in 0..diff.old.nodes.len() {
            match diff.node(old) {
                Some(new) => origins[new] = Some(old),
                None => mover.check_dropped(old, &[], &[])?,
            }
        }
        for (new, old) in origins.into_iter().enumerate() {
            moved.nodes.push(mover.node(new, old)?);
        }
        Some(moved)
    }

    /// The lanes, the tip and the goal in the new tree.
    fn place_in<H: Host>(&self, diff: &Diff, tree: &Flat<H>) -> Option<Self> {
        let find = |old: u16| Some(diff.node(old.into())? as u16);
        let mut lanes = vec![Lane::EMPTY; tree.layout.lane_count.into()];
        let mut tip = None;
        for lane in self.lanes.iter().filter(|lane| lane.phase != Phase::Empty) {
            let index = match lane.phase {
                Phase::Rerun if lane.node == TOP => TOP,
                Phase::Rerun => background_around(tree, find(lane.node)?),
                _ => find(lane.node)?,
            };
            let node = tree.node(index);
            let new_lane = &mut lanes[usize::from(node.lane)];
            if new_lane.phase != Phase::Empty || node.is_main != diff.old.is_main(lane.node.into())
            {
                return None;
            }
            *new_lane = Lane {
                node: index,
                ..*lane
            };
            tip = (!node.is_main).then_some(node.parent).or(tip);
        }
        let tip = tip.or_else(|| self.tip.map_or(Some(NO_NODE), find))?;
        let goal = match self.goal {
            Some(Goal::Fail(node)) => Some(Goal::Fail(find(node)?)),
            Some(Goal::Seek(node)) if node != TOP => Some(Goal::Seek(find(node)?)),
            Some(Goal::Join(node)) => Some(Goal::Join(find(node)?)),
            Some(Goal::Swap(node)) => Some(Goal::Swap(find(node)?)),
            other => other,
        };
        Some(Self {
            tip: (tip != NO_NODE).then_some(tip),
            goal,
            result: self.result,
            lanes,
            nodes: Vec::new(),
            subtrees: Vec::new(),
        })
    }

    fn active_nodes(&self, parent: impl Fn(usize) -> Option<Option<u16>>) -> BTreeSet<usize> {
        let chain = std::iter::successors(self.tip, |&node| parent(node.into())?);
        let tasks = self.lanes.iter().filter(|lane| lane.has_task());
        let active = chain.chain(tasks.map(|lane| lane.node));
        active.map(usize::from).collect()
    }

    /// The node that execution has reached.
    fn last_node(&self) -> Option<u16> {
        let lane = self.lanes.iter().rfind(|lane| lane.phase != Phase::Empty);
        lane.map(|lane| lane.node).or(self.tip)
    }
}

/// The child of the nearest parallel that holds this node.
fn background_around<H: Host>(tree: &Flat<H>, mut index: u16) -> u16 {
    while index != TOP && !matches!(tree.node(tree.node(index).parent).kind, Kind::Parallel(_)) {
        index = tree.node(index).parent;
    }
    index
}

struct Mover<'a, H: Host> {
    diff: &'a Diff,
    tree: &'a Flat<H>,
    saved: &'a Progress,
    was_active: BTreeSet<usize>,
    is_active: BTreeSet<usize>,
    old_place: Option<u16>,
    new_place: Option<u16>,
    tip: u16,
}

impl<H: Host> Mover<'_, H> {
    fn saved(&self, old: usize) -> Option<&Node> {
        let nodes = &self.saved.nodes;
        let found = nodes.binary_search_by_key(&old, |node| node.node.into());
        found.ok().map(|at| &nodes[at])
    }

    /// Fails if one of an old node's decorators or services is active, has memory, and is not among
    /// those that stay active. Its code may be gone, so it cannot be told to clean up.
    fn check_dropped(
        &self,
        old: usize,
        kept_decorators: &[Option<usize>],
        kept_services: &[Option<usize>],
    ) -> Option<()> {
        let Some(saved) = self.saved(old) else {
            return Some(());
        };
        let decorators = (saved.decorators.iter().enumerate())
            .filter(|(at, _)| {
                self.was_active.contains(&old) && !kept_decorators.contains(&Some(*at))
            })
            .map(|(_, decorator)| &decorator.memory);
        let services = (saved.services.iter().enumerate())
            .filter(|(at, service)| service.active && !kept_services.contains(&Some(*at)))
            .map(|(_, service)| &service.memory);
        let mut dropped = decorators.chain(services);
        (dropped.all(|memory| memory.is_empty() || memory == NIL)).then_some(())
    }

    /// The state of a new node, given the old one that it was.
    fn node(&self, new: usize, old: Option<usize>) -> Option<Node> {
        let (outline, blank) = (&self.diff.new.nodes[new], Node::default());
        let saved = old.and_then(|old| self.saved(old)).unwrap_or(&blank);
        let former = old.map(|old| &self.diff.old.nodes[old]);
        let (old_decorators, old_services) = former
            .map(|node| (node.decorator_texts(), node.service_texts()))
            .unwrap_or_default();
        let (new_decorators, new_services) = (outline.decorator_texts(), outline.service_texts());
        let decorators = match_attachments(&old_decorators, &new_decorators);
        let services = match_attachments(&old_services, &new_services);

        let is_active = self.is_active.contains(&new);
        let was_active = old.is_some_and(|old| self.was_active.contains(&old));
        // The services of the top stay active between its passes.
        let serves = is_active || (new, old) == (0, Some(0));
        if let Some(old) = old {
            let kept_decorators = if is_active { &decorators[..] } else { &[] };
            self.check_dropped(old, kept_decorators, if serves { &services } else { &[] })?;
        }

        let decorator = |(at, origin): (usize, &Option<usize>)| {
            let saved = origin.and_then(|origin| saved.decorators.get(origin));
            let mut decorator = saved.cloned().unwrap_or_default();
            let has_changed = origin.is_none_or(|it| old_decorators[it] != new_decorators[at]);
            decorator.stale |= has_changed;
            decorator.pending = is_active && (decorator.pending || !was_active || origin.is_none());
            let mode = outline.decorators[at].1;
            let had_mode = former.zip(*origin).map(|(it, at)| it.decorators[at].1);
            if is_active {
                decorator.listening = mode.aborts_self();
            } else {
                let known = old.filter(|_| had_mode == Some(mode) && !was_active);
                self.watch_lower(&mut decorator, mode.aborts_lower(), new as u16, known);
            }
            decorator
        };
        let service = |(at, origin): (usize, &Option<usize>)| {
            let saved = origin.and_then(|origin| saved.services.get(origin));
            let usable = saved.filter(|service| serves || !service.active);
            let mut service: Service = usable.cloned().unwrap_or_default();
            let has_changed = origin.is_none_or(|it| old_services[it] != new_services[at]);
            let is_wanted = is_active || service.active;
            service.pending = is_wanted && (service.pending || has_changed || !service.active);
            service
        };
        let has_changed = former.is_some_and(|it| it.description() != outline.description());
        let is_leaf = self.tree.node(new as u16).is_leaf();
        Some(Node {
            node: new as u16,
            passes: saved.passes,
            scores: self.scores(new, old, &saved.scores),
            memory: saved.memory.clone(),
            pending: is_active && is_leaf && (saved.pending || has_changed),
            decorators: decorators.iter().enumerate().map(decorator).collect(),
            services: services.iter().enumerate().map(service).collect(),
        })
    }

    /// Decides whether a decorator of an inactive node listens, to interrupt a lower priority.
    /// `known` is the old node, if the decorator's saved state says whether it listened there.
    fn watch_lower(&self, decorator: &mut Decorator, can: bool, new: u16, known: Option<usize>) {
        let is_passed = |place| new < self.tree.node(place).end;
        if !(can && self.new_place.is_some_and(is_passed) && can_reach(self.tree, self.tip, new)) {
            decorator.listening = false;
            return;
        }
        let was_passed = known.zip(self.old_place).is_some_and(|(old, place)| {
            old < place.into() || self.diff.old.lineage(old).any(|it| it == place.into())
        });
        if !was_passed {
            // No search has tested it from here. If its condition holds, it interrupts at once.
            decorator.listening = self.is_tried_first(new);
            (decorator.stale, decorator.passed) = (true, false);
        }
    }

    /// Whether a search from the active chain would reach this node without running a task first.
    fn is_tried_first(&self, index: u16) -> bool {
        let parent = self.tree.node(index).parent;
        parent == NO_NODE
            || self.is_active.contains(&parent.into())
            || (index == parent + 1 || matches!(self.tree.node(parent).kind, Kind::Selector))
                && self.is_tried_first(parent)
    }

    /// Each child of a random or utility selector keeps its score, and a new one is tried last.
    fn scores(&self, new: usize, old: Option<usize>, saved: &[u32]) -> Vec<u32> {
        let Kind::Ranked { children, .. } = &self.tree.node(new as u16).kind else {
            return Vec::new();
        };
        let mut scores = vec![f32::NEG_INFINITY.to_bits(); children.len()];
        let old_children = old.into_iter().flat_map(|old| self.diff.old.children(old));
        for (child, score) in old_children.zip(saved) {
            let holds = |(top, _): &(u16, _)| {
                (self.diff.node(child)).is_some_and(|node| self.tree.contains(*top, node as u16))
            };
            if let Some(at) = children.iter().position(holds) {
                scores[at] = *score;
            }
        }
        scores
    }
}
