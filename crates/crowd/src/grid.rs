//! Finds the points near a point.
//!
//! Cells wrap round at the edges, so the grid covers any extent in memory that depends only on
//! the number of points; far points that share a cell fail the distance test. Points are sorted
//! by cell, which makes a row of cells one run of memory.

use std::ops::Range;

use glam::Vec2;
use wide::f32x4;

const LANES: usize = 4;
/// Counting takes quadratic time, so more points than this get an ordinary sort.
const MOST_COUNTED: usize = 40;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    cells_per_metre: f32,
    /// Cells along each edge: a power of two.
    side: u32,
    /// Where each cell's points start, and then where the last ends.
    starts: Vec<u32>,
    points: Vec<(Vec2, u32)>,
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
        self.points.resize(self.unsorted.len(), (Vec2::ZERO, 0));
        for &(point, cell, index) in &self.unsorted {
            // Counting up from one cell early leaves every start in its proper place.
            let next = &mut self.starts[cell as usize + 1];
            let place = *next as usize;
            *next += 1;
            self.points[place] = (point, index);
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

    /// Calls `visit` with each run of points that may be within `radius`.
    #[inline]
    fn runs(&self, center: Vec2, radius: f32, mut visit: impl FnMut(Range<usize>)) {
        let (column, columns) = self.span(center.x, radius);
        let (row, rows) = self.span(center.y, radius);
        let wrapped = (column + columns).saturating_sub(self.side);
        let parts = [(column, column + columns - wrapped), (0, wrapped)];
        for &(from, to) in &parts[..1 + usize::from(wrapped > 0)] {
            for row in row..row + rows {
                let first = (row & (self.side - 1)) * self.side;
                visit(
                    self.starts[(first + from) as usize] as usize
                        ..self.starts[(first + to) as usize] as usize,
                );
            }
        }
    }

    /// Visits the index of every point within `radius`, in no useful order.
    pub fn visit(&self, center: Vec2, radius: f32, mut visit: impl FnMut(u32)) {
        self.runs(center, radius, |run| {
            for &(point, index) in &self.points[run] {
                if point.distance_squared(center) <= radius * radius {
                    visit(index);
                }
            }
        });
    }

    /// The squared distance and index of every point within `radius`, in that order.
    ///
    /// Which points are in range, and their order, are coin tosses to a branch predictor, so
    /// neither step branches on them.
    pub fn nearest_first<'a>(
        &self,
        center: Vec2,
        radius: f32,
        found: &'a mut Found,
    ) -> &'a [(f32, u32)] {
        let mut count = 0;
        self.runs(center, radius, |run| {
            found.make_room(count + run.len() + LANES);
            let (squares, indices) = (found.squares.as_mut_slice(), found.indices.as_mut_slice());
            for &(point, index) in &self.points[run] {
                let squared = point.distance_squared(center);
                (squares[count], indices[count]) = (squared, index);
                count += usize::from(squared <= radius * radius);
            }
        });
        found.sort(count)
    }
}

/// Reusable room for [`Grid::nearest_first`].
#[derive(Debug, Default)]
pub(crate) struct Found {
    squares: Vec<f32>,
    indices: Vec<u32>,
    sorted: Vec<(f32, u32)>,
}

impl Found {
    #[inline]
    fn make_room(&mut self, points: usize) {
        if self.squares.len() < points {
            let room = points.next_power_of_two().max(128);
            self.squares.resize(room, 0.0);
            self.indices.resize(room, 0);
            self.sorted.resize(room, (0.0, 0));
        }
    }

    /// A point's place is the number of points that are nearer, counted several at a time.
    fn sort(&mut self, count: usize) -> &[(f32, u32)] {
        self.squares[count..count + LANES].fill(f32::INFINITY);
        let (lanes, _) = self.squares[..count.next_multiple_of(LANES)].as_chunks::<LANES>();
        let points = self
            .squares
            .iter()
            .copied()
            .zip(self.indices.iter().copied());
        let sorted = &mut self.sorted[..count];
        if count <= MOST_COUNTED {
            let mut taken = 0_u64;
            for point in points.clone().take(count) {
                let own = f32x4::splat(point.0);
                let nearer = lanes
                    .iter()
                    .map(|&lanes| f32x4::from_array(lanes).simd_lt(own) & f32x4::ONE);
                let place = nearer
                    .fold(f32x4::ZERO, |sum, ones| sum + ones)
                    .reduce_add() as u32;
                sorted[place as usize] = point;
                taken |= 1 << place;
            }
            // Points at equal distances claim the same place.
            if taken == (1 << count) - 1 {
                return sorted;
            }
        }
        sorted
            .iter_mut()
            .zip(points)
            .for_each(|(place, point)| *place = point);
        sorted.sort_unstable_by_key(|&(squared, index)| {
            u64::from(squared.to_bits()) << 32 | u64::from(index)
        });
        sorted
    }
}
