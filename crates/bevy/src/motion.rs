//! Reads the poses of the bodies that the game moves.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Time, Virtual};
use skirmish::glam::Vec3;
use skirmish::{ActorView, Body, Game};

use crate::convert::WorldTransforms;
use crate::messages::Problems;
use crate::velocity::VelocityTracker;
use crate::{Actor, Skirmish};

/// Each is a schedule of its own, so that none of the game's systems can run on the wrong side of
/// it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepBoundary {
    /// After `FixedFirst`, in which physics plugins undo their own interpolation.
    Start,
    End,
}

fn is_moved_by_game(actor: &ActorView<'_>) -> bool {
    actor.archetype().body != Body::Simulated
}

fn visit_feet<G: Game>(
    skirmish: &mut Skirmish<G>,
    placements: &WorldTransforms,
    mut visit: impl FnMut(&mut VelocityTracker, Option<Vec3>),
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for (&entity, binding) in &mut bindings.by_entity {
        if sim.actor(binding.id).filter(is_moved_by_game).is_some() {
            let pose = placements.of(entity).map(|place| binding.actor.pose(place));
            visit(&mut binding.motion, pose.ok().map(|pose| pose.position));
        }
    }
}

pub(crate) fn start_step<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    placements: WorldTransforms,
    time: Res<Time<Virtual>>,
    mut last_frame_start: Local<Duration>,
) {
    // This frame's `Update` is yet to come, so its time does not count.
    let frame_start = time.elapsed().saturating_sub(time.delta());
    let passed = frame_start.saturating_sub(std::mem::replace(&mut last_frame_start, frame_start));
    visit_feet(&mut skirmish, &placements, |motion, feet| {
        motion.start_step(feet, passed.as_secs_f32());
    });
}

pub(crate) fn end_step<G: Game>(mut skirmish: ResMut<Skirmish<G>>, placements: WorldTransforms) {
    visit_feet(&mut skirmish, &placements, |motion, feet| motion.end = feet);
}

/// Reads the poses of `External` and `Steered` bodies, which the game moves.
pub(crate) fn read<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    time: Res<Time>,
    present: Query<(), With<Actor>>,
    placements: WorldTransforms,
    mut problems: Problems,
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for (&entity, binding) in &mut bindings.by_entity {
        let actor = sim.actor(binding.id).filter(is_moved_by_game);
        // An entity that was despawned during this step is removed in the next.
        let (Some(before), true) = (actor.map(ActorView::position), present.contains(entity))
        else {
            continue;
        };
        let taken = placements.of(entity).and_then(|placement| {
            let (pose, dt) = (binding.actor.pose(placement), time.delta_secs());
            match binding.motion.velocity(before, pose.position, dt) {
                Some(velocity) => sim.set_pose(binding.id, pose, velocity)?,
                None => sim.teleport(binding.id, pose)?,
            }
            Ok(())
        });
        problems.report_once(entity, taken);
    }
}
