//! Stage 1: triangles are snapped to the grid's units, classified by slope and sorted into tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64;

use super::error::BakeError;
use super::level::Level;
use super::plan::{CELL, MAX_CELL, MAX_HEIGHT, Plan, Rectangle, vertical};
use super::solids::{self, Role, Scope, Soup};
use crate::bytes::Writer;
use crate::sort_key;
use crate::tile::Area;

/// About a minute's work on one thread.
const MAX_CELLS: u64 = 1 << 30;
const MAX_TILES: u64 = 1 << 20;
/// Bounds the memory of the lists below, for levels of very many very large triangles.
const MAX_PLACEMENTS: u64 = 1 << 27;
/// Bounds the memory of one tile's voxels, to between 100 and 400 MB at the default size of tile.
const MAX_FRAGMENTS: u64 = 1 << 23;
/// Larger tiles may take this many more for each cell.
const MAX_FRAGMENTS_PER_CELL: u64 = 32;

/// A tile's coordinates, as a key for ordered maps.
pub(crate) type TileKey = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Face {
    Walkable(Area),
    /// Level enough to walk on, but marked unwalkable.
    Forbidden,
    /// Level, and facing down.
    Underside,
    Steep,
}

/// A triangle in the grid's units, classified by slope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Facet {
    pub corners: [IVec3; 3],
    pub face: Face,
    /// Whether it is part of the surface of a closed solid.
    pub bounds_solid: bool,
}

impl Facet {
    pub(super) fn cells(&self) -> Rectangle {
        let [a, b, c] = self.corners;
        Rectangle {
            min: a.min(b).min(c).xz() >> CELL.ilog2(),
            max: a.max(b).max(c).xz() >> CELL.ilog2(),
        }
    }

    /// The tiles within the bounds whose ground or links it can affect.
    fn tiles(&self, plan: &Plan) -> Rectangle {
        // One more for a wall on the line between two cells, which may go to either.
        plan.tiles_over(
            self.cells()
                .grown((plan.padding() + 1).max(plan.jump_padding()))
                .intersection(plan.cells),
        )
    }

    /// Estimates how many cells of a window it touches, less the four that even a tiny triangle
    /// can.
    fn fragments_in(&self, window: Rectangle) -> u64 {
        let cells = self.cells();
        let [a, b, c] = self.corners.map(|corner| corner.xz().as_i64vec2());
        let area = (b - a).perp_dot(c - a).unsigned_abs() / (2 * CELL * CELL) as u64;
        let outline = 2 * (cells.max - cells.min).element_sum() as u64;
        let most = cells.intersection(window).count();
        most.min(area + outline).saturating_sub(4)
    }

    pub fn is_in_range(&self) -> bool {
        let reach = IVec3::new(MAX_CELL * CELL, vertical(MAX_HEIGHT), MAX_CELL * CELL) + CELL;
        self.corners
            .iter()
            .all(|corner| corner.cmpge(-reach).all() && corner.cmple(reach).all())
    }
}

/// A level's facets, and those that each tile needs.
#[derive(Debug, PartialEq)]
pub(crate) struct Facets {
    pub all: Arc<[Facet]>,
    pub by_tile: BTreeMap<TileKey, Vec<u32>>,
    /// The tiles that the facets themselves lie over.
    pub footprint: Rectangle,
    /// A hash of the level that does not depend on the order of its triangles. Zero for an edit.
    pub digest: u64,
}

impl Facets {
    /// Leaves out triangles that have no area.
    pub fn new(level: &Level, scope: Scope, plan: &Plan) -> Result<Self, BakeError> {
        let reach = (f64::from(MAX_CELL) * plan.cell_size) as f32;
        level.check(Vec3::new(reach, MAX_HEIGHT, reach))?;
        let snapped: Vec<IVec3> = level
            .vertices()
            .iter()
            .map(|&vertex| plan.snap(vertex))
            .collect();
        let mut facets = Vec::with_capacity(level.triangles().len());
        let mut sources = Vec::with_capacity(level.triangles().len());
        let mut ground = Vec::new();
        for ((triangle, &area), index) in level.triangles().iter().zip(level.areas()).zip(0..) {
            if let Some(face) = classify(
                triangle.map(|corner| level.vertices()[corner as usize]),
                area,
                plan,
            ) {
                let face = match face {
                    Face::Underside if level.is_two_sided(index as usize) => {
                        area.map_or(Face::Forbidden, Face::Walkable)
                    }
                    _ => face,
                };
                facets.push(Facet {
                    corners: triangle.map(|corner| snapped[corner as usize]),
                    face,
                    bounds_solid: false,
                });
                sources.push(index);
                ground.extend(matches!(face, Face::Walkable(_)).then_some(index));
            }
        }
        let digest = digest(&facets);
        let soup = Soup {
            vertices: &snapped,
            triangles: level.triangles(),
        };
        let roles = solids::find(soup, &ground, scope);
        for (facet, source) in facets.iter_mut().zip(sources) {
            match (roles[source as usize], facet.face) {
                (Role::Solid, _) => facet.bounds_solid = true,
                // The top of a sky box is not walkable, and its bottom is not a flipped floor.
                (Role::Enclosure, Face::Walkable(_)) => facet.face = Face::Forbidden,
                (Role::Enclosure, Face::Underside) => facet.face = Face::Steep,
                _ => {}
            }
        }
        Ok(Self {
            digest,
            ..Self::sorted(facets.into(), plan)?
        })
    }

    pub fn sorted(all: Arc<[Facet]>, plan: &Plan) -> Result<Self, BakeError> {
        let cells = all
            .iter()
            .map(Facet::cells)
            .fold(Rectangle::EMPTY, Rectangle::union)
            .intersection(plan.cells);
        let footprint = plan.tiles_over(cells);
        let distinct = distinct(&all);
        let tiles: Vec<Rectangle> = all.iter().map(|facet| facet.tiles(plan)).collect();
        let placements = distinct
            .iter()
            .map(|&index| tiles[index as usize].count())
            .fold(0, u64::saturating_add);
        for (count, unit, limit, setting) in [
            (cells.count(), "cells", MAX_CELLS, "cell_size"),
            (footprint.count(), "tiles", MAX_TILES, "tile_size"),
            (
                placements,
                "pairs of a triangle and a tile",
                MAX_PLACEMENTS,
                "tile_size",
            ),
        ] {
            if count > limit {
                return Err(BakeError::TooLarge {
                    count,
                    unit,
                    limit,
                    setting,
                });
            }
        }
        let by_tile = by_tile(&distinct, &tiles);
        for (&tile, indices) in &by_tile {
            let facets = indices.iter().map(|&index| &all[index as usize]);
            check_overlap(tile.into(), facets, plan)?;
        }
        Ok(Self {
            all,
            by_tile,
            footprint,
            digest: 0,
        })
    }

    pub fn in_tile(&self, tile: IVec2) -> impl Iterator<Item = &Facet> {
        let indices = self.by_tile.get(&tile.to_array()).into_iter().flatten();
        indices.map(|&index| &self.all[index as usize])
    }
}

/// For each tile, those of some facets that it needs, in the order given. `tiles` has those of each
/// facet.
fn by_tile(facets: &[u32], tiles: &[Rectangle]) -> BTreeMap<TileKey, Vec<u32>> {
    let all = tiles
        .iter()
        .copied()
        .fold(Rectangle::EMPTY, Rectangle::union);
    let mut lists: Vec<(TileKey, Vec<u32>)> = Vec::new();
    // For each tile, its place in `lists` plus one. A grid is much faster to look in than the map.
    let mut places = vec![0_u32; all.count() as usize];
    for &facet in facets {
        let Rectangle { min, max } = tiles[facet as usize];
        for z in min.y..max.y + 1 {
            let row = (z - all.min.y) as usize * (all.max.x - all.min.x + 1) as usize;
            for x in min.x..max.x + 1 {
                let place = &mut places[row + (x - all.min.x) as usize];
                if *place == 0 {
                    lists.push(([x, z], Vec::new()));
                    *place = lists.len() as u32;
                }
                lists[*place as usize - 1].1.push(facet);
            }
        }
    }
    let mut by_tile = BTreeMap::new();
    for (tile, list) in lists {
        // A copy has no spare capacity, and the mesh keeps these.
        by_tile.insert(tile, list.clone());
    }
    by_tile
}

fn digest(facets: &[Facet]) -> u64 {
    let mut writer = Writer::default();
    let hashes = facets.iter().map(|facet| {
        writer.0.clear();
        for corner in &facet.corners {
            writer.signed(corner.x);
            writer.signed(corner.y);
            writer.signed(corner.z);
        }
        if let Face::Walkable(area) = facet.face {
            writer.byte(area.0);
        }
        xxh3_64(&writer.0)
    });
    hashes.fold(0, u64::wrapping_add)
}

/// The indices of the facets without repeats. Those of solids all stay, since two solids may share
/// a face, and a column counts how many it has entered.
fn distinct(facets: &[Facet]) -> Vec<u32> {
    let (mut indices, mut open) = (
        Vec::with_capacity(facets.len()),
        Vec::with_capacity(facets.len()),
    );
    for (facet, index) in facets.iter().zip(0..) {
        if facet.bounds_solid {
            indices.push(index);
        } else {
            open.push(sort_key::of_point(facet.corners[0], index));
        }
    }
    let rest = |index: &u32| {
        let Facet {
            corners: [_, b, c],
            face,
            ..
        } = facets[*index as usize];
        (sort_key::of_point(b, 0), sort_key::of_point(c, 0), face)
    };
    let mut group = Vec::new();
    for keys in sort_key::groups(&mut open) {
        group.clear();
        group.extend(keys.iter().map(|&key| sort_key::index(key)));
        group.sort_unstable_by_key(rest);
        group.dedup_by_key(|index| rest(index));
        indices.extend_from_slice(&group);
    }
    indices
}

/// Refuses a tile that so many large triangles cover that its voxels would exhaust memory.
fn check_overlap<'a>(
    tile: IVec2,
    facets: impl ExactSizeIterator<Item = &'a Facet>,
    plan: &Plan,
) -> Result<(), BakeError> {
    let window = plan.cells_of(tile).grown(plan.padding());
    let limit = MAX_FRAGMENTS / window.count() + MAX_FRAGMENTS_PER_CELL;
    if facets.len() as u64 <= limit {
        return Ok(());
    }
    let layers = facets.map(|facet| facet.fragments_in(window)).sum::<u64>() / window.count();
    if layers <= limit {
        return Ok(());
    }
    Err(BakeError::TooManyLayers {
        near: (tile.as_vec2() + 0.5) * plan.tile_size,
        layers,
        limit,
    })
}

fn classify(corners: [Vec3; 3], area: Option<Area>, plan: &Plan) -> Option<Face> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let upright = (b - a).cross(c - a).try_normalize()?.y;
    Some(if upright >= plan.min_normal_y {
        area.map_or(Face::Forbidden, Face::Walkable)
    } else if -upright >= plan.min_normal_y {
        Face::Underside
    } else {
        Face::Steep
    })
}
