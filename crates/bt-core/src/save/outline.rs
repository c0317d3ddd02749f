//! The names and outlines of trees, which the node indices in a lasting save refer to.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{AbortMode, Host, MAX_DEPTH, MAX_NODES, NodeInfo, Tree, model::flat::Kind};

/// A tree's shape: the kind, position, name and parameters of each node. It lets a later version of
/// the tree be matched with this one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In tree order.
    pub(super) nodes: Vec<Node>,
    /// For each dynamic node, the tree that it runs while its slot is empty.
    pub(super) fallbacks: Vec<Option<Outline>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Node {
    pub kind: String,
    pub name: Option<String>,
    pub parent: Option<u16>,
    pub decorators: Vec<(String, AbortMode)>,
    services: Vec<String>,
    /// Its own, then those of its decorators and services. Older saves have none.
    #[serde(default)]
    descriptions: Vec<String>,
}

/// A description without its parameters and options.
fn kind(description: &str) -> String {
    let end = description.find(['(', ',']).unwrap_or(description.len());
    description[..end].into()
}

impl Node {
    fn of<H: Host>(node: NodeInfo<'_, H>) -> Self {
        let (tree, flat) = (node.tree, node.tree.node(node.index));
        let aborts = |index: u16| tree.decorators[usize::from(index)].any.aborts;
        // A leaf is started again if this changes, so it leaves out options such as the weight.
        let own = match &flat.kind {
            Kind::Task { task, .. } => task.0.metadata().description,
            Kind::Dynamic { slot } => tree.dynamic[*slot].0.to_string(),
            _ => node.description().into(),
        };
        let decorators = node.decorators().map(|(_, text)| text.into());
        let services = flat.services.clone();
        let services = services.map(|index| tree.service_signatures[usize::from(index)].clone());
        Self {
            kind: kind(node.description()),
            name: node.name().map(String::from),
            parent: node.parent().map(|parent| parent.id().0),
            decorators: (node.decorators())
                .map(|(id, description)| (kind(description), aborts(id.0)))
                .collect(),
            services: node.services().map(kind).collect(),
            descriptions: [own]
                .into_iter()
                .chain(decorators)
                .chain(services)
                .collect(),
        }
    }

    pub fn description(&self) -> Option<&str> {
        self.text(0)
    }

    fn text(&self, position: usize) -> Option<&str> {
        self.descriptions.get(position).map(String::as_str)
    }

    /// The kind and the description of each decorator.
    pub fn decorator_texts(&self) -> Vec<(&str, Option<&str>)> {
        let numbered = self.decorators.iter().zip(1..);
        (numbered.map(|((kind, _), at)| (&**kind, self.text(at)))).collect()
    }

    /// The same for each service.
    pub fn service_texts(&self) -> Vec<(&str, Option<&str>)> {
        let numbered = self.services.iter().zip(1 + self.decorators.len()..);
        (numbered.map(|(kind, at)| (&**kind, self.text(at)))).collect()
    }

    /// The kinds of the node and its attachments, and the descriptions that say more than those.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let own = [(&*self.kind, self.description())].into_iter();
        let all = own
            .chain(self.decorator_texts())
            .chain(self.service_texts());
        all.flat_map(|(kind, text)| [Some(kind), text.filter(|text| *text != kind)])
            .flatten()
    }
}

impl Outline {
    fn of<H: Host>(tree: &Tree<H>) -> Self {
        let fallbacks = tree.0.dynamic.iter();
        Self {
            nodes: tree.nodes().map(Node::of).collect(),
            fallbacks: fallbacks
                .map(|(_, tree)| tree.as_ref().map(Self::of))
                .collect(),
        }
    }

    /// Whether it is a tree within the limits, with each node after its parent.
    pub(super) fn is_valid(&self) -> bool {
        let follows_parent = |(index, node): (usize, &Node)| {
            (node.parent).map_or(index == 0, |parent| usize::from(parent) < index)
        };
        (1..=MAX_NODES).contains(&self.nodes.len())
            && self.nodes.iter().enumerate().all(follows_parent)
            && (0..self.nodes.len()).all(|node| self.lineage(node).nth(MAX_DEPTH).is_none())
    }

    /// A node and its ancestors.
    pub(super) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent.map(usize::from))
    }

    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (parent..self.nodes.len()).filter(move |&it| self.nodes[it].parent == Some(parent as u16))
    }

    /// Whether a node is the main task of a parallel.
    pub(super) fn is_main(&self, node: usize) -> bool {
        let before = node.checked_sub(1).and_then(|node| self.nodes.get(node));
        before.is_some_and(|node| node.kind == "SimpleParallel")
    }

    pub(super) fn dynamic_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].kind == "RunBehaviorDynamic")
    }

    pub(super) fn has_descriptions(&self) -> bool {
        self.nodes.iter().any(|node| !node.descriptions.is_empty())
    }

    pub(super) fn remove_descriptions(&mut self) {
        (self.nodes.iter_mut()).for_each(|node| node.descriptions.clear());
    }

    /// Its nodes, with each former name in their descriptions replaced by the current one.
    pub(super) fn renamed(&self, renames: &[(&str, &str)]) -> Self {
        let mut nodes = self.nodes.clone();
        for text in nodes.iter_mut().flat_map(|node| &mut node.descriptions) {
            for (former, current) in renames {
                *text = replace_word(text, former, current);
            }
        }
        let fallbacks = Vec::new();
        Self { nodes, fallbacks }
    }
}

/// Replaces `from` wherever it is not part of a longer word.
fn replace_word(text: &str, from: &str, to: &str) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(from) {
        let (before, after) = (&text[..start], &text[start + from.len()..]);
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            replaced.extend([&before[copied..], to]);
            copied = start + from.len();
        }
    }
    replaced + &text[copied..]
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
