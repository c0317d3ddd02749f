//! Level geometry and obstacles.

use bevy::prelude::*;
use skirmish::Channels;
use skirmish_bevy::prelude::*;
use skirmish_bevy::{Problem, Status};

use crate::stage::{Stage, assert_near, floor};

/// Along Z through the middle, 12 m long.
const WALL: Vec3 = Vec3::new(1.0, 6.0, 12.0);

/// How far a walker strays from the straight line across the middle.
fn detour(stage: &mut Stage) -> f32 {
    let walker = stage.actor("Walker", -4.0, 0.0);
    stage.send(walker, 4.0, 0.0);
    let mut widest = 0.0_f32;
    for _ in 0..330 {
        stage.update();
        widest = widest.max(stage.position(walker).z.abs());
    }
    assert_near(stage.position(walker), Vec3::X * 4.0, 0.7);
    stage.world_mut().despawn(walker);
    widest
}

#[test]
fn an_agent_walks_round_an_obstacle_until_it_is_despawned() {
    let mut stage = Stage::new();
    let wall = stage.spawn(Obstacle::cuboid(WALL));
    assert!(detour(&mut stage) > 6.0);
    stage.world_mut().despawn(wall);
    stage.play(0.3);
    assert!(detour(&mut stage) < 0.1);
}

#[test]
fn an_obstacle_follows_its_parent_as_that_moves_turns_and_grows() {
    let mut stage = Stage::new();
    let hinge = stage.spawn(Transform::default());
    stage.spawn((Obstacle::cuboid(WALL / 2.0), ChildOf(hinge)));
    stage.play(0.3);
    assert!(stage.ground(0.0, 2.0).is_none() && stage.ground(0.0, 5.0).is_some());
    let slanted = Transform::from_xyz(2.0, 0.0, 0.0).looking_to(Vec3::new(1.0, 0.0, 1.0), Vec3::Y);
    *stage.transform(hinge) = slanted.with_scale(Vec3::splat(2.0));
    stage.play(0.3);
    assert!(stage.ground(6.0, 4.0).is_none());
    assert!(stage.ground(0.0, 2.0).is_some() && stage.ground(6.0, -4.0).is_some());
}

#[test]
fn a_cylinder_cuts_a_circle() {
    let mut stage = Stage::new();
    stage.spawn(Obstacle::cylinder(4.0, 2.0));
    stage.play(0.3);
    assert!(stage.ground(3.9, 0.0).is_none() && stage.ground(3.9, 3.9).is_some());
}

#[test]
fn an_obstacle_hides_the_player_unless_it_lets_sight_through() {
    let mut stage = Stage::new();
    let wall = stage.spawn(Obstacle::cuboid(WALL));
    stage.actor("Player", -4.0, 0.0);
    stage.actor("Guardian", 4.0, 0.0);
    let is_seen = |stage: &Stage| {
        let mut messages = stage.heard::<ActorMessage>().iter();
        messages.any(|message| matches!(message.kind, EventKind::Sensed { .. }))
    };
    stage.play(1.0);
    assert!(!is_seen(&stage));
    let glass = Obstacle::cuboid(WALL).blocking(Channels::WEAPON);
    stage.world_mut().entity_mut(wall).insert(glass);
    stage.play(1.0);
    assert!(is_seen(&stage));
}

#[test]
fn a_bad_obstacle_is_reported_once_and_spoils_no_other() {
    let mut stage = Stage::new();
    let bad = stage.spawn(Obstacle::cylinder(f32::NAN, f32::NAN));
    stage.spawn(Obstacle::cuboid(WALL));
    stage.play(0.5);
    let blamed: Vec<_> = stage
        .heard::<Problem>()
        .iter()
        .map(|one| one.entity)
        .collect();
    assert_eq!(blamed, [Some(bad)]);
    assert_eq!(stage.ground(0.0, 0.0), None);
}

#[test]
fn nothing_starts_until_there_is_a_level() {
    let mut stage = Stage::without_level();
    let walker = stage.actor("Walker", 0.0, 0.0);
    stage.until(|stage| stage.skirmish().status() == Status::WaitingForLevel);
    assert_eq!(stage.state(walker), None);
    stage.spawn(floor());
    stage.update();
    assert!(stage.state(walker).is_some());
}

#[test]
fn geometry_that_comes_and_goes_is_baked_and_keeps_actors_and_obstacles() {
    let mut stage = Stage::new();
    let bystander = stage.actor("Walker", 9.0, 9.0);
    let barrel = stage.spawn((
        Obstacle::cylinder(1.0, 2.0),
        Transform::from_xyz(-9.0, 0.0, 9.0),
    ));
    stage.update();
    let id = stage.id(bystander);
    let wall = stage.spawn(LevelGeometry::cuboid(WALL));
    assert!(detour(&mut stage) > 6.0);
    stage.world_mut().despawn(wall);
    assert!(detour(&mut stage) < 0.1);
    assert_eq!((stage.id(bystander), stage.ground(-9.0, 9.0)), (id, None));
    stage.world_mut().despawn(barrel);
    stage.play(0.3);
    assert!(stage.ground(-9.0, 9.0).is_some());
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn an_actor_outlives_a_change_of_level() {
    let mut stage = Stage::without_level();
    let first = stage.spawn(floor());
    let walker = stage.actor("Walker", 0.0, 0.0);
    stage.start();
    stage.world_mut().despawn(first);
    stage.play(0.3);
    assert_eq!(stage.ground(0.0, 0.0), None);
    stage.spawn(floor());
    stage.send(walker, 4.0, 0.0);
    stage.play(3.0);
    assert_near(stage.position(walker), Vec3::X * 4.0, 0.7);
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn a_mirrored_floor_is_still_walked_on_top() {
    let (mut stage, (slab, place)) = (Stage::without_level(), floor());
    stage.spawn((slab, place.with_scale(Vec3::new(-1.0, 1.0, 1.0))));
    stage.start();
    assert!(stage.ground(0.0, 0.0).unwrap().abs() < 0.3);
}

#[test]
fn a_piece_has_the_surface_that_it_is_given() {
    let (mut stage, (slab, place)) = (Stage::without_level(), floor());
    let piece = stage.spawn((slab.clone().area("Mudd"), place));
    stage.spawn((
        slab.clone().unwalkable(),
        place.with_translation(Vec3::X * 24.0),
    ));
    stage.until(|stage| stage.skirmish().status() == Status::Failed);
    assert_eq!(stage.heard::<Problem>()[0].entity, Some(piece));
    stage.world_mut().entity_mut(piece).insert(slab.area("Mud"));
    stage.start();
    let mud = stage.sim().definitions().area("Mud").unwrap();
    let mut polygons = stage.sim().world().meshes()[0].polygons();
    assert!(polygons.all(|polygon| polygon.area() == mud));
    assert!(stage.ground(0.0, 0.0).is_some() && stage.ground(24.0, 0.0).is_none());
}
