//! The points and polygons that these stages pass to one another.

use arrayvec::ArrayVec;
use glam::IVec2;

use crate::bake::plan::SUBCELLS;
use crate::tile::Area;

/// A corner of a cell, relative to its layer, and the ground's height there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Point {
    /// In [`SUBCELLS`]. It is on the grid, except in a narrow place.
    pub at: IVec2,
    pub height: i32,
    /// Whether it was moved off the grid, onto the exact contour.
    pub is_shifted: bool,
}

impl Point {
    /// The corner that it stands for, in cells.
    #[inline]
    pub fn corner(self) -> IVec2 {
        nearest_corner(self.at)
    }
}

#[inline]
pub(super) fn nearest_corner(at: IVec2) -> IVec2 {
    (at + SUBCELLS / 2) >> SUBCELLS.ilog2()
}

/// More corners would save few polygons and make each slower to search.
pub(super) const MAX_CORNERS: usize = 12;

pub(super) struct Polygon {
    pub corners: ArrayVec<Point, MAX_CORNERS>,
    pub area: Area,
}
