//! The objects of a world, and what can be done with them.

mod claims;
mod regions;
mod search;
mod slot;
mod state;
mod store;

pub use search::Search;
pub use slot::Slot;
pub use state::{STATE_VERSION, SmartObjectsState};
pub use store::SmartObjects;
