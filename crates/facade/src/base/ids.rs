//! The ids of actors, controllers and fixtures.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::slot_id;

/// One actor of a [`Sim`](crate::Sim). Once the actor is removed, its id names nobody for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId {
    // First, so that ids sort in the order in which the stores are walked.
    pub(crate) slot: u32,
    pub(crate) number: u32,
}

impl ActorId {
    /// How many actors were spawned before this one. Traces and logs show this number.
    pub fn number(self) -> u32 {
        self.number
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number.fmt(formatter)
    }
}

slot_id!(ActorId);

slot_id! {
    /// One controller of a [`Sim`](crate::Sim). It goes stale when the controller is removed.
    ControllerId
}

slot_id! {
    /// One fixture of a [`Sim`](crate::Sim). It goes stale when the fixture is removed.
    FixtureId
}

impl FixtureId {
    /// The mark is in the id, so that every form of save keeps it.
    const PROXY: u32 = 1 << 31;

    /// Whether it came from [`Sim::add_proxy`](crate::Sim::add_proxy).
    pub fn is_proxy(self) -> bool {
        self.number & Self::PROXY != 0
    }

    /// The id that [`Sim::add_fixture`](crate::Sim::add_fixture) would have given in its place.
    pub fn unmarked(self) -> Self {
        let number = self.number & !Self::PROXY;
        Self { number, ..self }
    }

    pub(crate) fn marked(self) -> Self {
        let number = self.number | Self::PROXY;
        Self { number, ..self }
    }
}

/// One platform of a [`Sim`](crate::Sim). Once the platform is removed, its id names none for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlatformId(pub(crate) u32);

impl PlatformId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0.into()
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        // Wider bits are no id, and must not be cut down to one that is in use.
        Self(bits.try_into().unwrap_or(u32::MAX))
    }

    /// How many platforms were added before this one. The crowd knows it by this number.
    pub fn number(self) -> u32 {
        self.0
    }
}
