//! A level made of Bevy's meshes.

use bevy::prelude::*;
use skirmish_bevy::Status;
use skirmish_bevy::prelude::*;

use crate::stage::Stage;

fn slab() -> Mesh {
    Cuboid::new(8.0, 0.2, 8.0).into()
}

fn with_meshes() -> Stage {
    let mut stage = Stage::without_level();
    stage.init_asset::<Mesh>();
    stage
}

fn add(stage: &mut Stage, mesh: Mesh) -> Mesh3d {
    Mesh3d(stage.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

#[test]
fn a_scene_is_baked_once_its_meshes_have_arrived() {
    let mut stage = with_meshes();
    let root = stage.spawn((LevelGeometry::meshes(), Transform::from_xyz(20.0, 0.0, 0.0)));
    stage.until(|stage| stage.skirmish().status() == Status::WaitingForLevel);
    let handle = stage.world().resource::<Assets<Mesh>>().reserve_handle();
    let node = stage.spawn((Transform::from_xyz(0.0, 0.0, 20.0), ChildOf(root)));
    stage.spawn((Mesh3d(handle.clone()), ChildOf(node)));
    stage.play(0.2);
    assert_eq!(stage.skirmish().status(), Status::WaitingForLevel);
    let mut assets = stage.world_mut().resource_mut::<Assets<Mesh>>();
    assets.insert(&handle, slab()).unwrap();
    stage.update();
    assert!(stage.ground(20.0, 20.0).is_some() && stage.ground(0.0, 0.0).is_none());
}

#[test]
fn meshes_that_come_and_go_below_a_piece_are_baked_with_or_without_indices() {
    let mut stage = with_meshes();
    let mesh = add(&mut stage, slab());
    let root = stage.spawn((LevelGeometry::meshes(), mesh));
    stage.start();
    let mesh = add(&mut stage, slab().with_duplicated_vertices());
    let annex = stage.spawn((mesh, Transform::from_xyz(8.0, 0.0, 0.0), ChildOf(root)));
    stage.update();
    assert!(stage.ground(8.0, 0.0).is_some());
    stage.world_mut().despawn(annex);
    stage.update();
    assert!(stage.ground(8.0, 0.0).is_none() && stage.ground(0.0, 0.0).is_some());
}

#[test]
fn part_of_a_scene_can_have_a_surface_of_its_own() {
    let mut stage = with_meshes();
    let mesh = add(&mut stage, slab());
    let root = stage.spawn((LevelGeometry::meshes(), mesh.clone()));
    let pond = (LevelGeometry::meshes().unwalkable(), mesh);
    stage.spawn((pond, Transform::from_xyz(8.0, 0.0, 0.0), ChildOf(root)));
    stage.start();
    assert!(stage.ground(8.0, 0.0).is_none() && stage.ground(0.0, 0.0).is_some());
}
