//! Closed solids have no inside; rooms and sky boxes do.

use glam::{Quat, Vec2, Vec3, vec3};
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

#[test]
fn the_ground_dropped_as_solid_is_reported() {
    let level = yard(10.0).and(building(4.0, 0.0, 5.0));
    // The walls take the outermost cells.
    assert_eq!(report(&level).solid_square_metres, 7.5 * 7.5);
    assert_eq!(report(&yard(10.0)).solid_square_metres, 0.0);
}

#[test]
fn a_level_in_a_sky_box_bakes_as_it_does_without_one() {
    let level = yard(10.0).and(building(3.0, 0.0, 5.0));
    let sky = building(16.0, -5.0, 15.0);
    let turned = sky
        .clone()
        .map_vertices(|vertex| Quat::from_rotation_y(0.6) * vertex);
    for shell in [
        sky.clone(),
        turned,
        Level::from_triangles(corners(&sky)),
        building(16.0, 0.0, 15.0),
        sky.clone().and(building(20.0, -9.0, 20.0)),
    ] {
        let enclosed = level.clone().and(shell);
        assert_eq!(bake(&enclosed).digest(), bake(&level).digest());
        assert_eq!(report(&enclosed), report(&level));
    }
    let stray = Level::cuboid(Vec3::splat(20.0), Vec3::splat(21.0));
    for shell in [inside_out(&sky), two_sided(&sky), sky.and(stray)] {
        let mesh = bake(&level.clone().and(shell));
        assert!(walk(&mesh, WEST, EAST).is_some());
        assert!(!stands(&mesh, Vec3::ZERO) && !stands(&mesh, Vec3::Y * 15.0));
    }
}

#[test]
fn a_building_that_covers_most_of_the_level_is_no_sky_box() {
    let level = terrain(10, |_, _| 0.0).and(building(9.0, -1.0, 5.0));
    let mesh = bake(&level);
    assert!(!stands(&mesh, Vec3::ZERO) && stands(&mesh, Vec3::Y * 5.0));
}

#[test]
fn a_solid_is_no_sky_box_for_ground_that_is_only_within_its_bounds() {
    // A wedge whose top falls from 12 m in the east to 1 m in the west, under a deck.
    let wedge = building(10.0, 0.0, 12.0)
        .map_vertices(|it| it.with_y(if it.x < 0.0 { it.y / 12.0 } else { it.y }));
    let deck = Level::floor(Vec2::splat(-8.0), Vec2::splat(-2.0), 10.0);
    let mesh = bake(&wedge.and(deck));
    assert!(stands(&mesh, Vec3::Y * 6.5) && stands(&mesh, vec3(-5.0, 10.0, -5.0)));
}

#[test]
fn added_geometry_is_never_a_sky_box() {
    let mut mesh = bake(&yard(10.0));
    mesh.add_geometry(&building(5.0, 0.0, 8.0).and(building(3.0, 1.0, 3.0)))
        .unwrap();
    mesh.finish_changes();
    assert!(!stands(&mesh, Vec3::Y * 3.0) && stands(&mesh, Vec3::Y * 8.0));
}
