//! Coordinates that are lined up with a wall of the mesh.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::Bounds;

/// X runs along the wall from its start, Y up, and Z out over the edge.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    origin: Vec3,
    along: Vec2,
}

impl Frame {
    /// `along` is a unit vector.
    pub fn new(origin: Vec3, along: Vec2) -> Self {
        Self { origin, along }
    }

    /// The same frame, for points that are given relative to `origin`.
    pub fn relative_to(self, origin: Vec3) -> Self {
        Self {
            origin: self.origin - origin,
            ..self
        }
    }

    #[inline]
    pub fn to_local(self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        let flat = offset.xz();
        Vec3::new(flat.dot(self.along), offset.y, self.along.perp_dot(flat))
    }

    #[inline]
    pub fn to_world(self, point: Vec3) -> Vec3 {
        let flat = self.along * point.x + self.along.perp() * point.z;
        self.origin + Vec3::new(flat.x, point.y, flat.y)
    }

    /// A box along the world's axes that holds a local one.
    pub fn bounds_in_world(self, Bounds { min, max }: Bounds) -> Bounds {
        let corners = [min, min.with_x(max.x), max.with_x(min.x), max];
        Bounds::around(corners.map(|corner| self.to_world(corner)))
    }
}
