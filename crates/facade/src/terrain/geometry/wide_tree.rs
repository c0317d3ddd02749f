//! A bounding volume tree with four children to a node, for rays that stop at any hit. It tests a
//! node's four boxes at once, and is half as deep as the binary tree that it is made from.

use glam::{Vec3, Vec4};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhNodeIndex, TraversalAction};
use smallvec::SmallVec;

/// Boxes grow by this fraction of their distance from the origin, plus a hundred metres, so that
/// rounding never rules out a leaf that the ray hits.
const PADDING: f32 = 2e-6;

/// A ray's direction is inverted to at most this, so that no product with it is NaN.
const STEEPEST: f32 = 1e30;

/// A ray of limited length, ready to be tested against boxes.
pub(super) struct Segment {
    origin: Vec3,
    inverse: Vec3,
}

impl Segment {
    pub fn new(from: Vec3, to: Vec3) -> Self {
        let inverse = (to - from).map(|length| length.recip().clamp(-STEEPEST, STEEPEST));
        Self {
            origin: from,
            inverse,
        }
    }

    pub fn meets(&self, bounds: &Aabb) -> bool {
        let [one, other] = padded(bounds).map(|corner| (corner - self.origin) * self.inverse);
        one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
    }

    /// A bit for each child whose box it meets.
    #[inline]
    fn children_met(&self, node: &Node) -> u32 {
        let (mut enters, mut leaves) = (Vec4::ZERO, Vec4::ONE);
        for axis in 0..3 {
            let one = (node.mins[axis] - self.origin[axis]) * self.inverse[axis];
            let other = (node.maxs[axis] - self.origin[axis]) * self.inverse[axis];
            (enters, leaves) = (enters.max(one.min(other)), leaves.min(one.max(other)));
        }
        enters.cmple(leaves).bitmask()
    }
}

fn padded(bounds: &Aabb) -> [Vec3; 2] {
    let margin = PADDING * (bounds.mins.abs().max(bounds.maxs.abs()).max_element() + 100.0);
    [bounds.mins - margin, bounds.maxs + margin]
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// For each axis, a lane for each child.
    mins: [Vec4; 3],
    maxs: [Vec4; 3],
    /// The data of a leaf, or the index of a node.
    children: [u32; 4],
    /// A bit for each child that is a leaf, and for each that is a node.
    leaves: u32,
    branches: u32,
}

/// A node of the binary tree.
#[derive(Clone, Copy)]
struct Subtree {
    index: BvhNodeIndex,
    bounds: Aabb,
    leaf: Option<u32>,
}

/// The children of a node of the binary tree, or of its root.
fn children(tree: &Bvh, parent: Option<BvhNodeIndex>) -> SmallVec<[Subtree; 4]> {
    let mut found = SmallVec::new();
    tree.traverse_indexed(parent, |node, index| {
        if parent.is_some_and(|parent| parent.0 == index.0) {
            return TraversalAction::Continue;
        }
        found.push(Subtree {
            index,
            bounds: node.aabb(),
            leaf: node.leaf_data(),
        });
        TraversalAction::Prune
    });
    found
}

/// Up to four descendants that hold all of a node's leaves. The largest boxes are opened first.
fn descendants(tree: &Bvh, parent: Option<BvhNodeIndex>) -> SmallVec<[Subtree; 4]> {
    let mut found = children(tree, parent);
    while found.len() < 4 {
        let size = |at: usize| found[at].bounds.extents().length_squared();
        let branches = (0..found.len()).filter(|&at| found[at].leaf.is_none());
        let Some(largest) = branches.max_by(|&a, &b| size(a).total_cmp(&size(b))) else {
            break;
        };
        let opened = found.swap_remove(largest);
        found.extend(children(tree, Some(opened.index)));
    }
    found
}

#[derive(Debug)]
pub(super) struct WideTree(Vec<Node>);

impl WideTree {
    pub fn new(tree: &Bvh) -> Self {
        let (mut nodes, mut pending) = (vec![Node::default()], vec![(0, None)]);
        while let Some((at, parent)) = pending.pop() {
            let mut node = Node::default();
            for (lane, child) in descendants(tree, parent).into_iter().enumerate() {
                let [min, max] = padded(&child.bounds);
                for axis in 0..3 {
                    (node.mins[axis][lane], node.maxs[axis][lane]) = (min[axis], max[axis]);
                }
                if let Some(data) = child.leaf {
                    node.leaves |= 1 << lane;
                    node.children[lane] = data;
                } else {
                    node.branches |= 1 << lane;
                    node.children[lane] = nodes.len() as u32;
                    pending.push((nodes.len(), Some(child.index)));
                    nodes.push(Node::default());
                }
            }
            nodes[at] = node;
        }
        nodes.shrink_to_fit();
        Self(nodes)
    }

    /// Whether `is_hit` holds for any of the leaves whose boxes a segment meets.
    pub fn any(&self, segment: &Segment, is_hit: impl Fn(u32) -> bool) -> bool {
        let (mut node, mut pending) = (&self.0[0], SmallVec::<[u32; 32]>::new());
        loop {
            let met = segment.children_met(node);
            let (mut leaves, mut branches) = (met & node.leaves, met & node.branches);
            while leaves != 0 {
                if is_hit(node.children[leaves.trailing_zeros() as usize]) {
                    return true;
                }
                leaves &= leaves - 1;
            }
            while branches != 0 {
                pending.push(node.children[branches.trailing_zeros() as usize]);
                branches &= branches - 1;
            }
            match pending.pop() {
                Some(next) => node = &self.0[next as usize],
                None => return false,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use parry3d::partitioning::BvhBuildStrategy;
    use parry3d::query::{PointQuery, Ray, RayCast};
    use parry3d::shape::Triangle;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// On a coarse grid, so that many faces are level or upright, and many rays graze them.
    fn any_point() -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(0..5_u8).prop_map(|point| Vec3::from(point.map(f32::from)) * 1.7)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_finds_every_face_that_a_ray_hits(
            faces in prop::collection::vec(prop::array::uniform3(any_point()), 0..40),
            rays in prop::collection::vec((any_point(), any_point()), 12),
        ) {
            let faces: Vec<_> = faces.into_iter().map(|[a, b, c]| Triangle::new(a, b, c)).collect();
            let bounds = faces.iter().map(Triangle::local_aabb).enumerate();
            let tree = WideTree::new(&Bvh::from_iter(BvhBuildStrategy::Binned, bounds));
            for (from, to) in rays {
                let (ray, segment) = (Ray::new(from, to - from), Segment::new(from, to));
                for (index, face) in (0..).zip(&faces) {
                    // For a ray that starts in a face's plane, parry can report a hit off the face.
                    let hit = face.cast_local_ray(&ray, 1.0, true).map(|time| ray.point_at(time));
                    if hit.is_some_and(|hit| face.distance_to_local_point(hit, true) < 1e-4) {
                        prop_assert!(tree.any(&segment, |leaf| leaf == index));
                        prop_assert!(segment.meets(&face.local_aabb()));
                    }
                }
            }
        }
    }
}
