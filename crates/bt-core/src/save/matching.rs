//! Finds the nodes of a saved outline in a tree that has been edited since.
//!
//! Nodes have no ids, so they are matched by content, as a diff matches lines. First the children
//! of each matched pair are matched, the most similar first. Then what is left is looked for
//! anywhere in the tree, in case it was moved.

use std::collections::BTreeMap;

use super::outline::Outline;

/// Siblings match if this fraction of the smaller is found in the other. A node whose parameters
/// have all changed still has its kind, which is half of it.
const SIBLING_OVERLAP: f32 = 0.5;

/// A node with another parent must be nearly unchanged to count as moved.
const MOVED_SIMILARITY: f32 = 0.75;

/// Gives each distinct text a number.
#[derive(Default)]
struct Interner<'a>(BTreeMap<&'a str, u32>);

impl<'a> Interner<'a> {
    fn id(&mut self, text: &'a str) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(text).or_insert(next)
    }
}

/// One of the two trees, prepared for comparing.
struct Side<'a> {
    outline: &'a Outline,
    children: Vec<Vec<usize>>,
    /// The kinds and descriptions in each node's branch, sorted.
    labels: Vec<Vec<u32>>,
    /// Each node's match in the other tree.
    partners: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    fn new(outline: &'a Outline, interner: &mut Interner<'a>) -> Self {
        let count = outline.nodes.len();
        let (mut children, mut labels) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (index, node) in outline.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[usize::from(parent)].push(index);
            }
            let own: Vec<_> = node.labels().map(|text| interner.id(text)).collect();
            for above in outline.lineage(index) {
                labels[above].extend(&own);
            }
        }
        labels.iter_mut().for_each(|list| list.sort_unstable());
        Self {
            outline,
            children,
            labels,
            partners: vec![None; count],
        }
    }

    fn unmatched_below(&self, top: usize) -> Vec<usize> {
        let is_below = |node: &usize| self.outline.lineage(*node).any(|above| above == top);
        self.unmatched((top + 1..self.partners.len()).take_while(is_below))
    }

    fn unmatched(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let nodes = nodes.into_iter();
        nodes.filter(|&it| self.partners[it].is_none()).collect()
    }
}

/// How alike two nodes of one kind are. The greater is the better match.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Likeness {
    has_same_name: bool,
    /// The fraction of all their labels that they share.
    similarity: f32,
    /// The fraction of the smaller one's labels that they share.
    overlap: f32,
}

impl Likeness {
    fn fits_a_sibling(self) -> bool {
        self.has_same_name || self.overlap >= SIBLING_OVERLAP
    }

    fn fits_a_moved_node(self) -> bool {
        self.has_same_name || self.similarity >= MOVED_SIMILARITY
    }
}

struct Matcher<'a> {
    old: Side<'a>,
    new: Side<'a>,
}

/// For each node of `old`, the node of `new` that it has become.
pub(super) fn match_nodes(old: &Outline, new: &Outline) -> Vec<Option<usize>> {
    let mut interner = Interner::default();
    let mut matcher = Matcher {
        old: Side::new(old, &mut interner),
        new: Side::new(new, &mut interner),
    };
    matcher.match_best(&[0], &[0], |_| true);
    let olds = matcher.old.unmatched(0..old.nodes.len());
    let news = matcher.new.unmatched(0..new.nodes.len());
    matcher.match_best(&olds, &news, Likeness::fits_a_moved_node);
    matcher.old.partners
}

impl Matcher<'_> {
    /// `None` if they are of different kinds.
    fn likeness(&self, old: usize, new: usize) -> Option<Likeness> {
        let (old_node, new_node) = (&self.old.outline.nodes[old], &self.new.outline.nodes[new]);
        (old_node.kind == new_node.kind).then(|| {
            let (one, other) = (&self.old.labels[old], &self.new.labels[new]);
            let shared = count_shared(one, other) as f32;
            Likeness {
                has_same_name: old_node.name.is_some() && old_node.name == new_node.name,
                similarity: 2.0 * shared / (one.len() + other.len()) as f32,
                overlap: shared / one.len().min(other.len()) as f32,
            }
        })
    }

    /// Matches the most alike first. Of equals, the earlier goes with the earlier.
    fn match_best(&mut self, olds: &[usize], news: &[usize], fits: fn(Likeness) -> bool) {
        let pairs = olds
            .iter()
            .flat_map(|&old| news.iter().map(move |&new| (old, new)));
        let mut pairs: Vec<_> = pairs
            .filter_map(|(old, new)| Some((self.likeness(old, new)?, old, new)))
            .filter(|pair| fits(pair.0))
            .collect();
        pairs.sort_by(|a, b| b.0.partial_cmp(&a.0).expect("every node has a label"));
        for (_, old, new) in pairs {
            if self.old.partners[old].is_none() && self.new.partners[new].is_none() {
                let (old, new) = self.inside_wrappers(old, new);
                self.pair(old, new);
            }
        }
    }

    /// A node that was put around a branch, or taken from around it, looks much like the branch. So
    /// a better match may lie below either of the two, unless it shares fewer decorators and services.
    fn inside_wrappers(&self, old: usize, new: usize) -> (usize, usize) {
        let (olds, news) = (self.old.unmatched_below(old), self.new.unmatched_below(new));
        let inner = (olds.into_iter().map(|below| (below, new)))
            .chain(news.into_iter().map(|below| (old, below)));
        let mut best = (self.likeness(old, new), (old, new));
        let least = self.count_own_shared(old, new);
        for (old, new) in inner {
            let likeness = self.likeness(old, new);
            if likeness > best.0 && self.count_own_shared(old, new) >= least {
                best = (likeness, (old, new));
            }
        }
        best.1
    }

    /// How many labels two nodes share, leaving out their children.
    fn count_own_shared(&self, old: usize, new: usize) -> usize {
        let new: Vec<_> = self.new.outline.nodes[new].labels().collect();
        let old = self.old.outline.nodes[old].labels();
        old.filter(|label| new.contains(label)).count()
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.old.partners[old], self.new.partners[new]) = (Some(new), Some(old));
        let olds = self.old.unmatched(self.old.children[old].iter().copied());
        let news = self.new.unmatched(self.new.children[new].iter().copied());
        // Equal children at either end stay where they are, which tells copies of a node apart.
        let (mut olds, mut news) = (&olds[..], &news[..]);
        loop {
            let (old, new) = match (olds, news) {
                ([old, ..], [new, ..]) if self.are_equal(*old, *new) => {
                    (olds, news) = (&olds[1..], &news[1..]);
                    (old, new)
                }
                ([rest @ .., old], [others @ .., new]) if self.are_equal(*old, *new) => {
                    (olds, news) = (rest, others);
                    (old, new)
                }
                _ => break,
            };
            self.pair(*old, *new);
        }
        self.match_best(olds, news, Likeness::fits_a_sibling);
    }

    fn are_equal(&self, old: usize, new: usize) -> bool {
        let (old_node, new_node) = (&self.old.outline.nodes[old], &self.new.outline.nodes[new]);
        (&old_node.kind, &old_node.name) == (&new_node.kind, &new_node.name)
            && self.old.labels[old] == self.new.labels[new]
    }
}

/// The size of the intersection of two sorted lists, counting repeats.
fn count_shared(one: &[u32], other: &[u32]) -> usize {
    let mut other = other.iter().peekable();
    let is_shared = |label: &&u32| {
        while other.next_if(|next| next < label).is_some() {}
        other.next_if_eq(label).is_some()
    };
    one.iter().filter(is_shared).count()
}

/// For each of a node's `new` decorators or services, the `old` one that it was: one with the same
/// description, or else one of the same kind. Each is given as its kind and its description.
pub(super) fn match_attachments(
    old: &[(&str, Option<&str>)],
    new: &[(&str, Option<&str>)],
) -> Vec<Option<usize>> {
    let (mut found, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for needs_description in [true, false] {
        for (found, new) in found.iter_mut().zip(new).filter(|it| it.0.is_none()) {
            *found = (0..old.len()).find(|&at| {
                !is_taken[at] && old[at].0 == new.0 && (!needs_description || old[at].1 == new.1)
            });
            if let Some(at) = *found {
                is_taken[at] = true;
            }
        }
    }
    found
}
