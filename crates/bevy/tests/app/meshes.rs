//! A level made of Bevy's meshes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::{Problem, Reloaded, Status};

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
    stage.rebuild();
    assert!(stage.ground(8.0, 0.0).is_some());
    stage.world_mut().despawn(annex);
    stage.rebuild();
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

/// Running, with a slab as the root of a scene.
fn scene() -> (Stage, Entity) {
    let mut stage = with_meshes();
    let mesh = add(&mut stage, slab());
    let root = stage.spawn((LevelGeometry::meshes(), mesh));
    stage.start();
    (stage, root)
}

fn of_points(topology: PrimitiveTopology, points: &[[f32; 3]]) -> Mesh {
    let mesh = Mesh::new(topology, RenderAssetUsages::default());
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points.to_vec())
}

#[test]
fn an_animated_material_or_vertex_colour_changes_nothing() {
    let (mut stage, root) = scene();
    let revision = stage.sim().world().meshes()[0].revision();
    for step in 0..10 {
        // This is what Bevy's renderer does to an entity whose material has changed.
        let mut holder = stage.world_mut().get_mut::<Mesh3d>(root).unwrap();
        holder.set_changed();
        let (id, colors) = (holder.id(), vec![[step as f32; 4]; 24]);
        let colored = slab().with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
        let mut assets = stage.world_mut().resource_mut::<Assets<Mesh>>();
        assets.insert(id, colored).unwrap();
        stage.update();
    }
    assert_eq!(stage.heard::<Reloaded>(), []);
    assert_eq!(stage.sim().world().meshes()[0].revision(), revision);
}

#[test]
fn a_mesh_asset_that_changes_shape_changes_the_ground() {
    let (mut stage, root) = scene();
    let id = stage.world().get::<Mesh3d>(root).unwrap().id();
    let mut assets = stage.world_mut().resource_mut::<Assets<Mesh>>();
    let moved = slab().translated_by(Vec3::X * 8.0);
    assets.insert(id, moved).unwrap();
    stage.play(0.3);
    assert!(stage.ground(8.0, 0.0).is_some() && stage.ground(0.0, 0.0).is_none());
}

#[test]
fn the_meshes_of_doors_and_actors_in_a_scene_are_not_level() {
    let (mut stage, root) = scene();
    let size = Vec3::new(0.4, 6.0, 2.0);
    let mesh = add(&mut stage, Cuboid::from_size(size).into());
    let door = stage.spawn((Transform::from_xyz(2.0, 0.0, 0.0), ChildOf(root)));
    stage.spawn((mesh.clone(), ChildOf(door)));
    let place = Transform::from_xyz(-2.0, 0.1, 0.0);
    stage.spawn((Actor::new("Player"), mesh, place, ChildOf(root)));
    stage.rebuild();
    assert!(stage.ground(-2.0, 0.0).is_some() && !stage.blocks_sight(-2.0, 0.0));
    // A game finds its doors only once the scene has spawned, and opens them by removing this.
    let obstacle = Obstacle::cuboid(size);
    stage.world_mut().entity_mut(door).insert(obstacle);
    stage.rebuild();
    assert!(stage.ground(2.0, 0.0).is_none() && stage.blocks_sight(2.0, 0.0));
    stage.world_mut().entity_mut(door).remove::<Obstacle>();
    stage.rebuild();
    assert!(stage.ground(2.0, 0.0).is_some() && !stage.blocks_sight(2.0, 0.0));
}

#[test]
fn lines_and_points_are_passed_over_and_a_strip_is_ground() {
    let mut stage = with_meshes();
    let root = stage.spawn(LevelGeometry::meshes().one_sided());
    let corners = [(-4.0, -4.0), (-4.0, 4.0), (4.0, -4.0), (4.0, 4.0)].map(|(x, z)| [x, 0.0, z]);
    for topology in [
        PrimitiveTopology::PointList,
        PrimitiveTopology::LineList,
        PrimitiveTopology::LineStrip,
        PrimitiveTopology::TriangleStrip,
    ] {
        let mesh = add(&mut stage, of_points(topology, &corners));
        stage.spawn((mesh, ChildOf(root)));
    }
    stage.start();
    assert!(stage.ground(-2.0, -2.0).is_some() && stage.ground(2.0, 2.0).is_some());
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn a_bad_mesh_is_reported_once_and_spoils_no_other() {
    let mut stage = with_meshes();
    let mesh = add(&mut stage, slab());
    let root = stage.spawn((LevelGeometry::meshes(), mesh));
    let corners = [[f32::NAN; 3], [0.0; 3], [1.0; 3]];
    let bad = of_points(PrimitiveTopology::TriangleList, &corners);
    let mesh = add(&mut stage, bad);
    let bad = stage.spawn((mesh, ChildOf(root)));
    stage.start();
    stage.play(0.3);
    let blamed = stage.heard::<Problem>().iter().map(|one| one.entity);
    assert_eq!(blamed.collect::<Vec<_>>(), [Some(bad)]);
    assert!(stage.ground(0.0, 0.0).is_some());
}

#[test]
fn a_face_that_points_down_is_ground_unless_it_is_one_sided() {
    let (mut stage, _) = scene();
    let plane = Plane3d::new(Vec3::NEG_Y, Vec2::splat(4.0));
    let mesh = add(&mut stage, plane.into());
    let place = Transform::from_xyz(8.0, 0.0, 0.0);
    let annex = stage.spawn((LevelGeometry::meshes(), mesh, place));
    stage.rebuild();
    assert!(stage.ground(8.0, 0.0).is_some());
    let ceiling = LevelGeometry::meshes().one_sided();
    stage.world_mut().entity_mut(annex).insert(ceiling);
    stage.rebuild();
    assert!(stage.ground(8.0, 0.0).is_none());
}

#[test]
fn a_mirrored_block_of_two_materials_is_solid_and_is_walked_on_top() {
    let (mut stage, root) = scene();
    let mirrored = Transform::from_xyz(0.0, 1.5, 0.0).with_scale(Vec3::new(-1.0, 1.0, 1.0));
    let node = stage.spawn((mirrored, ChildOf(root)));
    let block = Mesh::from(Cuboid::new(6.0, 5.0, 6.0));
    let faces = block.triangles().unwrap().flat_map(|face| face.vertices);
    let corners: Vec<_> = faces.map(|corner| corner.to_array()).collect();
    for half in corners.chunks(18) {
        let mesh = add(&mut stage, of_points(PrimitiveTopology::TriangleList, half));
        stage.spawn((mesh, ChildOf(node)));
    }
    stage.rebuild();
    assert_eq!(stage.ground(0.0, 0.0), None);
    let top = stage.sim().world().meshes()[0].height_at(skirmish::glam::Vec3::Y * 4.0, 0.3);
    assert!(top.is_some());
}

#[test]
fn a_scene_whose_meshes_all_have_pieces_of_their_own_is_not_waited_for() {
    let mut stage = with_meshes();
    let mesh = add(&mut stage, slab());
    let root = stage.spawn(LevelGeometry::meshes());
    stage.spawn((LevelGeometry::meshes().area("Mud"), mesh, ChildOf(root)));
    stage.start();
    assert!(stage.ground(0.0, 0.0).is_some());
}
