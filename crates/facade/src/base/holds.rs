//! What a feature keeps for each ticket that it serves.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ActorId, Column, Ticket};

/// Each actor's holds of one kind, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Holds<T>(Column<ActorId, SmallVec<[(Ticket, T); 1]>>);

impl<T> Default for Holds<T> {
    fn default() -> Self {
        Self(Column::default())
    }
}

impl<T> Holds<T> {
    pub fn of(&self, id: ActorId) -> &[(Ticket, T)] {
        self.0.get(id).map_or(&[], SmallVec::as_slice)
    }

    /// In order of actor.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, Ticket, &T)> {
        (self.0.iter())
            .flat_map(|(id, holds)| holds.iter().map(move |(ticket, hold)| (id, *ticket, hold)))
    }

    /// Adds a hold, or changes the one that has this ticket.
    pub fn set(&mut self, id: ActorId, ticket: Ticket, hold: T) {
        let holds = self.0.entry(id);
        match holds.iter_mut().find(|(held, _)| *held == ticket) {
            Some((_, held)) => *held = hold,
            None => holds.push((ticket, hold)),
        }
    }

    pub fn take(&mut self, id: ActorId, ticket: Ticket) -> Option<T> {
        Some(self.take_where(id, |held, _| held == ticket)?.1)
    }

    /// Removes the latest hold that is `wanted`.
    pub fn take_where(
        &mut self,
        id: ActorId,
        wanted: impl Fn(Ticket, &T) -> bool,
    ) -> Option<(Ticket, T)> {
        let holds = self.0.get_mut(id)?;
        let index = holds.iter().rposition(|held| wanted(held.0, &held.1))?;
        Some(holds.remove(index))
    }
}
