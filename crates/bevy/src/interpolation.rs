//! Draws actors between their last two steps.
//!
//! A transform is interpolated only from `PostUpdate` to the start of the next frame. The game's
//! logic therefore reads and changes the true one, and nothing drawn can reach the simulation.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::prelude::*;
use skirmish::Game;

use crate::Skirmish;

/// An entity's translation and rotation at the start and at the end of the last step.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub from: (Vec3, Quat),
    pub to: (Vec3, Quat),
}

impl Blend {
    /// Whatever the game has changed since the step is drawn as the game left it.
    fn apply(self, mut transform: Transform, fraction: f32) -> Transform {
        let Self { from, to } = self;
        if transform.translation == to.0 && from.0 != to.0 {
            transform.translation = from.0 + (to.0 - from.0) * fraction;
        }
        if transform.rotation == to.1 && from.1 != to.1 {
            transform.rotation = from.1.lerp(to.1, fraction);
        }
        transform
    }
}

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
    // Frames that are made of whole steps, as in a test, are smooth without lagging a step behind.
    let step = fixed.timestep().as_nanos();
    if fixed.overstep().is_zero() && frame.delta().as_nanos().is_multiple_of(step) {
        return;
    }
    let fraction = fixed.overstep_fraction().min(1.0);
    for (&entity, link) in &skirmish.roster.links {
        if let (Some(blend), Ok(mut transform)) = (link.blend, transforms.get_mut(entity)) {
            let (actual, drawn) = (*transform, blend.apply(*transform, fraction));
            if transform.set_if_neq(drawn) {
                interpolated.0.push((entity, actual, drawn));
            }
        }
    }
}

/// What the game has changed since it was drawn stays changed.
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
