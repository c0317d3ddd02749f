//! Triangulates a face by ear clipping, which also handles concave faces.

use glam::{DVec2, DVec3, Vec3};

/// Appends `face.len() - 2` triangles with the face's winding. A convex face becomes a fan.
pub(crate) fn triangulate(vertices: &[Vec3], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    if let [a, b, c] = *face {
        triangles.push([a, b, c]);
        return;
    }
    let mut ring = flatten(vertices, face);
    let mut tip = 1;
    while ring.len() > 3 {
        let count = ring.len();
        let Some(ear) = (tip..tip + count)
            .map(|at| at % count)
            .find(|&at| is_ear(&ring, at))
        else {
            // The rest has no area or crosses itself, so there is no right answer.
            break;
        };
        triangles.push(around(&ring, ear).map(|corner| corner.vertex));
        ring.remove(ear);
        tip = ear;
    }
    triangles.extend(
        ring[1..]
            .windows(2)
            .map(|pair| [ring[0].vertex, pair[0].vertex, pair[1].vertex]),
    );
}

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    point: DVec2,
}

/// The face seen along the axis nearest its normal, from the side where it runs counter-clockwise.
fn flatten(vertices: &[Vec3], face: &[u32]) -> Vec<Corner> {
    let origin = vertices[face[0] as usize].as_dvec3();
    let offset = |vertex: u32| vertices[vertex as usize].as_dvec3() - origin;
    let normal: DVec3 = face
        .windows(2)
        .map(|edge| offset(edge[0]).cross(offset(edge[1])))
        .sum();
    let axis = normal.abs().max_position();
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let (u, v) = if normal[axis] < 0.0 { (v, u) } else { (u, v) };
    face.iter()
        .map(|&vertex| Corner {
            vertex,
            point: DVec2::new(offset(vertex)[u], offset(vertex)[v]),
        })
        .collect()
}

fn around(ring: &[Corner], tip: usize) -> [Corner; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(tip + step) % ring.len()])
}

fn is_ear(ring: &[Corner], tip: usize) -> bool {
    let [a, b, c] = around(ring, tip).map(|corner| corner.point);
    let side = |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from);
    // A face that reaches a hole through a slit repeats two corners, and those block no ear.
    let blocks = |point: DVec2| {
        side(c, a, point) >= 0.0
            && side(a, b, point) >= 0.0
            && side(b, c, point) >= 0.0
            && ![a, b, c].contains(&point)
    };
    // A repeated corner is clipped as an empty triangle. It would otherwise block its neighbours'
    // ears.
    a == b || (side(a, b, c) > 0.0 && !ring.iter().any(|corner| blocks(corner.point)))
}
