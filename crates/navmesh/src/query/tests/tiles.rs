use glam::{IVec2, Vec3};

use super::plan::{Plan, add_rectangle};
use super::{ANY, at, path, point};
use crate::tile::TileMesh;
use crate::{Area, Link, NavMesh, NoPath, Route};

/// Floors across a 4 m tile, each as its stretch of Z and its height.
fn tile(column: i32, floors: &[([f32; 2], f32)]) -> TileMesh {
    let mut tile = TileMesh {
        coordinates: IVec2::new(column, 0),
        ..TileMesh::default()
    };
    let x = 4.0 * column as f32;
    for &(z, height) in floors {
        add_rectangle(&mut tile, [x, x + 4.0], z, height, Area(0));
    }
    tile
}

#[test]
fn k3_borders_that_are_split_differently_join_where_they_overlap() {
    let strips = tile(
        1,
        &[([0.5, 1.0], 0.0), ([2.0, 3.0], 0.0), ([3.0, 4.0], 0.0)],
    );
    let mesh = NavMesh::from_tiles(4.0, 0.4, [tile(0, &[([0.0, 3.5], 0.0)]), strips]);
    let on_border = mesh
        .walls()
        .filter(|wall| wall.start.x == 4.0 && wall.end.x == 4.0);
    let stretches: Vec<_> = on_border.map(|wall| [wall.start.z, wall.end.z]).collect();
    assert_eq!(stretches, [[2.0, 1.0], [0.5, 0.0], [3.5, 4.0]]);
    let turns: Vec<_> = path(&mesh, (7.0, 0.7), (7.0, 2.5), &ANY)
        .unwrap()
        .points()
        .collect();
    assert_eq!(turns[1..3], [point(4.0, 1.0), point(4.0, 2.0)]);
}

#[test]
fn k3_floors_join_only_within_the_climb() {
    let floors = |heights: [f32; 3]| heights.map(|height| ([0.0, 4.0], height));
    let tiles = [
        tile(0, &floors([0.0, 3.0, 6.0])),
        tile(1, &floors([0.3, 3.0, 6.5])),
    ];
    let mesh = NavMesh::from_tiles(4.0, 0.4, tiles);
    let crosses = |from: f32, to: f32| {
        mesh.find_path(Vec3::new(1.0, from, 1.0), Vec3::new(7.0, to, 1.0), &ANY)
            .path()
            .is_some()
    };
    assert!(crosses(0.0, 0.3) && crosses(3.0, 3.0));
    assert!(!crosses(6.0, 6.5) && !crosses(0.0, 3.0));
    assert_eq!(mesh.island_count(), 4);
}

#[test]
fn d3_only_references_into_a_rebuilt_tile_go_stale() {
    let mut mesh = Plan::new("......  ......").tiled(2);
    let before = mesh.clone();
    let [left, middle, right] = [0.5, 2.5, 5.5].map(|x| at(&mesh, x, 0.5));
    let across = mesh.path(left, right, &ANY).complete().unwrap();

    mesh.replace_tiles(Plan::new("...#..  ......").tiles(2, IVec2::ZERO));
    assert_eq!(
        [left, middle, right].map(|it| mesh.is_valid(it.polygon)),
        [true, false, true]
    );
    assert_eq!(mesh.path(middle, right, &ANY), Route::Absent(NoPath::Stale));
    assert!(mesh.revision() > before.revision() && !mesh.is_intact(&across, 0, &ANY));
    assert!(mesh.is_intact(&across, 4, &ANY));
    assert_eq!(
        mesh.path(left, right, &ANY)
            .path()
            .unwrap()
            .waypoints()
            .len(),
        4
    );
    assert!(
        before.is_intact(&across, 0, &ANY),
        "a clone keeps what it had"
    );
}

#[test]
fn d3_a_reference_stays_stale_when_another_tile_takes_its_slot() {
    let mut mesh = NavMesh::from_tiles(4.0, 0.4, [tile(0, &[([0.0, 4.0], 0.0)])]);
    let old = at(&mesh, 1.0, 1.0);
    mesh.replace_tiles([tile(0, &[])]);
    assert_eq!(
        (mesh.polygon_count(), mesh.island_count(), mesh.bounds()),
        (0, 0, None)
    );
    mesh.prepare();
    mesh.replace_tiles([tile(5, &[([0.0, 4.0], 0.0)])]);
    assert!(!mesh.is_valid(old.polygon));
}

#[test]
fn replacing_tiles_with_equal_ones_is_no_change() {
    let mut mesh = Plan::open(4).tiled(2);
    mesh.replace_tiles(Plan::open(4).tiles(2, IVec2::ZERO));
    assert!(mesh.revision() == 0 && mesh.landmarks_ready());
}

#[test]
fn a_restored_mesh_hands_out_the_same_ids_and_refuses_other_tiles() {
    let tiles = || Plan::open(4).tiles(2, IVec2::ZERO);
    let link = Link::two_way(point(0.5, 0.5), point(3.5, 3.5));
    let mut live = Plan::open(4).tiled(2);
    let ids = [(); 3].map(|()| live.add_link(link).unwrap());
    live.remove_link(ids[1]);

    let mut restored = Plan::open(4).tiled(2);
    let untouched = restored.mesh_state();
    assert!(
        restored
            .restore_mesh_state(&live.mesh_state(), tiles().into_iter().skip(1))
            .is_err()
    );
    assert_eq!(restored.mesh_state(), untouched);
    restored
        .restore_mesh_state(&live.mesh_state(), tiles())
        .unwrap();
    assert_eq!(restored.add_link(link), live.add_link(link));
    assert!(restored.links().eq(live.links()));
}
