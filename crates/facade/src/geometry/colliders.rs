//! The default geometry: triangles under parry3d's bounding volume trees.

use std::sync::Arc;

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};
use parry3d::query::{self, Ray, RayCast, ShapeCastOptions};
use parry3d::shape::Triangle;

use super::skyline::Skyline;
use super::{Channels, Geometry, Probe, Solid};

/// Triangles that come and go together: the level, a chunk or an obstacle.
#[derive(Debug)]
pub(crate) struct Collider {
    faces: Vec<(Triangle, Channels)>,
    tree: Bvh,
    /// Absent if there are no faces.
    skyline: Option<Skyline>,
}

impl Collider {
    pub fn new(faces: impl IntoIterator<Item = ([Vec3; 3], Channels)>) -> Self {
        let faces: Vec<_> = faces
            .into_iter()
            .filter(|(_, channels)| !channels.is_empty())
            .map(|([a, b, c], channels)| (Triangle::new(a, b, c), channels))
            .filter(|(triangle, _)| triangle.scaled_normal().abs().max_element() > 0.0)
            .filter(|(triangle, _)| triangle.scaled_normal().is_finite())
            .collect();
        let bounds = faces.iter().map(|(triangle, _)| triangle.local_aabb());
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.clone().enumerate());
        let skyline = (!faces.is_empty()).then(|| Skyline::new(tree.root_aabb(), bounds));
        Self {
            faces,
            tree,
            skyline,
        }
    }

    /// Visits the blocking triangles whose bounds meet `bounds`.
    fn near(&self, bounds: &Aabb, on: Channels, mut visit: impl FnMut(&Triangle)) {
        if self
            .skyline
            .as_ref()
            .is_some_and(|skyline| !skyline.is_below(bounds))
        {
            leaves_meeting(&self.tree, bounds, |face| {
                self.blocking(face, on).into_iter().for_each(&mut visit);
            });
        }
    }

    fn blocking(&self, face: u32, channels: Channels) -> Option<&Triangle> {
        let (triangle, blocks) = &self.faces[face as usize];
        blocks.intersects(channels).then_some(triangle)
    }
}

/// Every collider of a world. Answers do not depend on the order of the colliders.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    colliders: Vec<Arc<Collider>>,
    tree: Bvh,
}

impl Colliders {
    pub fn new(colliders: impl IntoIterator<Item = Arc<Collider>>) -> Self {
        let solid = |collider: &Arc<Collider>| !collider.faces.is_empty();
        let colliders: Vec<_> = colliders.into_iter().filter(solid).collect();
        let bounds = colliders.iter().map(|collider| collider.tree.root_aabb());
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
        Self { colliders, tree }
    }

    /// The least `share` of the blocking triangles whose bounds meet `bounds`.
    fn first(
        &self,
        bounds: &Aabb,
        on: Channels,
        share: impl Fn(&Triangle) -> Option<f32>,
    ) -> Option<f32> {
        let mut first = None;
        leaves_meeting(&self.tree, bounds, |index| {
            self.colliders[index as usize].near(bounds, on, |face| {
                // Nothing comes before the start.
                if first != Some(0.0) {
                    first = share(face).into_iter().chain(first).reduce(f32::min);
                }
            });
        });
        first
    }
}

/// The tree's own iterator carries its stack with it, which costs more to move than most searches.
fn leaves_meeting(tree: &Bvh, bounds: &Aabb, mut visit: impl FnMut(u32)) {
    tree.traverse(|node| {
        if !node.aabb().intersects(bounds) {
            return TraversalAction::Prune;
        }
        node.leaf_data().into_iter().for_each(&mut visit);
        TraversalAction::Continue
    });
}

/// Up to this many metres, the box round a ray holds so little that comparing boxes is quicker
/// than casting the ray at each.
const SHORT_RAY: f32 = 12.0;

impl Geometry for Colliders {
    fn ray(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        let ray = Ray::new(from, to - from);
        let hit = |triangle: &Triangle| triangle.cast_local_ray(&ray, 1.0, true);
        if ray.dir.length_squared() <= SHORT_RAY * SHORT_RAY {
            let bounds = Aabb::new(from.min(to), from.max(to));
            return self.first(&bounds, probe.channels, hit);
        }
        let first = self.tree.cast_ray(&ray, 1.0, |index, nearest| {
            let collider = &self.colliders[index as usize];
            let face = |face, _| hit(collider.blocking(face, probe.channels)?);
            Some(collider.tree.cast_ray(&ray, nearest, face)?.1)
        });
        first.map(|(_, share)| share)
    }

    fn sweep(&self, solid: Solid, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        solid.with_shape(|shape| {
            let (start, end) = (Pose::from_translation(from), Pose::from_translation(to));
            let bounds = shape.compute_aabb(&start).merged(&shape.compute_aabb(&end));
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let (still, way) = (Pose::IDENTITY, to - from);
            self.first(&bounds, probe.channels, |face| {
                let hit = query::cast_shapes(&start, way, shape, &still, Vec3::ZERO, face, options);
                Some(hit.ok()??.time_of_impact)
            })
        })
    }

    fn overlaps(&self, solid: Solid, center: Vec3, probe: Probe<'_>) -> bool {
        solid.with_shape(|shape| {
            let pose = Pose::from_translation(center);
            let bounds = shape.compute_aabb(&pose);
            let first = self.first(&bounds, probe.channels, |face| {
                let test = query::intersection_test(&pose, shape, &Pose::IDENTITY, face);
                test.ok()?.intersecting.then_some(0.0)
            });
            first.is_some()
        })
    }
}
