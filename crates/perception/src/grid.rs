//! A spatial index split by team, rebuilt in linear time.
//!
//! Each team has a square grid that wraps round like a torus, sized by its number of actors. So memory
//! does not depend on how far apart actors are, and a team of one is a single cell.

use crate::Team;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Covers the rounding in distances, so that the index never drops what the exact test accepts.
const RELATIVE_SLACK: f32 = 1e-5;

#[derive(Clone, Copy, Default)]
struct Entry {
    place: Vec2,
    slot: u32,
}

#[derive(Default)]
pub(crate) struct Grid {
    pub team: Team,
    /// How far anything that is looked for may lie from its entry.
    spread: f32,
    cell_size: f64,
    cells_per_metre: f64,
    /// A power of two.
    side: i64,
    /// Where each cell's entries start, row by row, and where the last one ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    unsorted: Vec<(Entry, u32)>,
}

#[derive(Default)]
pub(crate) struct Index {
    grids: Vec<Grid>,
    used: usize,
}

impl Index {
    /// Takes `(slot, team, position, spread)`. `reach` is that of a typical search; it affects
    /// only speed.
    pub fn rebuild(&mut self, items: impl Iterator<Item = (usize, Team, Vec3, f32)>, reach: f32) {
        let mut grid_of_team = [None::<u8>; 256];
        self.used = 0;
        for (slot, team, position, spread) in items {
            let index = *grid_of_team[usize::from(team)].get_or_insert_with(|| self.open(team));
            let grid = &mut self.grids[usize::from(index)];
            grid.spread = grid.spread.max(spread);
            grid.unsorted.push((
                Entry {
                    place: position.xz(),
                    slot: slot as u32,
                },
                0,
            ));
        }
        // Smaller cells mean more rows to walk in a full search; larger, more entries to reject.
        let cell_size = f64::from((reach / 5.0).max(0.5));
        self.grids[..self.used]
            .iter_mut()
            .for_each(|grid| grid.sort(cell_size));
    }

    fn open(&mut self, team: Team) -> u8 {
        if self.used == self.grids.len() {
            self.grids.push(Grid::default());
        }
        let grid = &mut self.grids[self.used];
        (grid.team, grid.spread) = (team, 0.0);
        grid.unsorted.clear();
        self.used += 1;
        (self.used - 1) as u8
    }

    #[inline]
    pub fn grids(&self) -> &[Grid] {
        &self.grids[..self.used]
    }
}

impl Grid {
    fn sort(&mut self, cell_size: f64) {
        (self.cell_size, self.cells_per_metre) = (cell_size, cell_size.recip());
        let side = self.unsorted.len().isqrt().next_power_of_two();
        self.side = side as i64;
        self.starts.clear();
        self.starts.resize(side * side + 1, 0);
        let mut unsorted = std::mem::take(&mut self.unsorted);
        for (entry, cell) in &mut unsorted {
            let (column, row) = (
                self.cell(entry.place.x.into()),
                self.cell(entry.place.y.into()),
            );
            *cell = (self.wrap(row) * side + self.wrap(column)) as u32;
            self.starts[*cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.entries.resize(unsorted.len(), Entry::default());
        for &(entry, cell) in &unsorted {
            self.starts[cell as usize] -= 1;
            self.entries[self.starts[cell as usize] as usize] = entry;
        }
        self.unsorted = unsorted;
    }

    /// The bias makes truncation round down, which is much quicker than `floor`. Clamping only
    /// brings points closer together, so no search misses one.
    #[inline]
    fn cell(&self, coordinate: f64) -> i64 {
        const BIAS: f64 = (1_u64 << 30) as f64;
        ((coordinate * self.cells_per_metre).clamp(-BIAS, BIAS) + BIAS) as i64
    }

    #[inline]
    fn wrap(&self, cell: i64) -> usize {
        (cell & (self.side - 1)) as usize
    }

    /// The entries of at most `side` cells of one row, in two runs if they wrap.
    #[inline]
    fn run(&self, row: i64, first: i64, last: i64) -> [&[Entry]; 2] {
        let side = self.side as usize;
        let starts = &self.starts[self.wrap(row) * side..];
        let cells =
            |from: usize, to: usize| &self.entries[starts[from] as usize..starts[to] as usize];
        let from = self.wrap(first);
        let to = from + (last - first + 1) as usize;
        if to <= side {
            [cells(from, to), &[]]
        } else {
            [cells(from, side), cells(0, to - side)]
        }
    }

    /// Offers `visit` every slot that may be within `reach` of `centre` seen from above, once each,
    /// nearer cells first. It returns the reach that is still of interest, so a search for the
    /// nearest few narrows as it finds them.
    #[inline]
    pub fn search(&self, center: Vec3, reach: f32, mut visit: impl FnMut(usize) -> f32) {
        let center = center.xz();
        let padding = self.spread + center.abs().max_element() * RELATIVE_SLACK;
        let pad = |reach: f32| (reach + padding) * (1.0 + RELATIVE_SLACK);
        let mut reach = pad(reach);
        let (x, z) = (f64::from(center.x), f64::from(center.y));
        let (column, home) = (self.cell(x), self.cell(z));
        // Rows in the order 0, 1, -1, 2, -2, ... until each has been met once.
        for step in 0..self.side {
            let offset = if step % 2 == 1 {
                (step + 1) / 2
            } else {
                -step / 2
            };
            let wide = f64::from(reach);
            if (offset.abs() - 1) as f64 * self.cell_size > wide {
                return;
            }
            let (low, high) = (self.cell(z - wide), self.cell(z + wide));
            if self.wrap(home + offset - low) as i64 > high - low {
                continue;
            }
            let first = self.cell(x - wide);
            let last = self.cell(x + wide).min(first + self.side - 1);
            let mut offer = |entry: &Entry| {
                if entry.place.distance_squared(center) <= reach * reach {
                    reach = pad(visit(entry.slot as usize));
                }
            };
            // From one end, each entry would be nearer than the last, and all would be offered.
            let middle = first + self.wrap(column - first).min((last - first) as usize) as i64;
            for run in self.run(home + offset, middle, last) {
                run.iter().for_each(&mut offer);
            }
            for run in self.run(home + offset, first, middle - 1).iter().rev() {
                run.iter().rev().for_each(&mut offer);
            }
        }
    }
}
