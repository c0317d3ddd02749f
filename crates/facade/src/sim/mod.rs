//! [`Sim`]: the stores, the definitions, and the calls by which a game drives them.

mod actors;
mod controllers;
mod declared;
mod error;
mod inspect;
mod level;
mod objects;
mod orders;
mod phase;
mod platforms;
mod report;
mod saves;
mod scratch;
mod squads;
mod stealth;
mod step;
mod summons;
mod systems;

pub use self::actors::Spawn;
pub(crate) use self::actors::check_ground;
pub use self::controllers::ControllerView;
pub use self::error::SimError;
pub use self::inspect::ExplainedQuery;
pub use self::phase::Phase;
pub use self::report::Report;

use std::sync::Arc;

use self::systems::Systems;
use crate::base::{Actor, ActorId, Settings};
use crate::brain::{Brains, Definitions, Game, RequestBatch};
use crate::save::Manifest;
use crate::terrain::{Ground, Terrain};
use crate::world::{ActorView, Stores, World};

/// A world of actors that sense, think, walk and fight.
///
/// It has no clock, globals or threads of its own: [`step`](Self::step) takes the time, and works
/// on the current rayon pool. The same calls give the same bits at any number of threads. A clone
/// goes on exactly as the original does, and shares the level with it, so cloning is how to keep
/// a state for rollback.
pub struct Sim<G: Game = ()> {
    definitions: Definitions<G>,
    manifest: Arc<Manifest>,
    stores: Stores,
    brains: Brains<G>,
    /// What the brains asked for in this step.
    batches: Vec<RequestBatch<G>>,
    scratch: scratch::Scratch,
    watch: inspect::Watch,
}

impl<G: Game> Sim<G> {
    /// A simulation with no actors.
    ///
    /// # Errors
    /// If a setting is out of range, or the ground was made for definitions with other meshes.
    pub fn new(
        definitions: &Definitions<G>,
        ground: &Ground,
        settings: Settings,
    ) -> Result<Self, SimError> {
        let definitions = &definitions.on(ground.meshes())?;
        settings.check()?;
        let sim = Self {
            stores: Stores::new(definitions, Terrain::new(ground), settings)?,
            manifest: Arc::new(Manifest::of(definitions)),
            definitions: definitions.clone(),
            brains: Brains::default(),
            batches: Vec::new(),
            scratch: Default::default(),
            watch: Default::default(),
        };
        sim.find_cover(ground.meshes());
        Ok(sim)
    }

    /// The definitions in use.
    pub fn definitions(&self) -> &Definitions<G> {
        &self.definitions
    }

    /// The seed, the budgets and the level of detail.
    pub fn settings(&self) -> &Settings {
        &self.stores.settings
    }

    /// Changes the budgets and the level of detail. A new seed counts for brains yet to start.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), SimError> {
        settings.check()?;
        Ok(self.stores.set_settings(settings)?)
    }

    /// Everything but the brains, for reading.
    pub fn world(&self) -> World<'_> {
        World::new(&self.definitions, &self.stores, None)
    }

    /// One actor, unless it has been removed.
    pub fn actor(&self, id: ActorId) -> Option<ActorView<'_>> {
        self.world().actor(id)
    }

    fn actor_mut(&mut self, id: ActorId) -> Result<&mut Actor, SimError> {
        self.stores
            .actors
            .get_mut(id)
            .ok_or(SimError::UnknownActor(id))
    }

    fn systems(&mut self) -> Systems<'_> {
        Systems {
            catalog: &self.definitions,
            stores: &mut self.stores,
            controllers: &self.brains.controllers,
            scheduler: &mut self.brains.queries,
            outputs: &mut self.scratch.outputs,
        }
    }
}

impl<G: Game> Clone for Sim<G> {
    fn clone(&self) -> Self {
        Self {
            definitions: self.definitions.clone(),
            manifest: self.manifest.clone(),
            stores: self.stores.clone(),
            brains: self.brains.clone(),
            batches: Vec::new(),
            scratch: Default::default(),
            watch: self.watch.clone(),
        }
    }
}
