//! Chunks that are baked apart, loaded and unloaded.

use glam::{Vec3, vec3};
use skirmish_navmesh::{BakeSettings, ChangeError, Link, NavMesh, RestoreError, Shape};

use crate::scenes::*;

/// The part of the two rooms between two values of X, as it comes from a file.
fn chunk(from: f32, to: f32) -> NavMesh {
    let settings = settings().with_bounds(vec3(from, -9.0, -16.0), vec3(to, 9.0, 16.0));
    NavMesh::from_bytes(
        &NavMesh::bake(&two_rooms(3.0), &settings)
            .unwrap()
            .to_bytes(),
    )
    .unwrap()
}

#[test]
fn chunks_join_and_part_and_say_what_is_unloaded() {
    let mut world = chunk(-16.0, 0.0);
    let alone = world.digest();
    assert!(!world.is_unloaded(EAST), "it does not stream yet");
    let east = world.load_chunk(&chunk(0.0, 16.0)).unwrap();
    assert_eq!(
        walk(&world, WEST, EAST),
        walk(&bake(&two_rooms(3.0)), WEST, EAST)
    );
    assert!(!world.is_unloaded(EAST));
    assert!(world.unload_chunk(east) && !world.unload_chunk(east));
    assert_eq!(world.digest(), alone);
    assert!(world.is_unloaded(EAST) && !world.is_unloaded(WEST));
    assert!(
        !world.is_unloaded(vec3(-0.1, 0.0, 5.0)),
        "inside a wall is off the mesh, not unloaded"
    );
}

#[test]
fn an_obstacle_waits_for_its_chunk_and_applies_as_it_loads() {
    let mut world = NavMesh::empty(&settings()).unwrap();
    world.add_obstacle(door()).unwrap();
    world.load_chunk(&chunk(0.0, 16.0)).unwrap();
    world.load_chunk(&chunk(-16.0, 0.0)).unwrap();
    assert_eq!((walk(&world, WEST, EAST), world.pending_tiles()), (None, 0));
}

#[test]
fn a_chunks_links_and_obstacles_come_and_go_with_it() {
    let mut east = chunk(0.0, 16.0);
    east.add_link(Link::two_way(WEST, EAST)).unwrap();
    east.add_obstacle(Shape::cylinder(Vec3::X * 5.0, 1.0, 1.0))
        .unwrap();
    let mut world = chunk(-16.0, 0.0);
    let id = world.load_chunk(&east).unwrap();
    assert!(world.links().next().unwrap().is_attached() && !stands(&world, Vec3::X * 5.0));
    world.unload_chunk(id);
    assert_eq!((world.links().count(), world.obstacles().count()), (0, 0));
}

#[test]
fn a_chunk_that_overlaps_or_is_for_another_agent_is_refused() {
    let mut world = chunk(-16.0, 3.0);
    let before = world.save_state();
    assert!(matches!(
        world.load_chunk(&chunk(3.0, 16.0)),
        Err(ChangeError::Overlap { .. })
    ));
    let other = NavMesh::bake(&yard(5.0), &BakeSettings::default()).unwrap();
    assert!(matches!(
        world.load_chunk(&other),
        Err(ChangeError::OtherSettings {
            setting: "agent_radius",
            ..
        })
    ));
    assert_eq!(world.save_state(), before);
}

#[test]
fn a_state_needs_its_chunks_and_unloads_the_others() {
    let mut world = chunk(-16.0, 0.0);
    let (west_only, west_digest) = (world.save_state(), world.digest());
    let east = world.load_chunk(&chunk(0.0, 16.0)).unwrap();
    let both = world.save_state();
    world.restore_state(&west_only).unwrap();
    assert_eq!(world.digest(), west_digest);
    assert_eq!(
        world.restore_state(&both),
        Err(RestoreError::MissingChunk(east))
    );
    assert!(both.chunks().any(|chunk| chunk == east));
    world.load_chunk(&chunk(0.0, 16.0)).unwrap();
    world.restore_state(&both).unwrap();
    assert_eq!(world.save_state(), both);
}

#[test]
fn a_world_of_chunks_saves_as_one_file() {
    let mut world = chunk(-16.0, 0.0);
    world.load_chunk(&chunk(0.0, 16.0)).unwrap();
    assert_eq!(
        NavMesh::from_bytes(&world.to_bytes()).unwrap().digest(),
        world.digest()
    );
}
