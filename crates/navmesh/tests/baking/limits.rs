//! The limits that the docs state.

use glam::{Vec2, Vec3};
use skirmish_navmesh::{BakeError, BakeSettings, Level, NavMesh};

use crate::scenes::*;

#[test]
fn a_face_repeated_150_000_times_bakes_as_one() {
    let floor = yard(7.0);
    let repeated = Level::new(floor.vertices(), floor.triangles().repeat(150_000));
    assert_eq!(bake(&repeated).digest(), bake(&floor).digest());
}

#[test]
fn thousands_of_layers_are_refused_and_hundreds_are_baked() {
    let bake = |layers: u16| {
        let floor = |it| Level::floor(Vec2::ZERO, Vec2::splat(12.8), f32::from(it) * -0.01);
        NavMesh::bake(&(0..layers).map(floor).collect(), &BakeSettings::default())
    };
    assert_near(bake(100).unwrap().square_metres(), 144.0, 0.01);
    assert!(matches!(
        bake(5000),
        Err(BakeError::TooManyLayers { limit: 1563, .. })
    ));
}

#[test]
fn default_cells_reach_209_km_and_cells_of_a_metre_1000_km() {
    let bake = |kilometres: f32, settings: BakeSettings| {
        let far = yard(10.0).map_vertices(|vertex| vertex + Vec3::X * kilometres * 1000.0);
        NavMesh::bake(&far, &settings.with_smallest_island(0.0))
    };
    let default = BakeSettings::default();
    assert_eq!(bake(209.0, default).unwrap().island_count(), 1);
    assert!(matches!(
        bake(210.0, default),
        Err(BakeError::TooFar {
            limit: 209_715.0,
            ..
        })
    ));
    assert!(bake(1000.0, default.with_cell_size(1.0)).is_ok());
}

#[test]
fn each_setting_is_accepted_up_to_its_stated_limits_and_no_further() {
    type Setter = fn(f32) -> BakeSettings;
    fn point() -> BakeSettings {
        BakeSettings::for_agent(0.0, 2.0)
    }
    let ranges: [(&str, Setter, f32, f32); 8] = [
        (
            "agent_radius",
            |it| BakeSettings::for_agent(it, 2.0),
            0.0,
            1e3,
        ),
        (
            "agent_height",
            |it| BakeSettings::for_agent(0.4, it),
            0.01,
            1e3,
        ),
        ("max_climb", |it| point().with_max_climb(it), 0.0, 1.998),
        (
            "max_slope_degrees",
            |it| point().with_max_slope_degrees(it),
            0.0,
            85.0,
        ),
        ("cell_size", |it| point().with_cell_size(it), 0.001, 1e3),
        ("cell_height", |it| point().with_cell_height(it), 0.0, 2.0),
        (
            "tile_size",
            |it| settings().with_tile_size(it),
            8.0 * CELL,
            1024.0 * CELL,
        ),
        (
            "smallest_island",
            |it| point().with_smallest_island(it),
            0.0,
            1e8,
        ),
    ];
    for (name, set, min, max) in ranges {
        assert!(
            [min, max]
                .iter()
                .all(|&it| NavMesh::empty(&set(it)).is_ok()),
            "{name}"
        );
        for value in [min * 0.99 - 1e-6, max * 1.01, f32::NAN] {
            let message = NavMesh::empty(&set(value)).unwrap_err().to_string();
            assert!(message.starts_with(name), "{message}");
        }
    }
}
