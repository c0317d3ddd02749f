//! Lets a crowd walk on navmeshes.
//!
//! ```
//! use skirmish::adapters::crowd_navmesh::NavSurface;
//! use skirmish::crowd::{AgentSettings, Crowd, Status};
//! use skirmish::glam::Vec3;
//! use skirmish::navmesh::{Area, Prebuilt};
//!
//! let corners = [(0.0, 0.0), (0.0, 10.0), (10.0, 10.0), (10.0, 0.0)];
//! let floor = Prebuilt::new(corners.map(|(x, z)| Vec3::new(x, 0.0, z)).to_vec());
//! let mesh = floor.with_faces([[0, 1, 2, 3]], Area(0)).build()?;
//!
//! let mut crowd = Crowd::default();
//! let guard = crowd.add(Vec3::new(1.0, 0.0, 1.0), AgentSettings::default())?;
//! crowd.move_to(guard, Vec3::new(9.0, 0.0, 9.0))?;
//! for _ in 0..150 {
//!     crowd.step(&NavSurface::single(&mesh), 1.0 / 30.0);
//! }
//! assert_eq!(crowd.agent(guard).unwrap().status(), Status::Arrived);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Borrow;

use glam::{Vec3, Vec3Swizzles};
use skirmish_crowd::{Crossing, Layer, RouteEnd, RouteSearch, Spot, Surface, Wall, Waypoint};
use skirmish_navmesh::{Area, Filter, LinkId, Location, NavMesh, PolygonRef, Reach, Route};

static PASS_ALL: Filter = Filter::new();

/// The ground is looked for at least this many metres above and below a point.
const MIN_VERTICAL_REACH: f32 = 2.0;
/// The cost of the ground under a shortcut is checked this often, in metres.
const COST_STRIDE: f32 = 0.25;

/// Meshes and filters, borrowed for a step. An agent's [`Layer`] indexes both lists.
///
/// An agent whose mesh is not in the list is off the surface. A filter that is not in the list
/// passes everything, so the list may be empty. `M` is `NavMesh`, or anything that borrows as
/// one, such as `Arc<NavMesh>`.
#[derive(Debug)]
pub struct NavSurface<'a, M = NavMesh> {
    meshes: &'a [M],
    filters: &'a [Filter],
}

impl<'a> NavSurface<'a> {
    /// One mesh, all of it walkable at one cost.
    pub fn single(mesh: &'a NavMesh) -> Self {
        Self::new(std::slice::from_ref(mesh), &[])
    }
}

impl<'a, M: Borrow<NavMesh>> NavSurface<'a, M> {
    /// Several meshes, as for several sizes of agent, and several filters.
    ///
    /// Keep both lists the same from step to step: agents notice changes to a mesh, but not a
    /// mesh or filter that is swapped for another.
    pub fn new(meshes: &'a [M], filters: &'a [Filter]) -> Self {
        Self { meshes, filters }
    }

    #[inline]
    fn resolve(&self, layer: Layer) -> Option<(&'a NavMesh, &'a Filter)> {
        let mesh = self.meshes.get(usize::from(layer.mesh))?.borrow();
        Some((
            mesh,
            self.filters
                .get(usize::from(layer.filter))
                .unwrap_or(&PASS_ALL),
        ))
    }
}

/// The link that an agent is crossing, for looking up its kind with [`NavMesh::link`].
pub fn link_of(crossing: Crossing) -> LinkId {
    LinkId::from_bits(crossing.link)
}

#[inline]
fn spot_of(location: Location) -> Spot {
    Spot {
        position: location.position,
        cell: location.polygon.to_bits(),
    }
}

#[inline]
fn location_of(spot: Spot) -> Location {
    Location {
        position: spot.position,
        polygon: PolygonRef::from_bits(spot.cell),
    }
}

/// Whether a straight walk meets only the cheapest kind of ground and pays to enter none, so that
/// no detour can pay.
fn is_cheapest(mesh: &NavMesh, filter: &Filter, from: Location, to: Vec3) -> bool {
    let first = mesh.polygon(from.polygon).map(|polygon| polygon.area());
    let is_free = |area: Area| Some(area) == first || filter.entry_cost(area) == 0.0;
    let costs = (0..=u8::MAX).map(|area| filter.cost(Area(area)));
    let lowest = costs.fold(f32::INFINITY, f32::min);
    let strides = (from.position.xz().distance(to.xz()) / COST_STRIDE)
        .ceil()
        .max(1.0);
    let mut at = from;
    (1..=strides as u32).all(|stride| {
        let next = from.position.lerp(to, stride as f32 / strides);
        at = mesh.ray(at, next, filter).map_or(at, |ray| ray.end);
        mesh.polygon(at.polygon)
            .is_some_and(|it| filter.cost(it.area()) <= lowest && is_free(it.area()))
    })
}

impl<M: Borrow<NavMesh> + Sync> Surface for NavSurface<'_, M> {
    fn locate(&self, layer: Layer, point: Vec3, range: f32) -> Option<Spot> {
        let (mesh, filter) = self.resolve(layer)?;
        mesh.nearest(
            point,
            Reach::new(range, range.max(MIN_VERTICAL_REACH)),
            filter,
        )
        .map(spot_of)
    }

    #[inline]
    fn slide(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        let end = self
            .resolve(layer)
            .and_then(|(mesh, filter)| mesh.slide(location_of(from), to, filter));
        end.map_or(from, spot_of)
    }

    fn cast(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        let ray = self
            .resolve(layer)
            .and_then(|(mesh, filter)| mesh.ray(location_of(from), to, filter));
        ray.map_or(from, |ray| spot_of(ray.end))
    }

    fn walls(&self, layer: Layer, around: Spot, range: f32, visit: &mut dyn FnMut(Wall)) {
        if let Some((mesh, filter)) = self.resolve(layer) {
            mesh.walls_near(location_of(around), range, filter, |wall| {
                visit(Wall {
                    start: wall.start,
                    end: wall.end,
                })
            });
        }
    }

    fn route(&self, layer: Layer, from: Spot, to: Spot, turns: &mut Vec<Waypoint>) -> RouteSearch {
        let unreachable = RouteSearch {
            end: RouteEnd::Unreachable,
            work: 0,
        };
        let Some((mesh, filter)) = self.resolve(layer) else {
            return unreachable;
        };
        let route = match mesh.path(location_of(from), location_of(to), filter) {
            Route::Absent(_) => {
                mesh.path_towards(location_of(from), to.position, Reach::default(), filter)
            }
            found => found,
        };
        let (path, end) = match &route {
            Route::Complete(path) => (path, RouteEnd::Goal),
            Route::Partial { path, .. } => (path, RouteEnd::Partial(spot_of(path.end()))),
            Route::Absent(_) => return unreachable,
        };
        let (waypoints, mut landing) = (path.waypoints(), false);
        for (index, waypoint) in waypoints.iter().enumerate() {
            if let Some(link) = waypoint.link {
                turns.push(Waypoint::link(waypoint.position, link.id.to_bits()));
            } else if landing || (1..waypoints.len() - 1).contains(&index) {
                turns.push(Waypoint::corner(waypoint.position));
            }
            landing = waypoint.link.is_some();
        }
        RouteSearch {
            end,
            work: route.expansions(),
        }
    }

    fn is_shortcut(&self, layer: Layer, from: Spot, to: Vec3) -> bool {
        self.cast(layer, from, to).reaches(to)
            && self.resolve(layer).is_some_and(|(mesh, filter)| {
                filter.has_one_cost() || is_cheapest(mesh, filter, location_of(from), to)
            })
    }

    fn is_door_between(&self, layer: Layer, from: Spot, to: Vec3) -> bool {
        self.resolve(layer)
            .is_some_and(|(mesh, _)| mesh.is_door_between(location_of(from), to))
    }

    #[inline]
    fn revision(&self, layer: Layer) -> u64 {
        // One more, so that a mesh that joins the list is a change.
        self.resolve(layer)
            .map_or(0, |(mesh, _)| mesh.revision().wrapping_add(1))
    }

    fn is_loaded(&self, layer: Layer, point: Vec3) -> bool {
        self.resolve(layer)
            .is_none_or(|(mesh, _)| !mesh.is_unloaded(point))
    }

    fn is_link_open(&self, layer: Layer, link: u64) -> bool {
        self.resolve(layer)
            .is_some_and(|(mesh, filter)| mesh.is_link_passable(LinkId::from_bits(link), filter))
    }
}
