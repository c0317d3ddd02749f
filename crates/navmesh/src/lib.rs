//! Navigation meshes.

mod tile;

pub use tile::Area;
