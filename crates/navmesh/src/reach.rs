//! How far a query looks for the mesh.

use glam::{Vec3, Vec3Swizzles};

use crate::plane::tolerance_at;

/// Caps the tolerance for points that are very far from the origin.
const MAX_TOLERANCE: f32 = 0.25;

/// How far from a point to look for the mesh: an upright cylinder round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[doc(alias("QueryExtent", "half_extents"))]
pub struct Reach {
    /// Metres sideways. By default 0.5.
    pub horizontal: f32,
    /// Metres up or down. By default 1.5.
    pub vertical: f32,
}

impl Default for Reach {
    fn default() -> Self {
        Self::new(0.5, 1.5)
    }
}

impl Reach {
    /// Any distance.
    pub const ANYWHERE: Self = Self::new(f32::INFINITY, f32::INFINITY);

    /// So many metres sideways, and so many up or down.
    pub const fn new(horizontal: f32, vertical: f32) -> Self {
        Self {
            horizontal,
            vertical,
        }
    }

    /// Widened so that a point on an edge finds the mesh even with a reach of zero.
    pub(crate) fn with_tolerance(self, point: Vec3) -> Self {
        let rounding = tolerance_at(point.xz()).min(MAX_TOLERANCE);
        Self::new(self.horizontal + rounding, self.vertical + rounding)
    }
}
