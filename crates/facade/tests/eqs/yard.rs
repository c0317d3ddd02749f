//! A level for tests of queries.

use skirmish::glam::Vec3;
use skirmish::navmesh::{Area, NavMesh, Prebuilt};

/// Square cells of `size` metres from the origin, a line of text for each step along +Z:
/// `.` is ground, `~` is ground of area 1, and anything else is a hole.
pub fn yard(plan: &str, size: f32) -> NavMesh {
    let (mut corners, mut faces) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (line, z) in plan.split_whitespace().zip(0u16..) {
        for (cell, x) in line.chars().zip(0u16..) {
            let Some(area) = ".~".find(cell) else {
                continue;
            };
            faces[area].push([0, 1, 2, 3].map(|corner| corners.len() as u32 + corner));
            let square = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)];
            corners.extend(square.map(|(x, z)| Vec3::new(x.into(), 0.0, z.into()) * size));
        }
    }
    let [ground, mud] = faces;
    Prebuilt::new(corners)
        .with_faces(ground, Area(0))
        .with_faces(mud, Area(1))
        .build()
        .unwrap()
}
