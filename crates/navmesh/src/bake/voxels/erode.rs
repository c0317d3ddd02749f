//! Stage 4: floors whose centre is within the agent's radius of a wall or a drop are blocked.
//!
//! Distances are measured to the geometry within a cell, so the mesh's edge is the radius from a
//! wall to within half a cell either way, and exactly so for walls on the grid.

use glam::IVec2;

use super::raster::{Matter, Raster};
use crate::bake::ground::{Footing, Ground, NONE, SIDES};
use crate::bake::plan::{CELL, Plan};

/// What stops a step, seen from above, relative to the corner of the cell that the step is from.
#[derive(Clone, Copy)]
struct Hindrance {
    min: IVec2,
    max: IVec2,
}

impl Hindrance {
    fn distance_squared(self, cell: IVec2) -> i32 {
        let centre = cell * CELL + CELL / 2;
        (self.min - centre)
            .max(centre - self.max)
            .max(IVec2::ZERO)
            .length_squared()
    }
}

pub(super) fn erode(ground: &mut Ground, raster: &Raster, plan: &Plan) {
    let mut rims = Vec::new();
    ground.for_each_floor(ground.window.grown(-1), |cell, floor| {
        if ground.steps[floor].contains(&NONE) {
            for side in (0..4).filter(|&side| ground.step(floor, side).is_none()) {
                rims.push((floor, hindrance(ground, raster, cell, floor, side, plan)));
            }
        }
    });
    // Spreading by steps keeps a wall from eating into the floors above and below it.
    let mut last_visit = vec![NONE; ground.floors.len()];
    let mut pending = Vec::new();
    let reach = plan.radius * plan.radius;
    for (visit, (floor, hindrance)) in (0..).zip(rims) {
        if hindrance.distance_squared(IVec2::ZERO) < reach {
            pending.push((floor, IVec2::ZERO));
        }
        while let Some((floor, cell)) = pending.pop() {
            ground.floors[floor].footing = Footing::Blocked;
            for (side, offset) in SIDES.into_iter().enumerate() {
                if let Some(next) = ground.step(floor, side)
                    && std::mem::replace(&mut last_visit[next], visit) != visit
                    && hindrance.distance_squared(cell + offset) < reach
                {
                    pending.push((next, cell + offset));
                }
            }
        }
    }
}

fn hindrance(
    ground: &Ground,
    raster: &Raster,
    cell: IVec2,
    floor: usize,
    side: usize,
    plan: &Plan,
) -> Hindrance {
    let height = ground.floors[floor].height;
    let beyond = SIDES[side] * CELL;
    let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
    let mut has_support = false;
    for fragment in raster.column(ground.column_at(cell + SIDES[side])) {
        if matches!(fragment.matter, Matter::Skin(_)) {
            continue;
        }
        has_support |=
            fragment.top >= height - plan.climb && fragment.bottom <= height + plan.climb;
        if fragment.top > height + plan.climb && fragment.bottom < height + plan.height {
            let [left, near, right, far] = fragment.extent.map(i32::from);
            min = min.min(IVec2::new(left, near));
            max = max.max(IVec2::new(right, far));
        }
    }
    if has_support && min.x <= max.x {
        return Hindrance {
            min: beyond + min,
            max: beyond + max,
        };
    }
    // A drop, which starts where this cell's own surface ends.
    let surfaces = raster.column(ground.column_at(cell)).filter(|fragment| {
        matches!(fragment.matter, Matter::Walkable(_))
            && (height - plan.climb..=height).contains(&fragment.top)
    });
    let shortfall = surfaces.map(|fragment| {
        let [left, near, right, far] = fragment.extent.map(i32::from);
        [CELL - right, CELL - far, left, near][side]
    });
    let nearer = beyond - SIDES[side] * shortfall.min().unwrap_or(0);
    Hindrance {
        min: beyond.min(nearer),
        max: beyond.max(nearer) + CELL,
    }
}
