//! Stage 3: a column's spans are merged, and the top of each with headroom above it is a floor.

use glam::IVec2;

use super::raster::Raster;
use super::span::{Span, SurfaceKind};
use crate::bake::heightfield::{Floor, FloorState, Heightfield};
use crate::bake::plan::Plan;
use crate::tile::Area;

/// Returns how many floors of the tile were left out for being inside a solid.
pub(super) fn stack(raster: &Raster, field: &mut Heightfield, plan: &Plan) -> u64 {
    let mut spans: Vec<Span> = Vec::new();
    let (window, width) = (field.window, field.width);
    let counted = field.inner.intersection(plan.cells);
    let mut in_solids = 0;
    for (column, summary) in raster.summaries.iter().enumerate() {
        if summary.may_have_ceiling(plan) {
            spans.clear();
            spans.extend(raster.column(column).map(|fragment| fragment.span));
            spans.sort_unstable_by_key(|span| span.bottom);
            let cell = || window.min + IVec2::new((column % width) as i32, (column / width) as i32);
            let measure = |top, gap| low_headroom(raster, column, cell(), top, gap, plan);
            let lost = add_covered_floors(&spans, &mut field.floors, measure, plan);
            if lost > 0 && counted.contains(cell()) {
                in_solids += lost;
            }
        }
        if let Some((top, area)) = summary.top_floor(plan) {
            field.floors.push(floor(top, area, i32::MAX, plan));
        }
        field.end_column();
    }
    in_solids
}

fn floor(height: i32, area: Area, headroom: i32, plan: &Plan) -> Floor {
    Floor {
        height,
        headroom: headroom.min(plan.height + plan.climb),
        area,
        state: FloorState::Open,
    }
}

/// The exact headroom of a floor whose `gap`, to the lowest point above it, is close to the agent's
/// height. Only a floor that rises within its cell can gain enough from a sloping ceiling.
#[cold]
fn low_headroom(
    raster: &Raster,
    column: usize,
    cell: IVec2,
    top: i32,
    gap: i32,
    plan: &Plan,
) -> i32 {
    let rises = |span: Span| span.is_surface_of(top, plan) && span.bottom < top;
    if gap < plan.height && !raster.column(column).any(|it| rises(it.span)) {
        return gap;
    }
    let above = raster.column(column).filter(|it| it.span.bottom > top);
    let ceiling = above.map(|it| raster.ceiling(it, cell, plan)).min();
    ceiling.map_or(gap, |ceiling| ceiling - top)
}

/// Adds the floors that have a span above them, and returns how many more are inside a solid.
///
/// Spans that start at one height always merge, so their order does not matter.
#[inline(always)]
fn add_covered_floors(
    fragments: &[Span],
    floors: &mut Vec<Floor>,
    low_headroom: impl Fn(i32, i32) -> i32,
    plan: &Plan,
) -> u64 {
    let mut top = fragments[0].top;
    let (mut solids_entered, mut in_solids) = (0, 0);
    // The highest level surface so far. Clutter within a climb of it is stepped onto.
    let mut surface: Option<(i32, SurfaceKind)> = None;
    let area_on = |top: i32, surface: Option<(i32, SurfaceKind)>| match surface {
        Some((height, SurfaceKind::Walkable(area))) if top - height <= plan.climb => Some(area),
        _ => None,
    };
    for fragment in fragments {
        let mut headroom = fragment.bottom - top;
        if headroom > plan.resolution
            && let Some(area) = area_on(top, surface)
        {
            if (plan.height - plan.ceiling_slack..plan.height + plan.climb).contains(&headroom) {
                headroom = low_headroom(top, headroom);
            }
            if headroom >= plan.height && solids_entered <= 0 {
                floors.push(floor(top, area, headroom, plan));
            } else {
                in_solids += u64::from(headroom >= plan.height);
            }
        }
        top = top.max(fragment.top);
        solids_entered += i32::from(fragment.entering);
        if fragment.kind.faces_up()
            && surface.is_none_or(|best| best < (fragment.top, fragment.kind))
        {
            surface = Some((fragment.top, fragment.kind));
        }
    }
    in_solids
}
