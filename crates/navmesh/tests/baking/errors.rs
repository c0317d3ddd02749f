//! Bad input is named, and an empty result says why.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use skirmish_navmesh::{BakeError, BakeSettings, EmptyCause, Level, NavMesh};

use crate::scenes::*;

#[track_caller]
fn error(level: &Level, settings: BakeSettings) -> BakeError {
    NavMesh::bake(level, &settings).unwrap_err()
}

#[test]
fn a_bad_vertex_or_index_is_named() {
    let with = |vertex: Vec3| {
        error(
            &yard(5.0).and(Level::from_triangles([[Vec3::ZERO, vertex, Vec3::X]])),
            settings(),
        )
    };
    assert!(matches!(
        with(Vec3::NAN),
        BakeError::NonFiniteVertex { index: 5, .. }
    ));
    assert!(matches!(
        with(Vec3::X * 1e30),
        BakeError::TooFar {
            index: 5,
            limit: 262_144.0,
            ..
        }
    ));
    assert!(matches!(
        with(Vec3::Y * -1e6),
        BakeError::TooFar {
            index: 5,
            limit: 100_000.0,
            ..
        }
    ));
    let broken = yard(5.0)
        .and(Level::new([Vec3::ZERO; 3], [[0, 1, 3]]))
        .and(yard(5.0));
    assert_eq!(
        error(&broken, settings()),
        BakeError::BadIndex {
            triangle: 2,
            index: 3,
            vertices: 3
        }
    );
}

#[test]
fn a_level_too_large_for_its_cells_is_refused_unless_bounds_cut_it() {
    let message = error(&yard(50_000.0), settings()).to_string();
    assert!(
        message.contains("cells, past the limit of 1073741824; raise cell_size"),
        "{message}"
    );
    let part = NavMesh::bake(
        &yard(50_000.0),
        &settings().with_bounds(Vec3::splat(-4.0), Vec3::splat(4.0)),
    );
    assert_eq!(part.unwrap().square_metres(), 64.0);
}

#[test]
fn a_setting_out_of_range_is_named() {
    for (name, settings) in [
        ("agent_radius", BakeSettings::for_agent(-1.0, 1.8)),
        ("agent_height", BakeSettings::for_agent(0.4, f32::NAN)),
        ("max_climb", settings().with_max_climb(1.8)),
        ("max_slope_degrees", settings().with_max_slope_degrees(90.0)),
        ("cell_size", settings().with_cell_size(0.0)),
        ("cell_height", settings().with_cell_height(-0.1)),
        ("tile_size", settings().with_tile_size(1.0)),
        (
            "smallest_island",
            settings().with_smallest_island(f32::INFINITY),
        ),
        ("bounds", settings().with_bounds(Vec3::ONE, Vec3::ZERO)),
    ] {
        let message = error(&yard(5.0), settings).to_string();
        assert!(message.starts_with(name), "{message}");
    }
}

#[test]
fn an_empty_result_names_the_stage_that_removed_the_ground() {
    let lid = inside_out(&Level::floor(Vec2::splat(-5.0), Vec2::splat(5.0), 1.0));
    for (cause, level, settings) in [
        (EmptyCause::NoTriangles, Level::default(), settings()),
        (
            EmptyCause::OutOfBounds,
            yard(5.0),
            settings().with_bounds(Vec3::splat(50.0), Vec3::splat(60.0)),
        ),
        (
            EmptyCause::OutOfBounds,
            yard(5.0),
            settings().with_bounds(vec3(-5.0, 2.0, -5.0), Vec3::splat(5.0)),
        ),
        (EmptyCause::FacingDown, inside_out(&yard(5.0)), settings()),
        (
            EmptyCause::TooSteep,
            yard(5.0).map_vertices(Vec3::xzy),
            settings(),
        ),
        (EmptyCause::NoHeadroom, yard(5.0).and(lid), settings()),
        (EmptyCause::TooNarrow, yard(0.4), settings()),
        (EmptyCause::SmallIslands, yard(1.0), settings()),
    ] {
        assert_eq!(error(&level, settings), BakeError::Empty(cause));
    }
}
