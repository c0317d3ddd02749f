//! Where the crates meet: one module for each pair, which needs only that pair of features.

#[cfg(all(feature = "eqs", feature = "navmesh"))]
pub mod eqs_navmesh;
