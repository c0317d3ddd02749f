//! Hashes and bytes that are the same on every platform.

/// A hash of a value's serialised form, which is the same on every platform.
pub(crate) fn fingerprint(value: &impl serde::Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&to_bytes(value))
}

pub(crate) fn to_bytes(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the facade's own types hold nothing that postcard refuses")
}
