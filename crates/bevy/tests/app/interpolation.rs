//! Frames that fall between steps.

use bevy::prelude::*;
use skirmish::motion_warp::Pose;
use skirmish_bevy::prelude::*;

use crate::motion::FRAMES;
use crate::stage::{HERTZ, Stage, assert_near, floor};

/// With a walker that goes along X at 2 m/s.
fn walking(mut stage: Stage) -> (Stage, Entity) {
    let walker = stage.actor("Walker", -10.0, 0.0);
    stage.send(walker, 10.0, 0.0);
    stage.play(1.5);
    stage.frame(0.25);
    (stage, walker)
}

#[test]
fn an_agent_is_drawn_at_a_steady_speed_whatever_the_frames() {
    for frames in FRAMES {
        let (mut stage, walker) = walking(Stage::new());
        for &steps in frames.iter().cycle().take(20) {
            let before = stage.position(walker);
            stage.frame(steps);
            let velocity = (stage.position(walker) - before) * HERTZ / steps;
            assert_near(velocity, Vec3::X * 2.0, 0.02);
        }
    }
}

#[test]
fn a_turn_is_drawn_between_steps_too_and_the_games_translation_is_left_alone() {
    let mut stage = Stage::new();
    let body = stage.actor("Controlled", 0.0, 0.0);
    stage.send(body, 10.0, 0.0);
    stage.until(|stage| stage.skirmish().actor(body).unwrap().pose().yaw < -0.05);
    let controller = |mut body: Single<&mut Transform, With<Actor>>| body.translation.x += 0.01;
    stage.add_systems(FixedUpdate, controller.in_set(SkirmishSystems::Move));
    stage.frame(1.1);
    for _ in 0..3 {
        let before = stage.transform(body).forward().x;
        stage.frame(0.25);
        assert!(stage.transform(body).forward().x > before);
        assert_eq!(stage.position(body), stage.feet(body));
    }
}

#[test]
fn without_interpolation_an_agent_is_drawn_where_it_is() {
    let plugin = SkirmishPlugin::new("cast.ron").without_interpolation();
    let mut stage = Stage::bare().with(plugin);
    stage.spawn(floor());
    stage.start();
    let (stage, walker) = walking(stage);
    assert_eq!(stage.position(walker), stage.feet(walker));
}

#[test]
fn the_frames_change_nothing_in_a_fight_though_the_game_shifts_an_agent() {
    let digests = [0.5, 0.37, 0.8].map(|steps| {
        let mut stage = Stage::new();
        stage.actor("Hero", 0.0, 0.0);
        let guardian = stage.actor("Guardian", 9.0, 0.0);
        stage.actor("Guardian", -6.0, 6.0);
        let shift = move |mut transforms: Query<&mut Transform>| {
            transforms.get_mut(guardian).unwrap().translation.z += 1.0;
        };
        let tick = |stage: &Stage| stage.sim().world().tick();
        while tick(&stage) < 25 {
            stage.frame(steps);
        }
        stage.add_systems(Update, shift.run_if(run_once));
        stage.frame(0.01);
        while tick(&stage) < 90 {
            stage.frame(steps);
        }
        stage.sim().digest().unwrap()
    });
    assert_eq!(digests, [digests[0]; 3]);
}

#[test]
fn a_teleported_agent_is_never_drawn_on_the_way() {
    let far = Vec3::new(-5.0, 0.0, 8.0);
    for through_transform in [true, false] {
        let (mut stage, walker) = walking(Stage::new());
        if through_transform {
            stage.transform(walker).translation = far;
        } else {
            let (id, pose) = (stage.id(walker), Pose::new(far.to_skirmish(), 0.0));
            stage.sim_mut().teleport(id, pose).unwrap();
            stage.frame(1.0);
        }
        for _ in 0..8 {
            stage.frame(0.25);
            assert_near(stage.position(walker), far, 0.1);
        }
    }
}

#[test]
fn the_games_logic_reads_the_true_transform_and_a_halted_agent_is_drawn_there() {
    let (mut stage, walker) = walking(Stage::new());
    let check = move |skirmish: Res<Skirmish>, transforms: Query<&Transform>| {
        let feet = skirmish.actor(walker).unwrap().position().to_bevy();
        assert_eq!(transforms.get(walker).unwrap().translation, feet);
    };
    stage.add_systems(Update, check);
    stage.frame(0.25);
    assert!(stage.position(walker).x < stage.feet(walker).x);
    let id = stage.id(walker);
    stage.sim_mut().stop_move(id);
    (0..80).for_each(|_| stage.frame(0.37));
    assert_eq!(stage.position(walker), stage.feet(walker));
}
