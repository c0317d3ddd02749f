//! The plane of a level triangle.

use glam::{DVec3, IVec2};

use super::clipping::{WIDTH, limit};
use crate::bake::plan::CELL;

/// A triangle's plane, as a height for each cell's centre.
pub(super) struct Plane {
    through: DVec3,
    rise_x: f64,
    rise_z: f64,
    /// From a cell's centre to its lowest corner.
    pub half_cell_drop: f64,
}

impl Plane {
    /// `None` for one that is upright.
    pub fn new(through: DVec3, normal: DVec3) -> Option<Self> {
        (normal.y != 0.0).then(|| {
            let (rise_x, rise_z) = (-normal.x / normal.y, -normal.z / normal.y);
            let half_cell_drop = (rise_x.abs() + rise_z.abs()) * WIDTH / 2.0;
            Self {
                through,
                rise_x,
                rise_z,
                // A sliver's plane can be steep after snapping.
                half_cell_drop: limit(half_cell_drop, 0.0, f64::from(1 << 24)),
            }
        })
    }

    /// The heights along a row, eastward from a cell.
    #[inline]
    pub fn heights_from(&self, cell: IVec2) -> impl FnMut() -> f64 {
        let center = (cell * CELL + CELL / 2).as_dvec2();
        let start = self.through.y + self.rise_z * (center.y - self.through.z);
        // The offset is a whole number, so adding to it loses nothing.
        let (rise, mut offset) = (self.rise_x, center.x - self.through.x);
        move || {
            let height = start + rise * offset;
            offset += WIDTH;
            height
        }
    }
}
