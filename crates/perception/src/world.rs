//! The perception system.

mod appearance;
mod explain;
mod knowing;
mod noticing;
mod queries;
mod reports;
mod scratch;
mod state;
mod system;
mod update;

pub use scratch::UpdateStats;
pub use state::{LastingState, PerceptionState};
pub use system::Perception;
