//! Baking: from a level's triangles to tiles of polygons, with one stage in each file.
//!
//! The stages follow Recast's: sort triangles into tiles (`facets`), rasterize and erode them into
//! a heightfield (`voxels`), drop small islands (`islands`), then trace contours and build polygons
//! (`polygons`).

#[cfg(test)]
mod arbitrary;
mod chunk;
mod draft;
mod error;
mod facets;
mod heightfield;
mod islands;
mod level;
mod neighbors;
mod packed;
mod pieces;
mod plan;
mod polygons;
mod report;
mod settings;
mod solids;
mod voxels;
mod whole;

pub(crate) use chunk::{BakedTile, Chunk};
pub use error::{BakeError, EmptyCause};
pub(crate) use facets::{Face, Facet, Facets, TileKey};
pub(crate) use heightfield::{FloorState, Heightfield};
pub use level::Level;
pub(crate) use packed::PackedHeightfield;
pub(crate) use pieces::PieceBake;
pub(crate) use plan::{CELL, Plan, Rectangle, vertical};
pub(crate) use polygons::build_polygons;
pub use report::{BakeProgress, BakeReport};
pub use settings::BakeSettings;
pub(crate) use solids::Scope;
pub(crate) use whole::bake_level;
