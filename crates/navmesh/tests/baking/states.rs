//! Saving and restoring what changed at run time.

use glam::{Vec3, vec2, vec3};
use skirmish_navmesh::{Level, NavMesh, RestoreError, Shape};

use crate::files::{furnished, level};
use crate::scenes::*;

/// With some tiles showing an obstacle where it no longer is.
fn in_mid_rebuild() -> NavMesh {
    let mut mesh = furnished();
    mesh.add_geometry(&Level::floor(vec2(9.0, -1.0), vec2(20.0, 1.0), 0.0))
        .unwrap();
    let (door, _) = mesh.obstacles().next().unwrap();
    mesh.move_obstacle(door, Shape::cylinder(vec3(-5.0, 0.0, 6.0), 1.0, 1.0))
        .unwrap();
    mesh.update(5);
    assert!(mesh.pending_tiles() > 0);
    mesh
}

#[test]
fn a_mesh_restored_in_mid_rebuild_runs_in_lockstep() {
    let mut live = in_mid_rebuild();
    let mut resumed = bake(&level());
    resumed.restore_state(&live.save_state()).unwrap();
    assert_eq!(live.add_obstacle(door()), resumed.add_obstacle(door()));
    for _ in 0..50 {
        assert_eq!(
            (resumed.digest(), resumed.save_state()),
            (live.digest(), live.save_state())
        );
        assert_eq!(locate(&resumed, EAST), locate(&live, EAST));
        assert_eq!(resumed.update(1), live.update(1));
    }
}

#[test]
fn a_clone_does_not_see_later_changes() {
    let mut mesh = in_mid_rebuild();
    let (copy, digest, state) = (mesh.clone(), mesh.digest(), mesh.save_state());
    mesh.add_obstacle(Shape::cylinder(Vec3::ZERO, 5.0, 1.0))
        .unwrap();
    mesh.finish_changes();
    assert_eq!((copy.digest(), copy.save_state()), (digest, state));
}

#[test]
fn a_state_of_another_level_is_refused_and_changes_nothing() {
    let mut other = bake(&two_rooms(2.0));
    let before = other.save_state();
    assert!(matches!(
        other.restore_state(&furnished().save_state()),
        Err(RestoreError::MissingChunk(_))
    ));
    assert_eq!(other.save_state(), before);
}

#[cfg(feature = "serde")]
mod stored {
    use skirmish_navmesh::NavMeshState;

    use super::*;

    /// Written by the first release from [`in_mid_rebuild`], for the mesh in `v1.nav`.
    const VERSION_1: &[u8] = include_bytes!("fixtures/v1.state");

    fn base() -> NavMesh {
        let mut mesh = NavMesh::from_bytes(include_bytes!("fixtures/v1.nav")).unwrap();
        mesh.attach_level(&level()).unwrap();
        mesh
    }

    #[test]
    fn a_state_is_small_and_survives_postcard() {
        let state = in_mid_rebuild().save_state();
        let bytes = postcard::to_stdvec(&state).unwrap();
        assert!(bytes.len() < 600, "{}", bytes.len());
        assert_eq!(postcard::from_bytes::<NavMeshState>(&bytes).unwrap(), state);
    }

    #[test]
    fn version_1_restores() {
        let mut mesh = base();
        mesh.restore_state(&postcard::from_bytes(VERSION_1).unwrap())
            .unwrap();
        assert_eq!(walk(&mesh, EAST, WEST), None);
        mesh.finish_changes();
        assert!(walk(&mesh, Vec3::X * 18.0, WEST).is_some());
    }

    #[test]
    fn version_1_restores_on_its_level_baked_afresh_and_not_on_another() {
        let state = postcard::from_bytes(VERSION_1).unwrap();
        let other_bake = NavMesh::bake(&level(), &settings().with_max_climb(0.3)).unwrap();
        for mut mesh in [bake(&level()), other_bake] {
            mesh.restore_state(&state).unwrap();
            assert!(mesh.obstacles().eq(in_mid_rebuild().obstacles()));
            assert_eq!(walk(&mesh, WEST, EAST), Some(12.0));
            mesh.add_obstacle(Shape::cylinder(WEST, 1.0, 1.0)).unwrap();
            mesh.finish_changes();
            assert!(walk(&mesh, Vec3::X * 18.0, Vec3::NEG_X * 2.0).is_some());
            assert!(!stands(&mesh, WEST) && area_at(&mesh, EAST) == MUD);
        }
        assert!(bake(&yard(30.0)).restore_state(&state).is_err());
    }

    #[test]
    fn version_2_restores_exactly() {
        let mut mesh = NavMesh::from_bytes(crate::files::VERSION_2).unwrap();
        let state = postcard::from_bytes(include_bytes!("fixtures/v2.state")).unwrap();
        mesh.restore_state(&state).unwrap();
        assert_eq!((mesh.obstacles().count(), mesh.save_state()), (1, state));
    }

    #[test]
    fn version_3_restores_exactly_with_a_links_capacity() {
        let mut mesh = NavMesh::from_bytes(crate::files::VERSION_2).unwrap();
        let state = postcard::from_bytes(include_bytes!("fixtures/v3.state")).unwrap();
        mesh.restore_state(&state).unwrap();
        assert!(mesh.links().any(|it| it.link.capacity == Some(2)));
        assert_eq!(mesh.save_state(), state);
    }

    #[test]
    fn a_damaged_state_is_an_error_and_never_a_later_panic() {
        let (base, mut refused) = (base(), 0);
        for index in 0..VERSION_1.len() {
            let mut bytes = VERSION_1.to_vec();
            bytes[index] ^= 1 << (index % 8);
            let Ok(state) = postcard::from_bytes(&bytes) else {
                continue;
            };
            let mut mesh = base.clone();
            if mesh.restore_state(&state).is_err() {
                refused += 1;
                assert_eq!(mesh.save_state(), base.save_state());
            }
            mesh.finish_changes();
        }
        assert!(refused > 0);
    }
}
