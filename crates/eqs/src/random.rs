//! Randomness as a pure function of a request's key, so that no budget or thread can change it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

fn bits(key: u64, stream: u32, index: u32) -> u64 {
    let counter = u64::from(stream) << 32 | u64::from(index);
    xxh3_64_with_seed(&counter.to_le_bytes(), key)
}

/// Uniform in [0, 1), from the 24 bits that an `f32` holds exactly.
pub(crate) fn unit(key: u64, test: u32, item: u32) -> f32 {
    (bits(key, test, item) >> 40) as f32 / (1 << 24) as f32
}

/// Uniform below `count`, from a stream that no test uses.
pub(crate) fn pick(key: u64, count: usize) -> usize {
    ((u128::from(bits(key, u32::MAX, 0)) * count as u128) >> 64) as usize
}
