//! From the floors of a tile to its convex polygons.
//!
//! These stages work on the corners of cells, in whole numbers, with X and Z as a plane's X and Y.

mod merge;
mod outline;
mod relief;
mod sheets;
mod simplify;
mod triangulate;

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};

use super::ground::Ground;
use super::plan::{METRE, Plan};
use crate::tile::{TileMesh, TilePolygon};

/// A corner of a cell, relative to its sheet, and the ground's height there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Point {
    at: IVec2,
    height: i32,
}

pub(crate) fn mesh(ground: &Ground, plan: &Plan) -> TileMesh {
    let mut mesh = TileMesh {
        coordinates: ground.tile,
        ..TileMesh::default()
    };
    let mut vertex_at = BTreeMap::new();
    let partition = sheets::Partition::new(ground);
    for sheet in partition.sheets(ground) {
        let outline = outline::trace(&sheet, &partition, ground);
        let segments = simplify::simplify(&outline, &sheet, plan);
        let triangles = triangulate::triangulate(&segments, &sheet, plan);
        let polygons = merge::merge(&triangles, &sheet, plan);
        for polygon in &polygons {
            mesh.polygons.push(TilePolygon {
                first_corner: mesh.corners.len() as u32,
                corner_count: polygon.corners.len() as u16,
                area: polygon.area,
            });
            // Anticlockwise in the plane of X and Z is clockwise seen from above.
            for point in polygon.corners.iter().rev() {
                let corner = sheet.origin + point.at;
                mesh.corners.push(
                    *vertex_at
                        .entry((corner.x, corner.y, point.height))
                        .or_insert_with(|| {
                            let flat = plan.position_of(corner);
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
        relief::record(&polygons, &sheet, &outline, plan, &mut mesh.detail);
    }
    if mesh.detail.grids.is_empty() {
        mesh.detail.reliefs = Vec::new();
    }
    mesh
}
