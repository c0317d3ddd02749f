//! Finds the watertight pieces of a level, so that nothing inside them is taken for a floor.

use glam::IVec3;
use petgraph::unionfind::UnionFind;

/// A watertight piece.
struct Shell {
    triangles: Vec<u32>,
    min: IVec3,
    max: IVec3,
    /// Positive if its faces point outward.
    volume: i128,
}

/// For each triangle, whether it bounds a solid, from outside or around a cavity.
pub(super) fn find(vertices: &[IVec3], triangles: &[[u32; 3]]) -> Vec<bool> {
    // Pieces as authored come first: welding would fuse a crate to a floor that shares its edges.
    // Welding then closes pieces whose vertices an exporter split for their normals.
    let mut open: Vec<u32> = (0..triangles.len() as u32).collect();
    let mut pieces = take_closed(&mut open, triangles, |vertex| vertex);
    let welded = weld(vertices);
    pieces.extend(take_closed(&mut open, triangles, |vertex| {
        welded[vertex as usize]
    }));

    let shells = pieces
        .into_iter()
        .map(|piece| measure(piece, vertices, triangles));
    let (solids, hollows): (Vec<_>, Vec<_>) = shells.partition(|shell| shell.volume > 0);
    // A shell that faces inward is a cavity if a solid surrounds it, and otherwise just a room.
    let cavities = hollows.iter().filter(|hollow| {
        hollow.volume < 0
            && solids
                .iter()
                .any(|solid| solid.min.cmple(hollow.min).all() && solid.max.cmpge(hollow.max).all())
    });
    let mut bounds_solid = vec![false; triangles.len()];
    for &triangle in solids
        .iter()
        .chain(cavities)
        .flat_map(|shell| &shell.triangles)
    {
        bounds_solid[triangle as usize] = true;
    }
    bounds_solid
}

/// For each vertex, one that stands for all in the same place.
fn weld(vertices: &[IVec3]) -> Vec<u32> {
    let mut order: Vec<([i32; 3], u32)> = vertices.iter().map(IVec3::to_array).zip(0..).collect();
    order.sort_unstable();
    let mut welded = vec![0; vertices.len()];
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        for &(_, vertex) in same {
            welded[vertex as usize] = same[0].1;
        }
    }
    welded
}

/// Removes from `open` the pieces in which every edge is walked as often one way as the other.
fn take_closed(
    open: &mut Vec<u32>,
    triangles: &[[u32; 3]],
    identity: impl Fn(u32) -> u32,
) -> Vec<Vec<u32>> {
    let mut edges: Vec<(u64, u32, i32)> = Vec::with_capacity(open.len() * 3);
    for &triangle in open.iter() {
        let [a, b, c] = triangles[triangle as usize].map(&identity);
        for (from, to) in [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(|(from, to)| from != to)
        {
            let ends = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
            edges.push((ends, triangle, if from < to { 1 } else { -1 }));
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    let mut pieces = UnionFind::<u32>::new(triangles.len());
    let mut leaks = Vec::new();
    for uses in edges.chunk_by(|a, b| a.0 == b.0) {
        for other in &uses[1..] {
            pieces.union(uses[0].1, other.1);
        }
        if uses.iter().map(|edge| edge.2).sum::<i32>() != 0 {
            leaks.push(uses[0].1);
        }
    }
    let piece_of = pieces.into_labeling();
    let mut leaky = vec![false; triangles.len()];
    for triangle in leaks {
        leaky[piece_of[triangle as usize] as usize] = true;
    }
    let piece = |triangle: &u32| piece_of[*triangle as usize];
    let mut closed: Vec<u32> = open
        .extract_if(.., |triangle| !leaky[piece(triangle) as usize])
        .collect();
    closed.sort_unstable_by_key(piece);
    closed
        .chunk_by(|a, b| piece(a) == piece(b))
        .map(<[u32]>::to_vec)
        .collect()
}

fn measure(piece: Vec<u32>, vertices: &[IVec3], triangles: &[[u32; 3]]) -> Shell {
    let (mut min, mut max, mut volume) = (IVec3::MAX, IVec3::MIN, 0);
    for &triangle in &piece {
        let [a, b, c] = triangles[triangle as usize].map(|vertex| vertices[vertex as usize]);
        min = min.min(a).min(b).min(c);
        max = max.max(a).max(b).max(c);
        let across = b.as_i64vec3().cross(c.as_i64vec3());
        volume += (0..3)
            .map(|axis| i128::from(a[axis]) * i128::from(across[axis]))
            .sum::<i128>();
    }
    Shell {
        triangles: piece,
        min,
        max,
        volume,
    }
}
