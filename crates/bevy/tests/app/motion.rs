//! The velocity of a body that the game moves.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use skirmish::motion_warp::Pose;
use skirmish_bevy::prelude::*;

use crate::stage::{Stage, assert_near};

/// The lengths of frames, in steps: faster than the steps, slower, and uneven.
pub const FRAMES: [&[f32]; 3] = [&[0.37], &[1.6], &[0.2, 2.7, 0.9, 0.4, 1.1]];

#[derive(Resource, Default)]
struct Velocities(Vec<Vec3>);

/// The velocity in each step, once a player is under way that `schedule` moves at `speed`.
fn velocities(schedule: impl ScheduleLabel, frames: &[f32], speed: f32) -> Vec<Vec3> {
    let mut stage = Stage::new();
    stage.actor("Player", 0.0, 0.0);
    let walk = move |time: Res<Time>, mut player: Single<&mut Transform, With<Actor>>| {
        player.translation.x += speed * time.delta_secs();
    };
    let record = |state: Single<&ActorState>, mut all: ResMut<Velocities>| {
        all.0.push(state.velocity);
    };
    stage
        .init_resource::<Velocities>()
        .add_systems(schedule, walk)
        .add_systems(FixedLast, record);
    for &steps in frames.iter().cycle().take(40) {
        stage.frame(steps);
    }
    stage.world().resource::<Velocities>().0[4..].to_vec()
}

#[test]
fn a_body_has_its_true_velocity_in_every_step_wherever_it_is_moved() {
    for schedule in [Update.intern(), FixedPostUpdate.intern()] {
        for frames in FRAMES {
            for velocity in velocities(schedule, frames, 3.0) {
                assert_near(velocity, Vec3::X * 3.0, 0.01);
            }
        }
    }
}

#[test]
fn a_very_fast_body_is_not_taken_for_one_that_teleports() {
    for velocity in velocities(Update, &[0.37], 300.0) {
        assert_near(velocity, Vec3::X * 300.0, 0.1);
    }
}

#[test]
fn a_body_that_is_put_somewhere_else_arrives_at_rest() {
    let mut stage = Stage::new();
    let player = stage.actor("Player", 0.0, 0.0);
    stage.play(0.2);
    // A long way needs no more than the transform, and a short one also needs the call.
    for (x, calls) in [(10.0, false), (10.5, true)] {
        stage.transform(player).translation.x = x;
        if calls {
            let (id, pose) = (
                stage.id(player),
                Pose::new((Vec3::X * x).to_skirmish(), 0.0),
            );
            stage.sim_mut().teleport(id, pose).unwrap();
        }
        for steps in [2.0, 1.0] {
            stage.frame(steps);
            assert_eq!(stage.state(player).unwrap().velocity, Vec3::ZERO);
            assert_eq!(stage.feet(player), Vec3::X * x);
        }
    }
}
