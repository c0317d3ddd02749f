//! The transforms that the plugin writes, and the game's changes to them.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use skirmish::glam::{self, Affine3, Mat3};
use skirmish::motion_warp::Pose;
use skirmish::{ActorView, Body, Game, Sim};

use crate::actors::Link;
use crate::convert::{Placements, rotation_of};
use crate::interpolation::Blend;
use crate::messages::{Problems, Refusal};
use crate::{Skirmish, ToBevy};

/// Takes in the game's changes to bodies that Skirmish moves: a new place is a teleport.
pub(crate) fn read_simulated<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    locals: Query<&Transform>,
    placements: Placements,
    mut problems: Problems,
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for (&entity, link) in &mut roster.links {
        let (Some((agreed, _)), Ok(local)) = (link.agreed, locals.get(entity)) else {
            continue;
        };
        if agreed == *local {
            continue;
        }
        let pose = placements.of(entity).map(|place| link.actor.pose(place));
        let is_moved = agreed.translation != local.translation;
        let taken = pose.and_then(|pose| impose(sim, link, pose, is_moved));
        // A transform that is refused is then written over.
        link.agreed = problems
            .unless_refused(entity, taken)
            .map(|pose| (*local, pose));
    }
}

fn impose<G: Game>(
    sim: &mut Sim<G>,
    link: &Link,
    pose: Pose,
    is_moved: bool,
) -> Result<Pose, Refusal> {
    match sim.actor(link.id) {
        Some(actor) if !is_moved => {
            let turned = Pose::new(actor.position(), pose.yaw);
            sim.set_pose(link.id, turned, actor.velocity())?;
            Ok(turned)
        }
        _ => Ok(sim.teleport(link.id, pose).map(|()| pose)?),
    }
}

/// Interpolation starts from these poses, which come after any teleport or restore.
pub(crate) fn note_starts<G: Game>(mut skirmish: ResMut<Skirmish<G>>) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for link in roster.links.values_mut() {
        link.start = sim.actor(link.id).map(ActorView::pose);
    }
}

/// Moves and turns `Simulated` bodies, and turns `Steered` ones.
pub(crate) fn write<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut transforms: ParamSet<(Placements, Query<&mut Transform>)>,
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for (&entity, link) in &mut roster.links {
        link.blend = None;
        let Some(actor) = sim.actor(link.id) else {
            continue;
        };
        let (body, pose) = (actor.archetype().body, actor.pose());
        let parent = transforms.p0().of_parent(entity);
        let mut locals = transforms.p1();
        let Ok(mut local) = locals.get_mut(entity) else {
            continue;
        };
        let (start, height) = (link.start.unwrap_or(pose), link.actor.origin_height);
        let [from, to] = [start, pose].map(|pose| seen_from(parent, pose, height));
        if std::mem::take(&mut link.needs_placing) {
            (local.translation, local.rotation) = from;
        }
        match (body, link.agreed) {
            // The game has moved it since the step began, which the next step takes in.
            (Body::Simulated, Some((agreed, _))) if agreed != *local => {}
            // Left alone, so that the game can tip a corpse over.
            (Body::Simulated, Some((_, shown))) if shown == pose && parent.is_none() => {}
            (Body::Simulated, _) => {
                (local.translation, local.rotation) = to;
                link.agreed = Some((*local, pose));
                link.blend = Some(Blend { from, to });
            }
            (Body::Steered, _) => {
                (local.rotation, link.agreed) = (to.1, None);
                let [from, to] = [from, to].map(|(_, rotation)| (local.translation, rotation));
                link.blend = Some(Blend { from, to });
            }
            _ => link.agreed = None,
        }
    }
}

/// A pose as the translation and rotation of a child of `parent`.
fn seen_from(parent: Option<Affine3>, pose: Pose, origin_height: f32) -> (Vec3, Quat) {
    let origin = pose.position + glam::Vec3::Y * origin_height;
    let inverse = parent.filter(|parent| parent.matrix3.determinant().is_normal());
    let Some(inverse) = inverse.map(|parent| parent.inverse()) else {
        return (origin.to_bevy(), rotation_of(pose.yaw));
    };
    // The parent may be tilted, stretched or mirrored, so the axes are made square again.
    let axes = inverse.matrix3 * Mat3::from_rotation_y(pose.yaw);
    let back = axes.z_axis.normalize();
    let right = axes.y_axis.cross(back).normalize();
    let rotation = glam::Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    (
        inverse.transform_point3(origin).to_bevy(),
        Quat::from_array(rotation.to_array()),
    )
}
