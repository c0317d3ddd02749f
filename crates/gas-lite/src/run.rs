//! What a running ability has, and what it can wait for.

use crate::{Attribute, Event, MontageOutcome, PlayId, RunId, Tag, TaskId};

/// A run of an ability.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run<Id> {
    /// Its owner.
    pub owner: Id,
    /// Its id.
    pub id: RunId,
    /// Its ability.
    pub ability: crate::AbilityId,
    /// Its grant's level.
    pub level: f32,
}

/// What a custom ability remembers during one run. It starts empty.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Memory<Id> {
    /// Counters, times and the like.
    pub numbers: Vec<f64>,
    /// Targets and the like.
    pub actors: Vec<Id>,
    /// Waits, to tell them apart.
    pub tasks: Vec<TaskId>,
    /// Effects, to remove them later.
    pub effects: Vec<crate::ActiveEffectId>,
}

impl<Id> Default for Memory<Id> {
    fn default() -> Self {
        Self {
            numbers: Vec::new(),
            actors: Vec::new(),
            tasks: Vec::new(),
            effects: Vec::new(),
        }
    }
}

/// What a running ability can wait for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Wait<Id> {
    /// This many seconds.
    Delay(f32),
    /// An event.
    Event {
        /// Its tag.
        tag: Tag,
        /// Its receiver.
        on: Id,
        /// Whether descendants of the tag count.
        include_children: bool,
    },
    /// The owner gaining a tag.
    TagAdded(Tag),
    /// The owner losing a tag.
    TagRemoved(Tag),
    /// A change of an attribute of the owner to a value in a range, ends included.
    Attribute {
        /// The attribute.
        attribute: Attribute,
        /// The least value that counts.
        at_least: Option<f32>,
        /// The greatest value that counts.
        at_most: Option<f32>,
    },
}

/// Why a custom ability is woken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wake<'a, Id> {
    /// A wait is over. For an event's wait, this is the event.
    Task(TaskId, Option<&'a Event<Id>>),
    /// Its montage has an outcome. There is exactly one outcome besides `BlendOut`.
    Montage(PlayId, MontageOutcome),
}
