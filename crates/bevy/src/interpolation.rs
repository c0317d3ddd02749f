//! Draws actors between their last two steps.
//!
//! A transform is interpolated only from `PostUpdate` to the start of the next frame. The game's
//! logic therefore reads and changes the true one, and nothing drawn can reach the simulation.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::prelude::*;
use skirmish::Game;

use crate::Skirmish;

/// The entities that are interpolated now, each with its true transform and the one drawn.
#[derive(Resource, Default)]
pub(crate) struct Interpolated(Vec<(Entity, Transform, Transform)>);

pub(crate) fn apply<G: Game>(
    skirmish: Res<Skirmish<G>>,
    fixed: Res<Time<Fixed>>,
    frame: Res<Time<Virtual>>,
    mut transforms: Query<&mut Transform>,
    mut interpolated: ResMut<Interpolated>,
) {
    // If frames are a whole number of steps, as in a test, interpolation would only add a step of
    // lag.
    let step = fixed.timestep().as_nanos();
    if fixed.overstep().is_zero() && frame.delta().as_nanos().is_multiple_of(step) {
        return;
    }
    let fraction = fixed.overstep_fraction().min(1.0);
    let (actors, platforms) = (&skirmish.bindings.by_entity, &skirmish.bindings.platforms);
    let actors = actors
        .iter()
        .map(|(&entity, binding)| (entity, binding.blend));
    let platforms = platforms
        .iter()
        .map(|(&entity, binding)| (entity, binding.blend));
    for (entity, blend) in actors.chain(platforms) {
        if let (Some(blend), Ok(mut transform)) = (blend, transforms.get_mut(entity)) {
            let (actual, drawn) = (*transform, blend.apply(*transform, fraction));
            if transform.set_if_neq(drawn) {
                interpolated.0.push((entity, actual, drawn));
            }
        }
    }
}

/// Restores the true transforms, but keeps any change that the game has made since they were drawn.
pub(crate) fn undo(
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
    mut interpolated: ResMut<Interpolated>,
) {
    for (entity, actual, drawn) in interpolated.0.drain(..) {
        let Ok(mut transform) = transforms.get_mut(entity) else {
            continue;
        };
        let is_as_drawn = transform.translation.cmpeq(drawn.translation);
        transform.translation =
            Vec3::select(is_as_drawn, actual.translation, transform.translation);
        if transform.rotation == drawn.rotation {
            transform.rotation = actual.rotation;
        }
    }
}
