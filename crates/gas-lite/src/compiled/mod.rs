//! Definitions with their names resolved to indices.

mod ability;
mod amount;
pub(crate) mod attribute;
mod effect;
pub(crate) mod fingerprint;
mod manifest;
mod resolver;
mod set;

pub(crate) use ability::{Ability, Action, Block};
pub use amount::Recipe;
pub(crate) use amount::{Amount, AttributeAmount};
pub(crate) use attribute::{AfterExecute, AttributeRules};
pub(crate) use effect::{Effect, Execution, MIN_PERIOD, Modifier};
pub(crate) use manifest::Manifest;
pub(crate) use resolver::Names;
pub use resolver::Resolver;
pub(crate) use set::{Set, compile_set};
