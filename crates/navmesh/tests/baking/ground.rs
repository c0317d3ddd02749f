//! What a bake finds walkable.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use skirmish_navmesh::{Area, BakeSettings, Level, NavMesh};

use crate::scenes::*;

#[test]
fn a_floor_shrinks_by_exactly_the_radius_and_keeps_its_height() {
    let mesh = bake(&Level::floor(Vec2::splat(-10.0), Vec2::splat(10.0), 1.25));
    assert_eq!(
        mesh.bounds(),
        Some((vec3(-9.5, 1.25, -9.5), vec3(9.5, 1.25, 9.5)))
    );
    assert_eq!(mesh.square_metres(), 19.0 * 19.0);
    assert_eq!((mesh.polygon_count(), mesh.island_count()), (16, 1));
}

#[test]
fn a_doorway_loses_the_radius_each_side_to_within_half_a_cell() {
    for step in 0..10 {
        let door = 2.0 + step as f32 * 0.05;
        let mesh = bake(&two_rooms(door));
        let edge = door / 2.0 - RADIUS;
        for side in [-1.0, 1.0] {
            assert!(
                stands(&mesh, Vec3::Z * side * (edge - CELL * 0.51)),
                "{door}"
            );
            assert!(
                !stands(&mesh, Vec3::Z * side * (edge + CELL * 0.55)),
                "{door}"
            );
        }
    }
}

#[test]
fn each_size_of_agent_gets_its_own_mesh_of_one_level() {
    let level = two_rooms(1.5);
    let passes = |radius| {
        walk(
            &NavMesh::bake(&level, &BakeSettings::for_agent(radius, 1.8)).unwrap(),
            WEST,
            EAST,
        )
        .is_some()
    };
    assert_eq!([0.0, 0.3, 0.55, 0.9].map(passes), [true, true, true, false]);
}

#[test]
fn a_thin_single_sided_wall_blocks_at_any_angle() {
    let corners = [
        vec3(0.0, 0.0, -20.0),
        vec3(0.0, 0.0, 20.0),
        vec3(0.0, 3.0, 20.0),
        vec3(0.0, 3.0, -20.0),
    ];
    for degrees in [0.0_f32, 1.0, 30.0, 45.0, 180.0] {
        let wall = Level::new(corners, [[0, 1, 2], [0, 2, 3]])
            .map_vertices(|vertex| Quat::from_rotation_y(degrees.to_radians()) * vertex);
        for radius in [0.0, RADIUS] {
            let mesh = NavMesh::bake(
                &yard(10.0).and(wall.clone()),
                &BakeSettings::for_agent(radius, 1.8).with_cell_size(CELL),
            )
            .unwrap();
            assert_eq!(walk(&mesh, WEST, EAST), None, "{degrees} {radius}");
        }
    }
}

#[test]
fn a_step_is_climbed_up_to_exactly_the_climb() {
    let climbs = |rise: f32| {
        let mesh =
            bake(&yard(10.0).and(Level::cuboid(vec3(0.0, 0.0, -10.0), vec3(10.0, rise, 10.0))));
        walk(&mesh, WEST, EAST.with_y(rise)).is_some()
    };
    assert_eq!([0.1, 0.4, 0.42].map(climbs), [true, true, false]);
}

#[test]
fn a_ramp_is_walked_up_to_exactly_the_slope() {
    let walkable = |rise: f32| {
        stands(
            &bake(&yard(10.0).and(ramp(vec3(0.0, 0.0, -3.0), vec3(6.0, rise, 3.0)))),
            vec3(3.0, rise / 2.0, 0.0),
        )
    };
    assert_eq!([3.0, 6.0, 6.2].map(walkable), [true, true, false]);
}

#[test]
fn a_low_ceiling_removes_the_floor_under_it() {
    let fits = |height: f32| {
        stands(
            &bake(&yard(10.0).and(Level::floor(Vec2::splat(-3.0), Vec2::splat(3.0), height))),
            Vec3::ZERO,
        )
    };
    assert_eq!([1.75, 1.8].map(fits), [false, true]);
}

#[test]
fn heights_follow_stairs() {
    let tread = |step: i16| {
        let x = f32::from(step) * 0.3;
        Level::cuboid(
            vec3(x, 0.0, -2.0),
            vec3(10.0, f32::from(step + 1) * 0.2, 2.0),
        )
    };
    let mesh = bake(&yard(10.0).and((0..15).map(tread).collect()));
    assert!(walk(&mesh, WEST, vec3(8.0, 3.0, 0.0)).is_some());
    for sample in -20..80 {
        let x = sample as f32 * 0.1 + 0.05;
        let expected = ((x / 0.3).floor() + 1.0).clamp(0.0, 15.0) * 0.2;
        assert_near(
            mesh.height_at(vec3(x, expected, 0.3), 1.0).unwrap(),
            expected,
            0.25,
        );
    }
}

#[test]
fn heights_follow_terrain_to_a_few_centimetres() {
    let mesh = bake(&terrain(16, hills));
    assert_eq!(mesh.island_count(), 1);
    for sample in 0..2500 {
        let (x, z) = (
            (sample % 50) as f32 * 0.61 - 15.0,
            (sample / 50) as f32 * 0.61 - 15.0,
        );
        assert_near(
            mesh.height_at(vec3(x, hills(x, z), z), 0.5).unwrap(),
            hills(x, z),
            0.1,
        );
    }
}

#[test]
fn a_deck_joins_the_ground_under_it_only_by_its_ramp() {
    let deck = Level::floor(vec2(0.0, -3.0), vec2(9.0, 3.0), 3.0);
    let (below, above) = (vec3(6.0, 0.0, 0.0), vec3(6.0, 3.0, 0.0));
    assert_eq!(
        walk(&bake(&yard(10.0).and(deck.clone())), below, above),
        None
    );
    let mesh = bake(
        &yard(10.0)
            .and(deck)
            .and(ramp(vec3(-6.0, 0.0, -3.0), vec3(0.0, 3.0, 3.0))),
    );
    assert!(walk(&mesh, below, above).unwrap() > 20.0);
    assert!(
        stands(&mesh, vec3(-1.0, 0.0, 0.0)),
        "under the ramp's high end"
    );
}

#[test]
fn a_spiral_within_one_tile_is_one_island_of_the_right_length() {
    let at = |step: i16, radius: f32| {
        Quat::from_rotation_y(f32::from(step) * std::f32::consts::TAU / 24.0)
            * vec3(radius, f32::from(step) / 8.0, 0.0)
            + vec3(8.0, 0.0, 8.0)
    };
    let turns = (0..72).flat_map(|step| {
        [
            [at(step, 2.0), at(step, 6.0), at(step + 1, 6.0)],
            [at(step, 2.0), at(step + 1, 6.0), at(step + 1, 2.0)],
        ]
    });
    let mesh = NavMesh::bake(
        &Level::from_triangles(turns),
        &settings().with_tile_size(16.0),
    )
    .unwrap();
    assert_eq!(mesh.island_count(), 1);
    // 68/24 turns at a radius of 2.5 m, the ways in and out, and 8.5 m of rise. Half a cell of
    // radius makes 2.2 m.
    assert_near(walk(&mesh, at(2, 4.0), at(70, 4.0)).unwrap(), 47.0, 2.2);
}

#[test]
fn abutting_meshes_with_a_crack_between_them_join() {
    let west = Level::floor(vec2(-10.0, -5.0), vec2(-0.02, 5.0), 0.0);
    let east = Level::floor(vec2(0.02, -5.0), vec2(10.0, 5.0), 0.03);
    assert_near(
        walk(&bake(&west.and(east)), WEST, EAST).unwrap(),
        12.0,
        0.01,
    );
}

#[test]
fn a_level_five_kilometres_out_bakes_as_at_the_origin() {
    let offset = vec3(5000.0, 0.0, -5000.0);
    let near = bake(&two_rooms(2.5));
    let far = bake(&two_rooms(2.5).map_vertices(|vertex| vertex + offset));
    let corners = |mesh: &NavMesh, by: Vec3| -> Vec<Vec3> {
        mesh.polygons()
            .flat_map(|polygon| polygon.corners())
            .map(|corner| corner - by)
            .collect()
    };
    assert_eq!(corners(&far, offset), corners(&near, Vec3::ZERO));
    assert_near(
        walk(&far, WEST + offset, EAST + offset).unwrap(),
        walk(&near, WEST, EAST).unwrap(),
        0.01,
    );
}

#[test]
fn triangles_give_their_area_type_and_unwalkable_ones_only_block() {
    let patch = |x: f32| Level::floor(vec2(x, -2.0), vec2(x + 4.0, 2.0), 0.01);
    let mesh = bake(
        &yard(10.0).and(patch(-6.0).with_area(MUD)).and(
            patch(2.0)
                .map_vertices(|vertex| vertex.with_y(1.0))
                .with_areas(|_| None),
        ),
    );
    assert_eq!(
        [-6.1, -5.9, -2.1, -1.9].map(|x| area_at(&mesh, Vec3::X * x)),
        [Area(0), MUD, MUD, Area(0)]
    );
    assert!(!stands(&mesh, vec3(4.0, 0.0, 0.0)) && !stands(&mesh, vec3(4.0, 1.0, 0.0)));
    assert_eq!(mesh.island_count(), 1);
}

#[test]
fn an_unwalkable_patch_laid_on_the_floor_is_not_walked_on() {
    let lava = Level::floor(Vec2::splat(-2.0), Vec2::splat(2.0), 0.01).with_areas(|_| None);
    assert!(!stands(&bake(&yard(10.0).and(lava)), Vec3::ZERO));
}

#[test]
fn an_islands_size_is_counted_across_tiles() {
    // The top has 4 m² to stand on, a quarter in each of four tiles.
    let level = yard(10.0).and(Level::cuboid(vec3(-1.5, 0.0, -1.5), vec3(1.5, 1.0, 1.5)));
    let bake = |smallest| {
        NavMesh::bake_with_progress(&level, &settings().with_smallest_island(smallest), |_| {})
            .unwrap()
    };
    let (kept, dropped) = (bake(3.9), bake(4.1));
    assert_eq!(
        (kept.0.island_count(), kept.1.dropped_square_metres),
        (2, 0.0)
    );
    assert_eq!(
        (dropped.0.island_count(), dropped.1.dropped_square_metres),
        (1, 4.0)
    );
}

#[test]
fn a_thin_island_is_judged_by_all_of_its_length() {
    // Each tile sees only a part of the top, which has 0.5 m by 19 m to stand on.
    let level = yard(14.0).and(Level::cuboid(vec3(-10.0, 0.0, 3.0), vec3(10.0, 1.0, 4.5)));
    for (smallest, islands, dropped) in [(9.4, 2, 0.0), (9.6, 1, 9.5)] {
        let settings = settings().with_smallest_island(smallest);
        let (mesh, report) = NavMesh::bake_with_progress(&level, &settings, |_| {}).unwrap();
        assert_eq!(
            (mesh.island_count(), report.dropped_square_metres),
            (islands, dropped)
        );
    }
}

#[test]
fn bounds_cut_the_mesh_without_shrinking_it() {
    let level = yard(10.0).and(Level::floor(Vec2::splat(-10.0), Vec2::splat(10.0), 5.0));
    let mesh = NavMesh::bake(
        &level,
        &settings().with_bounds(vec3(-3.0, -1.0, -2.0), vec3(4.0, 1.0, 5.0)),
    )
    .unwrap();
    assert_eq!(
        mesh.bounds(),
        Some((vec3(-3.0, 0.0, -2.0), vec3(4.0, 0.0, 5.0)))
    );
}

#[test]
fn progress_counts_up_to_the_total_and_degenerate_triangles_are_reported() {
    let level = yard(7.0).and(Level::from_triangles([
        [Vec3::ONE; 3],
        [Vec3::ZERO, Vec3::X, Vec3::X * 2.0],
    ]));
    let mut seen = Vec::new();
    let (mesh, report) = NavMesh::bake_with_progress(&level, &settings(), |progress| {
        seen.push((progress.done, progress.total))
    })
    .unwrap();
    assert_eq!(seen, [(1, 4), (2, 4), (3, 4), (4, 4)]);
    assert_eq!(report.degenerate_triangles, 2);
    assert_eq!(mesh.digest(), bake(&yard(7.0)).digest());
}

#[test]
fn tiles_have_exactly_the_size_asked_for() {
    let mesh = NavMesh::bake(
        &yard(15.0),
        &settings().with_cell_size(0.3).with_tile_size(10.0),
    )
    .unwrap();
    assert!(
        mesh.polygons()
            .flat_map(|polygon| polygon.corners())
            .any(|corner| corner == vec3(10.0, 0.0, -10.0))
    );
}

#[test]
fn default_cells_divide_the_radius() {
    for radius in [0.2, 0.4, 1.0, 2.0] {
        let mesh = NavMesh::bake(&yard(10.0), &BakeSettings::for_agent(radius, 1.8)).unwrap();
        assert_near(mesh.bounds().unwrap().1.x, 10.0 - radius, 0.001);
    }
}
