//! The exact form: a whole simulation as plain data, laid out as this build keeps it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Manifest, SnapshotError};
use crate::blackboard::SavedKeys;
use crate::bt_core::SavedBrain;
use crate::defs::{Catalog, Game};
use crate::eqs::SchedulerState;
use crate::gas_lite::{SavedSpec, SavedState};
use crate::geometry::ActorId;
use crate::motion_warp::PlayerState;
use crate::nodes::{Controller, Minds, Record};
use crate::perception::PerceptionState;
use crate::state::slots::Slots;
use crate::state::{
    Actor, Bodies, Clock, ControllerId, Journal, Projectiles, SavedTerrain, Settings, Stores,
    Tokens,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    pub manifest: Arc<Manifest>,
    pub(super) clock: Clock,
    pub(super) settings: Settings,
    pub terrain: SavedTerrain,
    pub(super) actors: Slots<ActorId, (Actor, PlayerState<ActorId>)>,
    pub(super) bodies: Bodies,
    pub(super) perception: PerceptionState<ActorId>,
    pub(super) abilities: SavedState<ActorId>,
    pub(super) tokens: Tokens,
    pub(super) projectiles: Projectiles<SavedSpec<ActorId>>,
    pub(super) journal: Journal,
    pub(super) controllers: Slots<ControllerId, SavedController>,
    pub(super) synced: SavedKeys<ActorId>,
    pub(super) queries: SchedulerState<ActorId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedController {
    pub record: Record,
    pub brain: Option<SavedBrain>,
    pub board: SavedKeys<ActorId>,
}

impl SavedController {
    fn of<G: Game>(controller: &Controller<G>) -> Result<Self, SnapshotError> {
        let brain = controller.brain.as_ref();
        Ok(Self {
            record: controller.record.clone(),
            brain: brain
                .map(|brain| brain.save())
                .transpose()
                .map_err(|error| SnapshotError::Memory(error.to_string()))?,
            board: controller.board.save(),
        })
    }
}

impl Saved {
    pub fn of<G: Game>(
        manifest: &Arc<Manifest>,
        catalog: &Catalog,
        stores: &Stores,
        minds: &Minds<G>,
    ) -> Result<Self, SnapshotError> {
        let flying = stores.projectiles.flying.iter();
        Ok(Self {
            manifest: manifest.clone(),
            clock: stores.clock.clone(),
            settings: stores.settings.clone(),
            terrain: stores.terrain.save(),
            actors: stores
                .actors
                .map(|actor| (actor.clone(), actor.player.save())),
            bodies: stores.bodies.clone(),
            perception: stores.perception.save(),
            abilities: stores.abilities.save(),
            tokens: stores.tokens.clone(),
            projectiles: Projectiles {
                launched: stores.projectiles.launched,
                flying: flying
                    .map(|(projectile, spec)| (*projectile, catalog.library.save_spec(spec)))
                    .collect(),
            },
            journal: stores.journal.clone(),
            controllers: minds
                .controllers
                .try_filter_map(|_, controller| SavedController::of(controller).map(Some))?,
            synced: minds.synced.save(),
            queries: minds.queries.save(),
        })
    }
}
