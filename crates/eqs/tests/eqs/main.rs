//! Tests of the crate through its public interface.

mod builtins;
mod cases;
mod errors;
mod extending;
#[cfg(feature = "serde")]
mod files;
mod properties;
mod scene;
mod scheduling;
