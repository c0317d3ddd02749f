//! Closed solids have no inside; shells that face inward do.

use glam::{Vec2, Vec3, vec3};
use skirmish_navmesh::Level;

use crate::scenes::*;

fn building(half: f32, bottom: f32, top: f32) -> Level {
    Level::cuboid(vec3(-half, bottom, -half), vec3(half, top, half))
}

#[test]
fn the_floor_inside_a_solid_is_not_walkable_but_its_roof_is() {
    for bottom in [0.0, -1.0] {
        let indexed = building(4.0, bottom, 5.0);
        for solid in [Level::from_triangles(corners(&indexed)), indexed] {
            let mesh = bake(&yard(10.0).and(solid));
            assert!(!stands(&mesh, Vec3::ZERO));
            assert!(stands(&mesh, Vec3::Y * 5.0));
            assert_eq!(mesh.island_count(), 2);
        }
    }
}

#[test]
fn a_solid_that_shares_edges_with_the_floor_is_still_one() {
    let slab = Level::floor(Vec2::splat(-4.0), Vec2::splat(4.0), 0.0);
    assert!(!stands(
        &bake(&slab.and(building(4.0, 0.0, 5.0))),
        Vec3::ZERO
    ));
}

#[test]
fn overlapping_solids_hide_each_others_tops() {
    let mesh = bake(
        &yard(10.0)
            .and(building(5.0, 0.0, 8.0))
            .and(building(3.0, -1.0, 3.0)),
    );
    assert!(!stands(&mesh, Vec3::Y * 3.0));
}

#[test]
fn the_floor_under_a_box_with_no_bottom_is_walkable() {
    let open = corners(&building(4.0, 0.0, 5.0))
        .into_iter()
        .filter(|corners| corners.iter().any(|corner| corner.y > 0.0));
    assert!(stands(
        &bake(&yard(10.0).and(Level::from_triangles(open))),
        Vec3::ZERO
    ));
}

#[test]
fn a_shell_that_faces_inward_is_a_room_and_a_solid_in_it_is_solid() {
    let mesh = bake(&inside_out(&building(9.0, 0.0, 9.0)).and(building(3.0, -1.0, 5.0)));
    assert!(stands(&mesh, WEST));
    assert!(!stands(&mesh, Vec3::ZERO) && !stands(&mesh, Vec3::Y * 9.0));
}

#[test]
fn a_cavity_in_a_solid_is_a_room() {
    let mesh = bake(
        &yard(10.0)
            .and(building(9.0, -1.0, 9.0))
            .and(inside_out(&building(4.0, 1.0, 4.0))),
    );
    assert!(stands(&mesh, Vec3::Y));
    assert!(!stands(&mesh, WEST));
}
