//! Files as modelling tools write them, and as they get damaged.

mod clips;
mod compression;
mod gltf;
mod gltf_file;
mod obj;
mod properties;
mod root_motion;
mod skins;
mod two_sided;

use glam::Vec3;
use skirmish_import::Mesh;

/// Each triangle's normal, as long as its area.
fn normals(mesh: &Mesh) -> Vec<Vec3> {
    mesh.triangle_positions()
        .map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
        .collect()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(
        found.abs_diff_eq(expected.into(), 1e-4),
        "{found} is not {expected:?}"
    );
}
