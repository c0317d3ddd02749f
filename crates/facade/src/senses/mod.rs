//! What actors see, hear and feel, and what they believe of each other.

mod knowledge;
pub(crate) mod saved;
mod system;

pub use self::knowledge::Belief;
pub(crate) use self::knowledge::Knowledge;
pub(crate) use self::system::{SenseRequest, SenseState, SenseSystem};
