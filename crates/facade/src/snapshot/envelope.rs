//! The bytes of a snapshot: a magic number, the format's version, a checksum of the rest, the
//! version of each crate's state, and the state in postcard.

use xxhash_rust::xxh3::xxh3_64;

use super::{Saved, SnapshotError, damaged};
use crate::defs::to_bytes;

const MAGIC: &[u8; 8] = b"SKIRSAVE";

/// Raise it, and keep a reader of the old layout, whenever a type inside [`Saved`] changes.
const VERSION: u32 = 1;

const CRATES: [(&str, u32); 8] = [
    ("blackboard", crate::blackboard::STATE_VERSION),
    ("bt-core", crate::bt_core::STATE_VERSION),
    ("crowd", crate::crowd::STATE_VERSION),
    ("eqs", crate::eqs::STATE_VERSION),
    ("gas-lite", crate::gas_lite::STATE_VERSION),
    ("motion-warp", crate::motion_warp::STATE_VERSION),
    ("navmesh", crate::navmesh::STATE_VERSION),
    ("perception", crate::perception::STATE_VERSION),
];

pub(crate) fn seal(saved: &Saved) -> Vec<u8> {
    let body = to_bytes(&(&CRATES[..], saved));
    [
        MAGIC,
        &VERSION.to_le_bytes()[..],
        &xxh3_64(&body).to_le_bytes(),
        &body,
    ]
    .concat()
}

pub(crate) fn open(bytes: &[u8]) -> Result<Saved, SnapshotError> {
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or(SnapshotError::NotSnapshot)?;
    let (version, rest) = rest.split_first_chunk().ok_or(damaged("it ends early"))?;
    let (checksum, body) = rest.split_first_chunk().ok_or(damaged("it ends early"))?;
    let too_new = |part: &str, version| SnapshotError::Version {
        part: part.to_owned(),
        version,
    };
    if u32::from_le_bytes(*version) != VERSION {
        return Err(too_new("the format", u32::from_le_bytes(*version)));
    }
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return Err(damaged("its checksum is wrong; it may have been cut short"));
    }
    let (crates, state): (Vec<(&str, u32)>, _) =
        postcard::take_from_bytes(body).map_err(damaged)?;
    match crates.into_iter().find(|part| !CRATES.contains(part)) {
        Some((part, version)) => Err(too_new(part, version)),
        None => postcard::from_bytes(state).map_err(damaged),
    }
}
