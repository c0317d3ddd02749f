//! Stage 1: triangles are snapped to the grid's units, classed by slope and sorted into tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64;

use super::plan::{CELL, FARTHEST_CELL, FARTHEST_HEIGHT, Plan, Rectangle};
use super::{BakeError, Level, solids};
use crate::bytes::Writer;
use crate::tile::Area;

/// About a minute's work on one thread.
const MOST_CELLS: u64 = 1 << 30;
const MOST_TILES: u64 = 1 << 20;
/// Bounds the memory of the lists below, for levels of very many very large triangles.
const MOST_PLACEMENTS: u64 = 1 << 27;

/// A tile's coordinates, in a form that orders.
pub(crate) type TileKey = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Face {
    Walkable(Area),
    /// Level enough to walk on, but marked unwalkable.
    Forbidden,
    /// Level, and facing down.
    Underside,
    Steep,
}

/// A triangle as the voxel stages see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Facet {
    pub corners: [IVec3; 3],
    pub face: Face,
    /// Whether it is part of the skin of a closed solid.
    pub bounds_solid: bool,
}

impl Facet {
    fn cells(&self) -> Rectangle {
        let [a, b, c] = self
            .corners
            .map(|corner| corner.xz().div_euclid(IVec2::splat(CELL)));
        Rectangle {
            min: a.min(b).min(c),
            max: a.max(b).max(c),
        }
    }

    /// The tiles within the bounds whose ground it can affect.
    fn tiles(&self, plan: &Plan) -> Rectangle {
        // One more for a wall on the line between two cells, which may go to either.
        plan.tiles_over(
            self.cells()
                .grown(plan.padding() + 1)
                .intersection(plan.cells),
        )
    }

    pub fn is_in_range(&self) -> bool {
        let reach = IVec3::new(
            FARTHEST_CELL * CELL,
            super::plan::vertical(FARTHEST_HEIGHT),
            FARTHEST_CELL * CELL,
        ) + CELL;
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
}

impl Facets {
    /// Leaves out triangles that have no area.
    pub fn of_level(level: &Level, plan: &Plan) -> Result<Self, BakeError> {
        let reach = (f64::from(FARTHEST_CELL) * plan.cell_size) as f32;
        level.check(Vec3::new(reach, FARTHEST_HEIGHT, reach))?;
        let snapped: Vec<IVec3> = level
            .vertices()
            .iter()
            .map(|&vertex| plan.snap(vertex))
            .collect();
        let mut facets = Vec::with_capacity(level.triangles().len());
        let mut sources = Vec::with_capacity(level.triangles().len());
        for (index, (triangle, &area)) in level.triangles().iter().zip(level.areas()).enumerate() {
            if let Some(face) = classify(
                triangle.map(|corner| level.vertices()[corner as usize]),
                area,
                plan,
            ) {
                let corners = triangle.map(|corner| snapped[corner as usize]);
                facets.push(Facet {
                    corners,
                    face,
                    bounds_solid: false,
                });
                sources.push(index);
            }
        }
        let mut facets = Self::sorted(facets.into(), plan)?;
        let solid = solids::find(&snapped, level.triangles());
        for (facet, source) in Arc::make_mut(&mut facets.all).iter_mut().zip(sources) {
            facet.bounds_solid = solid[source];
        }
        Ok(facets)
    }

    pub fn sorted(all: Arc<[Facet]>, plan: &Plan) -> Result<Self, BakeError> {
        let cells = all
            .iter()
            .map(Facet::cells)
            .fold(Rectangle::EMPTY, Rectangle::union)
            .intersection(plan.cells);
        let footprint = plan.tiles_over(cells);
        let placements = all
            .iter()
            .map(|facet| facet.tiles(plan).count())
            .fold(0, u64::saturating_add);
        for (count, unit, limit, setting) in [
            (cells.count(), "cells", MOST_CELLS, "cell_size"),
            (footprint.count(), "tiles", MOST_TILES, "tile_size"),
            (
                placements,
                "pairs of a triangle and a tile",
                MOST_PLACEMENTS,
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
        let mut by_tile = BTreeMap::<TileKey, Vec<u32>>::new();
        for (index, facet) in all.iter().enumerate() {
            for tile in facet.tiles(plan).places() {
                by_tile.entry(tile.into()).or_default().push(index as u32);
            }
        }
        Ok(Self {
            all,
            by_tile,
            footprint,
        })
    }

    /// The same for the same triangles in any order.
    pub fn digest(&self) -> u64 {
        let mut writer = Writer::default();
        let hashes = self.all.iter().map(|facet| {
            writer.0.clear();
            facet
                .corners
                .iter()
                .flat_map(IVec3::to_array)
                .for_each(|coordinate| writer.signed(coordinate));
            if let Face::Walkable(area) = facet.face {
                writer.byte(area.0);
            }
            xxh3_64(&writer.0)
        });
        hashes.fold(0, u64::wrapping_add)
    }

    pub fn in_tile(&self, tile: IVec2) -> impl Iterator<Item = &Facet> {
        let indices = self.by_tile.get(&tile.to_array()).into_iter().flatten();
        indices.map(|&index| &self.all[index as usize])
    }
}

fn classify(corners: [Vec3; 3], area: Option<Area>, plan: &Plan) -> Option<Face> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let upright = (b - a).cross(c - a).try_normalize()?.y;
    Some(if upright >= plan.least_upright {
        area.map_or(Face::Forbidden, Face::Walkable)
    } else if -upright >= plan.least_upright {
        Face::Underside
    } else {
        Face::Steep
    })
}
