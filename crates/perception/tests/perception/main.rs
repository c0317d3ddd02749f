//! Perception, tested through its public interface.

mod appearance;
mod behaviour;
mod cases;
mod defaults;
mod knowledge;
mod noticing;
mod occlusion;
mod properties;
#[cfg(feature = "serde")]
mod saving;
mod scene;
