//! From triangles to the floors that an agent may stand on.

mod clipping;
mod erode;
mod facing_down;
mod floors;
mod narrows;
mod raster;
mod span;
mod walls;

use glam::IVec2;

use super::facets::Facet;
use super::heightfield::{FloorState, Heightfield};
use super::plan::Plan;
use super::report::LostCells;

/// The heightfield of one tile. It does not depend on the order of the facets.
pub(crate) fn build_heightfield<'a>(
    tile: IVec2,
    facets: impl Iterator<Item = &'a Facet>,
    plan: &Plan,
) -> (Heightfield, LostCells) {
    let mut field = Heightfield::new(tile, plan.padding(), plan);
    let mut raster = raster::Raster::new(field.window);
    // With jumps, a tile also has the facets that only its links can reach.
    let near = field.window.grown(1);
    let is_near = |facet: &&Facet| {
        plan.settings.jumps.is_none() || facet.cells().intersection(near).count() > 0
    };
    facets.filter(is_near).for_each(|facet| raster.add(facet));
    let in_solids = floors::stack(&raster, &mut field, plan);
    field.connect_neighbors(plan);
    let boundary = erode::erode(&mut field, &raster, plan);
    narrows::refine(&mut field, &raster, &boundary, plan);
    if plan.settings.bounds.is_some() {
        apply_bounds(&mut field, plan);
    }
    let cells_found = facing_down::find(&raster, &field, plan);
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
