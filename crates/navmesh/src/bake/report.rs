//! What a bake left out, and why nothing was left if it left out everything.

use glam::Vec3;

use super::error::EmptyCause;
use super::facets::{Face, Facets};
use super::heightfield::{FloorState, Heightfield};
use super::islands::FloorKey;
use super::plan::{METRE, Plan};

/// What a bake left out. Areas are seen from above.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BakeReport {
    /// Triangles that were skipped because they have no area.
    pub degenerate_triangles: usize,
    /// The square metres of the islands that were too small.
    pub dropped_square_metres: f32,
    /// The square metres of ground inside closed solids, such as the floor under a crate.
    pub solid_square_metres: f32,
    /// The square metres of ground that faces down, which usually means that its winding is
    /// reversed. A ceiling, which has ground below it, does not count.
    pub facing_down_square_metres: f32,
    /// A point of that ground, in the tile that has most of it.
    pub facing_down_at: Option<Vec3>,
}

/// Cells of ground that never became floors.
#[derive(Clone, Copy, Default)]
pub(crate) struct LostCells {
    pub in_solids: u64,
    pub facing_down: u64,
    /// The most cells that face down in any one tile, and one of them.
    pub most_facing_down: Option<(u64, FloorKey)>,
}

/// How many cells of ground ended in each state.
#[derive(Clone, Copy, Default)]
pub(super) struct FloorCounts {
    by_state: [u64; 4],
    pub lost: LostCells,
}

impl FloorCounts {
    pub fn new(field: &Heightfield, lost: LostCells) -> Self {
        let mut by_state = [0; 4];
        for (_, row) in field.rows(field.inner) {
            // Four counters in one word stay in a register.
            for floors in field.floors[row].chunks(u16::MAX.into()) {
                let counts: u64 = floors.iter().map(|it| 1 << (16 * it.state as u32)).sum();
                for (state, count) in by_state.iter_mut().enumerate() {
                    *count += counts >> (16 * state) & 0xffff;
                }
            }
        }
        Self { by_state, lost }
    }

    pub fn of(self, state: FloorState) -> u64 {
        self.by_state[state as usize]
    }

    pub fn plus(self, other: Self) -> Self {
        let (a, b) = (self.lost, other.lost);
        Self {
            by_state: std::array::from_fn(|it| self.by_state[it] + other.by_state[it]),
            lost: LostCells {
                in_solids: a.in_solids + b.in_solids,
                facing_down: a.facing_down + b.facing_down,
                most_facing_down: a.most_facing_down.max(b.most_facing_down),
            },
        }
    }

    pub fn report(self, degenerate_triangles: usize, plan: &Plan) -> BakeReport {
        let square_metres = |cells: u64| (cells as f64 * plan.cell_size * plan.cell_size) as f32;
        BakeReport {
            degenerate_triangles,
            dropped_square_metres: square_metres(self.of(FloorState::Dropped)),
            solid_square_metres: square_metres(self.lost.in_solids),
            facing_down_square_metres: square_metres(self.lost.facing_down),
            facing_down_at: self.lost.most_facing_down.map(|(_, (cell, height))| {
                let center = plan.centre_of(cell.into()).as_vec2();
                Vec3::new(center.x, height as f32 / METRE, center.y)
            }),
        }
    }

    pub fn why_empty(self, facets: &Facets) -> EmptyCause {
        let any = |wanted: fn(Face) -> bool| facets.all.iter().any(|facet| wanted(facet.face));
        if facets.all.is_empty() {
            EmptyCause::NoTriangles
        } else if self.lost.facing_down > self.by_state.iter().sum() {
            // The only floors left are then the tops of things that stood on the lost ground.
            EmptyCause::FacingDown
        } else if self.of(FloorState::Dropped) > 0 {
            EmptyCause::SmallIslands
        } else if self.of(FloorState::OutOfBounds) > 0 || facets.footprint.count() == 0 {
            EmptyCause::OutOfBounds
        } else if self.of(FloorState::Blocked) > 0 {
            EmptyCause::TooNarrow
        } else if any(|face| matches!(face, Face::Walkable(_))) {
            EmptyCause::NoHeadroom
        } else if any(|face| face == Face::Underside) && !any(|face| face == Face::Forbidden) {
            EmptyCause::FacingDown
        } else {
            EmptyCause::TooSteep
        }
    }
}

/// How far a bake has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BakeProgress {
    /// Tiles finished.
    pub done: usize,
    /// Tiles in all.
    pub total: usize,
}
