//! From a point in space to a place on the mesh.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Filter;
use crate::mesh::{Bounds, Edge, Location, NavMesh, PolygonIndex, PolygonRef, Tiles};
use crate::plane::{leftness, nearest_on_segment, rounding_at};

/// Keeps a point absurdly far from the origin from reaching absurdly far.
const MOST_ROUNDING: f32 = 0.25;

/// How far from a point to look for the mesh: an upright cylinder round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Reach {
    /// Metres sideways. By default 0.5.
    pub horizontal: f32,
    /// Metres up or down. By default 1.5.
    pub vertical: f32,
}

impl Default for Reach {
    fn default() -> Self {
        Self::new(0.5, 1.5)
    }
}

impl Reach {
    /// Any distance.
    pub const ANYWHERE: Self = Self::new(f32::INFINITY, f32::INFINITY);

    /// So many metres sideways, and so many up or down.
    pub const fn new(horizontal: f32, vertical: f32) -> Self {
        Self {
            horizontal,
            vertical,
        }
    }

    /// Widened so that a point on an edge finds the mesh even with a reach of zero.
    pub(crate) fn with_rounding(self, point: Vec3) -> Self {
        let rounding = rounding_at(point.xz()).min(MOST_ROUNDING);
        Self::new(self.horizontal + rounding, self.vertical + rounding)
    }
}

/// The point of a polygon that is nearest to `point`, seen from above.
#[inline]
pub(super) fn nearest_in_polygon(edges: &[Edge], point: Vec2) -> Vec2 {
    let outside =
        |edge: &Edge| leftness((edge.end - edge.start).xz(), point - edge.start.xz()) < 0.0;
    if !edges.iter().any(outside) {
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
    pub(crate) fn nearest(
        &self,
        point: Vec3,
        reach: Reach,
        accepts: impl Fn(PolygonIndex) -> bool,
    ) -> Option<Location> {
        if !(point.is_finite() && reach.horizontal >= 0.0 && reach.vertical >= 0.0) {
            return None;
        }
        let reach = reach.with_rounding(point);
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
            rank: (f32::INFINITY, f32::INFINITY, 0),
            location: None,
        };
        self.visit_around(point.xz(), reach.horizontal, |slot, tile| {
            tile.ground
                .tree
                .search(&mut best, promising, |best, polygon| {
                    let index = PolygonIndex { slot, polygon };
                    if !accepts(index) {
                        return;
                    }
                    let found =
                        self.locate(index, nearest_in_polygon(tile.edges(polygon), point.xz()));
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

impl NavMesh {
    /// The place on the mesh that is nearest to a point, if there is one within reach.
    pub fn nearest(&self, point: Vec3, reach: Reach, filter: &Filter) -> Option<Location> {
        self.tiles.nearest(point, reach, |index| {
            self.allows_area(filter, self.tiles.area(index))
        })
    }

    /// The place nearest to a point among those that a path from `from` can reach, if there is
    /// one within reach and `from` is not stale.
    pub fn nearest_reachable(
        &self,
        from: Location,
        point: Vec3,
        reach: Reach,
        filter: &Filter,
    ) -> Option<Location> {
        let from = self.tiles.resolve_location(from)?;
        self.with_reachable(from, filter, |reachable| {
            self.tiles.nearest(point, reach, reachable)
        })
    }

    /// The height of the floor straight above or below a point, within `vertical` metres.
    pub fn height_at(&self, point: Vec3, vertical: f32) -> Option<f32> {
        let found = self
            .tiles
            .nearest(point, Reach::new(0.0, vertical), |_| true)?;
        Some(found.position.y)
    }

    /// The place in a known polygon that is nearest to a point, seen from above: the quick way
    /// to the height of the ground. `None` if the reference is stale or the point not finite.
    #[inline]
    pub fn nearest_in(&self, polygon: PolygonRef, point: Vec3) -> Option<Location> {
        let index = self.tiles.resolve_location(Location {
            position: point,
            polygon,
        })?;
        Some(self.tiles.locate(
            index,
            nearest_in_polygon(self.tiles.edges(index), point.xz()),
        ))
    }
}
