//! Stage 10: triangles are merged into convex polygons, across their longest edges first.

use super::layers::Layer;
use super::plane::Plane;
use super::point::{MAX_CORNERS, Point, Polygon};
use super::triangulate::HalfEdge;
use crate::bake::heightfield::NONE;
use crate::bake::plan::Plan;

pub(super) fn merge(edges: &[HalfEdge], layer: &Layer, plan: &Plan) -> Vec<Polygon> {
    let around =
        |turn: usize| (0..edges.len()).map(move |edge| edge - edge % 3 + (edge + turn) % 3);
    let (mut next, mut previous): (Vec<usize>, Vec<usize>) =
        (around(1).collect(), around(2).collect());
    let mut is_used = vec![false; edges.len()];

    let mut corners = Vec::with_capacity(2 * MAX_CORNERS);
    for edge in inner_edges(edges) {
        let twin = edges[edge].twin as usize;
        let stays_convex = |leaving: usize, arriving: usize| {
            let [a, b, c] =
                [previous[leaving], leaving, next[next[arriving]]].map(|edge| edges[edge].from.at);
            let turn = (b - a).perp_dot(c - b);
            turn > 0 || turn == 0 && (b - a).dot(c - b) > 0
        };
        if !stays_convex(edge, twin) || !stays_convex(twin, edge) {
            continue;
        }
        corners.clear();
        for first in [edge, twin] {
            let mut other = next[first];
            while other != first {
                corners.push(edges[other].from);
                other = next[other];
            }
        }
        if corners.len() > MAX_CORNERS || !layer.is_flat && !is_even(&corners, plan) {
            continue;
        }
        for (leaving, arriving) in [(edge, twin), (twin, edge)] {
            let (before, after) = (previous[leaving], next[arriving]);
            (next[before], previous[after]) = (after, before);
            is_used[leaving] = true;
        }
    }

    let mut polygons = Vec::with_capacity(edges.len() / 6 + 1);
    for first in 0..edges.len() {
        if !is_used[first] {
            ring(&next, first).for_each(|edge| is_used[edge] = true);
            polygons.push(Polygon {
                corners: ring(&next, first).map(|edge| edges[edge].from).collect(),
                area: edges[first].area,
            });
        }
    }
    polygons
}

/// One of each pair of twins, the longest first.
fn inner_edges(edges: &[HalfEdge]) -> impl Iterator<Item = usize> {
    let mut inner: Vec<(u32, u32)> = Vec::with_capacity(edges.len() / 2);
    for (edge, index) in edges.iter().zip(0..) {
        if edge.twin != NONE && index < edge.twin {
            let length = edge
                .from
                .at
                .distance_squared(edges[edge.twin as usize].from.at);
            inner.push((!length as u32, index));
        }
    }
    inner.sort_unstable();
    inner.into_iter().map(|(_, edge)| edge as usize)
}

fn ring(next: &[usize], first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), move |&edge| {
        Some(next[edge]).filter(|&edge| edge != first)
    })
}

/// Whether the corners are near enough to one plane that the polygon still follows the ground.
fn is_even(corners: &[Point], plan: &Plan) -> bool {
    let plane = Plane::through(corners);
    corners
        .iter()
        .all(|&corner| plane.distance(corner) <= plan.max_height_error as f32 / 2.0)
}
