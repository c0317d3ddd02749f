//! What everyone knows. What they can sense comes from today's archetypes.

use serde::{Deserialize, Serialize};

use super::Target;
use crate::defs::Game;
use crate::geometry::ActorId;
use crate::nodes::Minds;
use crate::perception::LastingState;
use crate::phases::roster;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::Stores;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub perception: LastingState<ActorId>,
    /// Whom each actor touched on the last step, if anyone.
    pub touching: Vec<(ActorId, Vec<ActorId>)>,
}

impl Section {
    pub(super) fn of(stores: &Stores) -> Self {
        let touching = stores
            .actors
            .iter()
            .filter(|(_, actor)| !actor.touching.is_empty());
        Self {
            perception: stores.perception.save().into(),
            touching: touching
                .map(|(id, actor)| (id, actor.touching.clone()))
                .collect(),
        }
    }

    /// After the brains, since an actor has its controller's senses.
    pub(super) fn restore<G: Game>(
        self,
        target: &mut Target<'_>,
        minds: &Minds<G>,
    ) -> Result<(), SnapshotError> {
        for (id, others) in self.touching {
            target.actor(id)?.touching = others;
        }
        let (catalog, stores) = (target.catalog, &mut target.stores);
        stores.perception.set_attitudes(catalog.attitudes.clone());
        let everyone = stores
            .actors
            .iter()
            .map(|(id, actor)| (id, actor.team, actor.perceived_pose()));
        for (id, team, pose) in everyone.collect::<Vec<_>>() {
            stores.perception.add(id, team, pose).map_err(damaged)?;
            roster::fit_senses(catalog, stores, minds, id);
        }
        stores
            .perception
            .restore_lasting(&self.perception)
            .map_err(damaged)
    }
}
