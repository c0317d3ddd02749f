//! What actors see, hear and feel, and what they believe of each other.

mod acoustics;
mod knowledge;
pub(crate) mod saved;
mod system;
mod visibility;

pub use self::knowledge::Belief;
pub(crate) use self::knowledge::Knowledge;
pub use self::system::BODY_TAG;
pub(crate) use self::system::{SenseRequest, SenseState, SenseSystem};
pub(crate) use self::visibility::Visibility;
pub use self::visibility::{VisibilityVolume, VisibilityVolumeId};
