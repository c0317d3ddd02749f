//! Finds the points near a point.
//!
//! Cells wrap round at the edges, so the grid covers any extent in memory that depends only on
//! the number of points; far points that share a cell fail the distance test. Points are sorted
//! by cell, which makes a row of cells one run of memory, tested several points at a time.

use glam::Vec2;
use wide::f32x4;

const LANES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    cells_per_metre: f32,
    /// Cells along each edge: a power of two.
    side: u32,
    /// Where each cell's points start, and then where the last ends.
    starts: Vec<u32>,
    /// These two are padded, so that a load of all lanes stays in bounds.
    xs: Vec<f32>,
    zs: Vec<f32>,
    indices: Vec<u32>,
    /// The points as given, each with its cell and index.
    unsorted: Vec<(Vec2, u32, u32)>,
}

impl Grid {
    /// `capacity` is at least the number of points.
    pub fn rebuild(
        &mut self,
        cell_size: f32,
        capacity: usize,
        points: impl Iterator<Item = (u32, Vec2)>,
    ) {
        self.cells_per_metre = cell_size.recip();
        self.side = (capacity as u32).isqrt().next_power_of_two().max(4);
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 2, 0);
        self.unsorted.clear();
        let mask = self.side - 1;
        for (index, point) in points {
            let cell = (self.line(point.y) & mask) * self.side + (self.line(point.x) & mask);
            self.starts[cell as usize + 2] += 1;
            self.unsorted.push((point, cell, index));
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.xs.resize(self.unsorted.len() + LANES, 0.0);
        self.zs.resize(self.unsorted.len() + LANES, 0.0);
        self.indices.resize(self.unsorted.len(), 0);
        for &(point, cell, index) in &self.unsorted {
            // Counting up from one cell early leaves every start in its proper place.
            let next = &mut self.starts[cell as usize + 1];
            let place = *next as usize;
            *next += 1;
            (self.xs[place], self.zs[place], self.indices[place]) = (point.x, point.y, index);
        }
    }

    /// The row or column of a coordinate, before wrapping.
    fn line(&self, coordinate: f32) -> u32 {
        // Truncation makes the cell at zero twice as wide, which is harmless and saves a floor.
        ((coordinate * self.cells_per_metre) as i32 as u32) ^ (1 << 31)
    }

    /// The first wrapped line that an interval touches, and how many it does.
    fn span(&self, center: f32, radius: f32) -> (u32, u32) {
        let (first, last) = (self.line(center - radius), self.line(center + radius));
        (
            first & (self.side - 1),
            last.saturating_sub(first).min(self.side - 1) + 1,
        )
    }

    /// Visits the index and squared distance of every point within `radius`, in no useful order.
    #[inline]
    pub fn visit(&self, center: Vec2, radius: f32, mut visit: impl FnMut(u32, f32)) {
        let (column, columns) = self.span(center.x, radius);
        let (row, rows) = self.span(center.y, radius);
        let (x, z) = (f32x4::splat(center.x), f32x4::splat(center.y));
        let limit = f32x4::splat(radius * radius);
        let wrapped = (column + columns).saturating_sub(self.side);
        let runs = [(column, column + columns - wrapped), (0, wrapped)];
        for &(from, to) in &runs[..1 + usize::from(wrapped > 0)] {
            for row in row..row + rows {
                let first = (row & (self.side - 1)) * self.side;
                let mut place = self.starts[(first + from) as usize] as usize;
                let end = self.starts[(first + to) as usize] as usize;
                while place < end {
                    let (across, along) = (load(&self.xs, place) - x, load(&self.zs, place) - z);
                    let squared = across * across + along * along;
                    let live = (1 << (end - place).min(LANES)) - 1;
                    let mut hits = squared.simd_le(limit).to_bitmask() & live;
                    let squared = squared.to_array();
                    while hits != 0 {
                        let lane = hits.trailing_zeros() as usize % LANES;
                        hits &= hits - 1;
                        visit(self.indices[place + lane], squared[lane]);
                    }
                    place += LANES;
                }
            }
        }
    }
}

#[inline]
fn load(values: &[f32], place: usize) -> f32x4 {
    let mut lanes = [0.0; LANES];
    lanes.copy_from_slice(&values[place..place + LANES]);
    f32x4::from_array(lanes)
}
