//! Searching for a lost target, with an occupancy map.

mod goals;
mod map;
mod settings;
mod state;
mod update;

pub use settings::SearchSettings;
pub use state::SearchState;
pub use update::Search;
