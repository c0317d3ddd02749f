//! What everyone knows. What they can sense comes from today's archetypes.

use serde::{Deserialize, Serialize};

use super::{SenseState, SenseSystem};
use crate::base::{Actor, ActorId, SnapshotError, damaged};
use crate::perception::LastingState;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub perception: LastingState<ActorId>,
    /// Whom each actor touched on the last step, if anyone.
    pub touching: Vec<(ActorId, Vec<ActorId>)>,
}

impl Section {
    pub fn of(state: &SenseState) -> Self {
        let touching = state.touching.clone().into_iter();
        Self {
            perception: state.perception.save().into(),
            touching: touching.filter(|(_, others)| !others.is_empty()).collect(),
        }
    }

    /// `controller_kind` gives the archetype whose senses an actor has.
    pub fn restore(
        self,
        mut senses: SenseSystem<'_>,
        controller_kind: impl Fn(&Actor) -> Option<u32>,
    ) -> Result<(), SnapshotError> {
        senses.state.touching = self.touching.into_iter().collect();
        let everyone: Vec<_> = senses.actors.iter().map(|(id, _)| id).collect();
        for id in everyone {
            let (actor, perception) = (&senses.actors[id], &mut senses.state.perception);
            (perception.add(id, actor.team, actor.perceived_pose())).map_err(damaged)?;
            senses.configure(id, controller_kind(actor));
        }
        let restored = senses.state.perception.restore_lasting(&self.perception);
        restored.map_err(damaged)
    }
}
