//! Perception, tested through its public interface.

mod behaviour;
mod cases;
mod defaults;
mod properties;
#[cfg(feature = "serde")]
mod saving;
mod scene;
