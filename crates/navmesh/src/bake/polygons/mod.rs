//! From the floors of a tile to its convex polygons.
//!
//! These stages work in integer [`SUBCELLS`]. A 2D point's `y` is the world's Z.

mod contours;
mod detail;
mod layers;
mod merge;
mod plane;
mod point;
mod runs;
mod shifts;
mod simplify;
mod triangulate;
mod vertices;

use super::heightfield::Heightfield;
use super::plan::{Plan, SUBCELLS};
use crate::tile::{TileMesh, TilePolygon};

pub(crate) fn build_polygons(field: &Heightfield, plan: &Plan) -> TileMesh {
    let mut mesh = TileMesh {
        coordinates: field.tile,
        ..TileMesh::default()
    };
    let mut vertices = vertices::Vertices::new(field.inner);
    let partition = layers::Partition::new(field);
    for layer in partition.layers(field) {
        let contours = contours::trace(&layer, &partition, field);
        let segments = simplify::simplify(&contours, &layer, plan);
        let triangles = triangulate::triangulate(&segments, &layer, plan);
        let polygons = merge::merge(&triangles, &layer, plan);
        mesh.polygons.reserve(polygons.len());
        mesh.corners.reserve(triangles.len());
        for polygon in &polygons {
            mesh.polygons.push(TilePolygon {
                first_corner: mesh.corners.len() as u32,
                corner_count: polygon.corners.len() as u16,
                area: polygon.area,
            });
            // Anticlockwise in the plane of X and Z is clockwise seen from above.
            for point in polygon.corners.iter().rev() {
                let at = layer.origin * SUBCELLS + point.at;
                mesh.corners.push(vertices.index_of(at, point.height));
            }
        }
        detail::record(&polygons, &layer, &contours, plan, &mut mesh.detail);
    }
    if mesh.detail.grids.is_empty() {
        mesh.detail.polygons = Vec::new();
    }
    mesh.vertices = vertices.positions(plan);
    // The mesh keeps these for as long as it lives.
    mesh.corners.shrink_to_fit();
    mesh.polygons.shrink_to_fit();
    mesh.detail.polygons.shrink_to_fit();
    mesh.detail.grids.shrink_to_fit();
    mesh
}
