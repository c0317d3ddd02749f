//! The poses and velocities of the bodies that the game moves.
//!
//! A frame holds any number of fixed steps, so a move that was made outside them is divided by the
//! time of its frames, and not by that of the step which happens to see it.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Time, Virtual};
use skirmish::glam::Vec3;
use skirmish::{ActorView, Body, Game};

use crate::convert::Placements;
use crate::messages::Problems;
use crate::{Actor, Skirmish};

/// A body that reaches this many metres a second all at once was put in its new place.
const TELEPORT_SPEED: f32 = 100.0;

/// These have a schedule each, so that no system of the game's can run on the wrong side of them.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepBoundary {
    /// After `FixedFirst`, in which physics plugins undo their own interpolation.
    Start,
    End,
}

#[derive(Default)]
pub(crate) struct Motion {
    /// The feet at the end of the last fixed step.
    end: Option<Vec3>,
    /// How far it was moved between that step and this one.
    between_steps: Vec3,
    /// The velocity of such moves, which holds for every step of the frame.
    frame_velocity: Vec3,
    /// The position that the simulation was last given.
    given: Option<Vec3>,
    speed: f32,
}

impl Motion {
    /// `seconds` is the time of the frames that have ended since the last step.
    fn start_step(&mut self, feet: Option<Vec3>, seconds: f32) {
        let moved = feet
            .zip(self.end)
            .map_or(Vec3::ZERO, |(feet, end)| feet - end);
        self.between_steps = Vec3::ZERO;
        if seconds > 0.0 {
            (self.between_steps, self.frame_velocity) = (moved, moved / seconds);
        } else if moved != Vec3::ZERO {
            self.frame_velocity = Vec3::ZERO;
        }
    }

    /// The velocity of a move from the simulation's position to `feet`, or `None` for a teleport.
    fn velocity(&mut self, before: Vec3, feet: Vec3, dt: f32) -> Option<Vec3> {
        // A restore, or the game's own call to teleport it, has accounted for the move.
        if self.given.replace(feet) != Some(before) {
            (self.between_steps, self.frame_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        let velocity = (feet - before - self.between_steps) / dt + self.frame_velocity;
        let last_speed = std::mem::replace(&mut self.speed, velocity.length());
        if self.speed > TELEPORT_SPEED.max(2.0 * last_speed) {
            self.frame_velocity = Vec3::ZERO;
            return None;
        }
        Some(velocity)
    }
}

fn is_moved_by_game(actor: &ActorView<'_>) -> bool {
    actor.archetype().body != Body::Simulated
}

fn visit_feet<G: Game>(
    skirmish: &mut Skirmish<G>,
    placements: &Placements,
    mut visit: impl FnMut(&mut Motion, Option<Vec3>),
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for (&entity, link) in &mut roster.links {
        if sim.actor(link.id).filter(is_moved_by_game).is_some() {
            let pose = placements.of(entity).map(|place| link.actor.pose(place));
            visit(&mut link.motion, pose.ok().map(|pose| pose.position));
        }
    }
}

pub(crate) fn start_step<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    placements: Placements,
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

pub(crate) fn end_step<G: Game>(mut skirmish: ResMut<Skirmish<G>>, placements: Placements) {
    visit_feet(&mut skirmish, &placements, |motion, feet| motion.end = feet);
}

/// Takes in where the game has put `External` and `Steered` bodies.
pub(crate) fn read<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    time: Res<Time>,
    present: Query<(), With<Actor>>,
    placements: Placements,
    mut problems: Problems,
) {
    let Some((sim, roster)) = skirmish.sim_and_roster() else {
        return;
    };
    for (&entity, link) in &mut roster.links {
        let actor = sim.actor(link.id).filter(is_moved_by_game);
        // One that was despawned since the step began leaves with the next.
        let (Some(before), true) = (actor.map(ActorView::position), present.contains(entity))
        else {
            continue;
        };
        let taken = placements.of(entity).and_then(|placement| {
            let (pose, dt) = (link.actor.pose(placement), time.delta_secs());
            match link.motion.velocity(before, pose.position, dt) {
                Some(velocity) => sim.set_pose(link.id, pose, velocity)?,
                None => sim.teleport(link.id, pose)?,
            }
            Ok(())
        });
        problems.unless_refused(entity, taken);
    }
}
