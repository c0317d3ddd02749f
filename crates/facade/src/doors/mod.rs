//! Actors who open doors, and doors that wait to shut. The doors themselves are the terrain's.

mod approach;
pub(crate) mod saved;
mod system;

pub(crate) use self::system::{DoorSystem, Doors};
