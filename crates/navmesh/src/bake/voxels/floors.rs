//! Stage 3: a column's spans are merged, and the top of each with headroom above it is a floor.

use std::cmp::Reverse;

use glam::IVec2;

use super::fragments::{Column, Fragment, Raster};
use super::span::{Span, Surface};
use crate::bake::heightfield::{Floor, FloorState, Heightfield};
use crate::bake::plan::Plan;
use crate::tile::Area;

/// Returns how many floors of the tile were left out for being inside a solid.
#[inline(never)]
pub(super) fn stack(raster: &Raster, field: &mut Heightfield, plan: &Plan) -> u64 {
    let mut spans: Vec<Span> = Vec::new();
    let counted = field.inner.intersection(plan.cells);
    let mut in_solids = 0;
    let (width, floors) = (field.width, &mut field.floors);
    let mut row = vec![floor(0, Area::default(), 0, 0); width];
    let rows = raster
        .columns
        .chunks_exact(width)
        .zip(field.starts[1..].chunks_exact_mut(width));
    for (z, (columns, ends)) in rows.enumerate() {
        let mut x = 0;
        loop {
            let (stop, count) = stack_uncovered(columns, ends, x, floors.len(), &mut row, plan);
            floors.extend_from_slice(&row[..count]);
            x = stop;
            while x < width && columns[x].summary.may_have_ceiling(plan) {
                let cell = field.window.min + IVec2::new(x as i32, z as i32);
                let lost = stack_column(raster, z * width + x, cell, &mut spans, floors, plan);
                if lost > 0 && counted.contains(cell) {
                    in_solids += lost;
                }
                if let Some((top, area)) = columns[x].summary.top_floor(plan) {
                    floors.push(floor(top, area, plan.open_sky(), x as i32));
                }
                ends[x] = floors.len() as u32;
                x += 1;
            }
            if x == width {
                break;
            }
        }
    }
    in_solids
}

/// The fast path, for the columns of a row from `first` up to one that may have a ceiling. It puts
/// their floors in `found`, to follow `earlier` others. Returns where it stopped, and how many it
/// found.
#[inline(never)]
fn stack_uncovered(
    columns: &[Column],
    ends: &mut [u32],
    first: usize,
    earlier: usize,
    found: &mut [Floor],
    plan: &Plan,
) -> (usize, usize) {
    let (ends, mut count) = (&mut ends[..columns.len()], 0);
    for x in first..columns.len() {
        let column = &columns[x];
        if !column.is_empty() {
            if column.summary.may_have_ceiling(plan) {
                return (x, count);
            }
            if let Some((top, area)) = column.summary.top_floor(plan) {
                found[count] = floor(top, area, plan.open_sky(), x as i32);
                count += 1;
            }
        }
        ends[x] = (earlier + count) as u32;
    }
    (columns.len(), count)
}

/// Sorts the spans of a column into `spans`, for [`add_covered_floors`].
#[inline(never)]
fn stack_column(
    raster: &Raster,
    column: usize,
    cell: IVec2,
    spans: &mut Vec<Span>,
    floors: &mut Vec<Floor>,
    plan: &Plan,
) -> u64 {
    spans.clear();
    for Fragment { span, .. } in raster.column(column) {
        spans.push(span);
    }
    // The latest come first in the list, and levels tend to be built from the ground up.
    spans.sort_unstable_by_key(|span| Reverse(span.bottom));
    let measure = |top, gap| low_headroom(raster, column, cell, top, gap, plan);
    let x = cell.x - raster.window.min.x;
    let add =
        |top, area, headroom: i32| floors.push(floor(top, area, headroom.min(plan.open_sky()), x));
    add_covered_floors(spans, add, measure, plan)
}

fn floor(height: i32, area: Area, headroom: i32, x: i32) -> Floor {
    Floor {
        height,
        headroom,
        area,
        state: FloorState::Open,
        x: x as u16,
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
    let ceiling = above.map(|it| raster.ceiling(&it, cell, plan)).min();
    ceiling.map_or(gap, |ceiling| ceiling - top)
}

/// Adds the floors that have a span above them, and returns how many more are inside a solid.
///
/// The spans come highest first. Those that start at one height always merge, so their order does
/// not matter.
#[inline(always)]
fn add_covered_floors(
    fragments: &[Span],
    mut add: impl FnMut(i32, Area, i32),
    low_headroom: impl Fn(i32, i32) -> i32,
    plan: &Plan,
) -> u64 {
    let mut top = fragments[fragments.len() - 1].top;
    let (mut solids_entered, mut in_solids) = (0, 0);
    let mut highest = Surface::NONE;
    for fragment in fragments.iter().rev() {
        let mut headroom = fragment.bottom - top;
        if headroom > plan.resolution
            && let Some(area) = highest.area_at(top, plan)
        {
            if (plan.height - plan.ceiling_slack..plan.open_sky()).contains(&headroom) {
                headroom = low_headroom(top, headroom);
            }
            if headroom >= plan.height && solids_entered <= 0 {
                add(top, area, headroom);
            } else {
                in_solids += u64::from(headroom >= plan.height);
            }
        }
        top = top.max(fragment.top);
        solids_entered += i32::from(fragment.entering);
        if let Some(rank) = fragment.kind.rank() {
            highest = highest.max(Surface::new(fragment.top, rank));
        }
    }
    in_solids
}
