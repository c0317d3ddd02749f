//! Navigation meshes.
#![forbid(unsafe_code)]

mod mesh;
mod plane;
mod query;
mod tile;

pub use mesh::{
    Island, Link, LinkError, LinkId, LinkKind, LinkStatus, Location, NavMesh, Polygon, PolygonRef,
    Prebuilt, PrebuiltError, Wall,
};
pub use query::{
    CostError, Filter, Flags, NoPath, Path, PathLink, Portal, Ray, Reach, Route, Travel, Waypoint,
};
pub use tile::Area;
