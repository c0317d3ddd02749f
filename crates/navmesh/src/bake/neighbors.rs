//! Connects each floor to those of the adjacent columns that an agent can step to.

use std::ops::Range;

use wide::{i32x4, u32x4};

use super::heightfield::{EAST, Floor, Heightfield, NONE, NORTH, SOUTH, WEST};
use super::plan::Plan;

/// Fills [`Heightfield::neighbors`].
pub(super) fn connect(field: &mut Heightfield, plan: &Plan) {
    let mut neighbors = std::mem::take(&mut field.neighbors);
    neighbors.clear();
    neighbors.reserve(field.floors.capacity());
    // Three rows at a time, each with a missing floor at either end.
    let mut tops = vec![Top::MISSING; 3 * (field.width + 2)];
    let (mut north, rest) = tops.split_at_mut(field.width + 2);
    let (mut here, mut south) = rest.split_at_mut(field.width + 2);
    let row = |z: usize| {
        field.starts[z * field.width] as usize..field.starts[(z + 1) * field.width] as usize
    };
    let mut covered = Vec::with_capacity(field.floors.len() / 4);
    for z in 0..=field.width {
        (north, here, south) = (here, south, north);
        south.fill(Top::MISSING);
        if z < field.width {
            find_tops(
                &field.floors,
                row(z),
                south,
                |floor| covered.push((floor as u32, z as u32)),
                plan,
            );
        }
        if z > 0 {
            connect_tops(
                &field.floors[row(z - 1)],
                [north, here, south],
                &mut neighbors,
                plan,
            );
        }
    }
    // These are not tops, so what the fast path found for them does not hold.
    for &(floor, _) in &covered {
        neighbors[floor as usize] = [NONE; 4];
    }
    for (floor, z) in covered {
        connect_covered(field, floor as usize, z as usize, &mut neighbors, plan);
    }
    field.neighbors = neighbors;
}

/// The highest floor of a column, if it has all the headroom that matters. Most floors are such,
/// and two of them connect if they are within a climb.
#[derive(Clone, Copy)]
struct Top {
    height: i32,
    floor: u32,
}

impl Top {
    /// Too low to step to.
    const MISSING: Self = Self {
        height: i32::MIN / 2,
        floor: NONE,
    };
}

/// Notes the tops of a row, and passes its other floors to `covered`.
#[inline(never)]
fn find_tops(
    floors: &[Floor],
    row: Range<usize>,
    tops: &mut [Top],
    mut covered: impl FnMut(usize),
    plan: &Plan,
) {
    let (tops, open_sky) = (&mut tops[1..], plan.open_sky());
    let mut index = row.start;
    let mut floors = floors[row].iter();
    while let Some(floor) = floors.next() {
        let is_highest = floors
            .as_slice()
            .first()
            .is_none_or(|next| next.x != floor.x);
        if is_highest && floor.headroom >= open_sky {
            tops[usize::from(floor.x)] = Top {
                height: floor.height,
                floor: index as u32,
            };
        } else {
            std::hint::cold_path();
            covered(index);
        }
        index += 1;
    }
}

/// Adds the neighbours of a row's floors, as far as tops connect to tops.
#[inline(never)]
fn connect_tops(
    floors: &[Floor],
    [north, here, south]: [&[Top]; 3],
    neighbors: &mut Vec<[u32; 4]>,
    plan: &Plan,
) {
    let width = here.len() - 2;
    let sides = [
        &here[2..][..width],
        &south[1..][..width],
        &here[..width],
        &north[1..][..width],
    ];
    // Offset by half the range, one signed comparison checks both ends.
    let offset = i32x4::splat(plan.climb.wrapping_add(i32::MIN));
    let most = i32x4::splat((2 * plan.climb).wrapping_add(i32::MIN));
    neighbors.extend(floors.iter().map(move |floor| {
        let x = usize::from(floor.x);
        let [a, b, c, d] = [sides[0][x], sides[1][x], sides[2][x], sides[3][x]];
        let rises = i32x4::from([a.height, b.height, c.height, d.height]) - floor.height;
        let others = u32x4::from([a.floor, b.floor, c.floor, d.floor]);
        (others | (rises + offset).simd_gt(most).cast_unsigned()).to_array()
    }));
}

/// Whether two floors are within a climb and share enough headroom.
#[inline]
fn are_connected(one: Floor, other: Floor, plan: &Plan) -> bool {
    let rise = other.height - one.height;
    rise.abs() <= plan.climb
        && one.headroom - rise >= plan.height
        && other.headroom + rise >= plan.height
}

/// A floor connects to at most one of each adjacent column: see [`Plan::ceiling_slack`].
#[inline]
fn connect_covered(
    field: &Heightfield,
    floor: usize,
    z: usize,
    neighbors: &mut [[u32; 4]],
    plan: &Plan,
) {
    let (own, width) = (field.floors[floor], field.width);
    let x = usize::from(own.x);
    let column = z * width + x;
    let is_within = [x + 1 < width, z + 1 < width, x > 0, z > 0];
    let offsets = [1, width, 1_usize.wrapping_neg(), width.wrapping_neg()];
    for side in [EAST, SOUTH, WEST, NORTH] {
        if !is_within[side] || neighbors[floor][side] != NONE {
            continue;
        }
        for other in field.floors_in(column.wrapping_add(offsets[side])) {
            if are_connected(own, field.floors[other], plan) {
                neighbors[floor][side] = other as u32;
                neighbors[other][(side + 2) % 4] = floor as u32;
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bake::arbitrary;
    use crate::bake::heightfield::SIDES;

    proptest! {
        #![proptest_config(arbitrary::config())]

        #[test]
        fn the_neighbors_are_those_that_a_search_finds(mut field in arbitrary::heightfield()) {
            let plan = arbitrary::plan();
            connect(&mut field, &plan);
            for cell in field.window.places() {
                for floor in field.floors_at(cell) {
                    let expected = SIDES.map(|side| {
                        let beside = Some(cell + side).filter(|&it| field.window.contains(it))?;
                        let own = field.floors[floor];
                        let mut others = field.floors_at(beside);
                        others.find(|&it| are_connected(own, field.floors[it], &plan))
                    });
                    prop_assert_eq!([0, 1, 2, 3].map(|side| field.neighbor(floor, side)), expected);
                }
            }
        }
    }
}
