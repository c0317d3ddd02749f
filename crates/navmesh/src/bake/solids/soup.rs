//! A level as a triangle soup, and the role that each triangle can have in it.

use glam::IVec3;

/// What a triangle is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// An open surface, or a room that faces inward.
    Surface,
    /// The outer surface of a solid, or that of a cavity in it.
    Solid,
    /// The outside of a sky box, or of another shell around the level.
    Enclosure,
}

/// Indexed triangles, in the grid's units.
#[derive(Clone, Copy)]
pub(crate) struct Soup<'a> {
    pub vertices: &'a [IVec3],
    pub triangles: &'a [[u32; 3]],
}

impl Soup<'_> {
    pub(super) fn corners(self, triangle: u32) -> [IVec3; 3] {
        self.triangles[triangle as usize].map(|vertex| self.vertices[vertex as usize])
    }
}
