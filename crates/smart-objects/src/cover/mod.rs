//! Cover: finding it in a level, and judging it against threats.

mod body;
mod generate;
mod place;
mod probe;
mod raycast;
mod region;
mod settings;

pub use body::{Body, Stance};
pub use generate::{Edge, find_cover};
pub use place::{Cover, CoverHeight, Peek, Peeks, Protection};
pub use raycast::Raycast;
pub use region::Region;
pub use settings::CoverSettings;
