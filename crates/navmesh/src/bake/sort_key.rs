//! Packs what the bake sorts by into one integer, which compares much faster than a tuple does.

use glam::IVec3;

/// A key that sorts by a point's X, Y and Z, and then by an index.
pub(super) fn of_point(point: IVec3, index: u32) -> u128 {
    let biased = point.as_uvec3() ^ 1 << 31;
    of_triple(biased.to_array(), index)
}

/// A key that sorts by three numbers, and then by an index.
pub(super) fn of_triple([a, b, c]: [u32; 3], index: u32) -> u128 {
    u128::from(a) << 96 | u128::from(b) << 64 | u128::from(c) << 32 | u128::from(index)
}

pub(super) fn index(key: u128) -> u32 {
    key as u32
}

/// Sorts keys, and returns the groups that differ only in their index.
pub(super) fn groups(keys: &mut [u128]) -> impl Iterator<Item = &[u128]> {
    keys.sort_unstable();
    keys.chunk_by(|a, b| a >> 32 == b >> 32)
}
