//! Saves, with the level and the obstacles as they change.

use bevy::prelude::*;
use skirmish::navmesh::Shape;
use skirmish::{ActorId, Channels, Fixture, SnapshotError};
use skirmish_bevy::Problem;
use skirmish_bevy::prelude::*;

use crate::level_changes::pillar;
use crate::stage::{Stage, assert_near, floor};

fn door(x: f32, z: f32) -> (Obstacle, Transform) {
    let door = Obstacle::cuboid(Vec3::new(1.0, 6.0, 2.0));
    (door, Transform::from_xyz(x, 0.0, z))
}

fn is_open(stage: &Stage, x: f32, z: f32) -> bool {
    stage.ground(x, z).is_some() && !stage.blocks_sight(x, z)
}

fn restore(stage: &mut Stage, save: &[u8], id: ActorId) -> Entity {
    stage.sim_mut().restore(save).unwrap();
    stage.spawn(Actor::existing(id))
}

#[test]
fn a_door_that_is_spawned_again_after_a_restore_opens_again() {
    let mut stage = Stage::new();
    let first = stage.spawn(door(0.0, 0.0));
    stage.rebuild();
    let save = stage.sim().save().unwrap();
    stage.world_mut().despawn(first);
    stage.rebuild();
    stage.sim_mut().restore(&save).unwrap();
    let second = stage.spawn(door(0.0, 0.0));
    stage.rebuild();
    assert!(!is_open(&stage, 0.0, 0.0));
    assert_eq!(stage.sim().world().fixtures().count(), 1);
    stage.world_mut().despawn(second);
    stage.rebuild();
    assert!(is_open(&stage, 0.0, 0.0));
}

#[test]
fn in_another_app_a_restore_keeps_the_games_own_fixtures_and_no_obstacle_without_an_entity() {
    let mut saver = Stage::new();
    let rock = Shape::cylinder(Vec3::new(6.0, 0.0, 6.0).to_skirmish(), 1.0, 3.0);
    let rock = Fixture::Obstacle(rock, Channels::all());
    saver.sim_mut().add_fixture(rock).unwrap();
    saver.spawn(door(-6.0, 6.0));
    saver.spawn(door(-6.0, -6.0));
    saver.rebuild();

    let mut stage = Stage::new();
    stage.spawn(door(-6.0, -6.0));
    stage.spawn(door(6.0, -6.0));
    stage.rebuild();
    let save = saver.sim().save().unwrap();
    stage.sim_mut().restore(&save).unwrap();
    stage.rebuild();
    let places = [(6.0, 6.0), (-6.0, 6.0), (-6.0, -6.0), (6.0, -6.0)];
    let open = places.map(|(x, z)| is_open(&stage, x, z));
    assert_eq!(open, [false, true, false, false]);
}

#[test]
fn an_obstacle_that_a_save_holds_as_a_plain_fixture_goes_with_its_entity() {
    let mut saver = Stage::new();
    let shape = Shape::cylinder(skirmish::glam::Vec3::ZERO, 1.0, 3.0);
    let plain = Fixture::Obstacle(shape, Channels::all());
    saver.sim_mut().add_fixture(plain).unwrap();
    saver.rebuild();

    let mut stage = Stage::new();
    let entity = stage.spawn(door(0.0, 0.0));
    stage.rebuild();
    let save = saver.sim().save().unwrap();
    stage.sim_mut().restore(&save).unwrap();
    stage.rebuild();
    stage.world_mut().despawn(entity);
    stage.rebuild();
    assert!(is_open(&stage, 0.0, 0.0));
}

/// A walker on its way round a pillar that was moved into it in the last step.
fn after_changes() -> (Stage, Entity) {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", -8.0, 0.3);
    let [gone, moved] = [-6.0, 6.0].map(|z| stage.spawn(pillar(0.0, z)));
    stage.spawn(door(8.0, 8.0));
    stage.spawn(door(-8.0, 8.0));
    stage.send(walker, 8.0, 0.0);
    stage.play(1.0);
    stage.world_mut().despawn(gone);
    stage.transform(moved).translation.z = 0.0;
    stage.update();
    (stage, walker)
}

/// The same level, spawned in another order, with the pillar at `z`.
fn afresh(z: f32) -> Stage {
    let mut stage = Stage::without_level();
    stage.spawn(door(-8.0, 8.0));
    stage.spawn(door(8.0, 8.0));
    stage.spawn(pillar(0.0, z));
    stage.spawn(floor());
    stage.start();
    stage
}

#[test]
fn a_save_after_level_changes_goes_on_exactly_on_the_same_level_built_afresh() {
    let (mut saver, walker) = after_changes();
    saver.rebuild();
    let mut stage = afresh(0.0);
    let twin = restore(&mut stage, &saver.sim().save().unwrap(), saver.id(walker));
    for stage in [&mut saver, &mut stage] {
        stage.play(9.0);
    }
    assert_eq!(stage.sim().digest(), saver.sim().digest());
    assert_near(stage.position(twin), Vec3::X * 8.0, 0.7);
}

#[test]
fn a_save_restores_though_tiles_were_waiting_or_a_piece_has_moved_since() {
    let (saver, walker) = after_changes();
    assert!(!saver.sim().are_pieces_baked());
    for z in [0.0, 1.0] {
        let mut stage = afresh(z);
        let twin = restore(&mut stage, &saver.sim().save().unwrap(), saver.id(walker));
        for _ in 0..270 {
            stage.update();
            assert!(stage.position(twin).distance(Vec3::Z * z) > 1.3);
        }
        assert_near(stage.position(twin), Vec3::X * 8.0, 0.7);
        assert_eq!(stage.heard::<Problem>(), []);
    }
}

#[test]
fn a_save_of_another_level_is_refused() {
    let save = afresh(0.0).sim().save().unwrap();
    let refusal = Stage::new().sim_mut().restore(&save);
    assert!(matches!(refusal, Err(SnapshotError::Ground(_))));
}

#[test]
fn a_save_does_not_grow_with_the_triangles_of_the_level() {
    let mut stage = Stage::new();
    let before = stage.sim().save().unwrap().len();
    let corners = [Vec3::ZERO, Vec3::Z, Vec3::X];
    stage.spawn(LevelGeometry::triangles(vec![corners; 1000]));
    stage.rebuild();
    assert!(stage.sim().save().unwrap().len() < before + 100);
}

#[test]
fn a_restored_player_with_no_transform_is_put_where_it_was_saved() {
    let mut stage = Stage::new();
    let player = stage.actor("Player", 5.0, -3.0);
    stage.update();
    let (save, id) = (stage.sim().save().unwrap(), stage.id(player));
    stage.world_mut().despawn(player);
    let player = restore(&mut stage, &save, id);
    stage.update();
    assert_eq!(stage.position(player), Vec3::new(5.0, 0.0, -3.0));
    assert_eq!(stage.state(player).unwrap().velocity, Vec3::ZERO);
}
