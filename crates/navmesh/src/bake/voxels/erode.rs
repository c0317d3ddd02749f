//! Stage 4: floors whose centre is within the agent's radius of a wall or a drop are blocked.
//!
//! Distances are measured to a box around the geometry within each cell, which is quick, and exact
//! for walls on the grid. Floors that lie between two walls are noted, for a closer look.

use glam::IVec2;

use super::raster::Raster;
use crate::bake::ground::{Footing, Ground, NONE, SIDES};
use crate::bake::plan::{CELL, Plan};

/// For how many cells past the end of a wall a floor still counts as having it on that side.
const PAST_CORNERS: usize = 2;

/// A side of a floor that has no step.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub cell: IVec2,
    pub floor: usize,
    pub side: usize,
}

/// The rims of a tile, and for each floor those within [`Plan::reach`] of it.
pub(super) struct Rims {
    pub all: Vec<Rim>,
    /// For each floor, its latest entry, and a bit for each side on which it has rims.
    floors: Vec<(u32, u8)>,
    /// A rim, and the floor's entry before this one.
    entries: Vec<(u32, u32)>,
}

impl Rims {
    /// Whether a floor has rims on two opposite sides.
    #[inline]
    pub fn flank(&self, floor: usize) -> bool {
        let sides = self.floors[floor].1;
        sides & sides >> 2 != 0
    }

    /// Indices into [`Self::all`].
    pub fn near(&self, floor: usize) -> impl Iterator<Item = usize> {
        let at = |entry: u32| self.entries.get(entry as usize);
        std::iter::successors(at(self.floors[floor].0), move |entry| at(entry.1))
            .map(|entry| entry.0 as usize)
    }

    #[inline(always)]
    fn add(&mut self, rim: usize, side: usize, floor: u32) {
        let (latest, sides) = &mut self.floors[floor as usize];
        let earlier = std::mem::replace(latest, self.entries.len() as u32);
        *sides |= 1 << side;
        self.entries.push((rim as u32, earlier));
    }

    /// Seen from the mouth of a turned door, the jambs are not quite on opposite sides.
    fn note_past_corner(&mut self, side: usize, mut floor: u32, steps: &[[u32; 4]]) {
        for _ in 0..PAST_CORNERS {
            floor = steps[floor as usize][side];
            let Some((_, sides)) = self.floors.get_mut(floor as usize) else {
                return;
            };
            *sides |= 1 << side;
        }
    }
}

/// What stops a step, seen from above, relative to the corner of the cell that the step is from.
#[derive(Clone, Copy)]
struct Hindrance {
    min: IVec2,
    max: IVec2,
    is_drop: bool,
}

impl Hindrance {
    /// The square of its distance from the centre of a cell, along one axis.
    #[inline]
    fn gap(self, axis: usize, cell: i32) -> i32 {
        let centre = cell * CELL + CELL / 2;
        let gap = (self.min[axis] - centre).max(centre - self.max[axis]);
        gap.max(0).pow(2)
    }
}

pub(super) fn erode(ground: &mut Ground, raster: &Raster, plan: &Plan) -> Rims {
    let mut all = Vec::new();
    ground.for_each_floor(ground.window, |cell, floor| {
        if ground.steps[floor].into_iter().max() == Some(NONE) {
            let sides = (0..4).filter(|&side| {
                ground.step(floor, side).is_none() && ground.window.contains(cell + SIDES[side])
            });
            all.extend(sides.map(|side| Rim { cell, floor, side }));
        }
    });
    let widths = half_widths(plan);
    let mut rims = Rims {
        floors: vec![(NONE, 0); ground.floors.len()],
        entries: Vec::with_capacity(all.len() * 24),
        all,
    };
    for index in 0..rims.all.len() {
        let hindrance = hindrance(ground, raster, rims.all[index], plan);
        // A wall is in the next cell, but a drop may start anywhere in the rim's own.
        let widths = &widths[usize::from(!hindrance.is_drop)..];
        spread(index, hindrance, widths, &mut rims, ground, plan);
    }
    rims
}

/// For each row of cells from a given one, how many to either side have their centres within
/// reach of it.
fn half_widths(plan: &Plan) -> Vec<i32> {
    let gap = |cells: i32| (cells * CELL - CELL / 2).max(0).pow(2);
    let reach = plan.reach().pow(2);
    let half_width = |row: i32| (1..).take_while(|&it| gap(row) + gap(it) < reach).count();
    let rows = (0..).take_while(|&row| gap(row) < reach);
    rows.map(|row| half_width(row) as i32).collect()
}

/// Walks straight back from a rim, and from each floor on the way to the left and the right.
///
/// Going by steps keeps a wall from eating into the floors above and below it. Where a walk is cut
/// short, what stopped it is nearer to the floors beyond, and spreads to them in its turn.
fn spread(
    index: usize,
    hindrance: Hindrance,
    half_widths: &[i32],
    rims: &mut Rims,
    ground: &mut Ground,
    plan: &Plan,
) {
    let Rim { floor, side, .. } = rims.all[index];
    let steps = &ground.steps;
    let (axis, back) = (side % 2, (side + 2) % 4);
    let radius_squared = plan.radius.pow(2);
    let mut erode = |floor: u32, distance_squared: i32| {
        if distance_squared < radius_squared {
            ground.floors[floor as usize].footing = Footing::Blocked;
        }
    };
    let mut middle = floor as u32;
    for (&half_width, row) in half_widths.iter().zip(0..) {
        let depth = hindrance.gap(axis, row * SIDES[back][axis]);
        erode(middle, depth + hindrance.gap(1 - axis, 0));
        rims.add(index, side, middle);
        for (sideways, sign) in [(1 - axis, 1), (3 - axis, -1)] {
            let mut floor = middle;
            for cells in 1..half_width + 1 {
                floor = steps[floor as usize][sideways];
                if floor == NONE {
                    break;
                }
                erode(floor, depth + hindrance.gap(1 - axis, sign * cells));
                rims.add(index, side, floor);
                if row == 0 && steps[floor as usize][side] != NONE {
                    rims.note_past_corner(side, floor, steps);
                }
            }
        }
        middle = steps[middle as usize][back];
        if middle == NONE {
            break;
        }
    }
}

fn hindrance(ground: &Ground, raster: &Raster, rim: Rim, plan: &Plan) -> Hindrance {
    let Rim { cell, floor, side } = rim;
    let height = ground.floors[floor].height;
    let beyond = SIDES[side] * CELL;
    let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
    let mut has_support = false;
    for fragment in raster.column(ground.column_at(cell + SIDES[side])) {
        has_support |= fragment.layer.is_within(plan.climb, height);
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
            is_drop: false,
        };
    }
    // A drop, which starts where this cell's own surface ends.
    let surfaces = raster
        .column(ground.column_at(cell))
        .filter(|fragment| fragment.layer.is_surface_of(height, plan));
    let shortfall = surfaces.map(|fragment| {
        let [left, near, right, far] = fragment.extent.map(i32::from);
        [CELL - right, CELL - far, left, near][side]
    });
    let nearer = beyond - SIDES[side] * shortfall.min().unwrap_or(0);
    Hindrance {
        min: beyond.min(nearer),
        max: beyond.max(nearer) + CELL,
        is_drop: true,
    }
}
