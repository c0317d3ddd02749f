//! The bytes of a snapshot: a magic number, the format's version and a checksum of the rest; then
//! the build that wrote it, the length of the exact form, that form, and the lasting one.

use xxhash_rust::xxh3::xxh3_64;

use super::{Exact, Lasting};
use crate::base::{SnapshotError, damaged, fingerprint, to_bytes};
use crate::brain::{Definitions, Game};

const MAGIC: &[u8; 8] = b"SKIRSAVE";

/// It rises only if the envelope changes, or if earlier releases must refuse the lasting form.
const VERSION: u32 = 2;

/// Differs between any two builds whose exact forms may differ.
fn build() -> u64 {
    let states = [
        crate::blackboard::STATE_VERSION,
        crate::bt_core::STATE_VERSION,
        crate::crowd::STATE_VERSION,
        crate::eqs::STATE_VERSION,
        crate::gas_lite::STATE_VERSION,
        crate::motion_warp::STATE_VERSION,
        crate::navmesh::STATE_VERSION,
        crate::perception::STATE_VERSION,
    ];
    fingerprint(&(
        env!("CARGO_PKG_VERSION"),
        env!("SKIRMISH_SOURCE_HASH"),
        states,
    ))
}

pub(crate) fn seal(exact: &Exact, lasting: Option<&Lasting>) -> Vec<u8> {
    let exact = to_bytes(exact);
    let header = [MAGIC, &VERSION.to_le_bytes()[..], &[0; 8]].concat();
    let length = (exact.len() as u64).to_le_bytes();
    let mut bytes = [&header, &build().to_le_bytes()[..], &length, &exact].concat();
    if let Some(lasting) = lasting {
        rmp_serde::encode::write_named(&mut bytes, lasting)
            .expect("the lasting form holds nothing that MessagePack refuses");
    }
    let (header, body) = bytes.split_at_mut(header.len());
    header[MAGIC.len() + 4..].copy_from_slice(&xxh3_64(body).to_le_bytes());
    bytes
}

/// A snapshot whose checksum is right. Each form is read only if it is asked for.
pub(crate) enum Snapshot<'a> {
    Version1(&'a [u8]),
    Version2 {
        /// Unless another build wrote it.
        exact: Option<&'a [u8]>,
        /// Empty if it was left out.
        lasting: &'a [u8],
    },
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], SnapshotError> {
    let (first, rest) = bytes
        .split_first_chunk()
        .ok_or_else(|| damaged("it ends early"))?;
    *bytes = rest;
    Ok(*first)
}

pub(crate) fn open(bytes: &[u8]) -> Result<Snapshot<'_>, SnapshotError> {
    let mut rest = bytes
        .strip_prefix(MAGIC)
        .ok_or(SnapshotError::NotSnapshot)?;
    let version = u32::from_le_bytes(take(&mut rest)?);
    if !(1..=VERSION).contains(&version) {
        let part = "the format".into();
        return Err(SnapshotError::Version { part, version });
    }
    if u64::from_le_bytes(take(&mut rest)?) != xxh3_64(rest) {
        return Err(damaged("its checksum is wrong; it may have been cut short"));
    }
    if version == 1 {
        return Ok(Snapshot::Version1(rest));
    }
    let is_ours = u64::from_le_bytes(take(&mut rest)?) == build();
    let length = usize::try_from(u64::from_le_bytes(take(&mut rest)?)).map_err(damaged)?;
    let (exact, lasting) = rest
        .split_at_checked(length)
        .ok_or_else(|| damaged("it ends early"))?;
    let exact = is_ours.then_some(exact);
    Ok(Snapshot::Version2 { exact, lasting })
}

impl Snapshot<'_> {
    /// The exact form, if this build wrote it.
    pub fn exact(&self) -> Result<Option<Exact>, SnapshotError> {
        match self {
            Self::Version2 {
                exact: Some(bytes), ..
            } => postcard::from_bytes(bytes).map(Some).map_err(damaged),
            _ => Ok(None),
        }
    }

    /// The lasting form, unless it was left out. Version 1 needs the definitions to name things.
    pub fn lasting<G: Game>(
        &self,
        definitions: &Definitions<G>,
    ) -> Result<Option<Lasting>, SnapshotError> {
        match *self {
            Self::Version1(bytes) => super::version_1::read(bytes, definitions).map(Some),
            Self::Version2 { lasting: [], .. } => Ok(None),
            Self::Version2 { lasting, .. } => read_lasting(lasting).map(Some),
        }
    }
}

/// Not generic, so that it is compiled once and not in each game.
fn read_lasting(bytes: &[u8]) -> Result<Lasting, SnapshotError> {
    super::reader::from_slice(bytes).map_err(damaged)
}
