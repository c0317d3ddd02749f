//! Why a bake gave no mesh, and what to change.

use glam::{Vec2, Vec3};
use thiserror::Error;

/// Why a level could not be baked. Items are counted from 0.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum BakeError {
    /// A field of the settings is out of range.
    #[error("{setting} is {value}, but with these settings it must be from {min} to {max}")]
    BadSetting {
        setting: &'static str,
        value: f32,
        min: f32,
        max: f32,
    },
    /// The bounds are not a box.
    #[error("bounds run from {min} to {max}, but they must be finite, with the lower corner first")]
    BadBounds { min: Vec3, max: Vec3 },
    /// A vertex is NaN or infinite.
    #[error("vertex {index} is {position}, which is not finite")]
    NonFiniteVertex { index: usize, position: Vec3 },
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {index}, but there are only {vertices} vertices")]
    BadIndex {
        triangle: usize,
        index: u32,
        vertices: usize,
    },
    /// A vertex is too far from the origin.
    #[error(
        "vertex {index} is at {position}, past the limit of {limit} m from the origin for this cell size; check the level's scale, or raise cell_size"
    )]
    TooFar {
        index: usize,
        position: Vec3,
        limit: f32,
    },
    /// The level is too large for the cell size.
    #[error(
        "the level needs {count} {unit}, past the limit of {limit}; raise {setting}, check the level's scale, or bake it in chunks with bounds"
    )]
    TooLarge {
        count: u64,
        unit: &'static str,
        limit: u64,
        setting: &'static str,
    },
    /// Too many triangles lie over one another. Exact repeats of an open surface count once.
    #[error(
        "about {layers} triangles lie over one another near x = {}, z = {}, past the limit of {limit}; remove repeated geometry, or lower tile_size",
        near.x,
        near.y
    )]
    TooManyLayers { near: Vec2, layers: u64, limit: u64 },
    /// There is nowhere for the agent to stand.
    #[error("nothing is walkable: {0}")]
    Empty(EmptyCause),
}

/// The stage that removed the last of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum EmptyCause {
    /// There are no triangles with any area.
    #[error("the level has no triangles with any area")]
    NoTriangles,
    /// All the ground is outside the bounds.
    #[error("no ground lies within the bounds; widen bounds")]
    OutOfBounds,
    /// Most of the ground faces down, and what faces up is too little to stand on.
    #[error("the ground faces down; reverse its triangles' winding, or flip its normals")]
    FacingDown,
    /// Every face is too steep, or marked unwalkable.
    #[error(
        "every face is too steep or marked unwalkable; raise max_slope_degrees, or check that Y is up"
    )]
    TooSteep,
    /// Every floor is under something low, or inside a solid.
    #[error("no floor has enough headroom; lower agent_height, or check the level's scale")]
    NoHeadroom,
    /// Every floor is too near a wall or a drop.
    #[error(
        "no floor is wide enough for the agent; lower agent_radius or cell_size, or check the level's scale and that Y is up"
    )]
    TooNarrow,
    /// Every island is too small.
    #[error("every island is too small; lower smallest_island, or check the level's scale")]
    SmallIslands,
}
