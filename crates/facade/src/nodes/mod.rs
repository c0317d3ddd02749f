//! Behaviour tree nodes that need the world, and the means to write more.
//!
//! A node is plain data that names its keys. [`Bind`] resolves those names and makes the task,
//! condition, decorator or service, which then [thinks](Think): it reads the frozen world, writes
//! its own blackboard, and asks for things that are done afterwards. Every built-in node takes
//! that same route. Those that need only keys and time are in
//! [`tree_blackboard`](crate::adapters::tree_blackboard).
//!
//! | To | Use |
//! |---|---|
//! | Add a node in Rust | [`Bind`], [`TreeBuilder`], [`Think`] |
//! | Add a node that the game carries out between steps | [`Declared`] |
//! | Drive an actor with a state machine or a planner | [`DecisionMaker`] |

mod builtin;
mod keyed;

pub use builtin::*;

pub use crate::base::check_ranges;
pub use crate::brain::{
    AnyCondition, AnyDecorator, AnyService, Bind, Blueprint, BoundQuery, Call, DecisionMaker,
    Definitions, LastAbort, Mind, Node, PlaceKey, Queries, QueryWorld, Think, TreeBuilder,
};
