//! Summons that have been asked for. Only the whole simulation can add an actor, so they wait for
//! the end of the step.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::CombatSystem;
use crate::base::ActorId;
use crate::gas_lite::Summon;

// The lasting form holds it by the names of its fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingSummon {
    pub summoner: ActorId,
    pub def: Summon,
    /// Where `def.near` was.
    pub place: Vec3,
}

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
