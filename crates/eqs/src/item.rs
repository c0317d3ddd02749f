//! Candidates and context members.

use glam::Vec3;

use crate::Problem;
use crate::setters::setters;

/// A point or an actor: a candidate of a query, or a member of a context.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Item<Id> {
    /// Where it is, in metres.
    pub position: Vec3,
    /// The direction that it faces. A plain point faces -Z.
    pub facing: Vec3,
    /// The actor, if it is one.
    pub actor: Option<Id>,
    /// A cached lookup from [`Navigation::project`](crate::Navigation::project), such as its
    /// polygon. Clear it when you change `position`, as [`Item::move_to`] does.
    pub hint: Option<[u32; 3]>,
    pub(crate) index: u32,
}

impl<Id> Item<Id> {
    /// A point with no actor.
    pub fn point(position: Vec3) -> Self {
        Self {
            position,
            facing: Vec3::NEG_Z,
            actor: None,
            hint: None,
            index: 0,
        }
    }

    /// An actor, which faces -Z unless [`Item::facing`] says otherwise.
    pub fn actor(actor: Id, position: Vec3) -> Self {
        Self {
            actor: Some(actor),
            ..Self::point(position)
        }
    }

    setters! {
        /// The direction need not be normalised.
        facing: Vec3,
    }

    /// Moves it, and clears its hint.
    pub fn move_to(&mut self, position: Vec3) {
        self.position = position;
        self.hint = None;
    }

    /// A candidate's index in the order of generation, counted after projection.
    pub fn index(&self) -> usize {
        self.index as usize
    }

    pub(crate) fn is_too_far(&self) -> bool {
        self.position.abs().max_element() > crate::MAX_DISTANCE
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.facing.is_finite()
    }
}

impl<Id> From<Vec3> for Item<Id> {
    fn from(position: Vec3) -> Self {
        Self::point(position)
    }
}

/// The list that a generator fills. It enforces the query's limit on items.
#[derive(Debug)]
pub struct Items<'a, Id> {
    list: &'a mut Vec<Item<Id>>,
    marks: &'a mut Vec<bool>,
    /// Earlier items belong to other generators of a composite.
    start: usize,
    limit: u32,
}

impl<'a, Id> Items<'a, Id> {
    pub(crate) fn new(list: &'a mut Vec<Item<Id>>, marks: &'a mut Vec<bool>, limit: u32) -> Self {
        Self {
            start: list.len(),
            list,
            marks,
            limit,
        }
    }

    /// An empty list that appends to this one.
    pub(crate) fn tail(&mut self) -> Items<'_, Id> {
        Items::new(self.list, self.marks, self.limit)
    }

    /// A flag for each item, all false. [`Self::retain_marked`] takes the buffer back for reuse.
    pub(crate) fn take_marks(&mut self) -> Vec<bool> {
        let mut marks = std::mem::take(self.marks);
        marks.clear();
        marks.resize(self.list.len() - self.start, false);
        marks
    }

    pub(crate) fn retain_marked(&mut self, marks: Vec<bool>) {
        let mut marked = marks.iter();
        self.retain(|_| marked.next() == Some(&true));
        *self.marks = marks;
    }

    /// Makes room for `count` more items. Call it before a long loop, so that a pattern that is too
    /// large fails at once.
    ///
    /// # Errors
    /// [`Problem::TooManyItems`] if they would pass the limit.
    pub fn reserve(&mut self, count: u64) -> Result<(), Problem> {
        check_count(count.saturating_add(self.list.len() as u64), self.limit)?;
        self.list.reserve(count as usize);
        Ok(())
    }

    /// Adds a point or an actor.
    ///
    /// # Errors
    /// If the list is full or the item is not finite.
    #[inline]
    pub fn push(&mut self, item: impl Into<Item<Id>>) -> Result<(), Problem> {
        let item = item.into();
        check_count(self.list.len() as u64 + 1, self.limit)?;
        if !item.is_finite() {
            return Err(Problem::not_finite("a generated item"));
        }
        self.list.push(item);
        Ok(())
    }

    /// The items so far.
    pub fn as_mut_slice(&mut self) -> &mut [Item<Id>] {
        &mut self.list[self.start..]
    }

    /// Keeps, in order, the items for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Item<Id>) -> bool) {
        let (start, mut seen) = (self.start, 0);
        self.list.retain_mut(|item| {
            seen += 1;
            seen <= start || keep(item)
        });
    }
}

#[inline]
pub(crate) fn check_count(count: u64, limit: u32) -> Result<(), Problem> {
    if count > u64::from(limit) {
        return Err(Problem::TooManyItems { count, limit });
    }
    Ok(())
}
