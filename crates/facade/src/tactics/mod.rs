//! Attack tokens, by which actors take turns.

mod claims;
pub(crate) mod saved;
mod tokens;

pub(crate) use self::claims::Pool;
pub use self::tokens::TokenPool;
pub(crate) use self::tokens::{TokenRequest, Tokens};
