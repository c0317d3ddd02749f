//! A bounding volume hierarchy over the polygons or the triangles of one tile.

use glam::Vec3;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let boxes = points.into_iter().map(|min| Self { min, max: min });
        boxes.fold(Self::EMPTY, Self::union)
    }

    /// Larger by so much towards the negative axes, and towards the positive ones.
    #[inline]
    pub fn grown(self, below: Vec3, above: Vec3) -> Self {
        Self {
            min: self.min - below,
            max: self.max + above,
        }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// How far a point is outside the box, along each axis.
    #[inline]
    pub fn gap_to(&self, point: Vec3) -> Vec3 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    /// The nodes in this subtree, itself included, which follow it in the list.
    size: u32,
    /// Only used in a leaf.
    item: u32,
}

#[derive(Debug)]
pub(crate) struct BoundsTree {
    nodes: Vec<Node>,
}

impl BoundsTree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut leaves: Vec<Node> = boxes
            .zip(0..)
            .map(|(bounds, item)| Node {
                bounds,
                size: 1,
                item,
            })
            .collect();
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * leaves.len()),
        };
        tree.add(&mut leaves);
        tree
    }

    fn add(&mut self, leaves: &mut [Node]) {
        if leaves.len() <= 1 {
            self.nodes.extend_from_slice(leaves);
            return;
        }
        let bounds = leaves
            .iter()
            .fold(Bounds::EMPTY, |all, leaf| all.union(leaf.bounds));
        self.nodes.push(Node {
            bounds,
            size: 2 * leaves.len() as u32 - 1,
            item: 0,
        });
        let axis = (bounds.max - bounds.min).max_position();
        let centre = |leaf: &Node| leaf.bounds.min[axis] + leaf.bounds.max[axis];
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |a, b| {
            centre(a).total_cmp(&centre(b)).then(a.item.cmp(&b.item))
        });
        let (low, high) = leaves.split_at_mut(half);
        self.add(low);
        self.add(high);
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Visits the items whose boxes pass `wanted`. The test may tighten as `visit` updates `state`.
    #[inline]
    pub fn search<S>(
        &self,
        state: &mut S,
        wanted: impl Fn(&S, &Bounds) -> bool,
        mut visit: impl FnMut(&mut S, u32),
    ) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if !wanted(state, &node.bounds) {
                next += node.size as usize;
                continue;
            }
            if node.size == 1 {
                visit(state, node.item);
            }
            next += 1;
        }
    }
}
