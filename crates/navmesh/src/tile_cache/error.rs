//! Why a change was refused.

use glam::{IVec2, Vec2};
use thiserror::Error;

use crate::bake::BakeError;
use crate::ids::ChunkId;

/// Why a change was refused. The mesh is then as it was.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum ChangeError {
    /// The mesh was not baked, so it has no cells to cut.
    #[error(
        "a mesh of ready-made polygons cannot change shape; bake its faces with an agent radius of 0 instead"
    )]
    ReadyMade,
    /// The id is of something that was removed.
    #[error("the id is stale: what it named has been removed")]
    Stale,
    /// A number in a shape is out of range.
    #[error("a shape has {value} in its {field}, but that must be from {min} to {max}")]
    BadShape {
        field: &'static str,
        value: f32,
        min: f32,
        max: f32,
    },
    /// A prism has too few or too many points.
    #[error("a prism has {count} points, but needs from 3 to {limit}")]
    PointCount { count: usize, limit: usize },
    /// A prism's outline is not convex.
    #[error("a prism is not convex at its edge from {from} to {to}; split it into convex parts")]
    NotConvex { from: Vec2, to: Vec2 },
    /// Added geometry is not valid.
    #[error(transparent)]
    BadGeometry(#[from] BakeError),
    /// Geometry would lie over ground that came from a file.
    #[error(
        "geometry cannot be added to ground from a baked file without its level; call attach_level first, or use an obstacle"
    )]
    NeedsLevel,
    /// The mesh has no pieces to change.
    #[error(
        "a level that was baked whole cannot change; start from an empty mesh, or add geometry instead"
    )]
    BakedWhole,
    /// The level is not the one that the mesh was baked from.
    #[error("the mesh was baked from another level")]
    WrongLevel,
    /// The mesh is not the result of one bake.
    #[error("the mesh holds {count} chunks, but this needs a mesh from one bake or one file")]
    NotOneChunk { count: usize },
    /// The chunk was baked for another grid or agent.
    #[error("the chunk was baked with {setting} {chunk}, but this mesh has {mesh}")]
    OtherSettings {
        setting: &'static str,
        chunk: f32,
        mesh: f32,
    },
    /// The chunk has a tile that a loaded one has too.
    #[error(
        "tile {tile} is already loaded; bake chunks with bounds that are multiples of the tile size, {tile_size} m"
    )]
    Overlap {
        tile: IVec2,
        tile_size: f32,
        loaded: ChunkId,
    },
}
