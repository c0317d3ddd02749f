//! The lasting form of the clock and the actors, and what every feature's section shares.

pub(crate) mod actors;
pub(crate) mod clock;
mod losses;

use serde::{Deserialize, Serialize};

pub use losses::{Loss, Migration, SnapshotError};
pub(crate) use losses::{Losses, damaged};

use super::slots::SlotId;
use super::{Actor, ActorId, Actors, Holds, Slots, Ticket};

/// Whether the definition of a kind and name is known to have changed since the save.
pub(crate) type HasChanged<'a> = &'a dyn Fn(&str, &str) -> bool;

/// A request that has not been released, in the section of the feature that serves it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Held<T> {
    pub actor: ActorId,
    pub ticket: Ticket,
    pub what: T,
}

impl<T> Held<T> {
    pub fn new(actor: ActorId, ticket: Ticket, what: T) -> Self {
        Self {
            actor,
            ticket,
            what,
        }
    }

    pub fn reopen_all(all: &[Self], actors: &mut Actors) -> Result<(), SnapshotError> {
        all.iter()
            .try_for_each(|held| held.reopen(actors).map(drop))
    }

    /// Opens its ticket again, and returns the actor.
    pub fn reopen<'a>(&self, actors: &'a mut Actors) -> Result<&'a mut Actor, SnapshotError> {
        let actor = saved_actor(actors, self.actor)?;
        // A brain's tickets rise, so this puts them in the order in which they were opened.
        let place = actor.tickets.partition_point(|open| *open < self.ticket);
        actor.tickets.insert(place, self.ticket);
        Ok(actor)
    }
}

impl<T> Holds<T> {
    pub fn save<U>(&self, convert: impl Fn(ActorId, &T) -> U) -> Vec<Held<U>> {
        let held = |(id, ticket, hold)| Held::new(id, ticket, convert(id, hold));
        self.iter().map(held).collect()
    }

    /// As [`restore`](Self::restore), where the tickets are open already.
    pub fn from_saved(saved: &[Held<T>]) -> Self
    where
        T: Clone,
    {
        let mut holds = Self::default();
        for held in saved {
            holds.set(held.actor, held.ticket, held.what.clone());
        }
        holds
    }

    pub fn restore<U>(
        saved: &[Held<U>],
        actors: &mut Actors,
        convert: impl Fn(&Actor, &U) -> T,
    ) -> Result<Self, SnapshotError> {
        let mut holds = Self::default();
        for held in saved {
            let hold = convert(held.reopen(actors)?, &held.what);
            holds.set(held.actor, held.ticket, hold);
        }
        Ok(holds)
    }
}

/// An actor that a save names.
pub(crate) fn saved_actor(actors: &mut Actors, id: ActorId) -> Result<&mut Actor, SnapshotError> {
    let actor = actors.get_mut(id);
    actor.ok_or_else(|| damaged("it names an actor that it does not hold"))
}

/// What a store needs besides its entries, to hand out the same ids as it would have.
#[derive(Serialize, Deserialize)]
pub(crate) struct FreeIds {
    pub slots: Vec<u32>,
    pub issued: u32,
}

impl FreeIds {
    pub fn of<Id: SlotId, T>(store: &Slots<Id, T>) -> Self {
        let (slots, issued) = store.free_list();
        Self {
            slots: slots.into(),
            issued,
        }
    }

    pub fn with<Id: SlotId, T>(self, entries: Vec<(Id, T)>) -> Result<Slots<Id, T>, SnapshotError> {
        Slots::from_parts(entries, self.slots, self.issued)
            .ok_or_else(|| damaged("its ids contradict each other"))
    }
}
