//! Closed pieces with two-sided faces, which come as a triangle of each winding.
//!
//! The two windings cancel, so such a piece has no volume until the outward one is picked.

use glam::{I64Vec3, IVec3};
use petgraph::unionfind::UnionFind;

use super::pieces::{self, Piece, cone_volume, edges_of};
use super::soup::Soup;
use crate::sort_key;

/// The triangles that show a face from its front and, if it is two-sided, from its back.
struct Face {
    front: u32,
    back: Option<u32>,
}

/// Removes from `open` the pieces that are closed once each face keeps only its outward side.
pub(super) fn take_closed(open: &mut Vec<u32>, indices: &[[u32; 3]], soup: Soup) -> Vec<Piece> {
    let faces = pair_up(open, indices);
    if faces.iter().all(|face| face.back.is_none()) {
        return Vec::new();
    }
    let sides = face_outward(&faces, indices, soup);
    let mut outward: Vec<u32> = sides.iter().map(|face| face.front).collect();
    let mut closed = pieces::take_closed(&mut outward, indices, soup);
    let mut back_of = vec![None; indices.len()];
    for face in sides {
        back_of[face.front as usize] = face.back;
    }
    let mut is_taken = vec![false; indices.len()];
    for piece in &mut closed {
        let backs = piece.triangles.iter();
        piece.backs = backs.filter_map(|&it| back_of[it as usize]).collect();
        for &triangle in piece.triangles.iter().chain(&piece.backs) {
            is_taken[triangle as usize] = true;
        }
    }
    open.retain(|&triangle| !is_taken[triangle as usize]);
    closed
}

/// Where two pieces abut, each has the face between them. It is inside both, and is left out.
fn pair_up(triangles: &[u32], indices: &[[u32; 3]]) -> Vec<Face> {
    /// Set in the index of a triangle whose corners, from the least, are in rising order.
    const RISING: u32 = 1 << 31;
    let key = |&triangle: &u32| {
        let [a, b, c] = indices[triangle as usize];
        let is_rising = u8::from(a < b) + u8::from(b < c) + u8::from(c < a) == 2;
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let sorted = [least, a ^ b ^ c ^ least ^ most, most];
        sort_key::of_triple(sorted, triangle | if is_rising { RISING } else { 0 })
    };
    let mut keys: Vec<u128> = triangles.iter().map(key).collect();
    let triangle = |key: u128| sort_key::index(key) & !RISING;
    let mut faces = Vec::with_capacity(keys.len());
    for same in sort_key::groups(&mut keys) {
        let (falling, rising) =
            same.split_at(same.partition_point(|&it| sort_key::index(it) < RISING));
        let pairs = falling.len().min(rising.len());
        if pairs % 2 == 1 {
            faces.push(Face {
                front: triangle(rising[0]),
                back: Some(triangle(falling[0])),
            });
        }
        for &single in falling[pairs..].iter().chain(&rising[pairs..]) {
            faces.push(Face {
                front: triangle(single),
                back: None,
            });
        }
    }
    faces
}

/// The same faces, with the two-sided ones flipped so that each connected patch faces outward.
fn face_outward(faces: &[Face], indices: &[[u32; 3]], soup: Soup) -> Vec<Face> {
    // Side `2 * n` is the front of face `n`, and the next is its back.
    let mut patches = UnionFind::<u32>::new(2 * faces.len());
    let fronts: Vec<u32> = faces.iter().map(|face| face.front).collect();
    let edges = edges_of(&fronts, indices, soup);
    for uses in edges.chunk_by(|a, b| a.ends == b.ends) {
        if let [a, b] = uses {
            let turned = u32::from(a.direction == b.direction);
            patches.union(2 * a.owner, 2 * b.owner + turned);
            patches.union(2 * a.owner + 1, 2 * b.owner + 1 - turned);
        }
    }
    let patch_of = patches.into_labeling();
    let patches_of = |face: usize| [0, 1].map(|side| patch_of[2 * face + side] as usize);

    let mut sums = vec![(I64Vec3::ZERO, 0); patch_of.len()];
    for (index, face) in faces.iter().enumerate() {
        let corners = soup.corners(face.front).map(|corner| corner.as_i64vec3());
        for patch in patches_of(index) {
            sums[patch].0 += corners.iter().sum::<I64Vec3>();
            sums[patch].1 += 3;
        }
    }
    let mut volumes = vec![0; patch_of.len()];
    for (index, face) in faces.iter().enumerate() {
        let [front, back] = patches_of(index);
        let center: IVec3 = (sums[front].0 / sums[front].1).as_ivec3();
        let volume = cone_volume(soup.corners(face.front), center);
        volumes[front] += volume;
        volumes[back] -= volume;
    }
    let turn = |(index, face): (usize, &Face)| match face.back {
        Some(back) if volumes[patches_of(index)[0]] < 0 => Face {
            front: back,
            back: Some(face.front),
        },
        _ => Face { ..*face },
    };
    faces.iter().enumerate().map(turn).collect()
}
