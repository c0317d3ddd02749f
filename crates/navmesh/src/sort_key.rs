//! Packs what things are sorted by into one integer, which compares much faster than a tuple does.
//!
//! It also keeps the generated code small. Every `sort_by_key` compiles a sort of its own, but all
//! calls of `sort_by_cached_key` with a `u64` share one.

use glam::IVec3;

/// A key of 32 bits for a number that is not negative. The bits of such floats are in order.
pub(crate) fn of_length(length: f32) -> u64 {
    length.to_bits().into()
}

/// A key that sorts by a point's X, Y and Z, and then by an index.
pub(crate) fn of_point(point: IVec3, index: u32) -> u128 {
    let biased = point.as_uvec3() ^ 1 << 31;
    of_triple(biased.to_array(), index)
}

/// A key that sorts by three numbers, and then by an index.
pub(crate) fn of_triple([a, b, c]: [u32; 3], index: u32) -> u128 {
    u128::from(a) << 96 | u128::from(b) << 64 | u128::from(c) << 32 | u128::from(index)
}

pub(crate) fn index(key: u128) -> u32 {
    key as u32
}

/// Sorts keys, and returns the groups that differ only in their index.
pub(crate) fn groups(keys: &mut [u128]) -> impl Iterator<Item = &[u128]> {
    keys.sort_unstable();
    keys.chunk_by(|a, b| a >> 32 == b >> 32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn keys_compare_as_their_parts_do(
            [a, b] in prop::array::uniform2((prop::array::uniform3(-1..2), any::<u32>())),
        ) {
            let key = |(point, index): ([i32; 3], u32)| of_point(point.into(), index);
            prop_assert_eq!(key(a).cmp(&key(b)), a.cmp(&b));
            prop_assert_eq!(index(key(a)), a.1);
        }
    }
}
