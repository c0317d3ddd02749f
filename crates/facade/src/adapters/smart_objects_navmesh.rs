//! Cover along the edges of a navmesh.
//!
//! ```
//! use skirmish::adapters::smart_objects_navmesh::{cover_settings, edges};
//! use skirmish::glam::{Vec2, Vec3};
//! use skirmish::navmesh::{BakeSettings, Level, NavMesh};
//! use skirmish::smart_objects::{Body, CoverHeight, Region, find_cover};
//!
//! let floor = Level::floor(Vec2::ZERO, Vec2::splat(8.0), 0.0);
//! let mesh = NavMesh::bake(&floor, &BakeSettings::for_agent(0.4, 1.8))?;
//! // A wall 1.2 m high in the plane z = 0. Ask your physics here.
//! let rays = |from: Vec3, to: Vec3| {
//!     let fraction = from.z / (from.z - to.z);
//!     ((0.0..=1.0).contains(&fraction) && from.lerp(to, fraction).y <= 1.2).then_some(fraction)
//! };
//! let settings = cover_settings(&mesh, Body::default());
//! let cover = find_cover(edges(&mesh, Region::ALL), Region::ALL, &rays, &settings)?;
//! assert!(cover.len() >= 4 && cover.iter().all(|it| it.height == CoverHeight::Low));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use skirmish_navmesh::{NavMesh, Polygon};
use skirmish_smart_objects::{Body, CoverSettings, Edge, Region};

/// In metres. An edge on the border of a region may belong to the tile beyond it.
const MARGIN: f32 = 0.1;

/// How far a wall may be from the mesh's edge, in the radii that the mesh keeps from walls.
const REACH: f32 = 2.5;

/// The boundary edges that touch a region, at a cost that goes by the region and not by the mesh.
pub fn edges(mesh: &NavMesh, region: Region) -> Vec<Edge> {
    let (min, max) = region.bounds();
    let polygons = mesh.polygons_near(min.midpoint(max), (max - min).max_element() / 2.0 + MARGIN);
    let walls = polygons.flat_map(Polygon::walls);
    let edges = walls.map(|wall| Edge::new(wall.start, wall.end));
    edges.filter(|edge| edge.touches(region)).collect()
}

/// The default settings for a body on this mesh, which may have been baked for a wider one.
pub fn cover_settings(mesh: &NavMesh, body: Body) -> CoverSettings {
    let baked = mesh.bake_settings().map_or(0.0, |it| it.agent_radius);
    CoverSettings::for_body(body).reach(REACH * body.radius.max(baked))
}
