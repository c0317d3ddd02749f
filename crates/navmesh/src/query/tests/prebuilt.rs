use glam::Vec3;

use super::{ANY, path, point};
use crate::{Area, NavMesh, Prebuilt, PrebuiltError};

fn build(corners: &[(f32, f32)], faces: &[&[u32]]) -> Result<NavMesh, PrebuiltError> {
    Prebuilt::new(corners.iter().map(|&(x, z)| point(x, z)))
        .with_faces(faces, Area(0))
        .build()
}

const SQUARE: [(f32, f32); 4] = [(0.0, 0.0), (0.0, 2.0), (2.0, 2.0), (2.0, 0.0)];

#[test]
fn k6_loose_faces_of_either_winding_are_welded() {
    let corners = [
        (0.0, 0.0),
        (0.0, 2.0),
        (2.0, 2.0),
        (0.0004, 0.0),
        (2.0, 0.0),
        (2.0, 2.0003),
    ];
    let mesh = build(&corners, &[&[0, 1, 2], &[3, 4, 5]]).unwrap();
    assert_eq!(
        (
            mesh.island_count(),
            mesh.walls().count(),
            mesh.square_metres()
        ),
        (1, 4, 4.0)
    );
}

#[test]
fn k6_faces_join_along_part_of_an_edge() {
    let offset = SQUARE.map(|(x, z)| (x + 2.0, z + 1.0));
    let mesh = build(&[SQUARE, offset].concat(), &[&[0, 1, 2, 3], &[4, 5, 6, 7]]).unwrap();
    let turns: Vec<_> = path(&mesh, (1.5, 0.1), (3.5, 1.1), &ANY)
        .unwrap()
        .points()
        .collect();
    assert_eq!(turns[1], point(2.0, 1.0));
}

#[test]
fn k6_faces_that_only_touch_at_a_corner_or_lie_above_each_other_stay_apart() {
    let moved = |by: Vec3| SQUARE.map(|(x, z)| point(x, z) + by);
    let vertices = [Vec3::ZERO, point(2.0, 2.0), Vec3::new(2.0, 3.0, 0.0)]
        .map(moved)
        .concat();
    let faces = [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]];
    assert_eq!(
        Prebuilt::new(vertices)
            .with_faces(faces, Area(0))
            .build()
            .unwrap()
            .island_count(),
        3
    );
}

#[test]
fn k6_a_face_without_extent_is_left_out_and_leaves_no_gap() {
    let corners = [&SQUARE[..], &[(1.0, 1.0)]].concat();
    let mesh = build(
        &corners,
        &[&[0, 1, 2], &[0, 2, 4], &[0, 4, 3], &[4, 2, 3], &[1, 1, 1]],
    )
    .unwrap();
    assert_eq!((mesh.polygon_count(), mesh.island_count()), (3, 1));
}

#[test]
fn k6_errors_name_the_vertex_or_the_face() {
    let error = |corners: &[(f32, f32)], faces: &[&[u32]]| build(corners, faces).unwrap_err();
    assert!(matches!(
        error(&[(0.0, 0.0), (f32::NAN, 0.0)], &[]),
        PrebuiltError::BadVertex { vertex: 1, .. }
    ));
    assert_eq!(
        error(&SQUARE, &[&[0, 1, 2], &[0, 2, 4]]),
        PrebuiltError::BadIndex {
            face: 1,
            vertex: 4,
            count: 4
        }
    );
    assert_eq!(
        error(&SQUARE, &[&[0, 1]]),
        PrebuiltError::BadCornerCount {
            face: 0,
            corners: 2
        }
    );
    assert_eq!(error(&SQUARE, &[]), PrebuiltError::Empty);
    assert!(matches!(
        error(&SQUARE, &[&[0, 1, 2], &[0, 1, 3]]),
        PrebuiltError::Overlap { faces: [0, 1], .. }
    ));
    assert!(matches!(
        error(&SQUARE, &[&[0, 2, 1, 3]]),
        PrebuiltError::NotConvex { face: 0, .. }
    ));
    let dart = [(0.0, 0.0), (0.0, 2.0), (0.5, 0.5), (2.0, 0.0)];
    assert_eq!(
        error(&dart, &[&[0, 1, 2, 3]]),
        PrebuiltError::NotConvex {
            face: 0,
            corner: point(0.5, 0.5)
        }
    );
}
