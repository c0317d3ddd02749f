#![doc = include_str!("../README.md")]
#![expect(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function has one contract: the rules for pointers in the README"
)]

// The header lists the functions in this order, so the blank lines keep rustfmt from sorting it.
mod status;

mod arguments;
mod handles;
mod ids;
mod physics;
mod results;
mod threads;
mod types;

mod files;

mod scenery;

mod navmesh;

mod ground;

mod crowd;

mod sim;

mod debugger;

mod live;

pub use self::{
    crowd::*, debugger::*, files::*, ground::*, handles::*, ids::*, live::*, navmesh::*,
    physics::*, scenery::*, sim::*, status::*, threads::*, types::*,
};
