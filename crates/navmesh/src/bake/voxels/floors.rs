//! Stage 3: a column's fragments fuse into slabs, and a slab's top with room above it is a floor.

use super::raster::{Layer, Matter, Raster};
use crate::bake::ground::{Floor, Footing, Ground};
use crate::bake::plan::Plan;

pub(super) fn stack(raster: &Raster, ground: &mut Ground, plan: &Plan) {
    let mut layers: Vec<Layer> = Vec::new();
    for column in 0..ground.width * ground.width {
        let mut fragments = raster.column(column);
        match (fragments.next(), fragments.next()) {
            (None, _) => {}
            (Some(only), None) => stack_column(&[only.layer], &mut ground.floors, plan),
            (Some(_), Some(_)) => {
                layers.clear();
                for fragment in raster.column(column) {
                    layers.push(fragment.layer);
                }
                layers.sort_unstable_by_key(|layer| layer.bottom);
                stack_column(&layers, &mut ground.floors, plan);
            }
        }
        ground.end_column();
    }
}

/// Fragments that start at one height always fuse, so their order does not matter.
#[inline(always)]
fn stack_column(fragments: &[Layer], floors: &mut Vec<Floor>, plan: &Plan) {
    let Some(first) = fragments.first() else {
        return;
    };
    let mut top = first.top;
    let mut solids_entered = 0;
    // The highest level surface so far. Clutter within a climb of it is stepped onto.
    let mut surface: Option<(i32, Matter)> = None;
    let mut end_slab = |top: i32, surface: Option<(i32, Matter)>, headroom: i32| {
        if let Some((height, Matter::Walkable(area))) = surface
            && top - height <= plan.climb
            && headroom >= plan.height
        {
            let headroom = headroom.min(plan.height + plan.climb);
            floors.push(Floor {
                height: top,
                headroom,
                area,
                footing: Footing::Open,
            });
        }
    };
    for fragment in fragments {
        if solids_entered <= 0 && fragment.bottom - top > plan.resolution {
            end_slab(top, surface, fragment.bottom - top);
        }
        top = top.max(fragment.top);
        solids_entered += i32::from(fragment.entering);
        if fragment.matter != Matter::Obstruction
            && surface.is_none_or(|best| best < (fragment.top, fragment.matter))
        {
            surface = Some((fragment.top, fragment.matter));
        }
    }
    end_slab(top, surface, i32::MAX);
}
