//! The resource that holds the simulation.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use skirmish::{ActorId, ActorView, Game, Settings, Sim};

use crate::bindings::Bindings;
use crate::data::Data;

/// The simulation, and which entity each of its actors is.
#[derive(Resource)]
pub struct Skirmish<G: Game = ()> {
    pub(crate) data: Handle<Data<G>>,
    pub(crate) first_settings: Settings,
    pub(crate) status: Status,
    pub(crate) sim: Option<Sim<G>>,
    pub(crate) bindings: Bindings,
}

/// Whether the simulation runs, or why it does not yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The data files are being read.
    Loading,
    /// There is no [`LevelGeometry`](crate::LevelGeometry), or its meshes have not all arrived.
    WaitingForLevel,
    /// A [`Problem`](crate::Problem) said why it cannot start. It starts once that is fixed.
    Failed,
    /// It is running. Later problems do not stop it.
    Running,
}

impl<G: Game> Skirmish<G> {
    pub(crate) fn new(data: Handle<Data<G>>, first_settings: Settings) -> Self {
        Self {
            data,
            first_settings,
            status: Status::Loading,
            sim: None,
            bindings: Bindings::default(),
        }
    }

    /// Whether the simulation runs, or why it does not yet.
    pub fn status(&self) -> Status {
        match self.sim {
            Some(_) => Status::Running,
            None => self.status,
        }
    }

    /// The simulation, once it runs.
    pub fn sim(&self) -> Option<&Sim<G>> {
        self.sim.as_ref()
    }

    /// The simulation, to activate abilities, order moves, make noises, save and restore. Leave
    /// stepping to the plugin, and add, disable and remove actors through their entities.
    pub fn sim_mut(&mut self) -> Option<&mut Sim<G>> {
        self.sim.as_mut()
    }

    /// Borrows both at once, for the systems that keep entities and actors in sync.
    pub(crate) fn sim_and_bindings(&mut self) -> Option<(&mut Sim<G>, &mut Bindings)> {
        Some((self.sim.as_mut()?, &mut self.bindings))
    }

    /// An entity's actor, with its tags, attributes, route and animation.
    pub fn actor(&self, entity: Entity) -> Option<ActorView<'_>> {
        self.sim()?.actor(self.bindings.by_entity.get(&entity)?.id)
    }

    /// An actor's entity. A removed actor's is still known until the end of the step.
    pub fn entity(&self, id: ActorId) -> Option<Entity> {
        self.bindings.entities.get(&id).copied()
    }
}
