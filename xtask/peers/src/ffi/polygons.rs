//! Ready-made polygons in the form that Recast would hand to Detour.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};
use miette::{Result, ensure};
use recastnavigation_sys::dtNavMeshCreateParams;

use super::DetourMesh;
use super::recast::POLYGON_CORNERS;
use crate::level;

/// No corner, or no neighbour.
const NONE: u16 = u16::MAX;
/// Detour takes a neighbour with this bit for the edge of a tile.
const MAX_POLYGONS: usize = 0x8000;

impl DetourMesh {
    /// One tile of convex polygons that share their vertices.
    pub fn from_polygons(vertices: &[Vec3], polygons: &[&[u32]]) -> Result<Self> {
        ensure!(
            vertices.len() < NONE.into() && polygons.len() < MAX_POLYGONS,
            "too large for one tile of Detour"
        );
        let fits = |polygon: &&[u32]| (3..=POLYGON_CORNERS).contains(&polygon.len());
        ensure!(
            polygons.iter().all(fits),
            "Detour's polygons have 3 to {POLYGON_CORNERS} corners"
        );
        let (low, high) = level::bounds(vertices.iter().copied());
        // The finest grid that 16 bits allow. A power of two keeps whole coordinates exact.
        let step = ((high - low).max_element() / f32::from(NONE - 1))
            .log2()
            .ceil()
            .exp2();
        let grid: Vec<_> = vertices
            .iter()
            .map(|&vertex| ((vertex - low) / step).round().as_u16vec3().to_array())
            .collect();
        let outlines: Vec<_> = polygons
            .iter()
            .map(|polygon| facing_up(vertices, polygon))
            .collect();
        let table = with_neighbours(&outlines);
        let mut mesh = Self::new(low, (high - low).xz(), 1)?;
        // SAFETY: the arrays have the lengths given, `facing_up` has looked up every index, and
        // with no detail arrays Detour makes its own.
        unsafe {
            mesh.add_tile(dtNavMeshCreateParams {
                verts: grid.as_ptr().cast(),
                vertCount: grid.len() as i32,
                polys: table.as_ptr().cast(),
                polyCount: table.len() as i32,
                bmin: low.to_array(),
                bmax: high.to_array(),
                cs: step,
                ch: step,
                ..std::mem::zeroed()
            })?;
        }
        Ok(mesh)
    }
}

fn facing_up(vertices: &[Vec3], polygon: &[u32]) -> Vec<u16> {
    let offset = |index: u32| vertices[index as usize] - vertices[polygon[0] as usize];
    let upward: f32 = polygon
        .windows(2)
        .map(|edge| offset(edge[0]).cross(offset(edge[1])).y)
        .sum();
    let mut outline: Vec<_> = polygon.iter().map(|&index| index as u16).collect();
    if upward < 0.0 {
        outline.reverse();
    }
    outline
}

/// For each polygon, its corners and then the polygon across each edge.
fn with_neighbours(outlines: &[Vec<u16>]) -> Vec<[u16; 2 * POLYGON_CORNERS]> {
    let edge = |outline: &[u16], at: usize| (outline[at], outline[(at + 1) % outline.len()]);
    let mut owners = HashMap::new();
    for (outline, index) in outlines.iter().zip(0..) {
        owners.extend((0..outline.len()).map(|at| (edge(outline, at), index)));
    }
    let rows = outlines.iter().map(|outline| {
        let mut row = [NONE; 2 * POLYGON_CORNERS];
        for at in 0..outline.len() {
            let (from, to) = edge(outline, at);
            row[at] = from;
            row[POLYGON_CORNERS + at] = owners.get(&(to, from)).copied().unwrap_or(NONE);
        }
        row
    });
    rows.collect()
}
