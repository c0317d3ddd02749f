//! What a search for a path returns.

use glam::{Vec3, Vec3Swizzles};

use crate::filter::Filter;
use crate::ids::{LinkId, Location, PolygonRef};
use crate::link::LinkKind;
use crate::mesh::NavMesh;

/// The outcome of asking for a path.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias("PathResult"))]
pub enum Route {
    /// A path all the way.
    Complete(Path),
    /// A path to the nearest point that can be reached.
    Partial {
        /// The path.
        path: Path,
        /// The distance from its end to the goal, in metres.
        short_by: f32,
    },
    /// No path.
    Absent(NoPath),
}

impl Route {
    /// The path, whether complete or partial.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Complete(path) | Self::Partial { path, .. } => Some(path),
            Self::Absent(_) => None,
        }
    }

    /// The path, if it is complete.
    pub fn complete(self) -> Option<Path> {
        match self {
            Self::Complete(path) => Some(path),
            _ => None,
        }
    }

    /// The search nodes expanded to find this out, to be charged to a budget.
    pub fn expansions(&self) -> u32 {
        self.path().map_or(0, Path::expansions)
    }
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum NoPath {
    /// There is no mesh within reach of the start.
    #[error("there is no mesh near the start")]
    StartOffMesh,
    /// There is no mesh within reach of the goal.
    #[error("there is no mesh near the goal")]
    GoalOffMesh,
    /// The filter excludes the ground at the start.
    #[error("the filter excludes the ground at the start")]
    StartExcluded,
    /// A location is in a tile that has been rebuilt since, or is not finite.
    #[error("a location is stale; find it again with `nearest`")]
    Stale,
    /// Nothing that the filter allows connects the two.
    #[error("the goal cannot be reached from the start")]
    Unreachable,
}

/// The cost and length of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("PathCost"))]
pub struct Travel {
    /// As [`Path::cost`].
    pub cost: f32,
    /// As [`Path::length`].
    pub length: f32,
}

/// A link on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PathLink {
    /// Which link.
    pub id: LinkId,
    /// How it is crossed.
    pub kind: LinkKind,
}

/// The start of a path, a turn, an end of a link, or the end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Waypoint {
    /// Where it is, on the ground.
    pub position: Vec3,
    /// An index into [`Path::polygons`], of a polygon that it lies in or on the edge of.
    pub polygon_index: u32,
    /// The link that leads from here to the next waypoint, unless that is a walk.
    pub link: Option<PathLink>,
}

/// The opening between two polygons of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Portal {
    /// Its end on the walker's left.
    pub left: Vec3,
    /// Its end on the walker's right.
    pub right: Vec3,
    /// The link, if it is one. Both ends are then its entrance.
    pub link: Option<PathLink>,
}

impl Portal {
    /// Metres from end to end, seen from above.
    pub fn width(&self) -> f32 {
        self.left.xz().distance(self.right.xz())
    }
}

/// A straightened path over the mesh, with the polygons and portals that it passes.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    waypoints: Vec<Waypoint>,
    polygons: Vec<PolygonRef>,
    portals: Vec<Portal>,
    travel: Travel,
    expansions: u32,
}

impl Path {
    pub(super) fn new(
        waypoints: Vec<Waypoint>,
        polygons: Vec<PolygonRef>,
        portals: Vec<Portal>,
        travel: Travel,
        expansions: u32,
    ) -> Self {
        Self {
            waypoints,
            polygons,
            portals,
            travel,
            expansions,
        }
    }

    /// The start, the turns and the end: always two or more.
    pub fn waypoints(&self) -> &[Waypoint] {
        &self.waypoints
    }

    /// The positions of the waypoints.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = Vec3> + ExactSizeIterator + Clone {
        self.waypoints.iter().map(|waypoint| waypoint.position)
    }

    /// The polygons from start to end: always one or more.
    pub fn polygons(&self) -> &[PolygonRef] {
        &self.polygons
    }

    /// Portal `i` leads from polygon `i` to the next.
    pub fn portals(&self) -> &[Portal] {
        &self.portals
    }

    /// The links that it takes, in order.
    pub fn links(&self) -> impl Iterator<Item = PathLink> {
        self.waypoints.iter().filter_map(|waypoint| waypoint.link)
    }

    /// Where it ends.
    pub fn end(&self) -> Location {
        Location {
            position: self.waypoints[self.waypoints.len() - 1].position,
            polygon: self.polygons[self.polygons.len() - 1],
        }
    }

    /// The sum of the straight distances between waypoints, in metres.
    pub fn length(&self) -> f32 {
        self.travel.length
    }

    /// Each stretch's length times the cost of its ground, plus the costs of links and of entering.
    pub fn cost(&self) -> f32 {
        self.travel.cost
    }

    /// The search nodes expanded to find it: none for a straight line.
    pub fn expansions(&self) -> u32 {
        self.expansions
    }
}

impl NavMesh {
    /// Whether a path can still be walked from its polygon `from_index` on: no tile under it was
    /// rebuilt, its links are still on, and the filter passes all of it.
    ///
    /// The answer can change only when [`Self::revision`] does.
    #[doc(alias("is_path_valid"))]
    pub fn is_intact(&self, path: &Path, from_index: usize, filter: &Filter) -> bool {
        let mut links = path
            .portals
            .iter()
            .skip(from_index)
            .filter_map(|portal| portal.link);
        path.polygons
            .iter()
            .skip(from_index)
            .all(|&polygon| self.is_passable(polygon, filter))
            && links.all(|link| self.is_link_passable(link.id, filter))
    }

    /// Whether a reference still names a polygon, and the filter passes it.
    pub fn is_passable(&self, polygon: PolygonRef, filter: &Filter) -> bool {
        self.tiles
            .resolve(polygon)
            .is_some_and(|it| self.allows_path_in(filter, it))
    }

    /// Whether a link still exists, is attached and on, and the filter passes it.
    pub fn is_link_passable(&self, id: LinkId, filter: &Filter) -> bool {
        self.link(id).is_some_and(|status| {
            status.is_attached() && (0..2).any(|side| filter.allows_link(status, side))
        })
    }
}
