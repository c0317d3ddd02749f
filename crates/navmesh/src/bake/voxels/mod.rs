//! From triangles to the floors that an agent may stand on.

mod erode;
mod facing_down;
mod floors;
mod narrows;
mod raster;
mod walls;

use glam::IVec2;

use super::facets::Facet;
use super::ground::{Footing, Ground};
use super::plan::Plan;
use super::report::Losses;

/// The ground of one tile, whatever the order of the facets.
pub(crate) fn ground<'a>(
    tile: IVec2,
    facets: impl Iterator<Item = &'a Facet>,
    plan: &Plan,
) -> (Ground, Losses) {
    let mut ground = Ground::new(tile, plan.padding(), plan);
    let mut raster = raster::Raster::new(ground.window);
    facets.for_each(|facet| raster.add(facet));
    let in_solids = floors::stack(&raster, &mut ground, plan);
    ground.find_steps(plan);
    let rims = erode::erode(&mut ground, &raster, plan);
    narrows::refine(&mut ground, &raster, &rims, plan);
    if plan.settings.bounds.is_some() {
        apply_bounds(&mut ground, plan);
    }
    let spots = facing_down::find(&raster, &ground, plan);
    let facing_down = spots.len() as u64;
    let losses = Losses {
        in_solids,
        facing_down,
        most_facing_down: spots.get(spots.len() / 2).map(|&spot| (facing_down, spot)),
    };
    (ground, losses)
}

fn apply_bounds(ground: &mut Ground, plan: &Plan) {
    let [lowest, highest] = plan.heights;
    for cell in ground.window.places() {
        let column = ground.floors_at(cell);
        for floor in &mut ground.floors[column] {
            let inside = plan.cells.contains(cell) && (lowest..=highest).contains(&floor.height);
            if floor.footing == Footing::Open && !inside {
                floor.footing = Footing::OutOfBounds;
            }
        }
    }
}
