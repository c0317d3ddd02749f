//! Neighbours four at a time. Most need no reaction, and in a crowd each test of that is a coin
//! toss, which costs less as a bit than as a branch.

use glam::Vec2;
use wide::f32x4;

use crate::neighbors::Neighbor;

#[derive(Clone, Copy)]
pub(super) struct Quad<'a, 'b> {
    /// A short quad repeats its last neighbour.
    members: [&'a Neighbor<'b>; 4],
    /// The place of the first among the neighbours.
    first: usize,
    /// A bit for each member that is no repeat.
    real: u32,
}

#[inline]
pub(super) fn quads<'a, 'b>(neighbors: &'a [Neighbor<'b>]) -> impl Iterator<Item = Quad<'a, 'b>> {
    (0..neighbors.len().div_ceil(4)).map(move |quad| {
        let (first, last) = (4 * quad, neighbors.len() - 1);
        Quad {
            members: [0, 1, 2, 3].map(|lane| &neighbors[last.min(first + lane)]),
            first,
            real: (2 << (last - first).min(3)) - 1,
        }
    })
}

impl Quad<'_, '_> {
    #[inline]
    pub fn of(self, value: impl Fn(&Neighbor<'_>) -> f32) -> f32x4 {
        f32x4::from_array(self.members.map(value))
    }

    /// The X and the Z of a vector of each.
    #[inline]
    pub fn vectors(self, vector: impl Fn(&Neighbor<'_>) -> Vec2) -> [f32x4; 2] {
        let vectors = self.members.map(vector);
        [
            vectors.map(|vector| vector.x),
            vectors.map(|vector| vector.y),
        ]
        .map(f32x4::from_array)
    }

    /// A mask of those that pass a test.
    #[inline]
    pub fn such_that(self, test: impl Fn(&Neighbor<'_>) -> bool) -> f32x4 {
        self.of(|neighbor| f32::from_bits(u32::from(test(neighbor)).wrapping_neg()))
    }

    /// A bit for each of those in a mask, at its place among the neighbours.
    #[inline]
    pub fn bits(self, mask: f32x4) -> u64 {
        u64::from(mask.to_bitmask() & self.real) << self.first
    }
}
