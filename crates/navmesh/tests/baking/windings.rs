//! Faces that point down, and faces that point both ways.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use skirmish_navmesh::{BakeError, EmptyCause, Level, NavMesh};

use crate::scenes::*;

fn hut() -> Level {
    Level::cuboid(vec3(-3.0, 0.0, -3.0), vec3(3.0, 4.0, 3.0))
}

#[test]
fn ground_that_faces_down_is_reported_with_its_area_and_a_place() {
    let patch = Level::floor(vec2(10.0, 1.0), vec2(14.0, 6.0), 0.25);
    let found = report(&yard(10.0).and(inside_out(&patch)));
    assert_eq!(found.facing_down_square_metres, 20.0);
    assert!(stands_on(&patch, found.facing_down_at.unwrap()));
}

fn stands_on(rectangle: &Level, point: Vec3) -> bool {
    let (min, max) = (rectangle.vertices()[0], rectangle.vertices()[2]);
    point.clamp(min, max) == point
}

#[test]
fn ceilings_bottoms_and_two_sided_faces_are_not_ground_that_faces_down() {
    let ceiling = inside_out(&Level::floor(Vec2::splat(-5.0), Vec2::splat(5.0), 3.0));
    let aside = hut().map_vertices(|vertex| vertex + Vec3::X * 20.0);
    let leaky = corners(&aside).into_iter().skip(1);
    for other in [
        ceiling,
        Level::from_triangles(leaky),
        two_sided(&aside),
        aside,
        two_sided(&yard(15.0)),
    ] {
        let found = report(&yard(10.0).and(other));
        assert_eq!(
            (found.facing_down_square_metres, found.facing_down_at),
            (0.0, None)
        );
    }
}

#[test]
fn a_floor_that_faces_down_is_the_cause_though_small_tops_are_left() {
    for half in [0.3, 1.0] {
        let table = Level::cuboid(vec3(-half, 0.0, -half), vec3(half, 1.0, half));
        assert_eq!(
            NavMesh::bake(&inside_out(&yard(10.0)).and(table), &settings()).unwrap_err(),
            BakeError::Empty(EmptyCause::FacingDown)
        );
    }
}

#[test]
fn a_two_sided_plane_is_ground_whichever_way_it_was_drawn() {
    let level = yard(10.0).and(ramp(vec3(10.0, 0.0, -2.0), vec3(16.0, 3.0, 2.0)));
    for drawn in [inside_out(&level), level.clone()] {
        let mesh = bake(&two_sided(&drawn));
        assert_eq!(mesh.square_metres(), bake(&level).square_metres());
        assert!(walk(&mesh, WEST, vec3(14.0, 2.0, 0.0)).is_some());
    }
}

#[test]
fn a_two_sided_closed_box_is_solid() {
    let turned = hut().map_vertices(|vertex| Quat::from_rotation_y(0.4) * vertex);
    let storey = |from: f32| hut().map_vertices(|vertex| vertex + Vec3::Y * from);
    let split = |level: &Level| Level::from_triangles(corners(level));
    let top = corners(&hut()).into_iter();
    let top = Level::from_triangles(top.filter(|it| it.iter().all(|corner| corner.y > 0.0)));
    for (solid, roof) in [
        (two_sided(&hut()), 4.0),
        (two_sided(&turned), 4.0),
        (two_sided(&inside_out(&hut())), 4.0),
        (split(&two_sided(&hut())), 4.0),
        (split(&hut()).and(inside_out(&top)), 4.0),
        (two_sided(&hut().and(storey(4.0))), 8.0),
        (split(&two_sided(&hut().and(storey(4.0)))), 8.0),
    ] {
        let mesh = bake(&two_sided(&yard(10.0)).and(solid));
        assert!(!stands(&mesh, Vec3::ZERO) && stands(&mesh, Vec3::Y * roof));
        assert_eq!(mesh.island_count(), 2);
    }
}

#[test]
fn a_two_sided_box_that_is_the_level_is_a_room() {
    let room = two_sided(&Level::cuboid(vec3(-9.0, 0.0, -9.0), vec3(9.0, 6.0, 9.0)));
    assert!(walk(&bake(&room), WEST, EAST).is_some());
    let sunken = hut().map_vertices(|vertex| vertex - Vec3::Y * 0.5);
    let mesh = bake(&room.and(two_sided(&sunken)));
    assert!(walk(&mesh, WEST, EAST).is_some() && !stands(&mesh, Vec3::ZERO));
}
