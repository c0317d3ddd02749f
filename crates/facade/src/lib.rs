//! Enemy AI for any engine or game server.

pub use glam;
#[cfg(feature = "blackboard")]
pub use skirmish_blackboard as blackboard;
#[cfg(feature = "bt-core")]
pub use skirmish_bt_core as bt_core;
#[cfg(feature = "crowd")]
pub use skirmish_crowd as crowd;
#[cfg(feature = "eqs")]
pub use skirmish_eqs as eqs;
#[cfg(feature = "gas-lite")]
pub use skirmish_gas_lite as gas_lite;
#[cfg(feature = "import")]
pub use skirmish_import as import;
#[cfg(feature = "motion-warp")]
pub use skirmish_motion_warp as motion_warp;
#[cfg(feature = "navmesh")]
pub use skirmish_navmesh as navmesh;
#[cfg(feature = "perception")]
pub use skirmish_perception as perception;

pub mod adapters;
