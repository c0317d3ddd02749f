//! The adapters of environment queries.
#![cfg(feature = "eqs")]

#[cfg(feature = "navmesh")]
mod navmesh;
#[cfg(feature = "navmesh")]
mod yard;
