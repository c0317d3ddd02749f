#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod claim;
mod cover;
mod definition;
mod error;
mod grid;
mod id;
mod objects;
mod pose;
mod tag;

pub use claim::{Claim, EndReason, EndedClaim, SlotState, User};
pub use cover::{
    Body, Cover, CoverHeight, CoverSettings, Edge, Peek, Peeks, Protection, Raycast, Region,
    Stance, find_cover,
};
pub use definition::{ObjectDefinition, SlotDefinition};
pub use error::{ClaimError, Error, MAX_COORDINATE, RestoreError};
pub use glam;
pub use id::{ObjectId, SlotId};
pub use objects::{STATE_VERSION, Search, Slot, SmartObjects, SmartObjectsState};
pub use pose::Pose;
pub use tag::{Tag, TagFilter};
