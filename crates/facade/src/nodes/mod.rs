//! Behaviour tree nodes that need the world, and the means to write more.
//!
//! A node is plain data that names its keys. [`Bind`] resolves those names and makes the task,
//! condition, decorator or service, which then [thinks](Think): it reads the frozen world, writes
//! its own blackboard, and asks for things that are done afterwards. Every built-in node takes
//! that same route. Those that need only keys and time are in
//! [`tree_blackboard`](crate::adapters::tree_blackboard).

mod blueprint;
mod builtin;
mod controller;
mod definitions;
mod query_world;
mod requests;
mod think;
mod tree_builder;

pub use blueprint::Blueprint;
pub(crate) use blueprint::query_fault;
pub use builtin::*;
pub use controller::LastAbort;
pub(crate) use controller::{Controller, Minds, Record};
pub(crate) use definitions::Behaviors;
pub use definitions::Definitions;
pub(crate) use query_world::item_of;
pub use query_world::{Queries, QueryWorld};
pub use requests::{BoundQuery, PlaceKey};
pub(crate) use think::Orders;
pub use think::{Mind, Think};
pub use tree_builder::{AnyCondition, AnyDecorator, AnyService, Bind, Call, Node, TreeBuilder};
