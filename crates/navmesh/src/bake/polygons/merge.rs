//! Stage 10: triangles are merged into convex polygons, across their longest edges first.

use std::cmp::Reverse;

use super::detail::Plane;
use super::layers::Layer;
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

    let mut inner: Vec<(usize, usize)> = (0..edges.len())
        .filter(|&edge| edges[edge].twin != NONE && edge < edges[edge].twin as usize)
        .map(|edge| (edge, edges[edge].twin as usize))
        .collect();
    inner.sort_by_key(|&(edge, twin)| {
        Reverse(edges[edge].from.at.distance_squared(edges[twin].from.at))
    });

    let mut corners = Vec::new();
    for (edge, twin) in inner {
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
        corners.extend(
            ring(&next, edge)
                .skip(1)
                .chain(ring(&next, twin).skip(1))
                .map(|edge| edges[edge].from),
        );
        if corners.len() > MAX_CORNERS || !layer.is_flat && !is_even(&corners, plan) {
            continue;
        }
        for (leaving, arriving) in [(edge, twin), (twin, edge)] {
            let (before, after) = (previous[leaving], next[arriving]);
            (next[before], previous[after]) = (after, before);
            is_used[leaving] = true;
        }
    }

    let mut polygons = Vec::new();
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
