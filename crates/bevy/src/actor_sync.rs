//! Spawns and removes actors to match their entities, and updates [`ActorState`].

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use skirmish::glam::Affine3;
use skirmish::{ActorId, Game};

use crate::bindings::{Actors, Binding};
use crate::convert::{WorldTransforms, rotation_of};
use crate::messages::{Cause, Problems};
use crate::{Actor, ActorState, Problem, Skirmish, ToBevy};

pub(crate) fn sync<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    actors: Actors,
    placements: WorldTransforms,
    mut commands: Commands,
    mut problems: Problems,
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for entity in bindings.remove_stale(sim, &actors) {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_remove::<ActorState>();
        }
    }
    let enabled = actors.enabled.iter();
    let mut new: Vec<_> = enabled
        .filter(|(entity, _)| !bindings.knows(*entity))
        .collect();
    // Sorted, so that ids do not depend on which other components the entities have.
    new.sort_by_key(|(entity, _)| entity.index());
    for (entity, actor) in new {
        let entered: Result<_, Cause> = placements
            .of(entity)
            .and_then(|placement| Ok((actor.spawn_in(sim, placement)?, placement)));
        match entered {
            Ok((id, placement)) => {
                let binding = Binding::new(id, Actor::clone(&actor), placement);
                bindings.by_entity.insert(entity, binding);
                bindings.entities.insert(id, entity);
                if let Some(view) = sim.actor(id) {
                    commands.entity(entity).try_insert(ActorState::of(view));
                }
            }
            Err(cause) => {
                bindings.refused.insert(entity);
                problems.report(Problem::new(Some(entity), cause));
            }
        }
    }
    for (&entity, binding) in &mut bindings.by_entity {
        let outcome =
            binding.set_disabled(sim, actors.is_disabled(entity), || placements.of(entity));
        problems.report_once(entity, outcome);
    }
}

/// Gives an entity to an actor that the simulation has added by itself.
pub(crate) fn spawn_summoned<G: Game>(
    skirmish: &mut Skirmish<G>,
    id: ActorId,
    commands: &mut Commands,
) {
    let Some(view) = skirmish.sim().and_then(|sim| sim.actor(id)) else {
        return;
    };
    let (pose, state, actor) = (view.pose(), ActorState::of(view), Actor::existing(id));
    let transform =
        Transform::from_translation(pose.position.to_bevy()).with_rotation(rotation_of(pose.yaw));
    let entity = commands.spawn((actor.clone(), state, transform)).id();
    let binding = Binding::new(id, actor, Affine3::from_translation(pose.position));
    skirmish.bindings.by_entity.insert(entity, binding);
    skirmish.bindings.entities.insert(id, entity);
}

pub(crate) fn publish<G: Game>(skirmish: Res<Skirmish<G>>, mut states: Query<&mut ActorState>) {
    let Some(sim) = skirmish.sim() else {
        return;
    };
    for (entity, binding) in &skirmish.bindings.by_entity {
        if let (Ok(mut state), Some(actor)) = (states.get_mut(*entity), sim.actor(binding.id)) {
            state.set_if_neq(ActorState::of(actor));
        }
    }
}
