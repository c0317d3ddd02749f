//! Reading a tree's structure, and tracing what a brain does with it.

use std::ops::Range;

use crate::{
    Host, Outcome, Tree,
    tree::{Flat, NO_NODE},
};

/// A node's position in tree order; the top is 0.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct NodeId(pub u16);

/// A decorator's position among all those of its tree.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct DecoratorId(pub u16);

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKind {
    /// See [`Node::selector`](crate::Node::selector).
    Selector,
    /// See [`Node::sequence`](crate::Node::sequence).
    Sequence,
    /// See [`Node::parallel`](crate::Node::parallel).
    SimpleParallel,
    /// See [`Node::random_selector`](crate::Node::random_selector).
    RandomSelector,
    /// See [`Node::utility_selector`](crate::Node::utility_selector).
    UtilitySelector,
    /// A fixed subtree, whose top is this node's only child.
    RunBehavior,
    /// See [`Node::dynamic_subtree`](crate::Node::dynamic_subtree).
    RunBehaviorDynamic,
    /// Any other leaf.
    Task,
}

/// What [`Host::trace`] is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trace {
    /// The node became active.
    Entered(NodeId),
    /// The node is no longer active.
    Left(NodeId, Outcome),
    /// This decorator failed, so a search skipped the node.
    Rejected(NodeId, DecoratorId),
    /// This decorator of the node stopped holding, and the node is about to be aborted.
    AbortedSelf(NodeId, DecoratorId),
    /// This decorator is about to abort what runs, so that its node can start or restart.
    Preempted(NodeId, DecoratorId),
}

/// One node of a tree.
pub struct NodeInfo<'t, H: Host> {
    pub(crate) tree: &'t Flat<H>,
    pub(crate) index: u16,
}

impl<H: Host> Clone for NodeInfo<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<H: Host> Copy for NodeInfo<'_, H> {}

impl<'t, H: Host> NodeInfo<'t, H> {
    /// Its position in its tree.
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    /// What it is.
    pub fn kind(self) -> NodeKind {
        self.tree.captions[usize::from(self.index)].kind
    }

    /// The name its author gave it.
    pub fn name(self) -> Option<&'t str> {
        self.tree.captions[usize::from(self.index)].name.as_deref()
    }

    /// Its type, parameters and options.
    pub fn description(self) -> &'t str {
        &self.tree.captions[usize::from(self.index)].description
    }

    /// Its name, or else its description.
    pub fn title(self) -> &'t str {
        self.name().unwrap_or(self.description())
    }

    /// `None` for the top.
    pub fn parent(self) -> Option<Self> {
        let index = self.tree.node(self.index).parent;
        (index != NO_NODE).then_some(Self { index, ..self })
    }

    /// From left to right.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let end = self.tree.node(self.index).end;
        let child = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(child(self.index + 1), move |left| {
            child(self.tree.node(left.index).end)
        })
    }

    /// Its decorators with their descriptions, options included.
    pub fn decorators(self) -> impl Iterator<Item = (DecoratorId, &'t str)> {
        let describe = move |index| {
            (
                DecoratorId(index),
                self.tree.decorator_captions[usize::from(index)].as_str(),
            )
        };
        self.tree.node(self.index).decorators.clone().map(describe)
    }

    /// The descriptions of its services, schedules included.
    pub fn services(self) -> impl Iterator<Item = &'t str> {
        let Range { start, end } = self.tree.node(self.index).services;
        self.tree.service_captions[start.into()..end.into()]
            .iter()
            .map(String::as_str)
    }
}

impl<H: Host> Flat<H> {
    pub(crate) fn infos(&self) -> impl ExactSizeIterator<Item = NodeInfo<'_, H>> {
        (0..self.nodes.len() as u16).map(|index| NodeInfo { tree: self, index })
    }
}

impl<H: Host> Tree<H> {
    /// Every node, in tree order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeInfo<'_, H>> {
        self.0.infos()
    }

    /// One node; `None` if the tree has fewer.
    pub fn node(&self, id: NodeId) -> Option<NodeInfo<'_, H>> {
        (usize::from(id.0) < self.0.nodes.len()).then_some(NodeInfo {
            tree: &self.0,
            index: id.0,
        })
    }

    /// One decorator's description; `None` if the tree has fewer.
    pub fn decorator(&self, id: DecoratorId) -> Option<&str> {
        self.0
            .decorator_captions
            .get(usize::from(id.0))
            .map(String::as_str)
    }
}
