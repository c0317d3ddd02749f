//! Read-only access to a tree's structure.

use std::sync::Arc;

use std::ops::Range;

use crate::{
    DecoratorId, Host, NodeId, NodeKind, Tree,
    model::flat::{Flat, NO_NODE},
};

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

    /// Where it was [written](crate::Node::written_at).
    pub fn source(self) -> Option<&'t str> {
        self.tree.captions[usize::from(self.index)]
            .source
            .as_deref()
    }

    /// Its type, parameters and options.
    pub fn description(self) -> &'t str {
        &self.tree.captions[usize::from(self.index)].description
    }

    /// Its name, or else its description.
    pub fn title(self) -> &'t str {
        self.name().unwrap_or(self.description())
    }

    /// Its [title](Self::title), in a form that can be kept without copying it.
    pub fn shared_title(self) -> &'t Arc<str> {
        let caption = &self.tree.captions[usize::from(self.index)];
        caption.name.as_ref().unwrap_or(&caption.description)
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
                &*self.tree.decorator_captions[usize::from(index)],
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
    /// A hash of its nodes' [sources](NodeInfo::source), which the
    /// [fingerprint](Self::fingerprint) leaves out. A debugger that caches trees needs both.
    pub fn source_fingerprint(&self) -> u64 {
        self.0.source_fingerprint
    }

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
        self.shared_decorator(id).map(|text| &**text)
    }

    /// As [`decorator`](Self::decorator), in a form that can be kept without copying it.
    pub fn shared_decorator(&self, id: DecoratorId) -> Option<&Arc<str>> {
        self.0.decorator_captions.get(usize::from(id.0))
    }
}
