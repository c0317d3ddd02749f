//! Questions about a mesh. All take `&self`.

mod corridor;
mod dead_ends;
mod flood;
mod funnel;
mod graph;
mod landmarks;
mod local;
mod nearest;
mod path;
mod random;
mod ray;
mod scratch;
mod search;
#[cfg(test)]
mod tests;

pub use path::{NoPath, Path, PathLink, Portal, Route, Travel, Waypoint};
pub use ray::Ray;
