//! [`Sim`]: the stores, the definitions, and the calls by which a game drives them.

mod actors;
mod combat_view;
mod controllers;
mod disabling;
mod error;
mod inspect;
mod level;
mod orders;
mod saves;
mod step;

use std::sync::Arc;

pub use actors::Spawn;
pub(crate) use actors::check_ground;
pub use controllers::ControllerView;
pub use error::SimError;
pub use inspect::ExplainedQuery;

use crate::crowd::Crowd;
use crate::defs::Game;
use crate::geometry::ActorId;
use crate::nodes::{Definitions, Minds};
use crate::perception::Perception;
use crate::phases::settle;
use crate::snapshot::Manifest;
use crate::state::{Abilities, Actor, ActorView, Bodies, Ground, Settings, Stores, Terrain, World};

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
    minds: Minds<G>,
    scratch: step::Scratch<G>,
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
        let mut sim = Self {
            stores: Stores {
                clock: Default::default(),
                settings: Settings::default(),
                terrain: Terrain::new(ground),
                actors: Default::default(),
                bodies: Bodies {
                    crowd: Crowd::new(Default::default())?,
                },
                perception: Perception::new(),
                abilities: Abilities::new(definitions.abilities().clone()).with_seed(settings.seed),
                tokens: Default::default(),
                projectiles: Default::default(),
                journal: Default::default(),
            },
            manifest: Arc::new(Manifest::of(definitions)),
            definitions: definitions.clone(),
            minds: Minds::default(),
            scratch: Default::default(),
            watch: Default::default(),
        };
        sim.stores
            .perception
            .set_attitudes(definitions.attitudes.clone());
        sim.set_settings(settings)?;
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
        self.stores.bodies.crowd.set_settings(settings.crowd)?;
        self.stores.perception.set_ray_budget(settings.rays);
        self.stores.settings = settings;
        Ok(())
    }

    /// Everything but the brains, for reading.
    pub fn world(&self) -> World<'_> {
        World {
            catalog: &self.definitions,
            stores: &self.stores,
            lent: None,
        }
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

    fn settle(&mut self) {
        settle::run(&self.definitions, &mut self.stores, &mut self.minds);
    }
}

/// The game's commands of a half-taken step stay with the original.
impl<G: Game> Clone for Sim<G> {
    fn clone(&self) -> Self {
        Self {
            definitions: self.definitions.clone(),
            manifest: self.manifest.clone(),
            stores: self.stores.clone(),
            minds: self.minds.clone(),
            scratch: Default::default(),
            watch: self.watch.clone(),
        }
    }
}
