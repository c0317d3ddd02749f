//! Finds the points near a point.
//!
//! Cells wrap round at the edges, so the grid covers any extent in memory that depends only on
//! the number of points; far points that share a cell fail the distance test. Points are sorted
//! by cell, which makes a row of cells one run of memory.

use std::ops::Range;

use glam::Vec2;
use wide::{f32x4, f32x8, i32x4};

/// Points are tested this many at a time.
const LANES: usize = 8;
/// A cell is this many times as deep as it is wide, since a row costs more to start than to go on.
const CELL_SHAPE: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    cells_per_metre: Vec2,
    /// Cells along each edge: a power of two.
    side: u32,
    /// Where each cell's points start, and then where the last ends.
    starts: Vec<u32>,
    /// The points by cell, and then `LANES` more that mean nothing.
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
        self.cells_per_metre = (Vec2::new(1.0, CELL_SHAPE) * cell_size).recip();
        self.side = (capacity as u32).isqrt().next_power_of_two().max(4);
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 2, 0);
        self.unsorted.clear();
        let mask = self.side - 1;
        for (index, point) in points {
            let scaled = point * self.cells_per_metre;
            let cell = (line(scaled.y) & mask) * self.side + (line(scaled.x) & mask);
            self.starts[cell as usize + 2] += 1;
            self.unsorted.push((point, cell, index));
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.xs.resize(self.unsorted.len() + LANES, 0.0);
        self.zs.resize(self.xs.len(), 0.0);
        self.indices.resize(self.xs.len(), 0);
        for &(point, cell, index) in &self.unsorted {
            // Counting up from one cell early leaves every start in its proper place.
            let next = &mut self.starts[cell as usize + 1];
            let place = *next as usize;
            *next += 1;
            (self.xs[place], self.zs[place], self.indices[place]) = (point.x, point.y, index);
        }
    }

    /// The first wrapped line that an interval of scaled coordinates touches, and how many it does.
    #[inline]
    fn span(&self, low: f32, high: f32) -> (u32, u32) {
        let (first, last) = (line(low), line(high));
        (
            first & (self.side - 1),
            last.saturating_sub(first).min(self.side - 1) + 1,
        )
    }

    /// Calls `visit` with each run of points that may be within `radius`.
    #[inline]
    fn runs(&self, center: Vec2, radius: f32, mut visit: impl FnMut(Range<usize>)) {
        let [low, high] = [center - radius, center + radius].map(|at| at * self.cells_per_metre);
        let (column, columns) = self.span(low.x, high.x);
        let (row, rows) = self.span(low.y, high.y);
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

    /// Calls `visit` with the place of every point within `radius`.
    ///
    /// Which points are in range is a coin toss to a branch predictor, so they are collected as
    /// bits, and many rows are visited in one loop.
    #[inline]
    fn places(&self, center: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        const GROUPS: usize = u64::BITS as usize / LANES;
        let (mut hits, mut firsts, mut groups) = (0_u64, [0; GROUPS], 0);
        let mut drain = |hits: u64, firsts: &[usize; GROUPS]| {
            set_bits(hits).for_each(|bit| visit(firsts[bit / LANES % GROUPS] + bit % LANES));
        };
        let (xs, zs) = (self.xs.as_slice(), &self.zs[..self.xs.len()]);
        let lanes = |values: &[f32]| f32x8::from_array(std::array::from_fn(|lane| values[lane]));
        self.runs(center, radius, |mut run| {
            loop {
                let x = lanes(&xs[run.start..run.start + LANES]) - center.x;
                let z = lanes(&zs[run.start..run.start + LANES]) - center.y;
                let near = (x * x + z * z).simd_le(f32x8::splat(radius * radius));
                let in_run = (1 << (run.end - run.start).min(LANES)) - 1;
                hits |= u64::from(near.to_bitmask() & in_run) << (groups * LANES);
                firsts[groups % GROUPS] = run.start;
                groups += 1;
                if groups == GROUPS {
                    drain(hits, &firsts);
                    (hits, groups) = (0, 0);
                }
                run.start += LANES;
                if run.start >= run.end {
                    break;
                }
            }
        });
        drain(hits, &firsts);
    }

    /// Visits the index of every point within `radius`, in no useful order.
    pub fn visit(&self, center: Vec2, radius: f32, mut visit: impl FnMut(u32)) {
        self.places(center, radius, |place| visit(self.indices[place]));
    }

    /// As [`visit`](Self::visit), for all points but `own`. It is quicker where there are mostly
    /// none.
    #[inline]
    pub fn visit_others(&self, own: u32, center: Vec2, radius: f32, mut visit: impl FnMut(u32)) {
        const QUAD: usize = 4;
        let indices = self.indices.as_slice();
        let (xs, zs) = (&self.xs[..indices.len()], &self.zs[..indices.len()]);
        let lanes = |values: &[f32]| f32x4::from_array(std::array::from_fn(|lane| values[lane]));
        self.runs(center, radius, |mut run| {
            while run.start < run.end {
                let x = lanes(&xs[run.start..run.start + QUAD]) - center.x;
                let z = lanes(&zs[run.start..run.start + QUAD]) - center.y;
                let near = (x * x + z * z).simd_le(f32x4::splat(radius * radius));
                for place in set_bits(near.to_bitmask().into()).map(|lane| run.start + lane) {
                    if place < run.end && indices[place] != own {
                        visit(indices[place]);
                    }
                }
                run.start += QUAD;
            }
        });
    }

    /// The squared distance and index of every point within `radius`, in that order.
    pub fn nearest_first<'a>(
        &self,
        center: Vec2,
        radius: f32,
        found: &'a mut Found,
    ) -> &'a [(f32, u32)] {
        found.points.clear();
        let indices = self.indices.as_slice();
        let (xs, zs) = (&self.xs[..indices.len()], &self.zs[..indices.len()]);
        self.places(center, radius, |place| {
            let squared = Vec2::new(xs[place], zs[place]).distance_squared(center);
            found.points.push((squared, indices[place]));
        });
        found.sort()
    }
}

/// The row or column of a scaled coordinate, before wrapping.
#[inline]
fn line(coordinate: f32) -> u32 {
    // Truncation makes the cell at zero twice as wide, which is harmless and saves a floor.
    (coordinate as i32 as u32) ^ (1 << 31)
}

/// The numbers of the bits that are set, lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

/// Counting takes quadratic time, so more points than this get an ordinary sort.
const MOST_COUNTED: usize = 32;

/// Reusable room for [`Grid::nearest_first`].
#[derive(Debug)]
pub(crate) struct Found {
    points: Vec<(f32, u32)>,
    sorted: [(f32, u32); MOST_COUNTED],
}

impl Default for Found {
    fn default() -> Self {
        Self {
            points: Vec::with_capacity(4 * MOST_COUNTED),
            sorted: Default::default(),
        }
    }
}

impl Found {
    #[inline]
    fn sort(&mut self) -> &[(f32, u32)] {
        let count = self.points.len();
        let counted = match count {
            0..=1 => return &self.points,
            2..=4 => self.sort_by_counting::<1>(),
            5..=16 => self.sort_by_counting::<4>(),
            17..=MOST_COUNTED => self.sort_by_counting::<8>(),
            _ => false,
        };
        if counted {
            return &self.sorted[..count];
        }
        self.points.sort_unstable_by_key(|&(squared, index)| {
            u64::from(squared.to_bits()) << 32 | u64::from(index)
        });
        &self.points
    }

    /// A point's place is the number of points that are nearer, which takes no branch to find.
    /// It fails if two are equally near.
    #[inline]
    fn sort_by_counting<const QUADS: usize>(&mut self) -> bool {
        // The bits of a positive float sort as it does.
        let key = |point: &(f32, u32)| point.0.to_bits() as i32;
        let mut keys = [[0; 4]; QUADS];
        for (slot, point) in keys.as_flattened_mut().iter_mut().zip(&self.points) {
            *slot = key(point);
        }
        let (keys, mut places) = (keys.map(i32x4::from_array), [i32x4::ZERO; QUADS]);
        for point in &self.points {
            for (place, keys) in places.iter_mut().zip(keys) {
                // A comparison that holds is -1.
                *place -= keys.simd_gt(i32x4::splat(key(point)));
            }
        }
        let (places, mut taken) = (places.map(i32x4::to_array), 0_u64);
        for (&place, &point) in places.as_flattened().iter().zip(&self.points) {
            let place = place as usize % MOST_COUNTED;
            self.sorted[place] = point;
            taken |= 1 << place;
        }
        taken == (1 << self.points.len()) - 1
    }
}
