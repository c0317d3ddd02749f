//! From the floors of a tile to its convex polygons.
//!
//! These stages work in integer [`SUBCELLS`]. A 2D point's `y` is the world's Z.

mod contours;
mod detail;
mod layers;
mod merge;
mod point;
mod shifts;
mod simplify;
mod triangulate;

use std::collections::BTreeMap;

use glam::Vec3;

use super::heightfield::Heightfield;
use super::plan::{METRE, Plan, SUBCELLS};
use crate::tile::{TileMesh, TilePolygon};

pub(crate) fn build_polygons(field: &Heightfield, plan: &Plan) -> TileMesh {
    let mut mesh = TileMesh {
        coordinates: field.tile,
        ..TileMesh::default()
    };
    let mut vertex_at = BTreeMap::new();
    let partition = layers::Partition::new(field);
    for layer in partition.layers(field) {
        let contours = contours::trace(&layer, &partition, field);
        let segments = simplify::simplify(&contours, &layer, plan);
        let triangles = triangulate::triangulate(&segments, &layer, plan);
        let polygons = merge::merge(&triangles, &layer, plan);
        for polygon in &polygons {
            mesh.polygons.push(TilePolygon {
                first_corner: mesh.corners.len() as u32,
                corner_count: polygon.corners.len() as u16,
                area: polygon.area,
            });
            // Anticlockwise in the plane of X and Z is clockwise seen from above.
            for point in polygon.corners.iter().rev() {
                let at = layer.origin * SUBCELLS + point.at;
                mesh.corners
                    .push(
                        *vertex_at
                            .entry((at.x, at.y, point.height))
                            .or_insert_with(|| {
                                let flat = plan.position_of(at);
                                mesh.vertices.push(Vec3::new(
                                    flat.x,
                                    point.height as f32 / METRE,
                                    flat.y,
                                ));
                                mesh.vertices.len() as u32 - 1
                            }),
                    );
            }
        }
        detail::record(&polygons, &layer, &contours, plan, &mut mesh.detail);
    }
    if mesh.detail.grids.is_empty() {
        mesh.detail.polygons = Vec::new();
    }
    mesh
}
