//! The whole simulation, for reading.

mod actor_view;
mod footing;
mod objects;
mod platform_view;
mod ranged;
mod squads;
mod stores;
mod text;

pub use self::actor_view::ActorView;
pub(crate) use self::footing::{footing, sunflower};
pub use self::objects::{ObjectView, SlotView};
pub use self::platform_view::PlatformView;
pub use self::squads::SquadView;
pub(crate) use self::stores::{Physics, Stores};
pub use self::text::show_number;

use glam::Vec3;

use crate::base::{ActorId, Place, Totals};
use crate::catalog::Catalog;
use crate::crowd::Crowd;
use crate::declared::RunningTask;
use crate::gas_lite::System;
use crate::navmesh::NavMesh;
use crate::perception::Perception;
use crate::senses::{VisibilityVolume, VisibilityVolumeId};
use crate::terrain::{Door, Fixture, FixtureId, Geometry, Scenery};

/// Everything in a simulation but its brains, frozen. Nodes read it as they think, and the game
/// reads it between steps.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) stores: &'a Stores,
    pub(crate) physics: Physics<'a>,
}

impl<'a> World<'a> {
    pub(crate) fn new(catalog: &'a Catalog, stores: &'a Stores, physics: Physics<'a>) -> Self {
        Self {
            catalog,
            stores,
            physics,
        }
    }

    /// The definitions in use.
    pub fn catalog(self) -> &'a Catalog {
        self.catalog
    }

    /// How many steps have been begun.
    #[inline]
    pub fn tick(self) -> u64 {
        self.stores.clock.tick
    }

    /// Seconds from the start to the end of the latest step.
    pub fn time(self) -> f64 {
        self.stores.events.now
    }

    /// The hits and deaths so far.
    pub fn totals(self) -> Totals {
        self.stores.clock.totals
    }

    /// One actor, unless it has been removed.
    #[inline]
    pub fn actor(self, id: ActorId) -> Option<ActorView<'a>> {
        Some(ActorView::new(self, id, self.stores.actors.get(id)?))
    }

    /// Every actor, living or dead, in order of id.
    pub fn actors(self) -> impl Iterator<Item = ActorView<'a>> {
        let actors = self.stores.actors.iter();
        actors.map(move |(id, actor)| ActorView::new(self, id, actor))
    }

    /// The living actors whose feet are within `radius` of `center`, in order of id.
    pub fn actors_near(self, center: Vec3, radius: f32) -> Vec<ActorId> {
        let mut found = Vec::new();
        self.stores.bodies.find(&mut found, |crowd, agents| {
            crowd.within_radius(center, radius, agents)
        });
        found
    }

    /// Where a place truly is, unless it is an actor that has been removed. An agent goes by
    /// [`ActorView::locate`].
    pub fn locate(self, place: Place) -> Option<Vec3> {
        self.stores.actors.locate(place)
    }

    /// What answers rays: the game's physics during a step that has it, else the level.
    pub fn geometry(self) -> &'a dyn Geometry {
        self.physics.unwrap_or(self.stores.terrain.colliders())
    }

    /// The navmeshes, in the order of [`Catalog::meshes`].
    pub fn meshes(self) -> &'a [NavMesh] {
        self.stores.terrain.meshes()
    }

    /// The triangles of the level or of each of its pieces, then those of each loaded chunk.
    pub fn scenery(self) -> impl Iterator<Item = &'a Scenery> {
        self.stores.terrain.scenery()
    }

    /// The obstacles, volumes, links, doors and added scenery.
    pub fn fixtures(self) -> impl Iterator<Item = (FixtureId, &'a Fixture)> {
        self.stores.terrain.fixtures()
    }

    /// A door as it stands now, unless the fixture is gone or is no door.
    pub fn door(self, id: FixtureId) -> Option<&'a Door> {
        self.stores.terrain.door(id)
    }

    /// The shadows, lights and hiding places, oldest first.
    pub fn visibility_volumes(
        self,
    ) -> impl Iterator<Item = (VisibilityVolumeId, &'a VisibilityVolume)> {
        self.stores.senses.visibility.volumes()
    }

    /// The declared tasks that the game has yet to finish, oldest first. Read them after a restore,
    /// since their events are not sent again.
    pub fn running_tasks(self) -> impl Iterator<Item = &'a RunningTask> {
        self.stores.declared.tasks()
    }

    /// What everyone senses and remembers, and their attitudes.
    #[inline]
    pub fn perception(self) -> &'a Perception<ActorId> {
        &self.stores.senses.perception
    }

    /// Everyone's tags, attributes, effects and abilities.
    pub fn abilities(self) -> &'a System<ActorId> {
        &self.stores.abilities
    }

    /// The crowd. Each agent's `user_data` is its actor's [bits](ActorId::from_bits).
    pub fn crowd(self) -> &'a Crowd {
        &self.stores.bodies.crowd
    }
}
