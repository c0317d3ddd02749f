//! Stage 3: a column's fragments fuse into slabs, and a slab's top with room above it is a floor.

use super::raster::{Fragment, Matter, Raster};
use crate::bake::ground::{Floor, Footing, Ground};
use crate::bake::plan::Plan;

pub(super) fn stack(raster: &Raster, ground: &mut Ground, plan: &Plan) {
    let mut fragments: Vec<Fragment> = Vec::new();
    for column in 0..ground.width * ground.width {
        fragments.clear();
        for fragment in raster.column(column) {
            fragments.push(*fragment);
        }
        if fragments.len() > 1 {
            fragments.sort_unstable_by_key(|fragment| fragment.bottom);
        }
        stack_column(&fragments, &mut ground.floors, plan);
        ground.end_column();
    }
}

/// Fragments that start at one height always fuse, so their order does not matter.
fn stack_column(fragments: &[Fragment], floors: &mut Vec<Floor>, plan: &Plan) {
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
        match fragment.matter {
            Matter::Walkable(_) | Matter::Forbidden => {
                surface = surface.max(Some((fragment.top, fragment.matter)))
            }
            Matter::Skin(entering) => solids_entered += i32::from(entering),
            Matter::Obstruction => {}
        }
    }
    end_slab(top, surface, i32::MAX);
}
