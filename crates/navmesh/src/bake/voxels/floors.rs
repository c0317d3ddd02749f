//! Stage 3: a column's fragments fuse into slabs, and a slab's top with room above it is a floor.

use super::raster::{Layer, Matter, Raster};
use crate::bake::ground::{Floor, Footing, Ground};
use crate::bake::plan::Plan;

/// Returns how many floors of the tile were left out for being inside a solid.
pub(super) fn stack(raster: &Raster, ground: &mut Ground, plan: &Plan) -> u64 {
    let mut layers: Vec<Layer> = Vec::new();
    let counted = ground.inner.intersection(plan.cells);
    let mut in_solids = 0;
    for column in 0..ground.width * ground.width {
        let mut fragments = raster.column(column);
        match (fragments.next(), fragments.next()) {
            (None, _) => {}
            (Some(only), None) => _ = stack_column(&[only.layer], &mut ground.floors, plan),
            (Some(_), Some(_)) => {
                layers.clear();
                for fragment in raster.column(column) {
                    layers.push(fragment.layer);
                }
                layers.sort_unstable_by_key(|layer| layer.bottom);
                let lost = stack_column(&layers, &mut ground.floors, plan);
                if lost > 0 && counted.contains(ground.cell_of(column)) {
                    in_solids += lost;
                }
            }
        }
        ground.end_column();
    }
    in_solids
}

/// Fragments that start at one height always fuse, so their order does not matter.
#[inline(always)]
fn stack_column(fragments: &[Layer], floors: &mut Vec<Floor>, plan: &Plan) -> u64 {
    let Some(first) = fragments.first() else {
        return 0;
    };
    let mut top = first.top;
    let (mut solids_entered, mut in_solids) = (0, 0);
    // The highest level surface so far. Clutter within a climb of it is stepped onto.
    let mut surface: Option<(i32, Matter)> = None;
    let floor_on = |top: i32, surface: Option<(i32, Matter)>, headroom: i32| match surface {
        Some((height, Matter::Walkable(area)))
            if top - height <= plan.climb && headroom >= plan.height =>
        {
            Some(Floor {
                height: top,
                headroom: headroom.min(plan.height + plan.climb),
                area,
                footing: Footing::Open,
            })
        }
        _ => None,
    };
    for fragment in fragments {
        if fragment.bottom - top > plan.resolution
            && let Some(floor) = floor_on(top, surface, fragment.bottom - top)
        {
            if solids_entered <= 0 {
                floors.push(floor);
            } else {
                in_solids += 1;
            }
        }
        top = top.max(fragment.top);
        solids_entered += i32::from(fragment.entering);
        if fragment.matter.faces_up()
            && surface.is_none_or(|best| best < (fragment.top, fragment.matter))
        {
            surface = Some((fragment.top, fragment.matter));
        }
    }
    if let Some(floor) = floor_on(top, surface, i32::MAX) {
        floors.push(floor);
    }
    in_solids
}
