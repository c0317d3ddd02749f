//! Who writes an actor's transform, and who reads it.

use bevy::prelude::*;
use skirmish_bevy::Problem;
use skirmish_bevy::prelude::*;

use crate::stage::{HERTZ, Stage, assert_near};

#[test]
fn an_agent_carries_its_transform_along_and_faces_its_way() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", -5.0, 0.0);
    stage.transform(walker).scale = Vec3::splat(2.0);
    stage.send(walker, 5.0, 0.0);
    stage.play(2.0);
    assert_eq!(stage.position(walker), stage.feet(walker));
    assert_near(stage.state(walker).unwrap().velocity, Vec3::X * 2.0, 0.05);
    assert_near(*stage.transform(walker).forward(), Vec3::X, 0.05);
    assert_eq!(stage.transform(walker).scale, Vec3::splat(2.0));
}

#[test]
fn the_players_transform_is_read_and_never_written() {
    let mut stage = Stage::new();
    let player = stage.actor("Player", 0.0, 0.0);
    stage.update();
    let moved = Transform::from_xyz(0.1, 0.0, 0.0).looking_to(Vec3::new(-1.0, 0.5, 0.0), Vec3::Y);
    *stage.transform(player) = moved;
    stage.update();
    let actor = stage.skirmish().actor(player).unwrap();
    assert_eq!(actor.position().to_bevy(), moved.translation);
    assert!((actor.pose().yaw.to_degrees() - 90.0).abs() < 0.01);
    assert_near(actor.velocity().to_bevy(), Vec3::X * 0.1 * HERTZ, 0.001);
    assert_eq!(*stage.transform(player), moved);
}

#[test]
fn moving_an_agents_transform_teleports_it_and_it_walks_on() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", -5.0, 0.0);
    stage.send(walker, 5.0, 0.0);
    stage.play(0.5);
    stage.transform(walker).translation = Vec3::new(5.0, 0.0, 6.0);
    stage.update();
    assert_near(stage.feet(walker), Vec3::new(5.0, 0.0, 6.0), 0.3);
    stage.play(5.0);
    assert_near(stage.position(walker), Vec3::X * 5.0, 0.7);
}

#[test]
fn an_agent_that_the_game_keeps_tilting_is_not_slowed() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", -5.0, 0.0);
    stage.send(walker, 5.0, 0.0);
    for _ in 0..45 {
        stage.transform(walker).rotate_local_z(0.1);
        stage.update();
    }
    assert_near(stage.state(walker).unwrap().velocity, Vec3::X * 2.0, 0.05);
}

#[test]
fn a_steered_body_goes_where_the_games_controller_takes_it() {
    let mut stage = Stage::new();
    let body = stage.actor("Controlled", -5.0, 0.0);
    stage.send(body, 5.0, 0.0);
    stage.play(0.3);
    assert_eq!(stage.position(body), Vec3::X * -5.0);
    let controller = |time: Res<Time>, mut bodies: Query<(&ActorState, &mut Transform)>| {
        for (state, mut transform) in &mut bodies {
            transform.translation += state.wanted_velocity * time.delta_secs();
        }
    };
    stage.add_systems(FixedUpdate, controller.in_set(SkirmishSystems::Move));
    stage.play(7.0);
    assert_near(stage.position(body), Vec3::X * 5.0, 0.7);
    assert_near(*stage.transform(body).forward(), Vec3::X, 0.05);
    assert_eq!(stage.position(body), stage.feet(body));
}

#[test]
fn a_child_with_a_raised_origin_walks_in_the_world() {
    let mut stage = Stage::new();
    let turned = Transform::from_xyz(3.0, 1.0, 3.0).with_rotation(Quat::from_rotation_y(1.0));
    let parent = stage.spawn(turned.with_scale(Vec3::splat(2.0)));
    let walker = stage.spawn((Actor::new("Walker").origin_height(1.0), ChildOf(parent)));
    stage.send(walker, -5.0, 3.0);
    assert_near(stage.feet(walker), Vec3::new(3.0, 0.0, 3.0), 0.3);
    stage.play(2.0);
    assert!(stage.feet(walker).x < 0.0);
    assert_near(stage.position(walker), stage.feet(walker) + Vec3::Y, 0.001);
    let global = stage.world().get::<GlobalTransform>(walker).unwrap();
    assert_near(*global.forward(), Vec3::NEG_X, 0.05);
}

#[test]
fn a_transform_that_is_not_finite_is_reported_once_and_moves_nobody() {
    let mut stage = Stage::new();
    let actors = [
        stage.actor("Walker", 3.0, 0.0),
        stage.actor("Player", 0.0, 0.0),
    ];
    stage.play(0.2);
    let before = actors.map(|entity| stage.feet(entity));
    for entity in actors {
        stage.transform(entity).translation.x = f32::NAN;
    }
    stage.play(0.5);
    let blamed: Vec<_> = stage
        .heard::<Problem>()
        .iter()
        .map(|one| one.entity)
        .collect();
    assert_eq!(blamed, actors.map(Some));
    assert_eq!(actors.map(|entity| stage.feet(entity)), before);
    assert_eq!(stage.position(actors[0]), before[0]);
}

#[test]
fn a_child_of_a_tilted_and_mirrored_parent_stands_upright_and_faces_its_way() {
    let mut stage = Stage::new();
    let tilted = Transform::from_rotation(Quat::from_euler(EulerRot::XYZ, -1.5, 0.4, 0.2));
    let parent = stage.spawn(tilted.with_scale(Vec3::new(-2.0, 2.0, 2.0)));
    let walker = stage.spawn((Actor::new("Walker"), ChildOf(parent)));
    stage.send(walker, 8.0, 0.0);
    stage.play(2.0);
    let global = stage.world().get::<GlobalTransform>(walker).unwrap();
    assert_near(*global.forward(), Vec3::X, 0.05);
    assert_near(*global.up(), Vec3::Y, 0.001);
    assert_near(stage.position(walker), stage.feet(walker), 0.001);
}

/// The platform's sine and cosine differ from the portable ones for about one angle in a hundred.
#[test]
fn rotations_have_the_bits_of_portable_trigonometry() {
    let mut stage = Stage::new();
    let turned = |index: u16| Transform::from_rotation(Quat::from_rotation_y(f32::from(index)));
    let bodies: Vec<_> = (0..400)
        .map(|index| {
            let place = Vec3::new(f32::from(index % 20), 0.0, f32::from(index / 20)) - 10.0;
            let transform = turned(index).with_translation(place.with_y(0.0));
            stage.spawn((Actor::new("Walker"), transform))
        })
        .collect();
    stage.update();
    for body in bodies {
        let yaw = stage.skirmish().actor(body).unwrap().pose().yaw;
        let portable = skirmish::glam::Quat::from_rotation_y(yaw).to_array();
        assert_eq!(stage.transform(body).rotation.to_array(), portable);
        let wanted = stage.state(body).unwrap().wanted_rotation;
        assert_eq!(wanted.to_array(), portable);
    }
}
