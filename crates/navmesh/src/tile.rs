//! The polygons of one tile: what baking makes and what the mesh joins and searches.

use glam::{IVec2, Vec3};

/// A kind of ground, which a filter gives a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Area(pub u8);

/// A convex polygon, anticlockwise seen from above, so that its normal is +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TilePolygon {
    /// Where its corners start in [`TileMesh::corners`].
    pub first_corner: u32,
    pub corner_count: u16,
    pub area: Area,
}

/// Every floor of one square of a grid that is anchored at the world's origin.
///
/// Neighbours within a tile share both vertices of their common edge. A vertex on the tile's
/// border has exactly the border's coordinate, the same bits in both tiles, but the two tiles
/// may split the border at different places.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TileMesh {
    /// The column (X) and row (Z) of the tile.
    pub coordinates: IVec2,
    /// In world space.
    pub vertices: Vec<Vec3>,
    /// Indices into `vertices`, polygon after polygon.
    pub corners: Vec<u32>,
    pub polygons: Vec<TilePolygon>,
}
