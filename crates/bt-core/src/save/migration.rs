//! How saved trees differ from the current ones.

use std::collections::BTreeMap;

use super::{NamedTrees, Outline, RestoreError, matching::match_nodes};
use crate::{Host, Tree};

/// The current trees, matched node by node with those of a save. Make one for each save, and
/// restore all its brains with it.
pub struct TreeMigration<'a, H: Host> {
    pub(super) trees: &'a NamedTrees<H>,
    diffs: BTreeMap<&'a str, Diff>,
}

/// A saved outline beside the current one.
pub(super) struct Diff {
    pub old: Outline,
    pub new: Outline,
    /// For each old node, the new one that it has become. `None` if the outlines are equal.
    pub nodes: Option<Vec<Option<usize>>>,
    /// For each old dynamic node, the same for its fallback tree.
    pub fallbacks: Vec<Option<Diff>>,
}

impl<'a, H: Host> TreeMigration<'a, H> {
    /// `outlines` are those that were stored with the brains.
    pub fn new(trees: &'a NamedTrees<H>, outlines: &'a BTreeMap<String, Outline>) -> Self {
        Self::with_renames(trees, outlines, &[])
    }

    /// As [`new`](Self::new), when names in the nodes' descriptions have changed, such as those of
    /// keys. Each of `renames` is a former name and the current one. A node that differs only in
    /// those counts as unchanged.
    pub fn with_renames(
        trees: &'a NamedTrees<H>,
        outlines: &'a BTreeMap<String, Outline>,
        renames: &[(&str, &str)],
    ) -> Self {
        let diff = |(name, old): (&'a String, _)| {
            Some((&**name, Diff::new(old, &trees.get(name)?.1, renames)?))
        };
        Self {
            trees,
            diffs: outlines.iter().filter_map(diff).collect(),
        }
    }

    pub(super) fn find(&self, name: &str) -> Result<(&Tree<H>, &Diff), RestoreError> {
        let missing = || RestoreError::MissingTree(name.into());
        let (tree, _) = self.trees.get(name).ok_or_else(missing)?;
        Ok((tree, self.diffs.get(name).ok_or(RestoreError::TreeChanged)?))
    }
}

impl Diff {
    /// `None` if `saved` is damaged.
    fn new(saved: &Outline, current: &Outline, renames: &[(&str, &str)]) -> Option<Self> {
        if !saved.is_valid() {
            return None;
        }
        // The new one is renamed too, since the former name may also stand for something else.
        let (old, mut new) = (saved.renamed(renames), current.renamed(renames));
        if !old.has_descriptions() {
            new.remove_descriptions();
        }
        let mut diff = Self {
            nodes: (old.nodes != new.nodes).then(|| match_nodes(&old, &new)),
            fallbacks: Vec::new(),
            old,
            new,
        };
        let slots = diff.slots().into_iter().zip(&saved.fallbacks);
        let fallback = |(slot, old): (Option<usize>, &Option<Outline>)| {
            Self::new(
                old.as_ref()?,
                current.fallbacks.get(slot?)?.as_ref()?,
                renames,
            )
        };
        diff.fallbacks = slots.map(fallback).collect();
        Some(diff)
    }

    /// What an old node has become.
    pub fn node(&self, old: usize) -> Option<usize> {
        match &self.nodes {
            Some(nodes) => *nodes.get(old)?,
            None => Some(old),
        }
    }

    /// For each old dynamic node, its position among the new ones.
    pub fn slots(&self) -> Vec<Option<usize>> {
        let new: Vec<_> = self.new.dynamic_nodes().collect();
        let slot = |old| new.binary_search(&self.node(old)?).ok();
        self.old.dynamic_nodes().map(slot).collect()
    }
}
