//! Who holds a slot, and how that ends.

use crate::id::SlotId;
use crate::tag::Tag;

/// An agent that looks for a slot or claims one.
#[derive(Clone, Copy, Debug)]
pub struct User<'a, Id> {
    /// The game's name for it.
    pub id: Id,
    /// What a slot's conditions are tested against.
    pub tags: &'a [Tag],
}

impl<'a, Id> User<'a, Id> {
    /// A user with no tags.
    pub fn new(id: Id) -> Self {
        Self::with_tags(id, &[])
    }

    /// A user with tags.
    pub fn with_tags(id: Id, tags: &'a [Tag]) -> Self {
        Self { id, tags }
    }
}

/// The right to use a slot. Once it has ended it is stale, even if the same user claims the slot
/// again, so a task that cleans up late cannot release what another task holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "ClaimHandle")]
pub struct Claim {
    pub(crate) slot: SlotId,
    pub(crate) serial: u64,
}

impl Claim {
    /// The slot that was claimed.
    pub fn slot(self) -> SlotId {
        self.slot
    }
}

/// Whether a slot is held, and by whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotState<Id> {
    /// Nobody holds it.
    Free,
    /// This user is on its way.
    Claimed(Id),
    /// This user is using it.
    Occupied(Id),
}

/// A claim that a call ended, so that the game can stop its user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EndedClaim<Id> {
    /// The claim, which is now stale.
    pub claim: Claim,
    /// Who held it.
    pub user: Id,
    /// Whether the user had begun to use the slot.
    pub was_occupied: bool,
    /// Why it ended.
    pub reason: EndReason,
}

/// Why a claim ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndReason {
    /// It was given up.
    Released,
    /// Its user died or left the game.
    UserRemoved,
    /// Its object was disabled.
    ObjectDisabled,
    /// Its object was removed.
    ObjectRemoved,
}
