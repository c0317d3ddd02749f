//! How high the geometry reaches over each square of the ground. Most lines of sight run through
//! open air, which a few squares show sooner than a walk down a tree of boxes.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use parry3d::bounding_volume::Aabb;

/// In metres. A pillar then covers little more than its own ground.
const FINEST: f32 = 1.0;
/// A larger level gets larger squares, so that the map takes 2 MB at most.
const MOST_SQUARES_ALONG: f32 = 1024.0;
/// So do many large triangles, so that drawing them takes at most this many squares.
const MOST_SQUARES_DRAWN: f32 = 3e7;
/// Each box is drawn this fraction of a square too wide, which covers the rounding in a ray's walk.
const MARGIN: f32 = 0.01;
/// A walk of more squares than this is slower than casting the ray.
const LONGEST_WALK: u32 = 96;
/// The processor compares this many squares of a row at once.
const LANES: usize = 8;
/// Entry `n` keeps the lanes up to `n`.
const MASKS: [[i16; LANES]; LANES] = {
    let (mut masks, mut at) = ([[0; LANES]; LANES], 0);
    while at < LANES * LANES {
        masks[at / LANES][at % LANES] = if at % LANES <= at / LANES { -1 } else { 0 };
        at += 1;
    }
    masks
};

#[derive(Debug)]
pub(super) struct Skyline {
    origin: Vec3,
    /// Squares per metre, but steps of height per metre in Y.
    scale: Vec3,
    /// The last column and the last row.
    last: Vec2,
    width: usize,
    /// The first step of height that is clear of every box. A run of [`LANES`] may start at any square.
    tops: Vec<i16>,
}

impl Skyline {
    /// `whole` is the box round all of `boxes`.
    pub fn new(whole: Aabb, boxes: impl Iterator<Item = Aabb> + Clone) -> Self {
        let extents = whole.extents().max(Vec3::ZERO);
        let areas = boxes.clone().map(|it| it.extents().xz().element_product());
        let side = FINEST
            .max(extents.xz().max_element() / MOST_SQUARES_ALONG)
            .max((areas.sum::<f32>() / MOST_SQUARES_DRAWN).sqrt());
        let last = (extents.xz() / side).floor().max(Vec2::ZERO);
        // A metre to spare keeps the highest box below the last step.
        let steps_per_metre = f32::from(i16::MAX / 2) / (extents.y + 1.0);
        let mut skyline = Self {
            origin: whole.mins,
            scale: Vec3::new(side.recip(), steps_per_metre, side.recip()),
            last,
            width: last.x as usize + 1,
            tops: vec![0; (last + 1.0).element_product() as usize + LANES],
        };
        for bounds in boxes {
            let height = skyline.step_at(bounds.maxs.y).saturating_add(1);
            for row in skyline.rows_under(bounds.mins - MARGIN * side, bounds.maxs + MARGIN * side)
            {
                for top in &mut skyline.tops[row] {
                    *top = height.max(*top);
                }
            }
        }
        skyline
    }

    /// True only if `bounds` meets none of the boxes.
    pub fn is_below(&self, bounds: &Aabb) -> bool {
        let height = self.step_at(bounds.mins.y);
        let mut rows = self.rows_under(bounds.mins, bounds.maxs);
        rows.all(|row| self.tops[row].iter().all(|top| *top <= height))
    }

    /// True only if the line between two points meets none of the boxes.
    #[inline]
    pub fn is_below_line(&self, from: Vec3, to: Vec3) -> bool {
        self.is_below_small_box(from.min(to), from.max(to)) || self.is_below_walk(from, to)
    }

    /// A quicker [`is_below`](Self::is_below), which is false for a box of many squares.
    #[inline]
    fn is_below_small_box(&self, low: Vec3, high: Vec3) -> bool {
        /// Adding this leaves a small number, rounded, in the low bits, at less cost than a cast.
        const ROUNDER: f32 = (1 << 23) as f32;
        let twice = |flat: Vec2| Vec4::from((flat, flat));
        let corners = (Vec4::from((low.xz(), high.xz())) - twice(self.origin.xz())) * self.scale.x;
        // A corner on the edge of two squares may get either, which the margin allows for.
        let squares = (corners - 0.5).max(Vec4::ZERO).min(twice(self.last)) + ROUNDER;
        let [left, near, right, far] = squares
            .to_array()
            .map(|it| usize::from(it.to_bits() as u16));
        if right.wrapping_sub(left) >= LANES || far.wrapping_sub(near) >= LANES {
            return false;
        }
        let mut highest = [0; LANES];
        for row in near..far + 1 {
            let start = row * self.width + left;
            let Some(tops) = self.tops.get(start..start + LANES) else {
                return false;
            };
            highest = std::array::from_fn(|lane| tops[lane].max(highest[lane]));
        }
        let (height, mask) = (self.step_at(low.y), &MASKS[right - left]);
        (0..LANES).fold(true, |all, lane| {
            all & (highest[lane] & mask[lane] <= height)
        })
    }

    /// Walks the squares that a line crosses.
    #[inline(never)]
    fn is_below_walk(&self, from: Vec3, to: Vec3) -> bool {
        let [start, end] = [from, to].map(|it| (it.xz() - self.origin.xz()) * self.scale.x);
        let is_on_map = |it: Vec2| it.cmpge(Vec2::ZERO).all() && it.cmplt(self.last + 1.0).all();
        if !(is_on_map(start) && is_on_map(end)) {
            return false;
        }
        let (first, way) = (start.as_ivec2(), end - start);
        let crossings = (end.as_ivec2() - first).abs().element_sum() as u32;
        if crossings > LONGEST_WALK {
            return false;
        }
        let (within, span) = (start - first.as_vec2(), way.abs());
        let (to_column, column_step) = match way.x < 0.0 {
            true => (within.x, -1),
            false => (1.0 - within.x, 1),
        };
        let (to_row, row_step) = match way.y < 0.0 {
            true => (within.y, -(self.width as isize)),
            false => (1.0 - within.y, self.width as isize),
        };
        // Positive while the line comes to the next row before the next column.
        let mut lead = to_column * span.y - to_row * span.x;
        let mut square = first.y as usize * self.width + first.x as usize;
        let height = self.step_at(from.y.min(to.y));
        for _ in 0..=crossings {
            if self.tops.get(square).is_none_or(|top| *top > height) {
                return false;
            }
            let (step, change) = match lead > 0.0 {
                true => (row_step, -span.x),
                false => (column_step, span.y),
            };
            (square, lead) = (square.wrapping_add_signed(step), lead + change);
        }
        true
    }

    /// It never falls as `height` rises, so rounding cannot put a point above a box that it is in.
    #[inline]
    fn step_at(&self, height: f32) -> i16 {
        ((height - self.origin.y) * self.scale.y).max(0.0) as i16
    }

    fn rows_under(&self, low: Vec3, high: Vec3) -> impl Iterator<Item = Range<usize>> + use<> {
        let [low, high] = [low, high].map(|corner| {
            let square = ((corner - self.origin) * self.scale).xz().min(self.last);
            // The cast takes what is before the first square to it.
            square.as_uvec2().to_array().map(|line| line as usize)
        });
        let width = self.width;
        (low[1]..high[1] + 1).map(move |row| row * width + low[0]..row * width + high[0] + 1)
    }
}

#[cfg(test)]
mod tests {
    use parry3d::bounding_volume::BoundingVolume;
    use parry3d::query::{Ray, RayCast};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_box(reach: f32) -> impl Strategy<Value = Aabb> {
        (
            prop::array::uniform3(-reach..reach),
            prop::array::uniform3(0.0_f32..12.0),
        )
            .prop_map(|(low, size)| Aabb::new(low.into(), Vec3::from(low) + Vec3::from(size)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn open_air_holds_no_box(boxes in prop::collection::vec(any_box(15.0), 1..12), probe in any_box(25.0)) {
            let whole = boxes.iter().fold(boxes[0], |whole, next| whole.merged(next));
            let is_open = Skyline::new(whole, boxes.iter().copied()).is_below(&probe);
            prop_assert!(!(is_open && boxes.iter().any(|solid| solid.intersects(&probe))));
            prop_assert!(is_open || probe.mins.y <= whole.maxs.y + 0.01);
        }

        #[test]
        fn a_line_in_open_air_meets_no_box(
            boxes in prop::collection::vec(any_box(15.0), 1..12),
            ends in prop::collection::vec(prop::array::uniform3(0..=40_u8), 2..40),
        ) {
            let whole = boxes.iter().fold(boxes[0], |whole, next| whole.merged(next));
            let skyline = Skyline::new(whole, boxes.iter().copied());
            // Half of the ends lie on the edges of squares, and many lines run along them.
            let place = |end: [u8; 3]| whole.mins + Vec3::from(end.map(f32::from)) / 2.0;
            for pair in ends.windows(2) {
                let (from, to) = (place(pair[0]), place(pair[1]));
                let ray = Ray::new(from, to - from);
                let meets = boxes.iter().any(|solid| solid.intersects_local_ray(&ray, 1.0));
                prop_assert!(!(meets && skyline.is_below_line(from, to)));
            }
        }
    }
}
