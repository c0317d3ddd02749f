//! What a change of definitions takes from an actor.

use crate::{NameKind, RunId};

/// Something that was dropped by a change of library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped<Id> {
    /// The actor that had it.
    pub actor: Id,
    /// A tag, attribute, effect or ability.
    pub kind: NameKind,
    /// Its name.
    pub name: String,
    /// The run that was ended, if that is what was dropped.
    pub run: Option<RunId>,
    /// Why it was dropped.
    pub reason: DropReason,
}

/// Why something was dropped by a change of library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// The new library has nothing of that name.
    Removed,
    /// Its definition changed in an incompatible way.
    Changed,
    /// The actor's start-up sets no longer give it.
    Withdrawn,
}
