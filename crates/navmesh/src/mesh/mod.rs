//! The mesh: tiles joined at their borders, links, and the data derived from them.

mod bounds_tree;
mod doorways;
mod filtering;
mod inspect;
mod islands;
mod join;
mod landmark_cache;
mod link_store;
mod links;
mod navmesh;
mod nearest;
mod numbering;
mod prebuilt;
mod regions;
mod state;
mod tiles;
mod topology;

pub(crate) use bounds_tree::{Bounds, BoundsTree};
pub use inspect::{Polygon, Wall};
pub use islands::Island;
pub(crate) use join::Edge;
pub(crate) use landmark_cache::{LANDMARKS, LandmarkCache, Row, Seed, Table, TableBuilder};
pub(crate) use link_store::LinkEnd;
pub use navmesh::NavMesh;
pub(crate) use nearest::nearest_in_polygon;
pub(crate) use numbering::Numbering;
pub use prebuilt::{Prebuilt, PrebuiltError};
pub(crate) use state::MeshState;
pub(crate) use tiles::Tiles;
