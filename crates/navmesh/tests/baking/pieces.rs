//! A level whose pieces come, go and move.

use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_navmesh::{BakeSettings, ChangeError, Level, NavMesh, Shape};

/// Tiles of 4 m, and islands so large that the top of a crate is too small.
fn settings() -> BakeSettings {
    let sizes = BakeSettings::for_agent(0.4, 1.8).with_tile_size(4.0);
    sizes.with_cell_size(0.25).with_smallest_island(6.0)
}

fn floor() -> Level {
    Level::floor(Vec2::splat(-7.0), Vec2::splat(7.0), 0.0)
}

fn crate_at(x: f32, z: f32) -> Level {
    Level::cuboid(vec3(x - 1.2, 0.0, z - 1.2), vec3(x + 1.2, 2.5, z + 1.2))
}

fn of_pieces(pieces: &[Level]) -> NavMesh {
    let mut mesh = NavMesh::empty(&settings()).unwrap();
    for (key, piece) in (0..).zip(pieces) {
        mesh.set_piece(key, piece).unwrap();
    }
    mesh.finish_changes();
    mesh
}

fn has_ground(mesh: &NavMesh, x: f32, z: f32) -> bool {
    mesh.height_at(vec3(x, 0.0, z), 0.5).is_some()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_history_ends_as_a_whole_bake_of_the_pieces_and_its_state_fits_that(
        history in prop::collection::vec((0_usize..4, prop::option::weighted(0.8, (-4.0_f32..4.0, -4.0_f32..4.0)), 0_usize..4), 1..10),
    ) {
        let mut mesh = of_pieces(&[floor()]);
        let barrel = Shape::cylinder(vec3(5.0, 0.0, 0.0), 0.5, 1.0);
        mesh.add_obstacle(barrel.clone()).unwrap();
        let mut crates = [const { None }; 4];
        for (index, place, budget) in history {
            crates[index] = place.map(|(x, z)| crate_at(x, z));
            match &crates[index] {
                Some(piece) => mesh.set_piece(index as u64 + 1, piece).unwrap(),
                None => drop(mesh.remove_piece(index as u64 + 1)),
            }
            prop_assert!(mesh.update(budget) <= budget);
        }
        mesh.finish_changes();
        let level: Level = crates.into_iter().flatten().chain([floor()]).collect();
        let mut whole = NavMesh::bake(&level, &settings()).unwrap();
        whole.add_obstacle(barrel).unwrap();
        whole.finish_changes();
        prop_assert_eq!(mesh.digest(), whole.digest());
        prop_assert_eq!(whole.restore_state(&mesh.save_state()), Ok(()));
    }
}

#[test]
fn only_the_tiles_whose_triangles_changed_wait() {
    let mut mesh = of_pieces(&[floor().and(crate_at(2.0, 2.0))]);
    mesh.set_piece(0, &floor().and(crate_at(2.0, 2.0))).unwrap();
    assert_eq!(mesh.pending_tiles(), 0);
    let post = Level::cuboid(vec3(-2.1, 0.0, -2.1), vec3(-1.9, 2.0, -1.9));
    mesh.set_piece(0, &floor().and(crate_at(2.0, 2.0)).and(post))
        .unwrap();
    assert_eq!((mesh.pending_tiles(), mesh.update(2)), (1, 1));
    assert!(!has_ground(&mesh, -2.0, -2.0));
}

#[test]
fn a_door_does_not_wait_for_a_large_piece_whose_ground_counts_as_unloaded() {
    let mut mesh = of_pieces(&[floor()]);
    let town = Level::floor(Vec2::new(20.0, 0.0), Vec2::new(60.0, 40.0), 0.0);
    mesh.set_piece(1, &town).unwrap();
    mesh.add_obstacle(Shape::cylinder(vec3(2.0, 0.0, 2.0), 0.3, 2.0))
        .unwrap();
    mesh.update(1);
    mesh.update(1);
    assert!(!has_ground(&mesh, 2.0, 2.0));
    let far = vec3(58.0, 0.0, 38.0);
    assert!(mesh.is_unloaded(far) && !mesh.is_unloaded(Vec3::ZERO));
    mesh.finish_changes();
    assert!(!mesh.is_unloaded(far) && has_ground(&mesh, far.x, far.z));
}

#[test]
fn added_geometry_is_baked_together_with_the_pieces() {
    let mut mesh = of_pieces(&[floor()]);
    mesh.add_geometry(&crate_at(2.0, 2.0)).unwrap();
    mesh.set_piece(1, &crate_at(-2.0, 2.0)).unwrap();
    mesh.finish_changes();
    assert!(!has_ground(&mesh, 2.0, 2.0) && !has_ground(&mesh, -2.0, 2.0));
    assert!(has_ground(&mesh, 2.0, 0.1));
}

#[test]
fn a_state_from_before_the_pieces_does_not_take_their_ground_away() {
    let before = NavMesh::empty(&settings()).unwrap().save_state();
    let mut mesh = of_pieces(&[floor()]);
    assert!(mesh.restore_state(&before).is_err() && has_ground(&mesh, 0.0, 0.0));
}

#[test]
fn a_mesh_that_was_baked_whole_takes_no_piece() {
    let mut mesh = NavMesh::bake(&floor(), &settings()).unwrap();
    assert_eq!(mesh.set_piece(0, &floor()), Err(ChangeError::BakedWhole));
}
