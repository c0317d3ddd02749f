//! Crowds on baked meshes that have links and area costs, and that change under them.

#![cfg(all(feature = "crowd", feature = "navmesh"))]

mod changes;
mod generated;
mod own_surface;
mod solid;
mod traffic;
mod walk;
