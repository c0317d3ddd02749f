//! Raycasts along the surface.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::filter::Filter;
use crate::ids::{Location, PolygonIndex};
use crate::mesh::{Edge, NavMesh, Tiles, Wall, nearest_in_polygon};
use crate::plane::{cross_2d, nearest_on_segment, positive_zero, tolerance_at};

/// The result of a raycast along the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("RaycastHit"))]
pub struct Ray {
    /// Where it ended: above or below the target, or at the wall.
    pub end: Location,
    /// How much of the way it went, from 0 to 1.
    pub fraction: f32,
    /// What stopped it, if anything did.
    pub wall: Option<Wall>,
}

/// Where a line stopped.
pub(super) struct RayHit<'a> {
    pub polygon: PolygonIndex,
    pub point: Vec2,
    pub fraction: f32,
    pub wall: Option<&'a Edge>,
}

/// Where a line leaves a polygon.
#[derive(Clone, Copy)]
struct Exit<'a> {
    edge: &'a Edge,
    point: Vec2,
    /// The fraction of the line, times its length squared.
    along: f32,
    open: bool,
}

struct Line {
    from: Vec2,
    direction: Vec2,
    /// The rounding of a point, times the length. A line that runs along a wall or through a
    /// corner must not be stopped by it.
    slack: f32,
}

impl Line {
    /// The edge by which the line would leave a polygon. At a corner there are two, and an open
    /// one is preferred unless the line has ended by then.
    #[inline]
    fn exit<'a>(&self, edges: &'a [Edge], open: &impl Fn(&Edge) -> bool) -> Option<Exit<'a>> {
        let Self {
            from,
            direction,
            slack,
        } = *self;
        let mut best: Option<Exit> = None;
        let mut right = cross_2d(direction, edges[0].start.xz() - from);
        for edge in edges {
            let left = cross_2d(direction, edge.end.xz() - from);
            if right <= slack && left >= -slack && left > right {
                let offset =
                    (edge.end - edge.start).xz() * (right / (right - left)).clamp(0.0, 1.0);
                let along = (edge.start.xz() - from + offset).dot(direction);
                let exit = Exit {
                    edge,
                    point: edge.start.xz() + offset,
                    along,
                    open: open(edge),
                };
                if self.ends_before(&exit) {
                    return Some(exit);
                }
                if best.is_none_or(|best| (exit.open, exit.along) > (best.open, best.along)) {
                    best = Some(exit);
                }
            }
            right = left;
        }
        best
    }

    #[inline]
    fn ends_before(&self, exit: &Exit) -> bool {
        exit.along >= self.direction.length_squared() - self.slack
    }
}

impl Tiles {
    /// Follows a line through the edges that are `open`, and reports each that it crosses.
    #[inline]
    pub(super) fn raycast<'a>(
        &'a self,
        mut polygon: PolygonIndex,
        [from, to]: [Vec2; 2],
        open: impl Fn(&Edge) -> bool,
        mut cross: impl FnMut(&'a Edge),
    ) -> RayHit<'a> {
        let direction = to - from;
        let line = Line {
            from,
            direction,
            slack: tolerance_at(from) * direction.length(),
        };
        // Among slivers, rounding could make the walk loop. Brent's cycle detection catches that.
        let (mut steps, mut marked) = (0_u32, PolygonIndex::NONE);
        loop {
            let circled = polygon == marked;
            steps += 1;
            if steps.is_power_of_two() {
                marked = polygon;
            }
            let Some(exit) = line.exit(self.edges(polygon), &open).filter(|_| !circled) else {
                return self.stop_beside(polygon, [from, to]);
            };
            // A short line along a wall may cross it at once, and still end on it but for rounding.
            let on_wall = || {
                nearest_on_segment(exit.edge.start, exit.edge.end, to)
                    .xz()
                    .distance(to)
                    <= tolerance_at(to)
            };
            if line.ends_before(&exit) || (!exit.open && on_wall()) {
                return RayHit {
                    polygon,
                    point: to,
                    fraction: 1.0,
                    wall: None,
                };
            }
            if exit.open {
                cross(exit.edge);
                polygon = exit.edge.beyond;
                continue;
            }
            let goes_on = |edge: &Edge| {
                let next = line.exit(self.edges(edge.beyond), &open);
                next.is_some_and(|next| next.along > exit.along + line.slack)
            };
            let detour = self.round_corner(polygon, exit, &open);
            let Some(last) = detour.clone().position(goes_on) else {
                let fraction = positive_zero(exit.along / direction.length_squared()).max(0.0);
                return RayHit {
                    polygon,
                    point: exit.point,
                    fraction,
                    wall: Some(exit.edge),
                };
            };

            for edge in detour.take(last + 1) {
                cross(edge);
                polygon = edge.beyond;
            }
        }
    }

    /// If a line meets a wall at its very end, the open edges that lead round that corner.
    fn round_corner<'a>(
        &'a self,
        polygon: PolygonIndex,
        exit: Exit,
        open: &impl Fn(&Edge) -> bool,
    ) -> impl Iterator<Item = &'a Edge> + Clone {
        let ends = |edge: &Edge| [edge.start.xz(), edge.end.xz()];
        let wall = ends(exit.edge);
        let side = wall
            .iter()
            .position(|end| end.distance(exit.point) <= tolerance_at(exit.point));
        let onward = move |from: PolygonIndex| {
            let side = side?;
            let edge = self
                .edges(from)
                .iter()
                .find(|edge| ends(edge)[1 - side] == wall[side])?;
            (open(edge) && edge.beyond != polygon).then_some(edge)
        };
        std::iter::successors(onward(polygon), move |edge| onward(edge.beyond))
    }

    /// For a line that has no length, or that misses the polygon it was said to start in.
    #[cold]
    fn stop_beside(&self, polygon: PolygonIndex, [from, to]: [Vec2; 2]) -> RayHit<'_> {
        let edges = self.edges(polygon);
        let point = nearest_in_polygon(edges, from);
        if point.distance(to) <= tolerance_at(to) {
            return RayHit {
                polygon,
                point,
                fraction: 1.0,
                wall: None,
            };
        }
        let depth = |edge: &Edge| {
            cross_2d(
                (edge.end - edge.start).xz().normalize_or_zero(),
                to - edge.start.xz(),
            )
        };
        let wall = edges.iter().min_by(|a, b| depth(a).total_cmp(&depth(b)));
        RayHit {
            polygon,
            point,
            fraction: 0.0,
            wall,
        }
    }
}

impl NavMesh {
    /// The polygon to start in, if the way is short enough for its square to be finite.
    #[inline]
    pub(super) fn start_polygon(&self, from: Location, to: Vec3) -> Option<PolygonIndex> {
        self.tiles
            .resolve(from.polygon)
            .filter(|_| from.position.distance_squared(to).is_finite())
    }

    /// Whether a straight walk towards a point meets a door that is not open, before any wall.
    pub fn is_door_between(&self, from: Location, to: Vec3) -> bool {
        /// The point may lie on the doorway's edge, or this many metres within it.
        const TOLERANCE: f32 = 0.03;
        let Some(start) = self.start_polygon(from, to) else {
            return false;
        };
        let open =
            |edge: &Edge| edge.beyond.exists() && !self.is_shut(edge.beyond, edge.area_beyond);
        let line = [from.position.xz(), to.xz()];
        let stop = self.tiles.raycast(start, line, open, |_| {});
        stop.wall.is_some_and(|edge| edge.beyond.exists())
            && stop.point.distance(to.xz()) > TOLERANCE
    }

    /// Walks straight towards a point, seen from above, until it gets there or meets a wall.
    ///
    /// The walk stays on the floor that it starts on, so compare heights to learn whether it
    /// ended at the target or under it. `None` if `from` is stale or a point is not finite.
    #[doc(alias("raycast", "NavigationRaycast"))]
    pub fn ray(&self, from: Location, to: Vec3, filter: &Filter) -> Option<Ray> {
        let start = self.start_polygon(from, to)?;
        if let Some(end) = self.tiles.locate_inside(start, to.xz()) {
            return Some(Ray {
                end,
                fraction: 1.0,
                wall: None,
            });
        }
        let open = |edge: &Edge| self.allows_crossing(filter, edge);
        let stop = self
            .tiles
            .raycast(start, [from.position.xz(), to.xz()], open, |_| {});
        Some(Ray {
            end: self.tiles.locate(stop.polygon, stop.point),
            fraction: stop.fraction,
            wall: stop.wall.map(|edge| Wall {
                start: edge.start,
                end: edge.end,
            }),
        })
    }
}
