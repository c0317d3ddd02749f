//! The watertight pieces of a level.

use glam::IVec3;
use petgraph::unionfind::UnionFind;

use super::soup::{Role, Soup};
use crate::sort_key;

/// A box along the axes.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: IVec3,
    pub max: IVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = IVec3>) -> Self {
        let (mut min, mut max) = (IVec3::MAX, IVec3::MIN);
        for point in points {
            (min, max) = (min.min(point), max.max(point));
        }
        Self { min, max }
    }

    pub fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }
}

/// A watertight piece.
pub(super) struct Piece {
    pub triangles: Vec<u32>,
    /// The other winding of those that are two-sided.
    pub backs: Vec<u32>,
    pub bounds: Bounds,
    /// Positive if its faces point outward.
    pub volume: i128,
}

impl Piece {
    fn new(triangles: &[u32], soup: Soup) -> Self {
        let corners = || triangles.iter().map(|&triangle| soup.corners(triangle));
        Self {
            triangles: triangles.to_vec(),
            backs: Vec::new(),
            bounds: Bounds::around(corners().flatten()),
            volume: corners().map(|it| cone_volume(it, IVec3::ZERO)).sum(),
        }
    }

    pub fn assign(&self, role: Role, roles: &mut [Role]) {
        for &triangle in &self.triangles {
            roles[triangle as usize] = role;
        }
    }
}

/// Six times the volume between a triangle and a point, positive if the point is behind it.
pub(super) fn cone_volume(corners: [IVec3; 3], apex: IVec3) -> i128 {
    let [a, b, c] = corners.map(|corner| (corner - apex).as_i64vec3());
    let across = b.cross(c);
    (0..3)
        .map(|axis| i128::from(a[axis]) * i128::from(across[axis]))
        .sum()
}

/// Maps each vertex to the first one at the same position.
pub(super) fn weld(vertices: &[IVec3]) -> Vec<u32> {
    let keys = vertices.iter().enumerate();
    let mut keys: Vec<u128> = keys
        .map(|(index, &at)| sort_key::of_point(at, index as u32))
        .collect();
    let mut welded = vec![0; vertices.len()];
    for same in sort_key::groups(&mut keys) {
        for &key in same {
            welded[sort_key::index(key) as usize] = sort_key::index(same[0]);
        }
    }
    welded
}

/// One side of one triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// Its two vertices, the lesser first.
    pub ends: u64,
    /// The place of its triangle among those given.
    pub owner: u32,
    /// 1 if it runs from the lesser vertex, and otherwise -1.
    pub direction: i32,
}

/// In order of their ends.
pub(super) fn edges_of(triangles: &[u32], indices: &[[u32; 3]], soup: Soup) -> Vec<Edge> {
    // A counting sort by the lesser vertex leaves only the few edges of each vertex to compare.
    let sides = |triangle: u32| {
        let [a, b, c] = indices[triangle as usize];
        [(a, b), (b, c), (c, a)]
    };
    let mut places = vec![0; soup.vertices.len()];
    for &triangle in triangles {
        for (from, to) in sides(triangle) {
            places[from.min(to) as usize] += usize::from(from != to);
        }
    }
    let mut count = 0;
    for place in &mut places {
        count += std::mem::replace(place, count);
    }
    let mut edges = vec![Edge::default(); count];
    for (&triangle, owner) in triangles.iter().zip(0..) {
        for (from, to) in sides(triangle) {
            if from != to {
                let place = &mut places[from.min(to) as usize];
                edges[*place] = Edge {
                    ends: u64::from(from.min(to)) << 32 | u64::from(from.max(to)),
                    owner,
                    direction: if from < to { 1 } else { -1 },
                };
                *place += 1;
            }
        }
    }
    let mut start = 0;
    for end in places {
        edges[start..end].sort_unstable_by_key(|edge| edge.ends);
        start = end;
    }
    edges
}

/// Removes from `open` the pieces that have a volume, and in which every edge is walked as often
/// one way as the other.
pub(super) fn take_closed(open: &mut Vec<u32>, indices: &[[u32; 3]], soup: Soup) -> Vec<Piece> {
    let mut sets = UnionFind::<u32>::new(open.len());
    let mut leaks = Vec::new();
    for uses in edges_of(open, indices, soup).chunk_by(|a, b| a.ends == b.ends) {
        for other in &uses[1..] {
            sets.union(uses[0].owner, other.owner);
        }
        if uses.iter().map(|edge| edge.direction).sum::<i32>() != 0 {
            leaks.push(uses[0].owner);
        }
    }
    let set_of = sets.into_labeling();
    let mut stays_open = vec![false; open.len()];
    for owner in leaks {
        stays_open[set_of[owner as usize] as usize] = true;
    }
    let mut members: Vec<(u32, u32)> = (set_of.iter().copied().zip(open.iter().copied()))
        .filter(|&(set, _)| !stays_open[set as usize])
        .collect();
    members.sort_unstable();
    let mut closed = Vec::new();
    for set in members.chunk_by(|a, b| a.0 == b.0) {
        let triangles: Vec<u32> = set.iter().map(|member| member.1).collect();
        match Piece::new(&triangles, soup) {
            Piece { volume: 0, .. } => stays_open[set[0].0 as usize] = true,
            piece => closed.push(piece),
        }
    }
    let mut sets = set_of.into_iter();
    open.retain(|_| sets.next().is_some_and(|set| stays_open[set as usize]));
    closed
}
