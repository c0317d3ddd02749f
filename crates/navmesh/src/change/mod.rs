//! The calls that bake a mesh and change it at run time. They work through its tile cache.

mod create;
mod doors;
mod items;
mod pieces;
mod state;
#[cfg(feature = "serde")]
mod state_versions;
mod stream;
mod update;

pub use items::{DoorId, GeometryId, ObstacleId, VolumeId};
pub use state::{NavMeshState, RestoreError, STATE_VERSION};
