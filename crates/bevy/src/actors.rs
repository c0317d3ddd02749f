//! The components of an entity that is an actor.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use skirmish::glam::{self, Affine3};
use skirmish::motion_warp::Pose;
use skirmish::perception::Team;
use skirmish::{ActorId, ActorView, Game, Sim, SimError, Spawn};

use crate::convert::{rotation_of, yaw_of};
use crate::{NotLevelGeometry, ToBevy, ToSkirmish};

/// Makes an entity an AI agent, or a target for agents to sense and fight. The archetype decides
/// which, and its [`body`](skirmish::Body) decides who writes the `Transform`.
///
/// Removing it or despawning the entity removes the actor. Inserting a different one respawns the
/// actor. While the entity is disabled, so is [the actor](Sim::set_enabled).
#[doc(alias("Agent", "Pawn", "AIController"))]
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, NotLevelGeometry)]
pub struct Actor {
    origin: Origin,
    team: Option<Team>,
    patrol: Vec<Vec3>,
    pub(crate) origin_height: f32,
}

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Archetype(String),
    Existing(ActorId),
}

impl Actor {
    fn of(origin: Origin) -> Self {
        Self {
            origin,
            team: None,
            patrol: Vec::new(),
            origin_height: 0.0,
        }
    }

    /// A new actor of one of the `archetypes` of the data files.
    pub fn new(archetype: impl Into<String>) -> Self {
        Self::of(Origin::Archetype(archetype.into()))
    }

    /// Binds the entity to an actor that the simulation already has, as after a
    /// [restore](Sim::restore). Any other entity bound to that actor is unbound. An entity with the
    /// default `Transform` is moved to the actor.
    pub fn existing(id: ActorId) -> Self {
        Self::of(Origin::Existing(id))
    }

    /// Overrides the archetype's team for a new actor.
    pub fn team(self, team: Team) -> Self {
        let team = Some(team);
        Self { team, ..self }
    }

    /// Gives a new actor a patrol route, as points in the world.
    pub fn patrol(self, points: impl Into<Vec<Vec3>>) -> Self {
        let patrol = points.into();
        Self { patrol, ..self }
    }

    /// Sets the height of the entity's origin above its feet, in metres. Default 0. For a physics
    /// capsule, use half its height.
    pub fn origin_height(self, origin_height: f32) -> Self {
        Self {
            origin_height,
            ..self
        }
    }

    pub(crate) fn pose(&self, placement: Affine3) -> Pose {
        let feet = placement.translation - glam::Vec3::Y * self.origin_height;
        Pose::new(feet, yaw_of(placement))
    }

    pub(crate) fn existing_id(&self) -> Option<ActorId> {
        match self.origin {
            Origin::Existing(id) => Some(id),
            Origin::Archetype(_) => None,
        }
    }

    pub(crate) fn spawn_in<G: Game>(
        &self,
        sim: &mut Sim<G>,
        placement: Affine3,
    ) -> Result<ActorId, SimError> {
        let archetype = match &self.origin {
            Origin::Archetype(name) => name,
            Origin::Existing(id) => {
                return sim
                    .actor(*id)
                    .map(ActorView::id)
                    .ok_or(SimError::UnknownActor(*id));
            }
        };
        let pose = self.pose(placement);
        let mut spawn = Spawn::new(archetype, pose.position).yaw(pose.yaw);
        spawn.team = self.team;
        spawn.patrol = self
            .patrol
            .iter()
            .map(|point| point.to_skirmish())
            .collect();
        sim.spawn(spawn)
    }
}

/// The most used state of an actor. An entity has this component while its actor is in the
/// simulation. [`Skirmish::actor`](crate::Skirmish::actor) has the rest.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorState {
    /// Its id in the simulation.
    pub id: ActorId,
    /// Whether it is alive.
    pub is_alive: bool,
    /// Whether it crouches.
    pub is_crouched: bool,
    /// Its health, if the data files have such an attribute.
    pub health: Option<f32>,
    /// Its velocity, in metres a second.
    pub velocity: Vec3,
    /// The desired velocity for this step, in metres a second, for a body that the game moves.
    pub wanted_velocity: Vec3,
    /// The desired rotation at the end of this step.
    pub wanted_rotation: Quat,
    /// Whether the desired velocity and rotation come from root motion or a knock-back, and not
    /// from steering.
    pub is_driven: bool,
}

impl ActorState {
    pub(crate) fn of(actor: ActorView<'_>) -> Self {
        let wanted = actor.wanted();
        Self {
            id: actor.id(),
            is_alive: actor.is_alive(),
            is_crouched: actor.is_crouched(),
            health: actor.health(),
            velocity: actor.velocity().to_bevy(),
            wanted_velocity: wanted.velocity.to_bevy(),
            wanted_rotation: rotation_of(wanted.yaw),
            is_driven: wanted.is_driven,
        }
    }
}
