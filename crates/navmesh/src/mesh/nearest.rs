//! Finds the polygon that is nearest to a point.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::bounds_tree::Bounds;
use super::join::Edge;
use super::tiles::Tiles;
use crate::ids::{Location, PolygonIndex};
use crate::plane::{cross_2d, nearest_on_segment};
use crate::reach::Reach;

/// Whether a point is in a polygon or on its outline, seen from above.
#[inline]
fn contains(edges: &[Edge], point: Vec2) -> bool {
    let is_outside =
        |edge: &Edge| cross_2d((edge.end - edge.start).xz(), point - edge.start.xz()) < 0.0;
    !edges.iter().any(is_outside)
}

/// The point of a polygon that is nearest to `point`, seen from above.
#[inline]
pub(crate) fn nearest_in_polygon(edges: &[Edge], point: Vec2) -> Vec2 {
    if contains(edges, point) {
        return point;
    }
    let mut best = (f32::INFINITY, edges[0].start.xz());
    for edge in edges {
        let nearest = nearest_on_segment(edge.start, edge.end, point).xz();
        if nearest.distance_squared(point) < best.0 {
            best = (nearest.distance_squared(point), nearest);
        }
    }
    best.1
}

/// The best place so far. Lower ranks are better: distance squared, height, polygon.
struct Best {
    rank: (f32, f32, u32),
    location: Option<Location>,
}

impl Tiles {
    /// The place at `xz` in this polygon, if it is in it.
    #[inline]
    pub(crate) fn locate_inside(&self, index: PolygonIndex, xz: Vec2) -> Option<Location> {
        contains(self.edges(index), xz).then(|| self.locate(index, xz))
    }

    pub(crate) fn nearest(
        &self,
        point: Vec3,
        reach: Reach,
        accepts: impl Fn(PolygonIndex) -> bool,
    ) -> Option<Location> {
        if !(point.is_finite() && reach.horizontal >= 0.0 && reach.vertical >= 0.0) {
            return None;
        }
        // Most points are over their polygon, and a search for that alone opens far fewer boxes.
        let underfoot = Reach::new(0.0, reach.vertical);
        self.nearest_within(point, underfoot, 0.0, &accepts)
            .or_else(|| self.nearest_within(point, reach, f32::INFINITY, &accepts))
    }

    /// `limit` is the greatest distance squared that counts.
    fn nearest_within(
        &self,
        point: Vec3,
        reach: Reach,
        limit: f32,
        accepts: &impl Fn(PolygonIndex) -> bool,
    ) -> Option<Location> {
        let reach = reach.with_tolerance(point);
        // Heights within a step count as level, so that a point over a slope drops straight down.
        let distance_of = |gap: Vec3| {
            let (sideways, rise) = (gap.xz().length_squared(), (gap.y - self.climb).max(0.0));
            (sideways <= reach.horizontal * reach.horizontal && gap.y <= reach.vertical)
                .then_some(sideways + rise * rise)
        };
        let promising = |best: &Best, bounds: &Bounds| {
            distance_of(bounds.gap_to(point)).is_some_and(|distance| distance <= best.rank.0)
        };
        let mut best = Best {
            rank: (limit, f32::INFINITY, 0),
            location: None,
        };
        self.visit_around(point.xz(), reach.horizontal, |slot, tile| {
            tile.topology
                .tree
                .search(&mut best, promising, |best, polygon| {
                    let index = PolygonIndex { slot, polygon };
                    if !accepts(index) {
                        return;
                    }
                    let nearest = nearest_in_polygon(tile.edges(polygon), point.xz());
                    // The height is the most expensive part, and can only add to the distance.
                    let sideways = nearest.distance_squared(point.xz());
                    if sideways > best.rank.0 || sideways > reach.horizontal * reach.horizontal {
                        return;
                    }
                    let found = self.locate(index, nearest);
                    let gap = (found.position - point).abs();
                    let rank = distance_of(gap).map(|distance| (distance, gap.y, polygon));
                    if let Some(rank) = rank.filter(|rank| *rank < best.rank) {
                        *best = Best {
                            rank,
                            location: Some(found),
                        };
                    }
                });
        });
        best.location
    }
}
