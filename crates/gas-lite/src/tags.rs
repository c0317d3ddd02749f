//! Hierarchical tags: their table, sets of them, counts and queries.

use crate::Tag;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The most segments in a tag.
const MAX_DEPTH: usize = 32;

/// Every tag of a library, and how they nest.
#[derive(Clone, Debug, Default)]
pub struct TagTable {
    pub(crate) names: Vec<String>,
    parents: Vec<Option<Tag>>,
    by_lowercase: BTreeMap<String, Tag>,
}

impl TagTable {
    /// The tag with this name, ignoring ASCII case.
    pub fn find(&self, name: &str) -> Option<Tag> {
        self.by_lowercase.get(&name.to_ascii_lowercase()).copied()
    }

    /// The tag one segment shorter.
    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.parents.get(tag.index()).copied().flatten()
    }

    /// The tag, then its ancestors, nearest first.
    pub fn lineage(&self, tag: Tag) -> impl Iterator<Item = Tag> + '_ {
        std::iter::successors(Some(tag), |&tag| self.parent(tag))
    }

    /// The first result of `handler` for the tag or an ancestor, nearest first. Use it to route a
    /// cue.
    pub fn nearest<H>(&self, tag: Tag, handler: impl FnMut(Tag) -> Option<H>) -> Option<H> {
        self.lineage(tag).find_map(handler)
    }

    /// Whether `tag` is `ancestor` or one of its descendants.
    pub fn matches(&self, tag: Tag, ancestor: Tag) -> bool {
        self.lineage(tag).any(|step| step == ancestor)
    }

    /// These tags and the ancestors that they imply.
    pub fn set(&self, tags: impl IntoIterator<Item = Tag>) -> TagSet {
        let mut set = TagSet::default();
        for tag in tags {
            set.exact.push(tag);
            set.implied.extend(self.lineage(tag));
        }
        set.exact.sort_unstable();
        set.exact.dedup();
        set.implied.sort_unstable();
        set.implied.dedup();
        set
    }

    pub(crate) fn is_well_formed(name: &str) -> bool {
        name.split('.').all(|segment| !segment.is_empty())
            && name.split('.').count() <= MAX_DEPTH
            && !name.contains(char::is_whitespace)
    }

    /// Adds a well-formed name and its ancestors. `None` when the table is full.
    pub(crate) fn intern(&mut self, name: &str) -> Option<Tag> {
        if let Some(tag) = self.find(name) {
            return Some(tag);
        }
        let parent = match name.rsplit_once('.') {
            Some((parent, _)) => Some(self.intern(parent)?),
            None => None,
        };
        let tag = Tag(u16::try_from(self.names.len()).ok()?);
        self.names.push(name.to_owned());
        self.parents.push(parent);
        self.by_lowercase.insert(name.to_ascii_lowercase(), tag);
        Some(tag)
    }
}

/// Something that holds tags.
pub trait HasTags {
    /// Whether the tag or a descendant is held.
    fn has(&self, tag: Tag) -> bool;

    /// Whether this exact tag is held.
    fn has_exact(&self, tag: Tag) -> bool;

    /// Whether all are held; true for an empty list.
    fn has_all(&self, tags: &[Tag]) -> bool {
        tags.iter().all(|&tag| self.has(tag))
    }

    /// Whether any is held; false for an empty list.
    fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }
}

/// Tags without counts, made by [`TagTable::set`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayTagContainer")]
pub struct TagSet {
    exact: SmallVec<[Tag; 8]>,
    implied: SmallVec<[Tag; 16]>,
}

impl TagSet {
    /// The tags held exactly.
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        self.exact.iter().copied()
    }

    pub(crate) fn implied(&self) -> impl Iterator<Item = Tag> + '_ {
        self.implied.iter().copied()
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }
}

impl HasTags for TagSet {
    fn has(&self, tag: Tag) -> bool {
        self.implied.contains(&tag)
    }

    fn has_exact(&self, tag: Tag) -> bool {
        self.exact.contains(&tag)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Count {
    tag: Tag,
    exact: u32,
    /// With descendants.
    total: u32,
}

/// An actor's counted tags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagCounts {
    /// Sorted by tag. An actor holds few, so a scan beats a search.
    counts: Vec<Count>,
}

impl TagCounts {
    /// How many times the tag and its descendants are held.
    pub fn count(&self, tag: Tag) -> u32 {
        self.counts
            .iter()
            .find(|count| count.tag == tag)
            .map_or(0, |count| count.total)
    }

    /// The tags held exactly, with their own counts.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u32)> + '_ {
        self.counts
            .iter()
            .filter(|count| count.exact > 0)
            .map(|count| (count.tag, count.exact))
    }

    /// The tags held now, without counts.
    pub fn to_set(&self) -> TagSet {
        TagSet {
            exact: self.iter().map(|held| held.0).collect(),
            implied: self.counts.iter().map(|count| count.tag).collect(),
        }
    }

    /// Changes the count of `tag` because of `held`, itself or a descendant. Returns the new total.
    pub(crate) fn change(&mut self, tag: Tag, held: Tag, by: i32) -> u32 {
        let index = self
            .counts
            .binary_search_by_key(&tag, |count| count.tag)
            .unwrap_or_else(|at| {
                self.counts.insert(
                    at,
                    Count {
                        tag,
                        exact: 0,
                        total: 0,
                    },
                );
                at
            });
        let count = &mut self.counts[index];
        count.total = count.total.saturating_add_signed(by);
        if tag == held {
            count.exact = count.exact.saturating_add_signed(by);
        }
        let total = count.total;
        if total == 0 {
            self.counts.remove(index);
        }
        total
    }
}

impl HasTags for TagCounts {
    fn has(&self, tag: Tag) -> bool {
        self.counts.iter().any(|count| count.tag == tag)
    }

    fn has_exact(&self, tag: Tag) -> bool {
        self.iter().any(|held| held.0 == tag)
    }
}

/// A [`QueryDef`](crate::QueryDef) with its names resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "GameplayTagQuery")]
pub enum Query {
    /// This tag or a descendant is held.
    Tag(Tag),
    /// This exact tag is held.
    Exact(Tag),
    /// Every part matches.
    All(Vec<Query>),
    /// Some part matches.
    Any(Vec<Query>),
    /// No part matches.
    None(Vec<Query>),
}

impl Query {
    /// Whether the tags match. A list with no parts matches nothing.
    pub fn matches(&self, tags: &impl HasTags) -> bool {
        match self {
            Self::Tag(tag) => tags.has(*tag),
            Self::Exact(tag) => tags.has_exact(*tag),
            Self::All(parts) => !parts.is_empty() && parts.iter().all(|part| part.matches(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.matches(tags)),
            Self::None(parts) => !parts.is_empty() && !parts.iter().any(|part| part.matches(tags)),
        }
    }
}

/// A [`RequirementDef`](crate::RequirementDef) with its names resolved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "GameplayTagRequirements")]
pub struct Requirement {
    /// All of these must be held.
    pub all: Vec<Tag>,
    /// None of these may be held.
    pub none: Vec<Tag>,
}

impl Requirement {
    /// Whether the tags meet it. An empty requirement passes.
    pub fn passes(&self, tags: &impl HasTags) -> bool {
        tags.has_all(&self.all) && !tags.has_any(&self.none)
    }

    /// Whether it asks for nothing.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.none.is_empty()
    }
}
