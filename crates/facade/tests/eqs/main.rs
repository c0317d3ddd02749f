//! The adapters of environment queries.
#![cfg(feature = "eqs")]

#[cfg(feature = "blackboard")]
mod blackboard;
#[cfg(feature = "navmesh")]
mod navmesh;
#[cfg(feature = "perception")]
mod perception;
#[cfg(feature = "navmesh")]
mod yard;
