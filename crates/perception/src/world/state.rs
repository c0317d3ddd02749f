//! Saving and restoring.

mod form;
mod lasting;
#[cfg(feature = "serde")]
mod read;
mod reports;
mod restore;
mod save;
#[cfg(feature = "serde")]
mod version_1;

pub use form::{LastingState, PerceptionState};
