//! The transforms that the plugin writes, and the game's changes to them.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use skirmish::glam::{self, Affine3, Mat3};
use skirmish::motion_warp::Pose;
use skirmish::{ActorView, Body, Game, Sim};

use crate::bindings::Binding;
use crate::blend::Blend;
use crate::convert::{WorldTransforms, rotation_of};
use crate::messages::{Cause, Problems};
use crate::{Skirmish, ToBevy};

/// Reads the game's changes to bodies that Skirmish moves. A changed position is a teleport.
pub(crate) fn read_simulated<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    locals: Query<&Transform>,
    placements: WorldTransforms,
    mut problems: Problems,
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for (&entity, binding) in &mut bindings.by_entity {
        let (Some((synced, _)), Ok(local)) = (binding.synced, locals.get(entity)) else {
            continue;
        };
        if synced == *local {
            continue;
        }
        let pose = placements.of(entity).map(|place| binding.actor.pose(place));
        let is_moved = synced.translation != local.translation;
        let taken = pose.and_then(|pose| apply_pose(sim, binding, pose, is_moved));
        // An invalid transform is overwritten later in the step.
        binding.synced = problems
            .report_once(entity, taken)
            .map(|pose| (*local, pose));
    }
}

fn apply_pose<G: Game>(
    sim: &mut Sim<G>,
    binding: &Binding,
    pose: Pose,
    is_moved: bool,
) -> Result<Pose, Cause> {
    match sim.actor(binding.id) {
        Some(actor) if !is_moved => {
            let turned = Pose::new(actor.position(), pose.yaw);
            sim.set_pose(binding.id, turned, actor.velocity())?;
            Ok(turned)
        }
        _ => Ok(sim.teleport(binding.id, pose).map(|()| pose)?),
    }
}

/// Interpolation starts from these poses, which come after any teleport or restore.
pub(crate) fn record_start_poses<G: Game>(mut skirmish: ResMut<Skirmish<G>>) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for binding in bindings.by_entity.values_mut() {
        binding.start = sim.actor(binding.id).map(ActorView::pose);
    }
}

/// Moves and turns `Simulated` bodies, and turns `Steered` ones.
pub(crate) fn write<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut transforms: ParamSet<(WorldTransforms, Query<&mut Transform>)>,
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for (&entity, binding) in &mut bindings.by_entity {
        binding.blend = None;
        let Some(actor) = sim.actor(binding.id) else {
            continue;
        };
        let (body, pose) = (actor.archetype().body, actor.pose());
        let parent = transforms.p0().of_parent(entity);
        let mut locals = transforms.p1();
        let Ok(mut local) = locals.get_mut(entity) else {
            continue;
        };
        let (start, height) = (binding.start.unwrap_or(pose), binding.actor.origin_height);
        let [from, to] = [start, pose].map(|pose| to_local(parent, pose, height));
        if std::mem::take(&mut binding.needs_placing) {
            (local.translation, local.rotation) = from;
        }
        match (body, binding.synced) {
            // The game has moved it since the step began. The next step reads that move.
            (Body::Simulated, Some((synced, _))) if synced != *local => {}
            // Left alone, so that the game can tip a corpse over.
            (Body::Simulated, Some((_, shown))) if shown == pose && parent.is_none() => {}
            (Body::Simulated, _) => {
                (local.translation, local.rotation) = to;
                binding.synced = Some((*local, pose));
                binding.blend = Some(Blend { from, to });
            }
            (Body::Steered, _) => {
                (local.rotation, binding.synced) = (to.1, None);
                let [from, to] = [from, to].map(|(_, rotation)| (local.translation, rotation));
                binding.blend = Some(Blend { from, to });
            }
            _ => binding.synced = None,
        }
    }
}

/// A pose as the translation and rotation of a child of `parent`.
pub(crate) fn to_local(parent: Option<Affine3>, pose: Pose, origin_height: f32) -> (Vec3, Quat) {
    let origin = pose.position + glam::Vec3::Y * origin_height;
    let inverse = parent.filter(|parent| parent.matrix3.determinant().is_normal());
    let Some(inverse) = inverse.map(|parent| parent.inverse()) else {
        return (origin.to_bevy(), rotation_of(pose.yaw));
    };
    // The parent may be tilted, stretched or mirrored, so the axes are made orthonormal again.
    let axes = inverse.matrix3 * Mat3::from_rotation_y(pose.yaw);
    let back = axes.z_axis.normalize();
    let right = axes.y_axis.cross(back).normalize();
    let rotation = glam::Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    (
        inverse.transform_point3(origin).to_bevy(),
        Quat::from_array(rotation.to_array()),
    )
}
