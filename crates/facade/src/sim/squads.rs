//! The game's say in who is in which squad.

use super::{Sim, SimError};
use crate::base::{ActorId, EventKind};
use crate::brain::Game;
use crate::squads::{SquadId, SquadSystem};

impl<G: Game> Sim<G> {
    fn squads_for(&mut self, actor: ActorId) -> Result<SquadSystem<'_>, SimError> {
        if !self.actor_mut(actor)?.is_alive() {
            let lack = "is not alive";
            return Err(SimError::Unfit { actor, lack });
        }
        Ok(self.stores.squads(&self.definitions, None))
    }

    /// Starts a squad of the definition with this name. Its leader, who may be a player, leaves any
    /// other. The definition's `members` get squads without this.
    ///
    /// # Errors
    /// If the name is unknown, or the actor is not alive.
    pub fn add_squad(&mut self, name: &str, leader: ActorId) -> Result<SquadId, SimError> {
        let kind = self.definitions.squads.resolve(name)?;
        Ok(self.squads_for(leader)?.found(kind, leader)?)
    }

    /// Moves an actor to the lowest rank of a squad. It learns what the others sense if it has the
    /// `team` sense, as the archetypes in any squad's `members` do.
    ///
    /// # Errors
    /// If the squad is gone or full, or the actor is not alive.
    pub fn join_squad(&mut self, actor: ActorId, squad: SquadId) -> Result<(), SimError> {
        Ok(self.squads_for(actor)?.join(actor, squad)?)
    }

    /// Takes an actor out of its squad, and says whether it was in one.
    pub fn leave_squad(&mut self, actor: ActorId) -> bool {
        self.stores.squads(&self.definitions, None).leave(actor)
    }

    /// Makes an actor the leader of its squad.
    ///
    /// # Errors
    /// If it is in none.
    pub fn promote(&mut self, actor: ActorId) -> Result<(), SimError> {
        let state = &mut self.stores.squads;
        let record = (state.membership.get(actor)).and_then(|id| state.squads.get_mut(id));
        let lack = "is in no squad";
        let squad = &mut record.ok_or(SimError::Unfit { actor, lack })?.squad;
        if squad.leader() != Some(actor) && squad.promote(actor).is_ok() {
            self.stores.events.record(actor, EventKind::Promoted);
        }
        Ok(())
    }
}
