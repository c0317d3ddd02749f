#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bake;
mod bytes;
mod change;
mod collect;
mod file;
mod filter;
mod flags;
mod ids;
mod jump;
mod jumps;
mod link;
mod mesh;
mod parallel;
mod plane;
mod query;
mod reach;
mod sort_key;
mod tile;
mod tile_cache;

pub use bake::{BakeError, BakeProgress, BakeReport, BakeSettings, EmptyCause, Level};
pub use change::{
    DoorId, GeometryId, NavMeshState, ObstacleId, RestoreError, STATE_VERSION, VolumeId,
};
pub use file::FileError;
pub use filter::{CostError, EntryCostError, Filter};
pub use flags::Flags;
pub use glam;
pub use ids::{ChunkId, LinkId, Location, PolygonRef};
pub use jump::{Generated, JumpLimits, Trajectory};
pub use link::{Link, LinkError, LinkKind, LinkStatus};
pub use mesh::{Island, NavMesh, Polygon, Prebuilt, PrebuiltError, Wall};
pub use query::{NoPath, Path, PathLink, Portal, Ray, Route, Travel, Waypoint};
pub use reach::Reach;
pub use tile::Area;
pub use tile_cache::{ChangeError, Door, DoorState, Shape};
