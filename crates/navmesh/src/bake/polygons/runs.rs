//! The runs of open floors along X, which layers are made of.

use glam::IVec2;

use crate::bake::heightfield::{EAST, FloorState, Heightfield, NONE, NORTH};

/// Floors in a row, each a step east of the last.
pub(super) struct Run {
    pub start: IVec2,
    pub first_floor: usize,
    pub last_floor: usize,
    pub length: i32,
}

impl Run {
    /// Fills a slice of its length with its floors.
    #[inline]
    pub fn list_floors(&self, floors: &mut [u32], field: &Heightfield) {
        let mut next = self.first_floor as u32;
        if self.is_contiguous() {
            return floors
                .iter_mut()
                .zip(next..)
                .for_each(|(floor, index)| *floor = index);
        }
        for floor in floors {
            *floor = next;
            next = field.neighbors[next as usize][EAST];
        }
    }

    /// Whether there is no other floor between its first and its last.
    fn is_contiguous(&self) -> bool {
        self.last_floor + 1 - self.first_floor == self.length as usize
    }

    pub fn end(&self) -> i32 {
        self.start.x + self.length
    }
}

/// The connections from one run to another in the row before.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub south: u32,
    pub north: u32,
    pub steps: i32,
}

/// The runs, row after row; the run of each floor; and the joins between runs, in order.
pub(super) fn find_runs(field: &Heightfield) -> (Vec<Run>, Vec<u32>, Vec<Join>) {
    let mut runs: Vec<Run> = Vec::with_capacity(4 * field.width);
    let mut run_of = vec![NONE; field.floors.len()];
    let mut joins: Vec<Join> = Vec::with_capacity(4 * field.width);
    for (z, mut row) in field.rows(field.inner) {
        let run_of = &mut run_of[..row.end];
        while let Some(first_floor) = row.find(|&it| field.is_open(it) && run_of[it] == NONE) {
            let (south, first_join) = (runs.len() as u32, joins.len());
            let mut run = Run {
                start: field.cell_of(first_floor, z),
                first_floor,
                last_floor: first_floor,
                length: 0,
            };
            let mut next = first_floor;
            while next < row.end && field.is_open(next) {
                let (north, steps) = extend(next, south, run_of, field);
                run.last_floor = next + steps as usize - 1;
                run.length += steps;
                next = field.neighbors[run.last_floor][EAST] as usize;
                match joins[first_join..].last_mut() {
                    _ if north == NONE => {}
                    Some(join) if join.north == north => join.steps += steps,
                    _ => joins.push(Join {
                        south,
                        north,
                        steps,
                    }),
                }
            }
            joins[first_join..].sort_unstable_by_key(|join| join.north);
            if run.is_contiguous() {
                row.start = run.last_floor + 1;
            }
            runs.push(run);
        }
    }
    (runs, run_of, joins)
}

/// Gives a run a floor, and those east of it while each is the next in the list and has the same
/// run to its north. Returns that run and their number. `run_of` ends with their row.
#[inline(always)]
fn extend(first: usize, run: u32, run_of: &mut [u32], field: &Heightfield) -> (u32, i32) {
    let (earlier, own) = run_of.split_at_mut(first);
    let (floors, neighbors) = (
        &field.floors[first..][..own.len()],
        &field.neighbors[first..][..own.len()],
    );
    let north_of = |index: usize| {
        *earlier
            .get(neighbors[index][NORTH] as usize)
            .unwrap_or(&NONE)
    };
    let (north, mut count) = (north_of(0), 1);
    own[0] = run;
    while count < own.len()
        && neighbors[count - 1][EAST] as usize == first + count
        && floors[count].state == FloorState::Open
        && north_of(count) == north
    {
        own[count] = run;
        count += 1;
    }
    (north, count as i32)
}
