//! Recast's bake, from triangles to a mesh that Detour can search.

use glam::{IVec2, Vec3, Vec3Swizzles};
use miette::{Result, ensure};
use recastnavigation_sys::*;

use super::{DetourMesh, Owned};
use crate::level::{
    self, AGENT_HEIGHT, AGENT_RADIUS, CELL_HEIGHT, CELL_SIZE, Level, MAX_CLIMB, MAX_SLOPE_DEGREES,
};

// The rest of the demo's defaults, in cells unless they say otherwise.
const MAX_EDGE_METRES: f32 = 12.0;
const MAX_EDGE_ERROR: f32 = 1.3;
const MIN_REGION_AREA: i32 = 8 * 8;
const MERGE_REGION_AREA: i32 = 20 * 20;
const DETAIL_SAMPLE_DISTANCE: f32 = 6.0;
const DETAIL_MAX_ERROR: f32 = 1.0;
/// The most that Detour takes.
pub(super) const POLYGON_CORNERS: usize = 6;

const HEIGHT_CELLS: i32 = (AGENT_HEIGHT / CELL_HEIGHT).ceil() as i32;
const CLIMB_CELLS: i32 = (MAX_CLIMB / CELL_HEIGHT).floor() as i32;
const RADIUS_CELLS: i32 = (AGENT_RADIUS / CELL_SIZE).ceil() as i32;

#[derive(Clone, Copy)]
pub enum Tiling {
    Whole,
    /// Tiles of this many cells a side.
    Cells(i32),
}

/// How Recast divides the ground into regions.
#[derive(Clone, Copy, Debug)]
pub enum Partitioning {
    /// The demo's default: the best polygons, and the slowest.
    Watershed,
    /// The fastest, with long, thin polygons.
    Monotone,
    /// Between the two, and meant for small tiles.
    Layers,
}

impl Partitioning {
    pub const ALL: [Self; 3] = [Self::Watershed, Self::Monotone, Self::Layers];
}

/// One heightfield's part of the level.
struct Tile {
    place: IVec2,
    low: Vec3,
    high: Vec3,
    cells: IVec2,
    border: i32,
    triangles: Vec<[u32; 3]>,
}

pub fn bake(level: &Level, tiling: Tiling, partitioning: Partitioning) -> Result<DetourMesh> {
    let vertex_count = level.vertices.len() as u32;
    ensure!(
        level
            .triangles
            .as_flattened()
            .iter()
            .all(|&index| index < vertex_count),
        "a triangle has no vertex"
    );
    let (low, high) = level::bounds(level.vertices.iter().copied());
    let cells = ((high - low).xz() / CELL_SIZE).round().as_ivec2();
    let (tiles, tile_size) = match tiling {
        Tiling::Whole => {
            let triangles = level.triangles.clone();
            (
                vec![Tile {
                    place: IVec2::ZERO,
                    low,
                    high,
                    cells,
                    border: 0,
                    triangles,
                }],
                (high - low).xz(),
            )
        }
        Tiling::Cells(size) => (
            cut_into_tiles(level, (low, high), cells, size),
            IVec2::splat(size).as_vec2() * CELL_SIZE,
        ),
    };
    let mut mesh = DetourMesh::new(low, tile_size, tiles.len())?;
    // SAFETY: a context is released by `DeleteContext`. Its logs and timers are off.
    let context = unsafe { Owned::new(CreateContext(false), DeleteContext) };
    for tile in tiles.iter().filter(|tile| !tile.triangles.is_empty()) {
        let ground = voxelize(&context, &level.vertices, tile, partitioning)?;
        add_polygons(&context, &ground, tile, &mut mesh)?;
    }
    Ok(mesh)
}

/// Gives each tile only the triangles that reach it.
fn cut_into_tiles(level: &Level, (low, high): (Vec3, Vec3), cells: IVec2, size: i32) -> Vec<Tile> {
    let border = RADIUS_CELLS + 3;
    let count = (cells + size - 1) / size;
    let corner = |cell: IVec2, y: f32| {
        Vec3::new(
            low.x + cell.x as f32 * CELL_SIZE,
            y,
            low.z + cell.y as f32 * CELL_SIZE,
        )
    };
    let places = (0..count.y).flat_map(|z| (0..count.x).map(move |x| IVec2::new(x, z)));
    let mut tiles: Vec<_> = places
        .map(|place| Tile {
            place,
            low: corner(place * size - border, low.y),
            high: corner((place + 1) * size + border, high.y),
            cells: IVec2::splat(size + 2 * border),
            border,
            triangles: Vec::new(),
        })
        .collect();
    let place_of = |point: Vec3, margin: i32| {
        ((((point - low).xz() / CELL_SIZE).as_ivec2() + margin) / size)
            .clamp(IVec2::ZERO, count - 1)
    };
    for triangle in &level.triangles {
        let (from, to) = level::bounds(triangle.map(|index| level.vertices[index as usize]));
        let (from, to) = (place_of(from, -border), place_of(to, border));
        for (x, z) in (from.y..=to.y).flat_map(|z| (from.x..=to.x).map(move |x| (x, z))) {
            tiles[(z * count.x + x) as usize].triangles.push(*triangle);
        }
    }
    tiles
}

/// The walkable cells of a tile, divided into regions.
fn voxelize(
    context: &Owned<rcContext>,
    vertices: &[Vec3],
    tile: &Tile,
    partitioning: Partitioning,
) -> Result<Owned<rcCompactHeightfield>> {
    let context = context.raw();
    let (points, point_count) = (vertices.as_ptr().cast::<f32>(), vertices.len() as i32);
    let (triangles, count) = (
        tile.triangles.as_ptr().cast::<i32>(),
        tile.triangles.len() as i32,
    );
    let (low, high) = (tile.low.to_array(), tile.high.to_array());
    let mut areas = vec![0; tile.triangles.len()];
    // SAFETY: each array has the length given with it, `bake` has checked the indices, and each
    // stage runs only after the one before it has succeeded.
    unsafe {
        let solid = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
        let ground = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        rcMarkWalkableTriangles(
            context,
            MAX_SLOPE_DEGREES,
            points,
            point_count,
            triangles,
            count,
            areas.as_mut_ptr(),
        );
        let [width, depth] = tile.cells.to_array();
        let done = rcCreateHeightfield(
            context,
            solid.raw(),
            width,
            depth,
            low.as_ptr(),
            high.as_ptr(),
            CELL_SIZE,
            CELL_HEIGHT,
        ) && rcRasterizeTriangles(
            context,
            points,
            point_count,
            triangles,
            areas.as_ptr(),
            count,
            solid.raw(),
            CLIMB_CELLS,
        );
        ensure!(done, "Recast could not rasterise");
        rcFilterLowHangingWalkableObstacles(context, CLIMB_CELLS, solid.raw());
        rcFilterLedgeSpans(context, HEIGHT_CELLS, CLIMB_CELLS, solid.raw());
        rcFilterWalkableLowHeightSpans(context, HEIGHT_CELLS, solid.raw());
        let done = rcBuildCompactHeightfield(
            context,
            HEIGHT_CELLS,
            CLIMB_CELLS,
            solid.raw(),
            ground.raw(),
        ) && rcErodeWalkableArea(context, RADIUS_CELLS, ground.raw());
        let (cells, border) = (ground.raw(), tile.border);
        let done = done
            && match partitioning {
                Partitioning::Watershed => {
                    rcBuildDistanceField(context, cells)
                        && rcBuildRegions(
                            context,
                            cells,
                            border,
                            MIN_REGION_AREA,
                            MERGE_REGION_AREA,
                        )
                }
                Partitioning::Monotone => rcBuildRegionsMonotone(
                    context,
                    cells,
                    border,
                    MIN_REGION_AREA,
                    MERGE_REGION_AREA,
                ),
                Partitioning::Layers => {
                    rcBuildLayerRegions(context, cells, border, MIN_REGION_AREA)
                }
            };
        ensure!(done, "Recast could not build regions");
        Ok(ground)
    }
}

/// Outlines the regions, cuts them into polygons with heights, and hands those to Detour.
fn add_polygons(
    context: &Owned<rcContext>,
    ground: &Owned<rcCompactHeightfield>,
    tile: &Tile,
    mesh: &mut DetourMesh,
) -> Result<()> {
    let (context, ground) = (context.raw(), ground.raw());
    let longest_edge = (MAX_EDGE_METRES / CELL_SIZE) as i32;
    let flags = rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32;
    let (sample_distance, sample_error) = (
        DETAIL_SAMPLE_DISTANCE * CELL_SIZE,
        DETAIL_MAX_ERROR * CELL_HEIGHT,
    );
    // SAFETY: each stage runs only after the one before it has succeeded, and the arrays that
    // Detour copies from are Recast's own, alive until the end of the block.
    unsafe {
        let contours = Owned::new(rcAllocContourSet(), rcFreeContourSet);
        let polygons = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
        let detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        ensure!(
            rcBuildContours(
                context,
                ground,
                MAX_EDGE_ERROR,
                longest_edge,
                contours.raw(),
                flags
            ),
            "Recast could not build contours"
        );
        if (*contours.raw()).nconts == 0 {
            return Ok(());
        }
        let done = rcBuildPolyMesh(
            context,
            contours.raw(),
            POLYGON_CORNERS as i32,
            polygons.raw(),
        ) && rcBuildPolyMeshDetail(
            context,
            polygons.raw(),
            ground,
            sample_distance,
            sample_error,
            detail.raw(),
        );
        ensure!(done, "Recast could not build polygons");
        let (polygons, detail) = (&*polygons.raw(), &*detail.raw());
        mesh.add_tile(dtNavMeshCreateParams {
            verts: polygons.verts,
            vertCount: polygons.nverts,
            polys: polygons.polys,
            polyCount: polygons.npolys,
            detailMeshes: detail.meshes,
            detailVerts: detail.verts,
            detailVertsCount: detail.nverts,
            detailTris: detail.tris,
            detailTriCount: detail.ntris,
            tileX: tile.place.x,
            tileY: tile.place.y,
            bmin: polygons.bmin,
            bmax: polygons.bmax,
            cs: CELL_SIZE,
            ch: CELL_HEIGHT,
            ..std::mem::zeroed()
        })
    }
}
