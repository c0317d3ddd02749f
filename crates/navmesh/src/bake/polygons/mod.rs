//! From the floors of a tile to its convex polygons.
//!
//! These stages work in whole numbers of [`SUBCELLS`], with X and Z as a plane's X and Y.

mod merge;
mod outline;
mod relief;
mod sheets;
mod shifts;
mod simplify;
mod triangulate;

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};

use super::ground::{Ground, SUBCELLS};
use super::plan::{METRE, Plan};
use crate::tile::{TileMesh, TilePolygon};

/// A corner of a cell, relative to its sheet, and the ground's height there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Point {
    /// In [`SUBCELLS`]. It is on the grid, except in a narrow place.
    at: IVec2,
    height: i32,
    /// Whether it was moved onto the true outline.
    is_shifted: bool,
}

impl Point {
    /// The corner that it stands for, in cells.
    #[inline]
    fn corner(self) -> IVec2 {
        nearest_corner(self.at)
    }
}

#[inline]
fn nearest_corner(at: IVec2) -> IVec2 {
    (at + SUBCELLS / 2) >> SUBCELLS.ilog2()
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
                let at = sheet.origin * SUBCELLS + point.at;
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
        relief::record(&polygons, &sheet, &outline, plan, &mut mesh.detail);
    }
    if mesh.detail.grids.is_empty() {
        mesh.detail.reliefs = Vec::new();
    }
    mesh
}
