//! Transforms to poses, and poses to transforms.

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::*;
use skirmish::motion_warp::Pose;
use skirmish::{ActorView, Body, Game, Sim};

use crate::actors::Link;
use crate::convert::{placement_of, yaw_of};
use crate::messages::{Problems, Refusal};
use crate::{Actor, Skirmish, ToBevy};

/// Takes in the game's changes to bodies that Skirmish moves: a new place is a teleport.
pub(crate) fn read_simulated<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    locals: Query<&Transform>,
    transforms: TransformHelper,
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
        let pose = placement_of(&transforms, entity).map(|placement| link.actor.pose(placement));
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

/// Takes in where the game has put `External` and `Steered` bodies.
pub(crate) fn read_game_moved<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    time: Res<Time>,
    present: Query<(), With<Actor>>,
    transforms: TransformHelper,
    mut problems: Problems,
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for (&entity, link) in &roster.links {
        let Some((body, before)) = sim.actor(link.id).map(body_and_pose) else {
            continue;
        };
        // One that was despawned since the step began leaves with the next.
        if body == Body::Simulated || !present.contains(entity) {
            continue;
        }
        let taken = placement_of(&transforms, entity).and_then(|placement| {
            let pose = link.actor.pose(placement);
            let velocity = (pose.position - before.position) / time.delta_secs();
            Ok(sim.set_pose(link.id, pose, velocity)?)
        });
        problems.unless_refused(entity, taken);
    }
}

/// Moves and turns `Simulated` bodies, and turns `Steered` ones.
pub(crate) fn write<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    parents: Query<&ChildOf>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for (&entity, link) in &mut roster.links {
        let Some((body, pose)) = sim.actor(link.id).map(body_and_pose) else {
            continue;
        };
        let parent = parents.get(entity).ok();
        let parent = parent.and_then(|link| placement_of(&transforms.p0(), link.parent()).ok());
        let mut locals = transforms.p1();
        let Ok(mut local) = locals.get_mut(entity) else {
            continue;
        };
        let (translation, rotation) = seen_from(parent, pose, link.actor.origin_height);
        match (body, link.agreed) {
            // The game has moved it since the step began, which the next step takes in.
            (Body::Simulated, Some((agreed, _))) if agreed != *local => {}
            // Left alone, so that the game can tip a corpse over.
            (Body::Simulated, Some((_, shown))) if shown == pose && parent.is_none() => {}
            (Body::Simulated, _) => {
                (local.translation, local.rotation) = (translation, rotation);
                link.agreed = Some((*local, pose));
            }
            (Body::Steered, _) => (local.rotation, link.agreed) = (rotation, None),
            _ => link.agreed = None,
        }
    }
}

fn body_and_pose(actor: ActorView<'_>) -> (Body, Pose) {
    (actor.archetype().body, actor.pose())
}

/// A pose as the translation and rotation of a child of an upright `parent`.
fn seen_from(parent: Option<Affine3A>, pose: Pose, origin_height: f32) -> (Vec3, Quat) {
    let origin = pose.position.to_bevy() + Vec3::Y * origin_height;
    match parent {
        None => (origin, Quat::from_rotation_y(pose.yaw)),
        Some(parent) => (
            parent.inverse().transform_point3(origin),
            Quat::from_rotation_y(pose.yaw - yaw_of(parent)),
        ),
    }
}
