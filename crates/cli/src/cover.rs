//! A level's cover, as a table.

use std::fmt::Write;

use miette::{IntoDiagnostic, Result};
use skirmish::adapters::smart_objects_navmesh::{cover_settings, edges};
use skirmish::import::Mesh;
use skirmish::navmesh::NavMesh;
use skirmish::smart_objects::{Body, Cover, CoverHeight, Region, find_cover};
use skirmish::{Channels, Geometry, Probe, Scenery, Surface};

use crate::trace::without_negative_zero;

/// The cover along a mesh's edges, for the body that it was baked for.
pub fn find(triangles: &Mesh, mesh: &NavMesh) -> Result<Vec<Cover>> {
    let baked = mesh.bake_settings().copied().unwrap_or_default();
    let settings = cover_settings(mesh, Body::new(baked.agent_radius, baked.agent_height));
    let geometry = Scenery::from_mesh(triangles, |_| Surface::default()).to_geometry();
    let rays = |from, to| geometry.ray(from, to, Probe::new(Channels::PROJECTILE, &[]));
    find_cover(edges(mesh, Region::ALL), Region::ALL, &rays, &settings).into_diagnostic()
}

pub fn to_csv(cover: &[Cover]) -> String {
    let mut text = String::from("x,y,z,facing_x,facing_z,height\n");
    for Cover { pose, height, .. } in cover {
        let [x, y, z] = pose.position.to_array().map(without_negative_zero);
        let [facing_x, _, facing_z] = pose.forward().to_array().map(without_negative_zero);
        let height = match height {
            CoverHeight::Low => "low",
            CoverHeight::High => "high",
        };
        // Writing to a string cannot fail.
        let _ = writeln!(
            text,
            "{x:.4},{y:.4},{z:.4},{facing_x:.4},{facing_z:.4},{height}"
        );
    }
    text
}
