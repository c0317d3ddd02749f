//! Finds ground that was lost because its triangles face down, so that the bake can report it.

use super::raster::{Layer, Matter, Raster};
use crate::bake::ground::Ground;
use crate::bake::islands::Spot;
use crate::bake::plan::Plan;

/// The cells of a tile that would be ground if their triangles were turned over.
pub(super) fn find(raster: &Raster, ground: &Ground, plan: &Plan) -> Vec<Spot> {
    let cells = raster
        .undersides
        .intersection(ground.inner)
        .intersection(plan.cells);
    let spots = cells.places().filter_map(|cell| {
        let layers = || raster.column(ground.column_at(cell)).map(|it| it.layer);
        let height = layers()
            .filter(|layer| layer.matter == Matter::Underside)
            .map(|layer| layer.top)
            .min()?;
        let is_wanted = (plan.heights[0]..=plan.heights[1]).contains(&height);
        (is_wanted && is_lost_ground(height, layers, plan)).then_some((cell.to_array(), height))
    });
    spots.collect()
}

fn is_lost_ground<I: Iterator<Item = Layer>>(
    height: i32,
    layers: impl Fn() -> I,
    plan: &Plan,
) -> bool {
    let step = height + plan.climb;
    let is_ceiling = layers().any(|layer| layer.matter.faces_up() && layer.top <= step);
    let above = || layers().filter(|layer| layer.top > step);
    let has_headroom = above().all(|layer| layer.bottom >= height + plan.height);
    // If the next level face points up, this is the bottom of a block that is not quite closed.
    let next = above()
        .filter(|layer| layer.matter != Matter::Obstruction || layer.entering != 0)
        .min_by_key(|layer| (layer.bottom, layer.matter));
    !is_ceiling && has_headroom && !next.is_some_and(|layer| layer.matter.faces_up())
}
