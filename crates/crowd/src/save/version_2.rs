//! What version 2 adds to version 1: a list with an entry for each slot.

use serde::{Deserialize, Serialize};

use super::version_1::Route;

#[derive(Serialize, Deserialize)]
pub(super) struct Yielding<R = Route> {
    pub is_home: bool,
    pub next_conflict: u64,
    pub retreat: Option<Retreat<R>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Retreat<R = Route> {
    pub route: R,
    /// An index and a generation.
    pub to: [u32; 2],
    pub since: u64,
    pub depth: u8,
    pub returns_first: bool,
    pub parked: bool,
}
