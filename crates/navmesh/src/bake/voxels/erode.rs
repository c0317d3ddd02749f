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
    /// The squares of its distances from a cell's centre, along each axis.
    #[inline]
    fn gaps(self, cell: IVec2) -> IVec2 {
        let centre = cell * CELL + CELL / 2;
        let gaps = (self.min - centre).max(centre - self.max).max(IVec2::ZERO);
        gaps * gaps
    }
}

pub(super) fn erode(ground: &mut Ground, raster: &Raster, plan: &Plan) {
    let mut rims = Vec::new();
    ground.for_each_floor(ground.window, |cell, floor| {
        if ground.steps[floor].into_iter().max() == Some(NONE) {
            for side in (0..4).filter(|&side| {
                ground.step(floor, side).is_none() && ground.window.contains(cell + SIDES[side])
            }) {
                rims.push((floor, hindrance(ground, raster, cell, floor, side, plan)));
            }
        }
    });
    // Spreading by steps keeps a wall from eating into the floors above and below it. It never
    // turns back, so it needs no cells past the padding, and neighbouring tiles agree.
    let mut last_visit = vec![NONE; ground.floors.len()];
    let mut pending = Vec::new();
    let reach = plan.radius * plan.radius;
    for (visit, (floor, hindrance)) in (0..).zip(rims) {
        if hindrance.gaps(IVec2::ZERO).element_sum() < reach {
            last_visit[floor] = visit;
            pending.push((floor, IVec2::ZERO));
        }
        while let Some((floor, cell)) = pending.pop() {
            ground.floors[floor].footing = Footing::Blocked;
            let steps = ground.steps[floor];
            let (here, above, below) = (
                hindrance.gaps(cell),
                hindrance.gaps(cell + 1),
                hindrance.gaps(cell - 1),
            );
            for (side, distance_squared) in [
                above.x + here.y,
                here.x + above.y,
                below.x + here.y,
                here.x + below.y,
            ]
            .into_iter()
            .enumerate()
            {
                let next = steps[side] as usize;
                if distance_squared < reach
                    && cell.dot(SIDES[side]) >= 0
                    && last_visit
                        .get_mut(next)
                        .is_some_and(|last| std::mem::replace(last, visit) != visit)
                {
                    pending.push((next, cell + SIDES[side]));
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
        has_support |= fragment.layer.top >= height - plan.climb
            && fragment.layer.bottom <= height + plan.climb;
        if fragment.layer.top > height + plan.climb && fragment.layer.bottom < height + plan.height
        {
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
        matches!(fragment.layer.matter, Matter::Walkable(_))
            && (height - plan.climb..=height).contains(&fragment.layer.top)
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
