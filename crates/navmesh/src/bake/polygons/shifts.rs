//! Hands the shifts of corners in narrow places to the sheets that meet at them.

use glam::IVec2;

use super::sheets::Partition;
use crate::bake::ground::{CORNERS, Footing, Ground};

pub(super) struct SheetShift {
    pub sheet: u32,
    /// In cells from the world's origin.
    pub corner: IVec2,
    pub by: IVec2,
}

/// In order of sheet. Where a corner is given twice, the later counts, in every sheet alike.
pub(super) fn by_sheet(ground: &Ground, partition: &Partition) -> Vec<SheetShift> {
    let mut shifts = Vec::new();
    for shift in &ground.shifts {
        let Some(floor) = ground.floor_at(shift.cell, shift.height) else {
            continue;
        };
        let around = ground.around_corner(floor, shift.corner).map(|floor| {
            let footing = ground.floors[floor?].footing;
            matches!(footing, Footing::Open | Footing::OutOfBounds)
                .then_some(partition.sheet_of(floor?))
        });
        let (corner, mut by) = (shift.cell + CORNERS[shift.corner], shift.by);
        // A seam stays straight, so that both its sides find it alike. A corner only slides along.
        for turn in 0..4 {
            if let (Some(here), Some(next)) = (around[turn], around[(turn + 1) % 4])
                && here != next
            {
                by[(shift.corner + turn) % 2] = 0;
            }
        }
        let on_border = corner.cmpeq(ground.inner.min) | corner.cmpeq(ground.inner.max + 1);
        let by = IVec2::select(on_border, IVec2::ZERO, by);
        let sheets = around.into_iter().flatten().flatten();
        shifts.extend(sheets.map(|sheet| SheetShift { sheet, corner, by }));
    }
    shifts.sort_by_key(|shift| shift.sheet);
    shifts
}
