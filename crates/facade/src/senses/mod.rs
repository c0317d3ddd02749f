//! What actors see, hear and feel.

pub(crate) mod saved;
mod system;

pub(crate) use self::system::{SenseRequest, SenseState, SenseSystem};
