//! Environment queries as brains run them, and claims on spots.

mod runs;
pub(crate) mod saved;
mod target_rules;

pub(crate) use self::runs::{
    AnyScheduler, Delivery, QueryDetails, QueryRequest, QueryState, QuerySystem,
};
pub use self::target_rules::TargetRules;
