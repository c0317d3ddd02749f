#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bake;
mod bytes;
mod change;
mod file;
mod mesh;
mod plane;
mod query;
mod tile;

pub use bake::{BakeError, BakeProgress, BakeReport, BakeSettings, EmptyCause, Level};
pub use change::{
    ChangeError, ChunkId, GeometryId, NavMeshState, ObstacleId, RestoreError, STATE_VERSION, Shape,
    VolumeId,
};
pub use file::FileError;
pub use glam;
pub use mesh::{
    Island, Link, LinkError, LinkId, LinkKind, LinkStatus, Location, NavMesh, Polygon, PolygonRef,
    Prebuilt, PrebuiltError, Wall,
};
pub use query::{
    CostError, Filter, Flags, NoPath, Path, PathLink, Portal, Ray, Reach, Route, Travel, Waypoint,
};
pub use tile::Area;
