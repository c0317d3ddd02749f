//! Pieces that come, go, move and change while the game runs.

use std::collections::BTreeSet;

use bevy::prelude::*;
use skirmish::navmesh::PolygonRef;
use skirmish_bevy::prelude::*;
use skirmish_bevy::{Problem, Reloaded};

use crate::stage::{Stage, assert_near};

/// The tiles of the cast's mesh are this many metres across.
const TILE: f32 = 0.33 * 64.0;

pub fn pillar(x: f32, z: f32) -> (LevelGeometry, Transform) {
    let block = LevelGeometry::cuboid(Vec3::new(2.0, 6.0, 2.0));
    (block, Transform::from_xyz(x, 0.0, z))
}

fn slab(size: f32, x: f32) -> (LevelGeometry, Transform) {
    let slab = LevelGeometry::cuboid(Vec3::new(size, 1.0, size));
    (slab, Transform::from_xyz(x, -0.5, 0.0))
}

/// Running, on four tiles by four.
fn field() -> Stage {
    let mut stage = Stage::without_level();
    stage.spawn(slab(80.0, 0.0));
    stage.start();
    stage
}

/// The tiles whose polygons are no longer the ones that they were, once a change has taken effect.
fn rebuilt_by(stage: &mut Stage, change: impl FnOnce(&mut Stage)) -> Vec<[i32; 2]> {
    let polygons = stage.sim().world().meshes()[0].polygons();
    let before: Vec<(PolygonRef, _)> = polygons.map(|one| (one.id(), one.centre())).collect();
    change(stage);
    assert_eq!(stage.rebuild(), 1, "more than two tiles were baked");
    let mesh = &stage.sim().world().meshes()[0];
    let stale = before.iter().filter(|(id, _)| !mesh.is_valid(*id));
    let tiles = stale.map(|(_, centre)| (centre.position.to_bevy().xz() / TILE).floor());
    let tiles: BTreeSet<_> = tiles.map(|tile| tile.as_ivec2().to_array()).collect();
    tiles.into_iter().collect()
}

fn is_solid(stage: &Stage, x: f32, z: f32) -> bool {
    assert_eq!(stage.ground(x, z).is_none(), stage.blocks_sight(x, z));
    stage.blocks_sight(x, z)
}

#[test]
fn adding_moving_changing_and_removing_a_piece_rebuilds_only_its_tiles() {
    let mut stage = field();
    let piece = stage.spawn(());
    let add = |stage: &mut Stage| {
        let mut entity = stage.world_mut().entity_mut(piece);
        entity.insert(pillar(10.0, 10.0));
    };
    assert_eq!(rebuilt_by(&mut stage, add), [[0, 0]]);
    assert!(is_solid(&stage, 10.0, 10.0));

    let shift = |stage: &mut Stage| stage.transform(piece).translation.x = -30.0;
    assert_eq!(rebuilt_by(&mut stage, shift), [[-2, 0], [0, 0]]);
    assert!(is_solid(&stage, -30.0, 10.0) && !is_solid(&stage, 10.0, 10.0));

    let lengthen = |stage: &mut Stage| {
        let wall = LevelGeometry::cuboid(Vec3::new(2.0, 6.0, 10.0));
        stage.world_mut().entity_mut(piece).insert(wall);
    };
    assert_eq!(rebuilt_by(&mut stage, lengthen), [[-2, 0]]);
    assert!(is_solid(&stage, -30.0, 14.0));

    let remove = |stage: &mut Stage| assert!(stage.world_mut().despawn(piece));
    assert_eq!(rebuilt_by(&mut stage, remove), [[-2, 0]]);
    assert!(!is_solid(&stage, -30.0, 10.0));
}

#[test]
fn a_piece_follows_its_parent() {
    let mut stage = Stage::new();
    let parent = stage.spawn(Transform::default());
    stage.spawn((pillar(5.0, 5.0), ChildOf(parent)));
    stage.rebuild();
    stage.transform(parent).rotate_y(std::f32::consts::PI);
    stage.rebuild();
    assert!(is_solid(&stage, -5.0, -5.0) && !is_solid(&stage, 5.0, 5.0));
}

#[test]
fn a_large_piece_is_baked_within_the_budget_and_walks_elsewhere_go_on() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", -10.0, 0.0);
    stage.send(walker, 10.0, 0.0);
    stage.play(1.0);
    stage.spawn(slab(80.0, 6.0 * TILE));
    // Sixteen tiles, and two in a step.
    for waiting in (0..8).rev() {
        stage.update();
        assert_eq!(stage.sim().world().meshes()[0].pending_tiles(), waiting * 2);
        assert_near(stage.state(walker).unwrap().velocity, Vec3::X * 2.0, 0.05);
    }
    assert_eq!(stage.heard::<Reloaded>(), []);
    stage.play(0.3);
    assert!(stage.ground(6.0 * TILE, 0.0).is_some());
    assert!(matches!(stage.heard::<Reloaded>(), [told] if told.losses.is_empty()));
}

#[test]
fn an_agent_that_arrives_with_its_ground_waits_for_it_and_then_walks() {
    let mut stage = Stage::new();
    stage.spawn(slab(80.0, 6.0 * TILE));
    let walker = stage.actor("Walker", 7.0 * TILE + 5.0, 30.0);
    stage.send(walker, 7.0 * TILE + 10.0, 30.0);
    stage.play(4.0);
    let goal = Vec3::new(7.0 * TILE + 10.0, 0.0, 30.0);
    assert_near(stage.position(walker), goal, 0.7);
}

#[test]
fn a_level_that_replaces_the_last_is_baked_at_once_or_reported() {
    let mut stage = Stage::without_level();
    let first = stage.spawn(slab(24.0, 0.0));
    stage.start();
    stage.world_mut().despawn(first);
    let second = stage.spawn(slab(80.0, 200.0));
    assert_eq!(stage.rebuild(), 1);
    assert!(stage.ground(230.0, 30.0).is_some() && stage.ground(0.0, 0.0).is_none());
    stage.world_mut().despawn(second);
    stage.spawn(slab(0.5, 0.0));
    stage.play(0.3);
    let problems = stage.heard::<Problem>();
    assert!(
        matches!(problems, [problem] if problem.text.contains("nothing is walkable")),
        "{problems:?}"
    );
}

#[test]
fn a_piece_that_never_stops_moving_holds_up_no_other_change() {
    let mut stage = field();
    let lift = stage.spawn(pillar(0.0, 0.0));
    stage.spawn(pillar(30.0, 30.0));
    let place = Transform::from_xyz(-30.0, 0.0, 30.0);
    stage.spawn((Obstacle::cylinder(1.0, 6.0), place));
    for _ in 0..8 {
        stage.transform(lift).translation.y += 0.1;
        stage.update();
    }
    assert!(is_solid(&stage, 30.0, 30.0) && is_solid(&stage, -30.0, 30.0));
}
