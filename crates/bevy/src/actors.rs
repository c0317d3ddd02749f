//! Entities as actors: their components, and their coming and going.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::archetype::Archetypes;
use bevy_ecs::component::Components;
use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use skirmish::glam::{self, Affine3};
use skirmish::motion_warp::Pose;
use skirmish::perception::Team;
use skirmish::{ActorId, ActorView, Game, Sim, SimError, Spawn};

use crate::convert::{Placements, rotation_of, yaw_of};
use crate::interpolation::Blend;
use crate::messages::{Problems, Refusal};
use crate::motion::Motion;
use crate::{NotLevelGeometry, Problem, Skirmish, ToBevy, ToSkirmish};

/// Makes an entity an agent, or someone for agents to sense and fight. Its archetype says which,
/// and its archetype's [`body`](skirmish::Body) says who writes the `Transform`.
///
/// Removing it or despawning the entity removes the actor. Inserting a different one starts the
/// actor afresh. While the entity is disabled, so is [the actor](Sim::set_enabled).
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

    /// An actor that the simulation already has, as after a [restore](Sim::restore). Any other
    /// entity that stood for it lets go. An entity with the default `Transform` is put where the
    /// actor is.
    pub fn existing(id: ActorId) -> Self {
        Self::of(Origin::Existing(id))
    }

    /// Puts a new actor in this team, in place of its archetype's.
    pub fn team(self, team: Team) -> Self {
        let team = Some(team);
        Self { team, ..self }
    }

    /// Gives a new actor a patrol route, as points in the world.
    pub fn patrol(self, points: impl Into<Vec<Vec3>>) -> Self {
        let patrol = points.into();
        Self { patrol, ..self }
    }

    /// Sets how many metres the entity's origin is above its feet, in place of 0. That of a
    /// physics capsule is at half its height.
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

    fn existing_id(&self) -> Option<ActorId> {
        match self.origin {
            Origin::Existing(id) => Some(id),
            Origin::Archetype(_) => None,
        }
    }

    fn enter<G: Game>(&self, sim: &mut Sim<G>, placement: Affine3) -> Result<ActorId, SimError> {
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

/// What most games read of an actor. An entity has it while its actor is in the simulation;
/// [`Skirmish::actor`] has the rest.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorState {
    /// What the simulation knows it by.
    pub id: ActorId,
    /// Whether it is not dead.
    pub is_alive: bool,
    /// Its health, if the data files have such an attribute.
    pub health: Option<f32>,
    /// In metres a second.
    pub velocity: Vec3,
    /// How Skirmish would move it in this step, in metres a second, for a body that the game moves.
    pub wanted_velocity: Vec3,
    /// How Skirmish would have it face at the end of this step.
    pub wanted_rotation: Quat,
    /// Whether a montage's root motion or a knock-back decides those two, and not steering.
    pub is_driven: bool,
}

impl ActorState {
    fn of(actor: ActorView<'_>) -> Self {
        let wanted = actor.wanted();
        Self {
            id: actor.id(),
            is_alive: actor.is_alive(),
            health: actor.health(),
            velocity: actor.velocity().to_bevy(),
            wanted_velocity: wanted.velocity.to_bevy(),
            wanted_rotation: rotation_of(wanted.yaw),
            is_driven: wanted.is_driven,
        }
    }
}

/// Ties one entity to its actor.
pub(crate) struct Link {
    pub id: ActorId,
    pub actor: Actor,
    /// The transform as it was last written or read, and the pose that it stood for.
    pub agreed: Option<(Transform, Pose)>,
    /// Its pose as the last step began.
    pub start: Option<Pose>,
    pub blend: Option<Blend>,
    pub motion: Motion,
    /// Whether the entity has yet to be put where its actor already is.
    pub needs_placing: bool,
    is_disabled: bool,
}

impl Link {
    fn new(id: ActorId, actor: Actor, placement: Affine3) -> Self {
        Self {
            id,
            needs_placing: actor.existing_id().is_some() && placement == Affine3::IDENTITY,
            actor,
            agreed: None,
            start: None,
            blend: None,
            motion: Motion::default(),
            is_disabled: false,
        }
    }

    /// Disables or enables the actor with its entity. It is asked anew in each step, since a
    /// restore may have changed it.
    fn set_disabled<G: Game>(
        &mut self,
        sim: &mut Sim<G>,
        is_disabled: bool,
        placement: impl FnOnce() -> Result<Affine3, Refusal>,
    ) -> Result<(), Refusal> {
        let is_back = std::mem::replace(&mut self.is_disabled, is_disabled) && !is_disabled;
        // Nobody may sense it where it was. A `Simulated` body's transform is read after this.
        if is_back && self.agreed.is_none() && !self.needs_placing {
            sim.teleport(self.id, self.actor.pose(placement()?))?;
        }
        Ok(sim.set_enabled(self.id, !is_disabled)?)
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    pub links: BTreeMap<Entity, Link>,
    pub entities: BTreeMap<ActorId, Entity>,
    /// Not tried again until they or the data files change.
    pub refused: EntityHashSet,
    /// Kept in `entities` until the events of their last step have been told.
    departed: Vec<(ActorId, Entity)>,
}

impl Roster {
    pub fn forget_departed(&mut self) {
        for (id, entity) in self.departed.drain(..) {
            let is_back = self.links.get(&entity).is_some_and(|link| link.id == id);
            if !is_back && self.entities.get(&id) == Some(&entity) {
                self.entities.remove(&id);
            }
        }
    }

    fn knows(&self, entity: Entity) -> bool {
        self.links.contains_key(&entity) || self.refused.contains(&entity)
    }

    /// Cuts the links that no longer hold, and returns their entities.
    fn dismiss<G: Game>(&mut self, sim: &mut Sim<G>, actors: &Actors) -> Vec<Entity> {
        let claims = actors.enabled.iter();
        let claims = claims.filter(|(entity, actor)| {
            actor.existing_id().is_some() && (actor.is_changed() || !self.knows(*entity))
        });
        let claimed: BTreeSet<_> = claims
            .filter_map(|(_, actor)| actor.existing_id())
            .collect();
        let mut dismissed = Vec::new();
        self.links.retain(|&entity, link| {
            let is_wanted = match actors.enabled.get(entity) {
                Ok((_, actor)) => !(actor.is_changed() || link.is_disabled) || *actor == link.actor,
                Err(_) => actors.is_disabled(entity),
            };
            let is_claimed = claimed.contains(&link.id);
            if is_wanted && !is_claimed && sim.actor(link.id).is_some() {
                return true;
            }
            if !is_claimed {
                sim.despawn(link.id);
            }
            if is_wanted {
                self.refused.insert(entity);
            }
            self.departed.push((link.id, entity));
            dismissed.push(entity);
            false
        });
        let is_unchanged = |entity: &Entity| match actors.enabled.get(*entity) {
            Ok((_, actor)) => !actor.is_changed(),
            Err(_) => false,
        };
        self.refused.retain(is_unchanged);
        dismissed
    }
}

#[derive(SystemParam)]
pub(crate) struct Actors<'w, 's> {
    enabled: Query<'w, 's, (Entity, Ref<'static, Actor>)>,
    entities: &'w Entities,
    archetypes: &'w Archetypes,
    components: &'w Components,
}

impl Actors<'_, '_> {
    /// Whether it has an `Actor` that queries do not see. A game can have disabling components of
    /// its own, so no query could ask that.
    fn is_disabled(&self, entity: Entity) -> bool {
        let has_actor = || {
            let location = self.entities.get_spawned(entity).ok()?;
            let archetype = self.archetypes.get(location.archetype_id)?;
            Some(archetype.contains(self.components.component_id::<Actor>()?))
        };
        !self.enabled.contains(entity) && has_actor() == Some(true)
    }
}

pub(crate) fn take_in<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    actors: Actors,
    placements: Placements,
    mut commands: Commands,
    mut problems: Problems,
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for entity in roster.dismiss(sim, &actors) {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_remove::<ActorState>();
        }
    }
    let enabled = actors.enabled.iter();
    let mut new: Vec<_> = enabled
        .filter(|(entity, _)| !roster.knows(*entity))
        .collect();
    // Ids then do not depend on which other components the entities have.
    new.sort_by_key(|(entity, _)| entity.index());
    for (entity, actor) in new {
        let entered: Result<_, Refusal> = placements
            .of(entity)
            .and_then(|placement| Ok((actor.enter(sim, placement)?, placement)));
        match entered {
            Ok((id, placement)) => {
                let link = Link::new(id, Actor::clone(&actor), placement);
                roster.links.insert(entity, link);
                roster.entities.insert(id, entity);
                if let Some(view) = sim.actor(id) {
                    commands.entity(entity).try_insert(ActorState::of(view));
                }
            }
            Err(cause) => {
                roster.refused.insert(entity);
                problems.report(Problem::new(Some(entity), cause));
            }
        }
    }
    for (&entity, link) in &mut roster.links {
        let outcome = link.set_disabled(sim, actors.is_disabled(entity), || placements.of(entity));
        problems.unless_refused(entity, outcome);
    }
}

pub(crate) fn publish<G: Game>(skirmish: Res<Skirmish<G>>, mut states: Query<&mut ActorState>) {
    let Some(sim) = skirmish.sim() else {
        return;
    };
    for (entity, link) in &skirmish.roster.links {
        if let (Ok(mut state), Some(actor)) = (states.get_mut(*entity), sim.actor(link.id)) {
            state.set_if_neq(ActorState::of(actor));
        }
    }
}
