//! What a baked mesh keeps so that it can rebuild tiles at run time, like Detour's tile cache.
//!
//! A tile depends only on its baked heightfield and the edits that touch it. So the order of
//! changes does not matter, undoing a change is exact, and a saved state only has to list the edits
//! that each tile was last built with.

mod cache;
mod chunks;
mod dirty;
mod door;
mod doorway;
mod edit;
mod error;
mod index;
mod rebuild;
mod shape;

pub(crate) use cache::{LoadedChunk, Pieces, TileCache, TileSources, keys_within, lacks_level_for};
pub use door::{Door, DoorState};
pub(crate) use edit::{Edit, Request};
pub use error::ChangeError;
pub use shape::Shape;
