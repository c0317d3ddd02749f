//! Assigns the shifts of corners in narrow places to the layers that meet at those corners.

use glam::IVec2;

use crate::bake::heightfield::{CORNERS, FloorState, Heightfield};

pub(super) struct LayerShift {
    pub layer: u32,
    /// In cells from the world's origin.
    pub corner: IVec2,
    pub by: IVec2,
}

/// Sorted by layer. If a corner has two shifts, every layer uses the later one.
pub(super) fn by_layer(
    field: &Heightfield,
    layer_of: impl Fn(usize) -> Option<u32>,
) -> Vec<LayerShift> {
    let mut shifts = Vec::with_capacity(4 * field.shifts.len());
    for shift in &field.shifts {
        let Some(floor) = field.floor_at(shift.cell, shift.height) else {
            continue;
        };
        let around = field.around_corner(floor, shift.corner).map(|floor| {
            let state = field.floors[floor?].state;
            matches!(state, FloorState::Open | FloorState::OutOfBounds).then_some(layer_of(floor?))
        });
        let (corner, mut by) = (shift.cell + CORNERS[shift.corner], shift.by);
        // A seam must stay straight so that both sides agree, so a corner only slides along it.
        for turn in 0..4 {
            if let (Some(here), Some(next)) = (around[turn], around[(turn + 1) % 4])
                && here != next
            {
                by[(shift.corner + turn) % 2] = 0;
            }
        }
        let on_border = corner.cmpeq(field.inner.min) | corner.cmpeq(field.inner.max + 1);
        let by = IVec2::select(on_border, IVec2::ZERO, by);
        let layers = around.into_iter().flatten().flatten();
        shifts.extend(layers.map(|layer| LayerShift { layer, corner, by }));
    }
    shifts.sort_by_cached_key(|shift| u64::from(shift.layer));
    shifts
}
