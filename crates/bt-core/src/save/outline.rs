//! The names and outlines of trees, which the node indices in a lasting save refer to.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{AbortMode, Host, Tree};

/// A tree's shape: the kind, position and name of each node. It leaves out their parameters, so it
/// stays the same when numbers or defaults change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In tree order.
    nodes: Vec<Node>,
    /// For each dynamic node, the tree that it runs while its slot is empty.
    fallbacks: Vec<Option<Outline>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Node {
    kind: String,
    name: Option<String>,
    parent: Option<u16>,
    decorators: Vec<(String, AbortMode)>,
    services: Vec<String>,
}

/// A description without its parameters and options.
fn kind(description: &str) -> String {
    let end = description.find(['(', ',']).unwrap_or(description.len());
    description[..end].into()
}

impl Outline {
    fn of<H: Host>(tree: &Tree<H>) -> Self {
        let aborts = |index: u16| tree.0.decorators[usize::from(index)].any.aborts;
        let nodes = tree.nodes().map(|node| Node {
            kind: kind(node.description()),
            name: node.name().map(String::from),
            parent: node.parent().map(|parent| parent.id().0),
            decorators: (node.decorators())
                .map(|(id, description)| (kind(description), aborts(id.0)))
                .collect(),
            services: node.services().map(kind).collect(),
        });
        let fallbacks = tree.0.dynamic.iter();
        Self {
            nodes: nodes.collect(),
            fallbacks: fallbacks
                .map(|(_, tree)| tree.as_ref().map(Self::of))
                .collect(),
        }
    }
}

/// Every tree that brains may run, with the names by which a [`LastingBrain`](super::LastingBrain)
/// knows them. Collect it from pairs of a name and a tree.
pub struct NamedTrees<H: Host>(BTreeMap<String, (Tree<H>, Outline)>);

impl<H: Host, Name: Into<String>> FromIterator<(Name, Tree<H>)> for NamedTrees<H> {
    fn from_iter<Trees: IntoIterator<Item = (Name, Tree<H>)>>(trees: Trees) -> Self {
        let entry = |(name, tree): (Name, Tree<H>)| {
            let outline = Outline::of(&tree);
            (name.into(), (tree, outline))
        };
        Self(trees.into_iter().map(entry).collect())
    }
}

impl<H: Host> NamedTrees<H> {
    /// The outline of each. Store them once, beside the brains.
    pub fn outlines(&self) -> BTreeMap<String, Outline> {
        let outlines = self.0.iter();
        outlines
            .map(|(name, (_, outline))| (name.clone(), outline.clone()))
            .collect()
    }

    pub(super) fn get(&self, name: &str) -> Option<&(Tree<H>, Outline)> {
        self.0.get(name)
    }

    /// Empty for a tree that is not here.
    pub(super) fn name_of(&self, wanted: &Tree<H>) -> String {
        // Two names can have equal trees, which a later patch may make different.
        let same = self
            .0
            .iter()
            .find(|(_, (tree, _))| Arc::ptr_eq(&tree.0, &wanted.0));
        let found = same.or_else(|| self.0.iter().find(|(_, (tree, _))| tree.is(wanted)));
        found.map_or_else(String::new, |(name, _)| name.clone())
    }
}
