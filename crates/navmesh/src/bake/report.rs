//! What a bake left out, and why nothing was left if it left out everything.

use glam::Vec3;

use super::EmptyCause;
use super::facets::{Face, Facets};
use super::ground::{Footing, Ground};
use super::islands::Spot;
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
pub(crate) struct Losses {
    pub in_solids: u64,
    pub facing_down: u64,
    /// The most cells that face down in any one tile, and one of them.
    pub most_facing_down: Option<(u64, Spot)>,
}

/// How many cells of ground came to each end.
#[derive(Clone, Copy, Default)]
pub(super) struct FloorCounts {
    by_footing: [u64; 4],
    pub losses: Losses,
}

impl FloorCounts {
    pub fn new(ground: &Ground, losses: Losses) -> Self {
        let mut by_footing = [0; 4];
        for floor in ground.inner_rows().flat_map(|row| &ground.floors[row]) {
            by_footing[floor.footing as usize] += 1;
        }
        Self { by_footing, losses }
    }

    pub fn of(self, footing: Footing) -> u64 {
        self.by_footing[footing as usize]
    }

    pub fn plus(self, other: Self) -> Self {
        let (a, b) = (self.losses, other.losses);
        Self {
            by_footing: std::array::from_fn(|it| self.by_footing[it] + other.by_footing[it]),
            losses: Losses {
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
            dropped_square_metres: square_metres(self.of(Footing::Dropped)),
            solid_square_metres: square_metres(self.losses.in_solids),
            facing_down_square_metres: square_metres(self.losses.facing_down),
            facing_down_at: self.losses.most_facing_down.map(|(_, (cell, height))| {
                let center = plan.centre_of(cell.into()).as_vec2();
                Vec3::new(center.x, height as f32 / METRE, center.y)
            }),
        }
    }

    pub fn why_empty(self, facets: &Facets) -> EmptyCause {
        let any = |wanted: fn(Face) -> bool| facets.all.iter().any(|facet| wanted(facet.face));
        if facets.all.is_empty() {
            EmptyCause::NoTriangles
        } else if self.losses.facing_down > self.by_footing.iter().sum() {
            // What is left is then the tops of things that stood on the lost ground.
            EmptyCause::FacingDown
        } else if self.of(Footing::Dropped) > 0 {
            EmptyCause::SmallIslands
        } else if self.of(Footing::OutOfBounds) > 0 || facets.footprint.count() == 0 {
            EmptyCause::OutOfBounds
        } else if self.of(Footing::Blocked) > 0 {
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
