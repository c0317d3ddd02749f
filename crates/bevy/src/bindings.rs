//! Which entity is bound to which actor.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::archetype::Archetypes;
use bevy_ecs::component::Components;
use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::prelude::*;
use skirmish::glam::Affine3;
use skirmish::motion_warp::Pose;
use skirmish::{ActorId, Game, PlatformId, Sim};

use crate::Actor;
use crate::blend::Blend;
use crate::messages::Cause;
use crate::velocity::VelocityTracker;

/// Binds one entity to its actor.
pub(crate) struct Binding {
    pub id: ActorId,
    pub actor: Actor,
    /// The transform as it was last written or read, and the matching pose.
    pub synced: Option<(Transform, Pose)>,
    /// Its pose as the last step began.
    pub start: Option<Pose>,
    pub blend: Option<Blend>,
    pub motion: VelocityTracker,
    /// Whether the entity must still be moved to its existing actor.
    pub needs_placing: bool,
    is_disabled: bool,
}

impl Binding {
    pub fn new(id: ActorId, actor: Actor, placement: Affine3) -> Self {
        Self {
            id,
            needs_placing: actor.existing_id().is_some() && placement == Affine3::IDENTITY,
            actor,
            synced: None,
            start: None,
            blend: None,
            motion: VelocityTracker::default(),
            is_disabled: false,
        }
    }

    /// Disables or enables the actor to match its entity. This runs in every step, since a restore
    /// may have changed the actor.
    pub fn set_disabled<G: Game>(
        &mut self,
        sim: &mut Sim<G>,
        is_disabled: bool,
        placement: impl FnOnce() -> Result<Affine3, Cause>,
    ) -> Result<(), Cause> {
        let is_back = std::mem::replace(&mut self.is_disabled, is_disabled) && !is_disabled;
        // Teleport it, so that nobody senses it at its old position. A `Simulated` body's transform
        // is read after this.
        if is_back && self.synced.is_none() && !self.needs_placing {
            sim.teleport(self.id, self.actor.pose(placement()?))?;
        }
        Ok(sim.set_enabled(self.id, !is_disabled)?)
    }
}

/// Binds one entity to its platform.
pub(crate) struct PlatformBinding {
    pub id: PlatformId,
    /// Its pose as the step began.
    pub start: Option<Pose>,
    pub blend: Option<Blend>,
}

#[derive(Default)]
pub(crate) struct Bindings {
    pub platforms: BTreeMap<Entity, PlatformBinding>,
    pub by_entity: BTreeMap<Entity, Binding>,
    pub entities: BTreeMap<ActorId, Entity>,
    /// Entities that failed to spawn. They are retried when they or the data files change.
    pub refused: EntityHashSet,
    /// Removed actors, which stay in `entities` until their last step's events have been sent.
    departed: Vec<(ActorId, Entity)>,
}

impl Bindings {
    pub fn forget_departed(&mut self) {
        for (id, entity) in self.departed.drain(..) {
            let is_back = self
                .by_entity
                .get(&entity)
                .is_some_and(|binding| binding.id == id);
            if !is_back && self.entities.get(&id) == Some(&entity) {
                self.entities.remove(&id);
            }
        }
    }

    pub fn knows(&self, entity: Entity) -> bool {
        self.by_entity.contains_key(&entity) || self.refused.contains(&entity)
    }

    /// Removes the bindings that are out of date, and returns their entities.
    pub fn remove_stale<G: Game>(&mut self, sim: &mut Sim<G>, actors: &Actors) -> Vec<Entity> {
        let claims = actors.enabled.iter();
        let claims = claims.filter(|(entity, actor)| {
            actor.existing_id().is_some() && (actor.is_changed() || !self.knows(*entity))
        });
        let claimed: BTreeSet<_> = claims
            .filter_map(|(_, actor)| actor.existing_id())
            .collect();
        let mut removed = Vec::new();
        self.by_entity.retain(|&entity, binding| {
            let is_wanted = match actors.enabled.get(entity) {
                Ok((_, actor)) => {
                    !(actor.is_changed() || binding.is_disabled) || *actor == binding.actor
                }
                Err(_) => actors.is_disabled(entity),
            };
            let is_claimed = claimed.contains(&binding.id);
            if is_wanted && !is_claimed && sim.actor(binding.id).is_some() {
                return true;
            }
            if !is_claimed {
                sim.despawn(binding.id);
            }
            if is_wanted {
                self.refused.insert(entity);
            }
            self.departed.push((binding.id, entity));
            removed.push(entity);
            false
        });
        let is_unchanged = |entity: &Entity| match actors.enabled.get(*entity) {
            Ok((_, actor)) => !actor.is_changed(),
            Err(_) => false,
        };
        self.refused.retain(is_unchanged);
        removed
    }
}

#[derive(SystemParam)]
pub(crate) struct Actors<'w, 's> {
    pub enabled: Query<'w, 's, (Entity, Ref<'static, Actor>)>,
    entities: &'w Entities,
    archetypes: &'w Archetypes,
    components: &'w Components,
}

impl Actors<'_, '_> {
    /// Whether the entity has an `Actor` that queries skip. A game can add its own disabling
    /// components, so a query cannot test this.
    pub fn is_disabled(&self, entity: Entity) -> bool {
        let has_actor = || {
            let location = self.entities.get_spawned(entity).ok()?;
            let archetype = self.archetypes.get(location.archetype_id)?;
            Some(archetype.contains(self.components.component_id::<Actor>()?))
        };
        !self.enabled.contains(entity) && has_actor() == Some(true)
    }
}
