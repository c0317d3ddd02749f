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

mod decks;
mod platform;
mod routes;
mod rules;
mod shuttle;

use std::borrow::Borrow;

use glam::{Vec3, Vec3Swizzles};
use skirmish_crowd::{
    Crossing, Layer, LinkRules, PlatformPose, QueueCost, RouteSearch, Spot, Surface, Wall, Waypoint,
};
use skirmish_navmesh::{Area, Filter, LinkId, Location, NavMesh, PolygonRef, Reach};

#[cfg(feature = "sim")]
pub(crate) use self::platform::Joints;
pub use self::platform::{Entrance, MAX_STOP_GAP, NavPlatform, Stop};
use self::rules::Adjust;
pub use self::rules::AdjustRules;
pub use self::shuttle::{PlatformRoute, PlatformWaypoint, Service, Shuttle};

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
    platforms: &'a [NavPlatform],
    adjust: Option<Adjust<'a>>,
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
        Self {
            meshes,
            filters,
            platforms: &[],
            adjust: None,
        }
    }

    /// Adds ground that moves. Each platform must have been baked for these meshes.
    #[must_use]
    pub fn with_platforms(self, platforms: &'a [NavPlatform]) -> Self {
        Self { platforms, ..self }
    }

    /// Lets the game change how each agent crosses each kind of link, such as how fast it climbs.
    #[must_use]
    pub fn with_link_rules(self, adjust: AdjustRules<'a>) -> Self {
        let adjust = Some(Adjust(adjust));
        Self { adjust, ..self }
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

/// The link that an agent is crossing, for looking up its kind with [`NavMesh::link`]. For the step
/// onto or off a platform there is none: see [`NavPlatform::step_of`].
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
        let reach = Reach::new(range, range.max(MIN_VERTICAL_REACH));
        let fixed = mesh.nearest(point, reach, filter).map(spot_of);
        match self.nearest_on_platforms(layer, point, reach) {
            Some(aboard) => decks::nearest([aboard].into_iter().chain(fixed), point),
            None => fixed,
        }
    }

    #[inline]
    fn slide(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        if let Some(deck) = self.deck_under(layer, from) {
            return deck.slide(from, to);
        }
        let end = self
            .resolve(layer)
            .and_then(|(mesh, filter)| mesh.slide(location_of(from), to, filter));
        end.map_or(from, spot_of)
    }

    fn cast(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        if let Some(deck) = self.deck_under(layer, from) {
            return deck.cast(from, to);
        }
        let ray = self
            .resolve(layer)
            .and_then(|(mesh, filter)| mesh.ray(location_of(from), to, filter));
        ray.map_or(from, |ray| spot_of(ray.end))
    }

    fn walls(&self, layer: Layer, around: Spot, range: f32, visit: &mut dyn FnMut(Wall)) {
        if let Some(deck) = self.deck_under(layer, around) {
            return deck.walls(around, range, visit);
        }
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
        self.find_route(layer, [from, to], &[], turns)
    }

    fn route_with_queues(
        &self,
        layer: Layer,
        ends: [Spot; 2],
        costs: &[QueueCost],
        turns: &mut Vec<Waypoint>,
    ) -> RouteSearch {
        self.find_route(layer, ends, costs, turns)
    }

    fn link_rules(&self, layer: Layer, crossing: Crossing, agent: Option<u64>) -> LinkRules {
        self.rules(layer, crossing, agent).unwrap_or_default()
    }

    #[inline]
    fn has_platforms(&self) -> bool {
        !self.platforms.is_empty()
    }

    #[inline]
    fn platform_of(&self, spot: Spot) -> Option<u32> {
        decks::platform_of(spot)
    }

    fn platform_pose(&self, platform: u32) -> Option<PlatformPose> {
        Some(self.platform(platform)?.pose)
    }

    fn is_shortcut(&self, layer: Layer, from: Spot, to: Vec3) -> bool {
        if let Some(deck) = self.deck_under(layer, from) {
            return deck.cast(from, to).reaches(to)
                && (deck.filter.has_one_cost()
                    || is_cheapest(deck.mesh, deck.filter, deck.location(from), deck.local(to)));
        }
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
        // One more, so that a mesh that joins the list is a change. So is a platform that does.
        let platforms = self
            .platforms
            .iter()
            .map(|it| (u64::from(it.id()) + 1) << 32);
        let more = platforms.fold(1, u64::wrapping_add);
        self.resolve(layer)
            .map_or(0, |(mesh, _)| mesh.revision().wrapping_add(more))
    }

    fn is_loaded(&self, layer: Layer, point: Vec3) -> bool {
        self.resolve(layer)
            .is_none_or(|(mesh, _)| !mesh.is_unloaded(point))
    }

    fn is_link_open(&self, layer: Layer, link: u64) -> bool {
        if let Some(step) = NavPlatform::step_of(link) {
            return self.platform(step.platform).is_some();
        }
        self.resolve(layer)
            .is_some_and(|(mesh, filter)| mesh.is_link_passable(LinkId::from_bits(link), filter))
    }
}
