//! Where the crates meet: one module for each pair, which needs only that pair of features.

#[cfg(all(feature = "crowd", feature = "navmesh"))]
pub mod crowd_navmesh;
#[cfg(all(feature = "eqs", feature = "blackboard"))]
pub mod eqs_blackboard;
#[cfg(all(feature = "eqs", feature = "navmesh"))]
pub mod eqs_navmesh;
#[cfg(all(feature = "eqs", feature = "perception"))]
pub mod eqs_perception;
#[cfg(all(feature = "smart-objects", feature = "navmesh"))]
pub mod smart_objects_navmesh;
#[cfg(all(feature = "squad", feature = "navmesh"))]
pub mod squad_navmesh;
#[cfg(all(feature = "bt-core", feature = "blackboard"))]
pub mod tree_blackboard;
