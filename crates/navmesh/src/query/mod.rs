//! Questions about a mesh. All take `&self`.

mod corridor;
mod filter;
mod flood;
mod funnel;
mod graph;
mod landmarks;
mod local;
mod nearest;
mod path;
mod random;
mod ray;
mod search;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

pub use filter::{CostError, Filter, Flags};
pub use flood::Travel;
pub(crate) use graph::Numbering;
pub(crate) use landmarks::LandmarkCache;
pub use nearest::Reach;
pub use path::{NoPath, Path, PathLink, Portal, Route, Waypoint};
pub use ray::Ray;

/// Memory that searches reuse. Nothing in it outlives a query, so it cannot change an answer.
#[derive(Default)]
struct Scratch {
    arrivals: graph::Arrivals,
    queue: graph::Queue,
    goals: Vec<graph::Goal>,
    reached: Vec<flood::Reached>,
    corridor: corridor::Corridor,
    sampler: random::Sampler,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}
