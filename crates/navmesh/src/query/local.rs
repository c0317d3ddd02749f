//! Queries about the ground close to a known place.

use std::collections::BTreeSet;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::filter::Filter;
use crate::ids::{Location, PolygonIndex};
use crate::mesh::{Edge, NavMesh, Wall, nearest_in_polygon};
use crate::plane::{nearest_on_segment, positive_zero, tolerance_at};

/// More polygons than an agent has round it. Only a wider query allocates.
const INLINE_POLYGONS: usize = 64;

/// The polygons found so far, in order.
#[derive(Default)]
struct VisitedPolygons {
    first: ArrayVec<PolygonIndex, INLINE_POLYGONS>,
    rest: Vec<PolygonIndex>,
    rest_sorted: BTreeSet<PolygonIndex>,
}

impl VisitedPolygons {
    #[inline]
    fn add(&mut self, polygon: PolygonIndex) {
        if !self.first.contains(&polygon)
            && self.first.try_push(polygon).is_err()
            && self.rest_sorted.insert(polygon)
        {
            self.rest.push(polygon);
        }
    }

    #[inline]
    fn nth(&self, index: usize) -> Option<PolygonIndex> {
        if index < INLINE_POLYGONS {
            self.first.get(index)
        } else {
            self.rest.get(index - INLINE_POLYGONS)
        }
        .copied()
    }
}

impl NavMesh {
    /// Visits the polygons that connect to `start` within a circle, and the walls that touch the
    /// circle.
    #[inline]
    pub(super) fn visit_in_circle(
        &self,
        start: PolygonIndex,
        (centre, radius): (Vec2, f32),
        filter: &Filter,
        mut on_polygon: impl FnMut(PolygonIndex),
        mut on_wall: impl FnMut(&Edge),
    ) {
        let mut found = VisitedPolygons::default();
        found.add(start);
        let mut next = 0;
        while let Some(polygon) = found.nth(next) {
            next += 1;
            on_polygon(polygon);
            for edge in self.tiles.edges(polygon) {
                let nearest = nearest_on_segment(edge.start, edge.end, centre);
                if nearest.xz().distance_squared(centre) > radius * radius {
                    continue;
                }
                if self.allows_step(filter, edge) {
                    found.add(edge.beyond);
                } else {
                    on_wall(edge);
                }
            }
        }
    }

    /// Takes a short step towards a point, sliding along any wall in the way, and returns where
    /// it ends on the ground. `None` if `from` is stale or a point is not finite.
    #[doc(alias("move_along_surface"))]
    pub fn slide(&self, from: Location, to: Vec3, filter: &Filter) -> Option<Location> {
        let start = self.start_polygon(from, to)?;
        let target = to.xz();
        if let Some(end) = self.tiles.locate_inside(start, target) {
            return Some(end);
        }
        let open = |edge: &Edge| self.allows_step(filter, edge);
        let stop = self
            .tiles
            .raycast(start, [from.position.xz(), target], open, |_| {});
        // Sliding can only end within the circle whose diameter is the rest of the step.
        let radius = 0.5 * stop.point.distance(target) + 2.0 * tolerance_at(target);
        let circle = (stop.point.midpoint(target), radius);
        let mut best = (f32::INFINITY, stop.polygon, stop.point);
        let consider = |polygon| {
            let point = nearest_in_polygon(self.tiles.edges(polygon), target);
            if point.distance_squared(target) < best.0 {
                best = (point.distance_squared(target), polygon, point);
            }
        };
        self.visit_in_circle(stop.polygon, circle, filter, consider, |_| {});
        Some(self.tiles.locate(best.1, best.2))
    }

    /// Reports each wall within `radius` on the same floor, the edges of excluded ground
    /// included. Returns how many there were, or `None` if `at` is stale.
    #[doc(alias("wall_segments"))]
    pub fn walls_near(
        &self,
        at: Location,
        radius: f32,
        filter: &Filter,
        mut visit: impl FnMut(Wall),
    ) -> Option<usize> {
        let start = self.tiles.resolve_location(at)?;
        let mut count = 0;
        let on_wall = |edge: &Edge| {
            count += 1;
            visit(Wall {
                start: edge.start,
                end: edge.end,
            });
        };
        self.visit_in_circle(
            start,
            (at.position.xz(), radius.max(0.0)),
            filter,
            |_| {},
            on_wall,
        );
        Some(count)
    }

    /// The distance to the nearest wall, or `radius` if that is less. `None` if `at` is stale.
    #[doc(alias("distance_to_wall"))]
    pub fn clearance(&self, at: Location, radius: f32, filter: &Filter) -> Option<f32> {
        let centre = at.position.xz();
        let mut least = positive_zero(radius);
        self.walls_near(at, radius, filter, |wall| {
            least = least.min(
                nearest_on_segment(wall.start, wall.end, centre)
                    .xz()
                    .distance(centre),
            );
        })?;
        Some(least)
    }
}
