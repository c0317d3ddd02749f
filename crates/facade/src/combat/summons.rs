//! Summons that have been asked for. Only the whole simulation can add an actor, so they wait for
//! the end of the step.

use super::{CombatSystem, PendingSummon};
use crate::base::ActorId;
use crate::gas_lite::Summon;

impl CombatSystem<'_> {
    /// `target` is the `EventTarget` of the ability.
    pub fn summon(&mut self, summoner: ActorId, target: Option<ActorId>, def: &Summon) {
        if let Some(place) = self.locate_anchor(summoner, target, def.near) {
            self.state.summons.push(PendingSummon {
                summoner,
                def: def.clone(),
                place,
            });
        }
    }
}
