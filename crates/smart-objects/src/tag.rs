//! Tags, and conditions on a list of them.

/// The game's number for an activity that a slot offers, or for a quality of a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Tag(pub u32);

/// A condition on a list of tags. The default passes every list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[doc(alias = "TagQuery")]
pub struct TagFilter {
    /// Each of these must be there.
    pub all: Vec<Tag>,
    /// One of these must be there, unless this is empty.
    pub any: Vec<Tag>,
    /// None of these may be there.
    pub none: Vec<Tag>,
}

impl TagFilter {
    /// Passes a list with each of these.
    pub fn all(tags: impl Into<Vec<Tag>>) -> Self {
        Self {
            all: tags.into(),
            ..Self::default()
        }
    }

    /// Passes a list with one or more of these.
    pub fn any(tags: impl Into<Vec<Tag>>) -> Self {
        Self {
            any: tags.into(),
            ..Self::default()
        }
    }

    /// Passes a list with none of these.
    pub fn none(tags: impl Into<Vec<Tag>>) -> Self {
        Self {
            none: tags.into(),
            ..Self::default()
        }
    }

    /// Whether a list passes.
    pub fn matches(&self, tags: &[Tag]) -> bool {
        let has = |tag| tags.contains(tag);
        self.all.iter().all(has)
            && (self.any.is_empty() || self.any.iter().any(has))
            && !self.none.iter().any(has)
    }
}

impl From<Tag> for TagFilter {
    fn from(tag: Tag) -> Self {
        Self::all([tag])
    }
}

/// A set of tags as one bit each. Tags may share a bit, so it can only rule a list out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TagMask(u64);

impl TagMask {
    pub fn of(tags: &[Tag]) -> Self {
        Self(tags.iter().fold(0, |bits, tag| bits | 1 << (tag.0 % 64)))
    }

    /// A test that passes the mask of every list that `filter` passes.
    pub fn test_for(filter: &TagFilter) -> impl Fn(Self) -> bool {
        let (all, any) = (Self::of(&filter.all).0, Self::of(&filter.any).0);
        move |Self(bits)| bits & all == all && (any == 0 || bits & any != 0)
    }
}
