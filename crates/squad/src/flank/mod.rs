//! Routes that keep out of sight.

mod search;
mod settings;
mod state;

pub use search::{FlankProgress, FlankRoute, FlankSearch, flank_route};
pub use settings::FlankSettings;
pub use state::FlankState;
