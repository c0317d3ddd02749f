//! The polygons of one tile, as the bake produces them and the mesh stores them.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::plane::positive_zero;

/// An area type: a kind of ground that a filter can give a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("AreaType", "NavArea"))]
pub struct Area(pub u8);

impl Area {
    const DOORWAYS: u8 = 0xf0;

    /// Whether it is one of the types from 241 up, which [doors](crate::Door) give their ground.
    #[inline]
    pub fn is_doorway(self) -> bool {
        self.0 > Self::DOORWAYS
    }

    /// The type for some of the lowest four bits.
    pub(crate) fn doorway(bits: u8) -> Self {
        Self(Self::DOORWAYS | bits)
    }
}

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
    /// Empty if every polygon is flat.
    pub detail: HeightDetail,
}

/// Heights inside the polygons that are not flat. It does the job of Recast's detail mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HeightDetail {
    pub grids: Vec<HeightGrid>,
    /// One for each polygon, or empty.
    pub polygons: Vec<Option<PolygonDetail>>,
}

/// The height grid that an uneven polygon uses, and its range of heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PolygonDetail {
    pub grid: u32,
    pub lowest: f32,
    pub highest: f32,
}

/// Heights of one floor at the corners of the bake's cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeightGrid {
    /// The position of the first sample, and the height that a sample of zero stands for.
    pub origin: Vec3,
    pub spacing: f32,
    /// Metres for each unit of a sample.
    pub step: f32,
    /// At least two each way.
    pub size: UVec2,
    /// Row after row.
    pub samples: Vec<u16>,
}

impl HeightGrid {
    fn height_at(&self, xz: Vec2) -> f32 {
        let place = (xz - self.origin.xz()) / self.spacing;
        let cell = place.as_uvec2().min(self.size - 2);
        let within = (place - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let along_row = |row: u32| {
            let first = (row * self.size.x + cell.x) as usize;
            let [left, right] = [first, first + 1].map(|index| f32::from(self.samples[index]));
            left + (right - left) * within.x
        };
        let (near, far) = (along_row(cell.y), along_row(cell.y + 1));
        self.origin.y + (near + (far - near) * within.y) * self.step
    }
}

impl TileMesh {
    /// The indices into `vertices` of a polygon's corners.
    pub fn corner_indices(&self, polygon: usize) -> &[u32] {
        let polygon = self.polygons[polygon];
        &self.corners[polygon.first_corner as usize..][..usize::from(polygon.corner_count)]
    }

    /// The height of the ground at a point in a polygon, or within rounding of its outline.
    pub fn height_at(&self, polygon: usize, xz: Vec2) -> f32 {
        match self.detail(polygon) {
            Some(detail) => self.detail.grids[detail.grid as usize]
                .height_at(xz)
                .max(detail.lowest)
                .min(detail.highest),
            None => self.fan_height_at(polygon, xz),
        }
    }

    /// The lowest and highest that [`Self::height_at`] gives in a polygon.
    pub fn height_range(&self, polygon: usize) -> (f32, f32) {
        if let Some(detail) = self.detail(polygon) {
            return (detail.lowest, detail.highest);
        }
        self.corner_indices(polygon)
            .iter()
            .map(|&corner| positive_zero(self.vertices[corner as usize].y))
            .fold((f32::MAX, f32::MIN), |(low, high), y| {
                (low.min(y), high.max(y))
            })
    }

    fn detail(&self, polygon: usize) -> Option<PolygonDetail> {
        self.detail.polygons.get(polygon).copied().flatten()
    }

    /// Interpolates in the triangle of the polygon's fan that the point is deepest inside.
    fn fan_height_at(&self, polygon: usize, xz: Vec2) -> f32 {
        let corners = self.corner_indices(polygon);
        let apex = self.vertices[corners[0] as usize];
        let point = xz - apex.xz();
        let (mut best_depth, mut best_rise) = (f32::MIN, 0.0);
        for pair in corners[1..].windows(2) {
            let [b, c] = [pair[0], pair[1]].map(|corner| self.vertices[corner as usize] - apex);
            let area = c.xz().perp_dot(b.xz());
            if area <= 0.0 {
                continue;
            }
            let weight_b = c.xz().perp_dot(point) / area;
            let weight_c = point.perp_dot(b.xz()) / area;
            let depth = weight_b.min(weight_c).min(1.0 - weight_b - weight_c);
            let rise = weight_b * b.y + weight_c * c.y;
            if depth >= 0.0 {
                return apex.y + rise;
            }
            if depth > best_depth {
                // A sliver's plane can be steep, so the height is clamped to those of its corners.
                best_rise = rise.max(b.y.min(c.y).min(0.0)).min(b.y.max(c.y).max(0.0));
                best_depth = depth;
            }
        }
        apex.y + positive_zero(best_rise)
    }
}
