//! Taking an actor out of play for a while.

use super::{Sim, SimError};
use crate::defs::Game;
use crate::geometry::ActorId;
use crate::phases::stage::Stage;
use crate::phases::{legs, roster};

impl<G: Game> Sim<G> {
    /// Takes a living actor out of play, or brings it back. While it is disabled it does not think,
    /// move, sense or stand in anyone's way, nobody senses or hits it, and it does not count as
    /// [alive](crate::ActorView::is_alive).
    ///
    /// It keeps its attributes, keys, place in its tree and move, and its effects run on. Its
    /// montage is interrupted, and it gives up its tokens, claims and memories.
    ///
    /// # Errors
    /// If the actor is gone, or the crowd is full.
    pub fn set_enabled(&mut self, id: ActorId, is_enabled: bool) -> Result<(), SimError> {
        let actor = self.actor(id).ok_or(SimError::UnknownActor(id))?;
        let (was_enabled, is_alive) = (actor.is_enabled(), actor.is_alive());
        let (catalog, stores) = (&*self.definitions.catalog, &mut self.stores);
        if is_enabled && !was_enabled {
            roster::enter(catalog, stores, &self.minds, id)?;
            legs::refit(catalog, stores, id);
            legs::set_off(catalog, stores, id);
        } else if !is_enabled && is_alive {
            let actor = stores.actors.get(id);
            if let Some(asker) = actor.and_then(|actor| Some(actor.performance.as_ref()?.asker)) {
                Stage::new(catalog, stores).stop(id, asker);
            }
            roster::leave(catalog, stores, &mut self.minds, id);
            self.settle();
        }
        Ok(())
    }
}
