//! The default geometry: triangles under parry3d's bounding volume trees.

use std::cell::Cell;
use std::sync::{Arc, Weak};

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};
use parry3d::query::{self, Ray, RayCast, ShapeCastOptions};
use parry3d::shape::Triangle;

use super::skyline::Skyline;
use super::wide_tree::{Segment, WideTree};
use super::{Channels, Geometry, Probe, Solid};
use crate::crowd::PlatformPose;

/// Triangles that come and go together: the level, a chunk or an obstacle.
#[derive(Debug)]
pub(crate) struct Collider {
    faces: Vec<(Triangle, Channels)>,
    tree: Bvh,
    wide_tree: WideTree,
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
            wide_tree: WideTree::new(&tree),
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

    /// Whether a ray hits any blocking triangle.
    #[inline]
    fn blocks(&self, from: Vec3, to: Vec3, on: Channels) -> bool {
        // The skyline clears a short ray in open air sooner than any tree does.
        let is_short = from.distance_squared(to) <= SHORT_RAY * SHORT_RAY;
        let is_above = |skyline: &Skyline| is_short && skyline.is_below_line(from, to);
        !self.skyline.as_ref().is_some_and(is_above) && self.is_hit(from, to, on)
    }

    #[inline(never)]
    fn is_hit(&self, from: Vec3, to: Vec3, on: Channels) -> bool {
        let ray = Ray::new(from, to - from);
        self.wide_tree.any(&Segment::new(from, to), |face| {
            let face = self.blocking(face, on);
            face.is_some_and(|face| face.cast_local_ray(&ray, 1.0, true).is_some())
        })
    }

    fn blocking(&self, face: u32, channels: Channels) -> Option<&Triangle> {
        let (triangle, blocks) = &self.faces[face as usize];
        blocks.intersects(channels).then_some(triangle)
    }
}

/// Every collider of a world, each at an index. Answers depend neither on the indices nor on the
/// shape of the tree, so one that was edited gives the same bits as one that was built afresh.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    colliders: Vec<Option<Arc<Collider>>>,
    tree: Bvh,
    /// The platforms, which are few, and are not in the tree since they move in every step.
    moving: Vec<(Arc<Collider>, PlatformPose)>,
}

impl Colliders {
    pub fn new(indexed: impl IntoIterator<Item = (usize, Arc<Collider>)>) -> Self {
        let mut all = Self::default();
        let leaves: Vec<_> = indexed
            .into_iter()
            .filter_map(|(index, collider)| Some((index, all.store(index, collider)?)))
            .collect();
        if leaves.len() > 2 {
            all.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else {
            // parry's bulk build takes one or two leaves to have the indices 0 and 1.
            for (index, bounds) in leaves {
                all.tree.insert(bounds, index as u32);
            }
        }
        all
    }

    /// Replaces or removes one collider, at a cost that hardly depends on how many there are.
    pub fn set(&mut self, index: usize, collider: Option<Arc<Collider>>) {
        if self
            .colliders
            .get_mut(index)
            .and_then(Option::take)
            .is_some()
        {
            self.tree.remove(index as u32);
        }
        if let Some(bounds) = collider.and_then(|collider| self.store(index, collider)) {
            self.tree.insert(bounds, index as u32);
        }
    }

    /// Returns its bounds, unless it has no faces and so is left out.
    fn store(&mut self, index: usize, collider: Arc<Collider>) -> Option<Aabb> {
        let bounds = (!collider.faces.is_empty()).then(|| collider.tree.root_aabb())?;
        if self.colliders.len() <= index {
            self.colliders.resize(index + 1, None);
        }
        self.colliders[index] = Some(collider);
        Some(bounds)
    }

    /// The colliders whose bounds meet a rectangle, seen from above, in order of address.
    pub fn over(&self, min: Vec2, max: Vec2) -> Vec<Weak<Collider>> {
        let corner = |flat: Vec2, height| Vec3::new(flat.x, height, flat.y);
        let bounds = Aabb::new(corner(min, f32::MIN), corner(max, f32::MAX));
        let mut found = Vec::new();
        leaves_meeting(&self.tree, &bounds, |index| {
            found.extend(self.colliders[index as usize].as_ref().map(Arc::downgrade));
        });
        found.sort_by_key(Weak::as_ptr);
        found
    }

    fn leaf(&self, index: u32) -> &Collider {
        let collider = self.colliders[index as usize].as_ref();
        collider.expect("every leaf of the tree has a collider")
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
            self.leaf(index).near(bounds, on, |face| {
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

/// A ray goes on looking for this fraction of its length past a hit. That is far more than rounding
/// can move a hit, so of two that nearly tie the same one wins whichever is found first.
const TIE_MARGIN: f32 = 1e-3;

impl Colliders {
    pub fn set_moving(&mut self, moving: impl IntoIterator<Item = (Arc<Collider>, PlatformPose)>) {
        self.moving.clear();
        self.moving.extend(moving);
    }

    pub fn has_moving(&self) -> bool {
        !self.moving.is_empty()
    }

    /// As [`first`](Self::first), with the platforms' triangles too.
    fn first_of_all(
        &self,
        bounds: &Aabb,
        on: Channels,
        share: impl Fn(&Triangle) -> Option<f32>,
    ) -> Option<f32> {
        let mut first = self.first(bounds, on, &share);
        for (collider, pose) in &self.moving {
            let local = Aabb::from_points(bounds.vertices().map(|corner| pose.to_local(corner)));
            collider.near(&local, on, |face| {
                let [a, b, c] = [face.a, face.b, face.c].map(|corner| pose.to_world(corner));
                first = share(&Triangle::new(a, b, c))
                    .into_iter()
                    .chain(first)
                    .reduce(f32::min);
            });
        }
        first
    }

    /// Whether a ray hits any collider but the platforms.
    fn any_blocks(&self, from: Vec3, to: Vec3, on: Channels) -> bool {
        let bounds = Aabb::new(from.min(to), from.max(to));
        let is_short = from.distance_squared(to) <= SHORT_RAY * SHORT_RAY;
        let segment = Segment::new(from, to);
        let mut is_blocked = false;
        self.tree.traverse(|node| {
            if !node.aabb().intersects(&bounds) || !(is_short || segment.meets(&node.aabb())) {
                return TraversalAction::Prune;
            }
            let collider = node.leaf_data().map(|index| self.leaf(index));
            is_blocked = collider.is_some_and(|collider| collider.blocks(from, to, on));
            match is_blocked {
                true => TraversalAction::EarlyExit,
                false => TraversalAction::Continue,
            }
        });
        is_blocked
    }

    fn platform_ray(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        let on_platforms = self.moving.iter().filter_map(|(collider, pose)| {
            let [from, to] = [from, to].map(|point| pose.to_local(point));
            let ray = Ray::new(from, to - from);
            let hit = |face, _| {
                collider
                    .blocking(face, probe.channels)?
                    .cast_local_ray(&ray, 1.0, true)
            };
            Some(collider.tree.cast_ray(&ray, 1.0, hit)?.1)
        });
        on_platforms.reduce(f32::min)
    }

    /// A ray that takes no notice of the platforms.
    pub fn fixed_ray(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        let ray = Ray::new(from, to - from);
        let hit = |triangle: &Triangle| triangle.cast_local_ray(&ray, 1.0, true);
        if ray.dir.length_squared() <= SHORT_RAY * SHORT_RAY {
            let bounds = Aabb::new(from.min(to), from.max(to));
            return self.first(&bounds, probe.channels, hit);
        }
        let first = Cell::new(None);
        self.tree.cast_ray(&ray, 1.0, |index, _| {
            let collider = self.leaf(index);
            let face = |face, _| hit(collider.blocking(face, probe.channels)?);
            let (_, fraction) = collider.tree.cast_ray(&ray, 1.0, face)?;
            first.set(Some(
                first
                    .get()
                    .map_or(fraction, |first: f32| first.min(fraction)),
            ));
            Some(fraction + TIE_MARGIN)
        });
        first.get()
    }
}

impl Geometry for Colliders {
    fn ray(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        let hits = [
            self.platform_ray(from, to, probe),
            self.fixed_ray(from, to, probe),
        ];
        hits.into_iter().flatten().reduce(f32::min)
    }

    fn is_blocked(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> bool {
        let is_blocked = match &self.colliders[..] {
            [Some(only)] => only.blocks(from, to, probe.channels),
            _ => self.any_blocks(from, to, probe.channels),
        };
        is_blocked || (self.has_moving() && self.platform_ray(from, to, probe).is_some())
    }

    fn sweep(&self, solid: Solid, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        solid.with_shape(|shape| {
            let (start, end) = (Pose::from_translation(from), Pose::from_translation(to));
            let bounds = shape.compute_aabb(&start).merged(&shape.compute_aabb(&end));
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let (still, way) = (Pose::IDENTITY, to - from);
            self.first_of_all(&bounds, probe.channels, |face| {
                let hit = query::cast_shapes(&start, way, shape, &still, Vec3::ZERO, face, options);
                Some(hit.ok()??.time_of_impact)
            })
        })
    }

    fn overlaps(&self, solid: Solid, center: Vec3, probe: Probe<'_>) -> bool {
        solid.with_shape(|shape| {
            let pose = Pose::from_translation(center);
            let bounds = shape.compute_aabb(&pose);
            let first = self.first_of_all(&bounds, probe.channels, |face| {
                let test = query::intersection_test(&pose, shape, &Pose::IDENTITY, face);
                test.ok()?.intersecting.then_some(0.0)
            });
            first.is_some()
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A wall across the X axis, on a coarse grid so that many lie in one plane.
    fn wall(x: u8, z: u8) -> Arc<Collider> {
        let foot = Vec3::new(f32::from(x) * 1.3, 0.0, f32::from(z));
        let face = [
            foot - Vec3::Z * 2.0,
            foot + Vec3::Z * 2.0,
            foot + Vec3::Y * 3.0,
        ];
        Arc::new(Collider::new([(face, Channels::all())]))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn edited_colliders_answer_as_fresh_ones(
            edits in prop::collection::vec((0..12_usize, prop::option::of((0..8_u8, 0..8_u8))), 1..40),
        ) {
            let (mut edited, mut walls) = (Colliders::default(), vec![None; 12]);
            for (index, place) in edits {
                walls[index] = place.map(|(x, z)| wall(x, z));
                edited.set(index, walls[index].clone());
                let present = walls.iter().enumerate();
                let fresh = Colliders::new(present.filter_map(|(at, wall)| Some((at, wall.clone()?))));
                for (z, length) in (0..8_u8).flat_map(|z| [(z, 6.0), (z, 30.0)]) {
                    let from = Vec3::new(-1.0, 0.5, f32::from(z));
                    let to = from + Vec3::new(length, 0.1, 0.7);
                    let probe = Probe::new(Channels::SIGHT, &[]);
                    prop_assert_eq!(edited.ray(from, to, probe), fresh.ray(from, to, probe));
                    prop_assert_eq!(edited.is_blocked(from, to, probe), fresh.ray(from, to, probe).is_some());
                }
            }
        }
    }
}
