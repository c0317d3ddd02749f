//! From triangles to the floors that an agent may stand on.

mod clipping;
mod erode;
mod facing_down;
mod floors;
mod fragments;
mod narrows;
mod plane;
mod raster;
mod span;
mod walls;

use glam::IVec2;

use super::facets::Facet;
use super::heightfield::{FloorState, Heightfield};
use super::neighbors;
use super::plan::Plan;
use super::report::LostCells;

/// The buffers of the voxel stages, which serve one tile after another.
#[derive(Default)]
pub(crate) struct Voxelizer {
    raster: fragments::Raster,
    boundary: erode::Boundary,
    field: Heightfield,
}

impl Voxelizer {
    /// The heightfield of one tile. It does not depend on the order of the facets.
    pub fn build_heightfield(
        &mut self,
        tile: IVec2,
        facets: &mut dyn Iterator<Item = &Facet>,
        plan: &Plan,
    ) -> (&mut Heightfield, LostCells) {
        let Self {
            raster,
            boundary,
            field,
        } = self;
        field.reset(tile, plan.padding(), plan);
        raster.reset(field.window);
        // With jumps, a tile also has the facets that only its links can reach.
        let near = field.window.grown(1);
        for facet in facets {
            if plan.settings.jumps.is_none() || facet.cells().intersection(near).count() > 0 {
                raster::add(raster, facet);
            }
        }
        let in_solids = floors::stack(raster, field, plan);
        neighbors::connect(field, plan);
        erode::erode(field, raster, boundary, plan);
        narrows::refine(field, raster, boundary, plan);
        if plan.settings.bounds.is_some() {
            apply_bounds(field, plan);
        }
        let cells_found = facing_down::find(raster, field, plan);
        let facing_down = cells_found.len() as u64;
        let lost = LostCells {
            in_solids,
            facing_down,
            most_facing_down: cells_found
                .get(cells_found.len() / 2)
                .map(|&spot| (facing_down, spot)),
        };
        (field, lost)
    }
}

fn apply_bounds(field: &mut Heightfield, plan: &Plan) {
    let [lowest, highest] = plan.heights;
    for cell in field.window.places() {
        let column = field.floors_at(cell);
        for floor in &mut field.floors[column] {
            let inside = plan.cells.contains(cell) && (lowest..=highest).contains(&floor.height);
            if floor.state == FloorState::Open && !inside {
                floor.state = FloorState::OutOfBounds;
            }
        }
    }
}
