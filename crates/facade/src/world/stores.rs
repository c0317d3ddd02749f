//! Every feature's state, and the parts of it that each feature's system borrows.

use std::collections::BTreeMap;

use crate::animation::{AnimationSystem, Animator, Animators, NotifySystem, SparePlaybacks};
use crate::base::{Abilities, ActorId, Actors, Bodies, Clock, EventQueue, Settings};
use crate::catalog::Catalog;
use crate::combat::{CombatState, CombatSystem};
use crate::crowd::CrowdError;
use crate::declared::DeclaredState;
use crate::doors::{DoorSystem, Doors};
use crate::movement::{MovementSystem, Mover, Movers};
use crate::objects::{ObjectState, ObjectSystem};
use crate::perception::Perception;
use crate::queries::{QueryState, QuerySystem};
use crate::senses::{SenseState, SenseSystem};
use crate::squads::{SquadState, SquadSystem};
use crate::terrain::{Geometry, Terrain};
use crate::tokens::Tokens;
use crate::traversal::{TraversalState, TraversalSystem};

/// Everything that changes as a simulation runs, apart from the brains.
#[derive(Clone)]
pub(crate) struct Stores {
    pub clock: Clock,
    pub settings: Settings,
    pub events: EventQueue,
    pub actors: Actors,
    pub bodies: Bodies,
    pub abilities: Abilities,
    pub terrain: Terrain,
    pub senses: SenseState,
    pub movers: Movers,
    pub combat: CombatState,
    pub animators: Animators,
    pub spare_playbacks: SparePlaybacks,
    pub traversal: TraversalState,
    pub queries: QueryState,
    pub tokens: Tokens,
    pub objects: ObjectState,
    pub squads: SquadState,
    pub declared: DeclaredState,
    pub doors: Doors,
    /// Memory that combat reuses. Nothing in it outlives a call.
    pub nearby: Vec<ActorId>,
}

/// The game's physics, during a step that has it.
pub(crate) type Physics<'a> = Option<&'a dyn Geometry>;

/// A method would borrow all the stores, and leave none for the system that this is part of.
macro_rules! animation_system {
    ($stores:ident, $catalog:ident) => {
        AnimationSystem {
            defs: &$catalog.animation,
            actors: &mut $stores.actors,
            abilities: &mut $stores.abilities,
            animators: &mut $stores.animators,
            spares: &mut $stores.spare_playbacks,
            events: &mut $stores.events,
        }
    };
}

impl Stores {
    /// With no actors.
    pub fn new(
        catalog: &Catalog,
        terrain: Terrain,
        settings: Settings,
    ) -> Result<Self, CrowdError> {
        let (mut perception, touching) = (Perception::new(), BTreeMap::new());
        perception.set_attitudes(catalog.attitudes.clone());
        let mut stores = Self {
            clock: Clock::default(),
            settings: Settings::default(),
            events: EventQueue::default(),
            actors: Actors::default(),
            bodies: Bodies::default(),
            abilities: Abilities::new(catalog.library.clone()).with_seed(settings.seed),
            terrain,
            senses: SenseState {
                perception,
                touching,
                visibility: Default::default(),
            },
            movers: Movers::default(),
            combat: CombatState::default(),
            animators: Animators::default(),
            spare_playbacks: SparePlaybacks::default(),
            traversal: TraversalState::default(),
            queries: QueryState::default(),
            tokens: Tokens::default(),
            objects: ObjectState::default(),
            squads: SquadState::default(),
            declared: DeclaredState::default(),
            doors: Doors::default(),
            nearby: Vec::new(),
        };
        stores.set_settings(settings)?;
        Ok(stores)
    }

    /// The settings must have been checked.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), CrowdError> {
        self.bodies.crowd.set_settings(settings.crowd)?;
        self.senses.perception.set_ray_budget(settings.rays);
        self.settings = settings;
        Ok(())
    }

    /// Gives a new actor the state that every actor has.
    pub fn add_columns(&mut self, id: ActorId) {
        self.movers.set(id, Mover::facing(self.actors[id].pose.yaw));
        self.animators.set(id, Animator::default());
    }

    pub fn remove_columns(&mut self, id: ActorId) {
        self.senses.perception.remove(id);
        self.senses.visibility.remove_actor(id);
        self.movers.without_activating().take(id);
        self.combat.fighters.take(id);
        self.animators.without_activating().take(id);
        self.declared.remove_actor(id);
    }

    pub fn senses<'a>(&'a mut self, catalog: &'a Catalog, physics: Physics<'a>) -> SenseSystem<'a> {
        SenseSystem {
            kinds: &catalog.kinds,
            geometry: physics.unwrap_or(self.terrain.colliders()),
            terrain: &catalog.terrain,
            meshes: self.terrain.meshes(),
            bodies: &self.bodies,
            actors: &mut self.actors,
            state: &mut self.senses,
            events: &mut self.events,
        }
    }

    pub fn movement<'a>(&'a mut self, catalog: &'a Catalog) -> MovementSystem<'a> {
        MovementSystem {
            kinds: &catalog.kinds,
            tags: &catalog.tags,
            terrain: &catalog.terrain,
            meshes: self.terrain.meshes(),
            platforms: &self.terrain.platforms().nav,
            actors: &mut self.actors,
            bodies: &mut self.bodies,
            abilities: &mut self.abilities,
            perception: &mut self.senses.perception,
            movers: &mut self.movers,
            events: &mut self.events,
        }
    }

    pub fn combat<'a>(
        &'a mut self,
        catalog: &'a Catalog,
        physics: Physics<'a>,
    ) -> CombatSystem<'a> {
        self.notifies(catalog, physics).combat
    }

    pub fn notifies<'a>(
        &'a mut self,
        catalog: &'a Catalog,
        physics: Physics<'a>,
    ) -> NotifySystem<'a> {
        NotifySystem {
            defs: &catalog.animation,
            animators: &mut self.animators,
            spares: &mut self.spare_playbacks,
            combat: CombatSystem {
                rules: &catalog.combat,
                seed: self.settings.seed,
                kinds: &catalog.kinds,
                attitudes: &catalog.attitudes,
                ability_names: &catalog.ability_names,
                tags: &catalog.tags,
                geometry: physics.unwrap_or(self.terrain.colliders()),
                bodies: &self.bodies,
                actors: &mut self.actors,
                perception: &mut self.senses.perception,
                movers: &mut self.movers,
                abilities: &mut self.abilities,
                state: &mut self.combat,
                events: &mut self.events,
                nearby: &mut self.nearby,
            },
        }
    }

    pub fn animation<'a>(&'a mut self, catalog: &'a Catalog) -> AnimationSystem<'a> {
        animation_system!(self, catalog)
    }

    pub fn traversal<'a>(&'a mut self, catalog: &'a Catalog) -> TraversalSystem<'a> {
        TraversalSystem {
            kinds: &catalog.kinds,
            meshes: self.terrain.meshes(),
            bodies: &mut self.bodies,
            state: &mut self.traversal,
            animation: animation_system!(self, catalog),
        }
    }

    pub fn doors<'a>(&'a mut self, catalog: &'a Catalog) -> DoorSystem<'a> {
        DoorSystem {
            defs: &catalog.terrain,
            terrain: &mut self.terrain,
            doors: &mut self.doors,
            bodies: &mut self.bodies,
            animation: animation_system!(self, catalog),
            tickets: &mut self.clock.tickets,
        }
    }

    pub fn objects<'a>(&'a mut self, catalog: &'a Catalog) -> ObjectSystem<'a> {
        ObjectSystem {
            defs: &catalog.objects,
            kinds: &catalog.kinds,
            terrain: &self.terrain,
            actors: &mut self.actors,
            movers: &mut self.movers,
            state: &mut self.objects,
            events: &mut self.events,
        }
    }

    pub fn squads<'a>(&'a mut self, catalog: &'a Catalog, physics: Physics<'a>) -> SquadSystem<'a> {
        SquadSystem {
            defs: &catalog.squads,
            kinds: &catalog.kinds,
            terrain: &catalog.terrain,
            meshes: self.terrain.meshes(),
            geometry: physics.unwrap_or(self.terrain.colliders()),
            actors: &mut self.actors,
            perception: &mut self.senses.perception,
            state: &mut self.squads,
            events: &mut self.events,
        }
    }

    pub fn queries(&mut self) -> QuerySystem<'_> {
        QuerySystem {
            perception: &self.senses.perception,
            actors: &mut self.actors,
            state: &mut self.queries,
            events: &mut self.events,
        }
    }
}
