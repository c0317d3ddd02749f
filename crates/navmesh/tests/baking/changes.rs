//! Obstacles, volumes and geometry at run time.

use glam::{Vec2, Vec3, vec2, vec3};
use skirmish_navmesh::{Area, ChangeError, Level, Link, NavMesh, Prebuilt, Shape};

use crate::scenes::*;

fn with_obstacle(level: &Level, shape: Shape) -> NavMesh {
    let mut mesh = bake(level);
    mesh.add_obstacle(shape).unwrap();
    mesh.finish_changes();
    mesh
}

#[test]
fn a_door_shuts_when_its_tiles_are_rebuilt_and_opens_to_the_original() {
    let mut mesh = bake(&two_rooms(3.0));
    let original = mesh.digest();
    let id = mesh.add_obstacle(door()).unwrap();
    assert_eq!((mesh.pending_tiles(), mesh.digest()), (4, original));
    assert_eq!([3, 3, 3].map(|budget| mesh.update(budget)), [3, 1, 0]);
    assert_eq!(walk(&mesh, WEST, EAST), None);
    assert_eq!(mesh.remove_obstacle(id), Some(door()));
    mesh.finish_changes();
    assert_eq!(mesh.digest(), original);
    assert_eq!(mesh.remove_obstacle(id), None);
    assert_eq!(mesh.move_obstacle(id, door()), Err(ChangeError::Stale));
}

#[test]
fn each_shape_cuts_its_outline_grown_by_the_radius() {
    let diagonal = vec3(1.0, 0.0, -1.0).normalize();
    let turned = Shape::Box {
        centre: Vec3::Y,
        half_extents: vec3(3.0, 1.0, 0.5),
        yaw_degrees: 45.0,
    };
    let wedge = [
        vec2(-2.0, -2.0),
        vec2(-2.0, 2.0),
        vec2(3.0, 0.0),
        vec2(-2.0, -2.0),
    ];
    for (shape, direction, reach) in [
        (Shape::cylinder(Vec3::ZERO, 2.0, 1.0), diagonal, 2.0),
        (turned.clone(), diagonal, 3.0),
        (turned, diagonal.with_z(diagonal.x), 0.5),
        (Shape::prism(wedge, 0.0, 1.0), Vec3::NEG_X, 2.0),
    ] {
        let mesh = with_obstacle(&yard(10.0), shape.clone());
        assert!(
            !stands(&mesh, Vec3::ZERO) && !stands(&mesh, direction * (reach + RADIUS - CELL)),
            "{shape:?}"
        );
        assert!(
            stands(&mesh, direction * (reach + RADIUS + 1.5 * CELL)),
            "{shape:?}"
        );
    }
}

#[test]
fn an_obstacle_cuts_only_floors_where_it_is_in_the_way() {
    let floors = yard(10.0).and(Level::floor(Vec2::splat(-10.0), Vec2::splat(10.0), 3.0));
    let free = |bottom: f32, height: f32| {
        let mesh = with_obstacle(&floors, Shape::cylinder(Vec3::Y * bottom, 1.0, height));
        [0.0, 3.0].map(|y| stands(&mesh, Vec3::Y * y))
    };
    assert_eq!(free(0.0, 3.0), [false, true]);
    assert_eq!(free(1.9, 0.5), [true, true]);
    assert_eq!(free(3.0, 0.1), [true, false]);
    assert_eq!(free(1.0, 3.0), [false, false]);
}

#[test]
fn references_go_stale_only_in_rebuilt_tiles_and_links_survive() {
    let mut mesh = bake(&yard(10.0));
    let link = mesh.add_link(Link::two_way(WEST, EAST)).unwrap();
    let [west, east] = [WEST, EAST].map(|point| locate(&mesh, point).unwrap().polygon);
    mesh.add_obstacle(Shape::cylinder(vec3(3.0, 0.0, 4.0), 0.5, 2.0))
        .unwrap();
    assert_eq!(mesh.update(usize::MAX), 1);
    assert!(mesh.is_valid(west) && !mesh.is_valid(east));
    assert!(mesh.link(link).unwrap().is_attached());
}

#[test]
fn an_obstacle_that_always_moves_starves_no_other_change() {
    let mut mesh = bake(&yard(10.0));
    let post = |x: f32| Shape::cylinder(vec3(x, 0.0, -4.0), 0.5, 2.0);
    let restless = mesh.add_obstacle(post(-4.0)).unwrap();
    mesh.add_obstacle(Shape::cylinder(EAST, 0.3, 2.0)).unwrap();
    for step in 1..=2 {
        mesh.move_obstacle(restless, post(-4.0 + step as f32 * 0.1))
            .unwrap();
        mesh.update(1);
    }
    assert!(!stands(&mesh, EAST));
}

#[test]
fn hundreds_of_obstacles_share_a_tile_and_one_may_cover_the_world() {
    let mut mesh = NavMesh::bake(&yard(40.0), &settings().with_tile_size(64.0)).unwrap();
    let places: Vec<Vec3> = (0..400)
        .map(|index| vec3((index % 20) as f32, 0.0, (index / 20) as f32) * 1.9 + 1.0)
        .map(|place| place.with_y(0.0))
        .collect();
    for &place in &places {
        mesh.add_obstacle(Shape::cylinder(place, 0.1, 1.0)).unwrap();
    }
    mesh.finish_changes();
    assert!(places.iter().all(|&place| !stands(&mesh, place)));
    assert_eq!(mesh.island_count(), 1);
    mesh.add_obstacle(Shape::cylinder(Vec3::ZERO, 1e6, 1.0))
        .unwrap();
    mesh.finish_changes();
    assert_eq!(mesh.polygon_count(), 0);
}

#[test]
fn volumes_set_the_area_type_and_the_highest_wins() {
    let mut mesh = bake(&yard(10.0));
    let strip = |from: f32| Shape::cuboid(vec3(from, 0.0, -2.0), vec3(from + 4.0, 1.0, 2.0));
    let mud = mesh.add_volume(strip(-3.0), MUD).unwrap();
    mesh.add_volume(strip(-1.0), Area(1)).unwrap();
    let areas = |mesh: &mut NavMesh| {
        mesh.finish_changes();
        [-3.1, -2.9, 0.0, 2.9, 3.1].map(|x| area_at(mesh, Vec3::X * x).0)
    };
    assert_eq!(areas(&mut mesh), [0, 3, 3, 1, 0]);
    assert_eq!((mesh.square_metres(), mesh.island_count()), (361.0, 1));
    mesh.move_volume(mud, strip(2.0)).unwrap();
    assert_eq!(areas(&mut mesh), [0, 0, 1, 3, 3]);
    assert_eq!(mesh.remove_volume(mud), Some(strip(2.0)));
    assert_eq!(areas(&mut mesh), [0, 0, 1, 1, 0]);
}

#[test]
fn added_geometry_bakes_as_if_it_had_been_in_the_level() {
    let bank = |x: f32| Level::floor(vec2(x, -5.0), vec2(x + 8.0, 5.0), 0.0);
    // The crate's top is a dropped island that lies across a tile border.
    let level = bank(-12.0)
        .and(bank(4.0))
        .and(Level::cuboid(vec3(-9.0, 0.0, -4.0), vec3(-7.0, 1.0, -2.0)));
    let bridge = Level::floor(vec2(-4.0, -1.0), vec2(30.0, 1.0), 0.1);
    let mut mesh = bake(&level);
    let id = mesh.add_geometry(&bridge).unwrap();
    mesh.finish_changes();
    assert!(walk(&mesh, WEST, Vec3::X * 28.0).is_some());
    assert_eq!(mesh.digest(), bake(&level.clone().and(bridge)).digest());

    let post = mesh
        .add_obstacle(Shape::cylinder(Vec3::X * 20.0, 1.0, 1.0))
        .unwrap();
    mesh.finish_changes();
    assert_eq!(walk(&mesh, WEST, Vec3::X * 28.0), None);
    mesh.remove_obstacle(post);
    assert!(mesh.remove_geometry(id) && !mesh.remove_geometry(id));
    mesh.finish_changes();
    assert_eq!(mesh.digest(), bake(&level).digest());
}

#[test]
fn a_bad_change_is_refused_and_leaves_nothing_behind() {
    let mut mesh = bake(&yard(10.0));
    let id = mesh.add_obstacle(door()).unwrap();
    let before = mesh.save_state();
    let dart = [
        vec2(0.0, 0.0),
        vec2(4.0, 0.0),
        vec2(1.0, 1.0),
        vec2(0.0, 4.0),
    ];
    for (shape, words) in [
        (Shape::cylinder(Vec3::NAN, 1.0, 1.0), "NaN in its base"),
        (Shape::cylinder(Vec3::ZERO, -1.0, 1.0), "-1 in its radius"),
        (Shape::prism(dart, 0.0, 1.0), "not convex"),
        (Shape::prism(&dart[..2], 0.0, 1.0), "2 points"),
        (Shape::prism(&dart[..3], 1.0, 0.0), "0 in its top"),
    ] {
        let message = mesh.move_obstacle(id, shape).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(matches!(
        mesh.add_geometry(&yard(1e9)),
        Err(ChangeError::BadGeometry(_))
    ));
    assert_eq!(mesh.save_state(), before);
}

#[test]
fn a_ready_made_mesh_says_that_it_takes_no_obstacles() {
    let mut mesh = Prebuilt::new(vec![Vec3::ZERO, Vec3::Z, Vec3::X])
        .with_faces([[0, 1, 2]], Area(0))
        .build()
        .unwrap();
    assert_eq!(mesh.add_obstacle(door()), Err(ChangeError::ReadyMade));
    assert_eq!(mesh.update(1), 0);
}
