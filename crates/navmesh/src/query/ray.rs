//! Straight lines along the surface.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Filter;
use crate::mesh::{Edge, Location, NavMesh, PolygonIndex, Tiles, Wall};
use crate::plane::{leftness, rounding_at};

/// How far a straight walk got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it ended: above or below the target, or at the wall.
    pub end: Location,
    /// How much of the way it went, from 0 to 1.
    pub fraction: f32,
    /// What stopped it, if anything did.
    pub wall: Option<Wall>,
}

/// Where a line stopped.
pub(super) struct Stop<'a> {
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

impl Tiles {
    /// Follows a line through the edges that are `open`, and reports each that it crosses.
    #[inline]
    pub(super) fn trace<'a>(
        &'a self,
        mut polygon: PolygonIndex,
        [from, to]: [Vec2; 2],
        open: impl Fn(&Edge) -> bool,
        mut cross: impl FnMut(&'a Edge),
    ) -> Stop<'a> {
        let direction = to - from;
        let whole = direction.length_squared();
        // A line that runs along a wall or through a corner must not be stopped by rounding.
        let slack = rounding_at(from) * whole.sqrt();
        loop {
            let mut best: Option<Exit> = None;
            let edges = self.edges(polygon);
            let mut right = leftness(direction, edges[0].start.xz() - from);
            for edge in edges {
                let left = leftness(direction, edge.end.xz() - from);
                if right <= slack && left >= -slack && left > right {
                    let share = (right / (right - left)).clamp(0.0, 1.0);
                    let offset = (edge.end - edge.start).xz() * share;
                    let along = (edge.start.xz() - from + offset).dot(direction);
                    if along >= whole - slack {
                        return Stop {
                            polygon,
                            point: to,
                            fraction: 1.0,
                            wall: None,
                        };
                    }
                    let point = edge.start.xz() + offset;
                    let exit = Exit {
                        edge,
                        point,
                        along,
                        open: open(edge),
                    };
                    if best.is_none_or(|best| (exit.open, exit.along) > (best.open, best.along)) {
                        best = Some(exit);
                    }
                }
                right = left;
            }
            match best {
                Some(exit) if exit.open => {
                    cross(exit.edge);
                    polygon = exit.edge.beyond;
                }
                Some(Exit {
                    edge, point, along, ..
                }) => {
                    let fraction = (along / whole).max(0.0);
                    return Stop {
                        polygon,
                        point,
                        fraction,
                        wall: Some(edge),
                    };
                }
                None => return self.stop_beside(polygon, [from, to]),
            }
        }
    }

    /// For a line that has no length, or that misses the polygon it was said to start in.
    #[cold]
    fn stop_beside(&self, polygon: PolygonIndex, [from, to]: [Vec2; 2]) -> Stop<'_> {
        let edges = self.edges(polygon);
        let point = super::nearest::nearest_in_polygon(edges, from);
        if point.distance(to) <= rounding_at(to) {
            return Stop {
                polygon,
                point,
                fraction: 1.0,
                wall: None,
            };
        }
        let depth = |edge: &Edge| {
            leftness(
                (edge.end - edge.start).xz().normalize_or_zero(),
                to - edge.start.xz(),
            )
        };
        let wall = edges.iter().min_by(|a, b| depth(a).total_cmp(&depth(b)));
        Stop {
            polygon,
            point,
            fraction: 0.0,
            wall,
        }
    }
}

impl NavMesh {
    /// Walks straight towards a point, seen from above, until it gets there or meets a wall.
    ///
    /// The walk stays on the floor that it starts on, so compare heights to learn whether it
    /// ended at the target or under it. `None` if `from` is stale or a point is not finite.
    pub fn ray(&self, from: Location, to: Vec3, filter: &Filter) -> Option<Ray> {
        let start = self
            .tiles
            .resolve_location(from)
            .filter(|_| to.is_finite())?;
        let open = |edge: &Edge| self.allows_crossing(filter, edge);
        let stop = self
            .tiles
            .trace(start, [from.position.xz(), to.xz()], open, |_| {});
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
