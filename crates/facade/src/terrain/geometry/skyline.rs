//! How high the geometry reaches over each square of the ground. Most lines of sight run through
//! open air, which a few squares show sooner than a walk down a tree of boxes.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

/// In metres. A short ray then covers about a dozen squares.
const FINEST: f32 = 2.0;

/// A larger level gets larger squares, so that the map stays in the processor's cache.
const MOST_SQUARES_ALONG: f32 = 256.0;

#[derive(Debug)]
pub(super) struct Skyline {
    origin: Vec2,
    squares_per_metre: f32,
    /// The last column and the last row.
    last: Vec2,
    tops: Vec<f32>,
}

impl Skyline {
    /// `whole` is the box round all of `boxes`.
    pub fn new(whole: Aabb, boxes: impl Iterator<Item = Aabb>) -> Self {
        let extents = whole.extents().xz().max(Vec2::ZERO);
        let squares_per_metre = FINEST
            .max(extents.max_element() / MOST_SQUARES_ALONG)
            .recip();
        let last = (extents * squares_per_metre).floor();
        let mut skyline = Self {
            origin: whole.mins.xz(),
            squares_per_metre,
            last,
            tops: vec![f32::MIN; (last + 1.0).element_product() as usize],
        };
        for bounds in boxes {
            for row in skyline.rows_under(bounds.mins, bounds.maxs) {
                for top in &mut skyline.tops[row] {
                    *top = top.max(bounds.maxs.y);
                }
            }
        }
        skyline
    }

    /// True only if `bounds` meets none of the boxes.
    pub fn is_below(&self, bounds: &Aabb) -> bool {
        let mut rows = self.rows_under(bounds.mins, bounds.maxs);
        rows.all(|row| self.tops[row].iter().all(|top| *top < bounds.mins.y))
    }

    fn rows_under(&self, low: Vec3, high: Vec3) -> impl Iterator<Item = Range<usize>> + use<> {
        let [low, high] = [low, high].map(|corner| {
            let square = ((corner.xz() - self.origin) * self.squares_per_metre).min(self.last);
            // The cast takes what is before the first square to it.
            square.as_uvec2().to_array().map(|line| line as usize)
        });
        let width = self.last.x as usize + 1;
        (low[1]..high[1] + 1).map(move |row| row * width + low[0]..row * width + high[0] + 1)
    }
}

#[cfg(test)]
mod tests {
    use parry3d::bounding_volume::BoundingVolume;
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
            prop_assert!(is_open || probe.mins.y <= whole.maxs.y);
        }
    }
}
