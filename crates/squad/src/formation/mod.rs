//! Formations: a slot for each follower, along the trail that the leader has walked.

mod matching;
mod placement;
mod settings;
mod state;
mod trail;
mod update;

pub use settings::{FormationSettings, Shape};
pub use state::FormationState;
pub use update::{Formation, Order, Orders};
