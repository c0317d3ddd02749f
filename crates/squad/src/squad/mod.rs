//! Members, their leader, and what they tell each other.

mod roster;
mod state;

pub use roster::{Learned, Removal, Sighting, Squad, SquadSettings};
pub use state::SquadState;
