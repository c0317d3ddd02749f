//! Detour's mesh and its paths.

use std::marker::PhantomData;
use std::ptr;

use glam::{Vec2, Vec3, Vec3Swizzles};
use miette::{Result, ensure};
use recastnavigation_sys::*;

use super::Owned;
use super::recast::POLYGON_CORNERS;
use crate::level::{AGENT_HEIGHT, AGENT_RADIUS, MAX_CLIMB};

/// The bits of a polygon's reference that its tile and its place in the tile share.
const REFERENCE_BITS: u32 = 22;
/// How far from a point Detour looks for the mesh, as the `path` command does.
const REACH: [f32; 3] = [0.5, 1.5, 0.5];

pub struct DetourMesh {
    pub(super) mesh: Owned<dtNavMesh>,
    tile_count: usize,
    polygon_count: usize,
}

/// Success with no remark, such as a partial result or a full buffer.
fn is_whole(status: dtStatus) -> bool {
    status == DT_SUCCESS
}

impl DetourMesh {
    pub(super) fn new(origin: Vec3, tile_size: Vec2, tile_count: usize) -> Result<Self> {
        let tile_bits = tile_count.next_power_of_two().ilog2();
        let parameters = dtNavMeshParams {
            orig: origin.to_array(),
            tileWidth: tile_size.x,
            tileHeight: tile_size.y,
            maxTiles: tile_count as i32,
            maxPolys: 1 << REFERENCE_BITS.saturating_sub(tile_bits),
        };
        // SAFETY: the mesh is new, and copies the parameters.
        unsafe {
            let mesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            ensure!(
                is_whole(dtNavMesh_init(mesh.raw(), &parameters)),
                "Detour refused the mesh"
            );
            Ok(Self {
                mesh,
                tile_count,
                polygon_count: 0,
            })
        }
    }

    /// Adds polygons, all walkable at one cost.
    ///
    /// # Safety
    /// The vertex, polygon and detail arrays must be as Detour documents them.
    pub(super) unsafe fn add_tile(&mut self, tile: dtNavMeshCreateParams) -> Result<()> {
        let count = tile.polyCount as usize;
        if count == 0 {
            return Ok(());
        }
        let (flags, areas) = (vec![1; count], vec![0; count]);
        let mut tile = dtNavMeshCreateParams {
            polyFlags: flags.as_ptr(),
            polyAreas: areas.as_ptr(),
            nvp: POLYGON_CORNERS as i32,
            walkableHeight: AGENT_HEIGHT,
            walkableRadius: AGENT_RADIUS,
            walkableClimb: MAX_CLIMB,
            buildBvTree: true,
            ..tile
        };
        let (mut data, mut size) = (ptr::null_mut(), 0);
        // SAFETY: the caller vouches for the arrays, and the mesh takes over `data`.
        let added = unsafe {
            dtCreateNavMeshData(&mut tile, &mut data, &mut size)
                && is_whole(dtNavMesh_addTile(
                    self.mesh.raw(),
                    data,
                    size,
                    dtTileFlags_DT_TILE_FREE_DATA as i32,
                    0,
                    ptr::null_mut(),
                ))
        };
        ensure!(added, "Detour refused a tile");
        self.polygon_count += count;
        Ok(())
    }

    /// Square metres, seen from above.
    pub fn area(&self) -> f64 {
        let mut area = 0.0;
        for index in 0..self.tile_count {
            // SAFETY: the mesh has this many tiles, and one with a header has the arrays it counts.
            let (vertices, polygons) = unsafe {
                let tile = &*dtNavMesh_getTile(self.mesh.raw(), index as i32);
                let Some(header) = tile.header.as_ref() else {
                    continue;
                };
                (
                    std::slice::from_raw_parts(
                        tile.verts.cast::<Vec3>(),
                        header.vertCount as usize,
                    ),
                    std::slice::from_raw_parts(tile.polys, header.polyCount as usize),
                )
            };
            for polygon in polygons {
                let corner = |at: usize| vertices[usize::from(polygon.verts[at])].xz();
                for at in 2..usize::from(polygon.vertCount) {
                    area += f64::from(
                        (corner(at - 1) - corner(0))
                            .perp_dot(corner(at) - corner(0))
                            .abs(),
                    ) / 2.0;
                }
            }
        }
        area
    }
}

pub struct DetourQuery<'a> {
    query: Owned<dtNavMeshQuery>,
    filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    turns: Vec<Vec3>,
    mesh: PhantomData<&'a DetourMesh>,
}

impl<'a> DetourQuery<'a> {
    /// With a node for every polygon, so that no search runs out, and no more, since Detour clears
    /// their table for each.
    pub fn new(mesh: &'a DetourMesh) -> Result<Self> {
        let room = (mesh.polygon_count + 2).min(u16::MAX.into());
        // SAFETY: the query borrows the mesh for as long as it lives.
        unsafe {
            let query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            ensure!(
                is_whole(dtNavMeshQuery_init(
                    query.raw(),
                    mesh.mesh.raw(),
                    room as i32
                )),
                "Detour refused the query"
            );
            let (corridor, turns) = (vec![0; room], vec![Vec3::ZERO; room]);
            Ok(Self {
                query,
                filter: dtQueryFilter::new(),
                corridor,
                turns,
                mesh: PhantomData,
            })
        }
    }

    pub(super) fn nearest(&self, point: Vec3) -> Option<(dtPolyRef, [f32; 3])> {
        let (mut polygon, mut nearest) = (0, [0.0; 3]);
        // SAFETY: every point is three floats.
        unsafe {
            dtNavMeshQuery_findNearestPoly(
                self.query.raw(),
                point.as_ref().as_ptr(),
                REACH.as_ptr(),
                &self.filter,
                &mut polygon,
                nearest.as_mut_ptr(),
            );
        }
        (polygon != 0).then_some((polygon, nearest))
    }

    /// Finds both ends, searches and straightens. `None` unless the path is complete.
    pub fn path_length(&mut self, start: Vec3, end: Vec3) -> Option<f32> {
        let ((first, start), (last, end)) = (self.nearest(start)?, self.nearest(end)?);
        let (query, start, end) = (self.query.raw(), start.as_ptr(), end.as_ptr());
        let (corridor, turns) = (self.corridor.as_mut_ptr(), self.turns.as_mut_ptr().cast());
        let (room, mut polygon_count, mut turn_count) = (self.corridor.len() as i32, 0, 0);
        // SAFETY: both buffers have `room` elements.
        let complete = unsafe {
            is_whole(dtNavMeshQuery_findPath(
                query,
                first,
                last,
                start,
                end,
                &self.filter,
                corridor,
                &mut polygon_count,
                room,
            )) && is_whole(dtNavMeshQuery_findStraightPath(
                query,
                start,
                end,
                corridor,
                polygon_count,
                turns,
                ptr::null_mut(),
                ptr::null_mut(),
                &mut turn_count,
                room,
                0,
            ))
        };
        complete.then(|| {
            self.turns[..turn_count as usize]
                .windows(2)
                .map(|leg| leg[0].distance(leg[1]))
                .sum()
        })
    }
}
