//! Moves, facing, strafing, crouching and knock-backs.

mod mover;
mod request;
pub(crate) mod saved;
mod step;
mod system;

pub use self::mover::Wanted;
pub(crate) use self::mover::{KnockBack, Mover, Movers, Pin, RootMotion};
pub use self::request::Move;
pub(crate) use self::request::{Focus, MovementRequest};
pub(crate) use self::step::MovementScratch;
pub(crate) use self::system::MovementSystem;
