//! Attack tokens, by which actors take turns.

mod claims;
mod pools;
pub(crate) mod saved;

pub(crate) use self::claims::Pool;
pub use self::pools::TokenPool;
pub(crate) use self::pools::{TokenRequest, Tokens};
