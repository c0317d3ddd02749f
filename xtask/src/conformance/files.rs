//! Levels and models as they are read: triangle counts, sizes and facing.

use glam::Vec3;
use miette::{IntoDiagnostic, Result};
use skirmish_import::{ImportSettings, Mesh};

use super::{Context, Table};

/// Each file's triangles, and its size to a tenth of a metre. Where a file's publisher gives no
/// figure, it is the one that the Python library trimesh reads, or that follows from the file's text.
const FILES: &[(&str, usize, [f32; 3])] = &[
    ("gltf/NegativeScaleTest.glb", 7724, [10.3, 8.9, 1.0]),
    ("gltf/OrientationTest.glb", 524, [10.7, 10.7, 10.7]),
    ("gltf/SimpleSparseAccessor.gltf", 12, [6.0, 4.0, 0.0]),
    ("gltf/MeshPrimitiveModes.gltf", 16, [5.7, 2.0, 0.0]),
    ("gltf/TriangleWithoutIndices.gltf", 1, [1.0, 1.0, 0.0]),
    ("gltf/mannequiny.glb", 13_832, [1.6, 1.8, 0.3]),
    ("levels/level_mesh.obj", 138, [9.8, 4.0, 8.4]),
    ("levels/nav_test.obj", 1612, [91.4, 21.9, 77.4]),
    ("levels/town_model.gltf", 30_477, [2048.0, 22.4, 2048.0]),
    ("levels/undulating.obj", 5202, [98.9, 10.9, 99.2]),
    ("paths/aurora.obj", 34_816, [1024.0, 0.0, 764.0]),
    ("paths/iron-harvest.obj", 3860, [200.0, 0.0, 210.0]),
];

pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    let load = |file| Mesh::load(context.data(file), &ImportSettings::default()).into_diagnostic();
    for &(file, triangles, size) in FILES {
        let mesh = load(file)?;
        table.equal(
            format!("{file}: triangles"),
            mesh.triangles().len(),
            triangles,
        );
        let (low, high) = mesh.bounds();
        let text = |size: Vec3| format!("{:.1} x {:.1} x {:.1}", size.x, size.y, size.z);
        table.equal(
            format!("{file}: size, m"),
            text(high - low),
            text(size.into()),
        );
    }
    let modes = load("gltf/MeshPrimitiveModes.gltf")?;
    let facing = modes
        .triangle_positions()
        .filter(|&[a, b, c]| (b - a).cross(c - a).z > 0.0);
    table.equal(
        "gltf/MeshPrimitiveModes.gltf: facing +Z",
        facing.count(),
        16,
    );
    let (outward, spheres) = outward_spheres(&load("gltf/NegativeScaleTest.glb")?);
    table.row(
        "gltf/NegativeScaleTest.glb: spheres facing out",
        format!("{outward} of {spheres}"),
        "6 of 6",
        (outward, spheres) == (6, 6),
    );
    Ok(())
}

/// How many of the file's spheres, some of them mirrored, enclose a positive volume; and of how many.
fn outward_spheres(mesh: &Mesh) -> (usize, usize) {
    let mut volumes = vec![0.0; mesh.parts().len()];
    for ([a, b, c], &part) in mesh.triangle_positions().zip(mesh.triangle_parts()) {
        volumes[part as usize] += a.dot(b.cross(c)) / 6.0;
    }
    let spheres = || {
        mesh.parts()
            .iter()
            .zip(&volumes)
            .filter(|(part, _)| part.group.contains("sphere"))
    };
    (
        spheres().filter(|(_, volume)| **volume > 0.0).count(),
        spheres().count(),
    )
}
