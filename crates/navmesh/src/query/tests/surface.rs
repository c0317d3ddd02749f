use glam::{Vec3, Vec3Swizzles};

use super::plan::{Plan, add_rectangle};
use super::{ANY, MUD, assert_near, at, point};
use crate::tile::TileMesh;
use crate::{Area, Filter, Location, NavMesh, PolygonRef, Prebuilt, Reach};

#[test]
fn q1_nearest_and_height_pick_the_closer_floor() {
    let mut tile = TileMesh::default();
    for height in [0.0, 3.0] {
        add_rectangle(&mut tile, [0.0, 4.0], [0.0, 4.0], height, Area(0));
    }
    let mesh = NavMesh::from_tiles(4.0, 0.4, [tile]);
    assert_eq!(mesh.height_at(Vec3::new(1.0, 1.4, 1.0), 5.0), Some(0.0));
    assert_eq!(mesh.height_at(Vec3::new(1.0, 1.6, 1.0), 5.0), Some(3.0));
    assert_eq!(mesh.height_at(Vec3::new(1.0, 1.6, 1.0), 1.0), None);
    assert_eq!(mesh.height_at(point(4.1, 1.0), 5.0), None);
    let far = mesh
        .nearest(Vec3::new(900.0, 50.0, 2.0), Reach::ANYWHERE, &ANY)
        .unwrap();
    assert_eq!(far.position, Vec3::new(4.0, 3.0, 2.0));
}

#[test]
fn q1_a_slide_follows_the_slope() {
    let ramp = [
        point(0.0, 0.0),
        point(0.0, 4.0),
        Vec3::new(4.0, 2.0, 4.0),
        Vec3::new(4.0, 2.0, 0.0),
    ];
    let mesh = Prebuilt::new(ramp)
        .with_faces([[0, 1, 2], [0, 2, 3]], Area(0))
        .build()
        .unwrap();
    let end = mesh
        .slide(at(&mesh, 0.5, 3.0), point(3.0, 1.0), &ANY)
        .unwrap();
    assert_eq!(end.position, Vec3::new(3.0, 1.5, 1.0));
}

#[test]
fn q1_a_slide_runs_along_a_wall_over_tile_borders_into_a_corner() {
    let mesh = Plan::new("......  ......").tiled(2);
    let mut here = at(&mesh, 0.5, 0.2);
    for step in 1..=40 {
        here = mesh
            .slide(here, here.position + point(0.2, -0.3), &ANY)
            .unwrap();
        assert_near(here.position.x, (0.5 + 0.2 * step as f32).min(6.0));
        assert_eq!(here.position.z, 0.0);
    }
}

#[test]
fn q1_a_slide_does_not_pass_through_a_wall() {
    let mesh = Plan::new(".....  ####.  .....").tiled(2);
    let end = mesh
        .slide(at(&mesh, 0.5, 0.5), point(0.5, 2.5), &ANY)
        .unwrap();
    assert_eq!(end.position, point(0.5, 1.0));
}

#[test]
fn q1_a_ray_reports_the_wall_and_excluded_ground_is_one() {
    let mesh = Plan::new("..~.#.").tiled(2);
    let cast = |filter| {
        mesh.ray(at(&mesh, 0.5, 0.5), point(5.5, 0.5), &filter)
            .unwrap()
    };
    let ray = cast(Filter::new());
    assert_eq!((ray.end.position, ray.fraction), (point(4.0, 0.5), 0.7));
    assert_eq!(ray.wall.unwrap().normal(), Vec3::NEG_X);
    assert_eq!(
        cast(Filter::new().without_area(MUD)).end.position,
        point(2.0, 0.5)
    );
}

#[test]
fn q1_walls_near_are_those_of_the_same_room() {
    let mesh = Plan::new("..#..  ..#..").tiled(2);
    let mut walls = Vec::new();
    let count = mesh.walls_near(at(&mesh, 1.9, 1.0), 1.5, &ANY, |wall| walls.push(wall));
    assert_eq!(count, Some(6));
    assert!(walls.iter().all(|wall| wall.start.x.max(wall.end.x) <= 2.0));
}

#[test]
fn a_wide_query_drops_no_wall() {
    let mesh = Plan::open(30).tiled(7);
    assert_eq!(
        mesh.walls_near(at(&mesh, 3.0, 3.0), f32::INFINITY, &ANY, |_| {}),
        Some(120)
    );
}

#[test]
fn q1_random_points_are_even_reachable_and_within_the_radius() {
    let mut plan = Plan::open(12);
    plan.rows[7].fill(b'#');
    let mut state = 1_u32;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / 16_777_216.0
    };
    for mesh in [plan.tiled(4), plan.strips()] {
        let centre = at(&mesh, 6.0, 7.0);
        let offsets: Vec<_> = (0..2000)
            .map(|_| {
                (mesh
                    .random_point(centre, 4.0, &ANY, &mut random)
                    .unwrap()
                    .position
                    - centre.position)
                    .xz()
            })
            .collect();
        assert!(
            offsets
                .iter()
                .all(|offset| offset.length() <= 4.001 && offset.y <= 0.0)
        );
        let inner = offsets
            .iter()
            .filter(|offset| offset.length() < 2.0)
            .count();
        let left = offsets.iter().filter(|offset| offset.x < 0.0).count();
        assert!(
            (430..570).contains(&inner) && (920..1080).contains(&left),
            "{inner} {left}"
        );
        assert_eq!(
            mesh.random_point(centre, 0.0, &ANY, &mut random)
                .unwrap()
                .position,
            centre.position
        );
    }
}

#[test]
fn nonsense_gives_nothing_rather_than_a_panic() {
    let mesh = Plan::open(4).tiled(2);
    let good = at(&mesh, 1.0, 1.0);
    let made_up = [[9, 0, 0], [0, 99, 0], [u32::MAX; 3]].map(PolygonRef::from_bits);
    let bad = made_up.map(|polygon| Location { polygon, ..good });
    for bad in bad.into_iter().chain([Location {
        position: Vec3::NAN,
        ..good
    }]) {
        assert!(
            mesh.slide(bad, Vec3::ONE, &ANY).is_none() && mesh.ray(bad, Vec3::ONE, &ANY).is_none()
        );
        assert!(mesh.clearance(bad, 1.0, &ANY).is_none() && !mesh.connected(good, bad, &ANY));
        assert!(mesh.random_point(bad, 1.0, &ANY, || 0.5).is_none());
        assert!(
            mesh.path(bad, good, &ANY).path().is_none()
                && mesh.path(good, bad, &ANY).path().is_none()
        );
    }
    assert_eq!(mesh.slide(good, Vec3::INFINITY, &ANY), None);
    assert!(
        mesh.random_point(good, f32::NAN, &ANY, || f32::NAN)
            .unwrap()
            .position
            .is_finite()
    );
    for far in [1e10, 1e25, f32::MAX] {
        let ends = [
            mesh.slide(good, point(far, 1.0), &ANY),
            mesh.ray(good, point(far, far), &ANY).map(|it| it.end),
        ];
        assert!(
            ends.iter()
                .flatten()
                .all(|end| end.position.max_element() <= 4.0),
            "{ends:?}"
        );
        assert_eq!(mesh.nearest(point(far, 1.0), Reach::default(), &ANY), None);
    }
}
