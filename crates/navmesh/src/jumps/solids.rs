//! What a jump can hit: the triangles and obstacles around one tile.

use glam::Vec3;

use super::frame::Frame;
use crate::bake::{Face, Plan};
use crate::mesh::{Bounds, BoundsTree};
use crate::tile_cache::TileSources;

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub bounds: Bounds,
    pub is_walkable: bool,
}

impl Triangle {
    #[inline]
    fn new(corners: [Vec3; 3], is_walkable: bool) -> Self {
        Self {
            corners,
            bounds: Bounds::around(corners),
            is_walkable,
        }
    }
}

pub(super) struct Solids {
    /// The triangles are relative to this, which keeps them precise far from the world's origin.
    origin: Vec3,
    triangles: Vec<Triangle>,
    tree: BoundsTree,
}

impl Solids {
    pub fn new(sources: &TileSources, plan: &Plan) -> Self {
        let corner = sources.tile.mesh.coordinates.as_vec2() * plan.tile_size;
        let origin = Vec3::new(corner.x, 0.0, corner.y);
        let relative = |point: glam::DVec3| (point - origin.as_dvec3()).as_vec3();
        let level = sources.tile.facets.iter().map(|facet| {
            let corners = facet.corners.map(|it| relative(plan.unsnap(it)));
            Triangle::new(corners, matches!(facet.face, Face::Walkable(_)))
        });
        let obstacles = sources.edits.iter().flat_map(|edit| edit.obstacle_faces());
        let obstacles = obstacles.map(|corners| Triangle::new(corners.map(relative), false));
        let triangles: Vec<Triangle> = level.chain(obstacles).collect();
        Self {
            origin,
            tree: BoundsTree::new(triangles.iter().map(|triangle| triangle.bounds)),
            triangles,
        }
    }

    /// Replaces `found` with the triangles near a box of the frame, in its coordinates.
    pub fn gather(&self, frame: Frame, within: Bounds, found: &mut Vec<Triangle>) {
        let frame = frame.relative_to(self.origin);
        let around = frame.bounds_in_world(within);
        found.clear();
        let wanted = |_: &Vec<Triangle>, bounds: &Bounds| bounds.overlaps(&around);
        self.tree.search(found, wanted, |found, index| {
            let triangle = &self.triangles[index as usize];
            let corners = triangle.corners.map(|corner| frame.to_local(corner));
            let local = Triangle::new(corners, triangle.is_walkable);
            if local.bounds.overlaps(&within) {
                found.push(local);
            }
        });
    }
}
