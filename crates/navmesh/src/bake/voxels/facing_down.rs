//! Finds ground that was lost because its triangles face down, so that the bake can report it.

use super::fragments::Raster;
use super::span::{Span, SurfaceKind};
use crate::bake::heightfield::Heightfield;
use crate::bake::islands::FloorKey;
use crate::bake::plan::Plan;

/// The cells of a tile that would be ground if their triangles were turned over.
pub(super) fn find(raster: &Raster, field: &Heightfield, plan: &Plan) -> Vec<FloorKey> {
    let cells = raster
        .undersides
        .intersection(field.inner)
        .intersection(plan.cells);
    let cells_found = cells.places().filter_map(|cell| {
        let spans = || raster.column(field.column_at(cell)).map(|it| it.span);
        let height = spans()
            .filter(|span| span.kind == SurfaceKind::Underside)
            .map(|span| span.top)
            .min()?;
        let is_wanted = (plan.heights[0]..=plan.heights[1]).contains(&height);
        (is_wanted && is_lost_ground(height, spans, plan)).then_some((cell.to_array(), height))
    });
    cells_found.collect()
}

fn is_lost_ground<I: Iterator<Item = Span>>(
    height: i32,
    spans: impl Fn() -> I,
    plan: &Plan,
) -> bool {
    let step = height + plan.climb;
    let is_ceiling = spans().any(|span| span.kind.faces_up() && span.top <= step);
    let above = || spans().filter(|span| span.top > step);
    let has_headroom = above().all(|span| span.bottom >= height + plan.height);
    // If the next level face points up, this is the bottom of a block that is not quite closed.
    let next = above()
        .filter(|span| span.kind != SurfaceKind::Obstruction || span.entering != 0)
        .min_by_key(|span| (span.bottom, span.kind));
    !is_ceiling && has_headroom && !next.is_some_and(|span| span.kind.faces_up())
}
