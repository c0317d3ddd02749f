//! Environment queries on a navmesh: projection, raycasts and paths.
//!
//! Whether a path exists is read from the mesh's islands, with no search. A batch of paths uses one
//! Dijkstra flood.
//!
//! ```
//! use skirmish::adapters::eqs_navmesh::{MeshNavigation, SingleMesh};
//! use skirmish::eqs::{Distance, Grid, Query, QueryOption, Request, Rules, Services};
//! use skirmish::glam::Vec3;
//! use skirmish::navmesh::{Area, Prebuilt};
//!
//! let corners = [Vec3::ZERO, Vec3::Z * 3.0, Vec3::new(3.0, 0.0, 3.0), Vec3::X * 3.0];
//! let mesh = Prebuilt::new(corners).with_faces([[0, 1, 2, 3]], Area(0)).build()?;
//! let farthest: Query = Query::builder("farthest")
//!     .option(QueryOption::new(Grid::new()).test(Distance::new(), Rules::score(1.0)))
//!     .build()?;
//!
//! let navigation = MeshNavigation(SingleMesh::new(&mesh));
//! let world = Services::new().with_navigation(&navigation);
//! let outcome = farthest.run(&world, &Request::new(Vec3::ZERO));
//! assert_eq!(outcome.position(), Some(corners[2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::cell::Cell;

use glam::{Vec3, Vec3Swizzles};
use skirmish_eqs::{self as eqs, Fan, Ground, Heading, Item, Navigation, PathSize, Walker};
use skirmish_navmesh::{Area, Filter, LinkKind, Location, NavMesh, PolygonRef, Reach, Travel};

/// A hint is trusted if its polygon is within this many metres, which allows for rounding.
const HINT_TOLERANCE: f32 = 0.01;

/// Up to this distance along each axis, in metres, a raycast from the previous point is usually
/// faster than a nearest-polygon search.
const MAX_RAYCAST: f32 = 2.5;

/// Ground within this height of a point, in metres, must be the nearest, since no two floors are
/// closer.
const SAME_FLOOR: f32 = 0.25;

thread_local! {
    /// A reused buffer for a flood's results.
    static TRAVELS: Cell<Vec<Option<Travel>>> = const { Cell::new(Vec::new()) };
}

/// Chooses the navmesh and the filter for each querier.
pub trait Meshes<Id> {
    /// The walker's mesh and filter. With `None` it finds no ground and no path.
    fn mesh_and_filter(&self, walker: &Walker<'_, Id>) -> Option<(&NavMesh, &Filter)>;

    /// How far from the mesh the end of a path may be. A wide querier needs more than the
    /// default to reach a slim target that stands by a wall.
    fn reach(&self, walker: &Walker<'_, Id>) -> Reach {
        let _ = walker;
        Reach::default()
    }
}

/// One mesh for every querier.
#[derive(Clone, Copy, Debug)]
pub struct SingleMesh<'a> {
    mesh: &'a NavMesh,
    default_filter: &'a Filter,
    named: &'a [Filter],
}

impl<'a> SingleMesh<'a> {
    /// Uses this mesh, with a filter that allows every area.
    pub fn new(mesh: &'a NavMesh) -> Self {
        static EVERYTHING: Filter = Filter::new();
        Self {
            mesh,
            default_filter: &EVERYTHING,
            named: &[],
        }
    }

    /// Sets the default filter, for generators and tests that name none.
    #[must_use]
    pub fn with_filter(self, default_filter: &'a Filter) -> Self {
        Self {
            default_filter,
            ..self
        }
    }

    /// Sets the filters that queries name, indexed by the keys from [`eqs::Query::bind`]. With a
    /// key out of range, no ground and no path is found.
    #[must_use]
    pub fn with_named_filters(self, named: &'a [Filter]) -> Self {
        Self { named, ..self }
    }
}

impl<Id> Meshes<Id> for SingleMesh<'_> {
    fn mesh_and_filter(&self, walker: &Walker<'_, Id>) -> Option<(&NavMesh, &Filter)> {
        let filter = match walker.filter {
            Some(symbol) => self.named.get(usize::try_from(symbol.key).ok()?)?,
            None => self.default_filter,
        };
        Some((self.mesh, filter))
    }
}

/// The [`Navigation`] service, implemented on [`Meshes`].
#[derive(Clone, Copy, Debug)]
pub struct MeshNavigation<M>(pub M);

/// One querier's mesh, filter and search extents.
struct Surface<'a> {
    mesh: &'a NavMesh,
    filter: &'a Filter,
    reach: Reach,
}

impl Surface<'_> {
    fn locate<Id>(&self, item: &Item<Id>) -> Option<Location> {
        let point = item.position;
        (item.hint.map(PolygonRef::from_bits))
            .and_then(|polygon| self.mesh.nearest_in(polygon, point))
            .filter(|found| found.position.xz().abs_diff_eq(point.xz(), HINT_TOLERANCE))
            .or_else(|| self.mesh.nearest(point, self.reach, self.filter))
    }

    /// The highest possible cost of a path of `length` metres through `place`. A flood is bounded
    /// by cost, but a query's range is a length.
    fn max_cost(&self, place: Location, length: f32) -> f32 {
        let rates = (0..=u8::MAX).map(|area| self.filter.cost(Area(area)));
        let rate = rates.filter(|rate| rate.is_finite()).fold(1.0, f32::max);
        let added = self.mesh.links().take_while(|it| it.generated.is_none());
        let link_costs = added.filter_map(|status| {
            let near = status.start?.position.distance(place.position) <= length;
            let cost = status.link.cost.unwrap_or(0.0) + self.filter.link_cost(status.link.kind);
            Some(cost).filter(|cost| near && cost.is_finite())
        });
        // A path may enter an area, and a generated link, once in each length of the body's height.
        let body = self.mesh.bake_settings().copied().unwrap_or_default();
        let tolls = (0..=u8::MAX).map(|area| self.filter.entry_cost(Area(area)));
        let jumps = body.jumps.iter().flat_map(|_| {
            let kinds = [
                LinkKind::Jump,
                LinkKind::Drop,
                LinkKind::Vault,
                LinkKind::Climb,
            ];
            kinds.map(|kind| body.agent_height + self.filter.link_cost(kind))
        });
        let toll = (tolls.chain(jumps).filter(|it| it.is_finite())).fold(0.0, f32::max);
        let link_costs =
            link_costs.chain([toll * (length / body.agent_height).ceil().min(f32::MAX)]);
        // The margin keeps a path of exactly that length, whose cost is rounded differently.
        (length * rate + link_costs.sum::<f32>()) * 1.001
    }
}

impl<M> MeshNavigation<M> {
    fn surface<Id>(&self, walker: &Walker<'_, Id>) -> Option<Surface<'_>>
    where
        M: Meshes<Id>,
    {
        let (mesh, filter) = self.0.mesh_and_filter(walker)?;
        Some(Surface {
            mesh,
            filter,
            reach: self.0.reach(walker),
        })
    }

    fn surface_at<Id>(
        &self,
        walker: &Walker<'_, Id>,
        item: &Item<Id>,
    ) -> Option<(Surface<'_>, Location)>
    where
        M: Meshes<Id>,
    {
        let surface = self.surface(walker)?;
        surface.locate(item).map(|place| (surface, place))
    }
}

fn ground(Location { position, polygon }: Location) -> Ground {
    Ground {
        position,
        hint: Some(polygon.to_bits()),
    }
}

fn path_size(Travel { length, cost, .. }: Travel) -> PathSize {
    PathSize { length, cost }
}

impl<Id, M: Meshes<Id>> Navigation<Id> for MeshNavigation<M> {
    fn project(&self, walker: &Walker<'_, Id>, point: Vec3, reach: eqs::Reach) -> Option<Ground> {
        let (mesh, filter) = self.0.mesh_and_filter(walker)?;
        let eqs::Reach { sideways, up, down } = reach;
        let nearest =
            |center, vertical| mesh.nearest(center, Reach::new(sideways, vertical), filter);
        let mut found = nearest(point, up.max(down))?;
        // The mesh searches equally far up and down. If its result is outside the allowed span,
        // search again from the middle of that span.
        if up != down && !(-down..=up).contains(&(found.position.y - point.y)) {
            found = nearest(point + Vec3::Y * (up - down) / 2.0, (up + down) / 2.0)?;
        }
        Some(ground(found))
    }

    fn project_after(
        &self,
        walker: &Walker<'_, Id>,
        point: Vec3,
        reach: eqs::Reach,
        previous: &Ground,
    ) -> Option<Ground> {
        let (mesh, filter) = self.0.mesh_and_filter(walker)?;
        let heights = -reach.down.min(SAME_FLOOR)..=reach.up.min(SAME_FLOOR);
        let position = previous.position;
        (previous.hint.map(PolygonRef::from_bits))
            .filter(|_| position.abs_diff_eq(point, MAX_RAYCAST))
            .and_then(|polygon| mesh.ray(Location { position, polygon }, point, filter))
            .filter(|ray| ray.wall.is_none() && heights.contains(&(ray.end.position.y - point.y)))
            .map(|ray| ground(ray.end))
            .or_else(|| self.project(walker, point, reach))
    }

    fn path(&self, walker: &Walker<'_, Id>, from: &Item<Id>, to: &Item<Id>) -> Option<PathSize> {
        let (surface, from) = self.surface_at(walker, from)?;
        surface
            .mesh
            .travel(from, surface.locate(to)?, surface.filter)
            .map(path_size)
    }

    fn raycast(&self, walker: &Walker<'_, Id>, from: &Item<Id>, to: Vec3) -> Option<Vec3> {
        let ray = (self.surface_at(walker, from))
            .and_then(|(surface, start)| surface.mesh.ray(start, to, surface.filter));
        match ray {
            Some(ray) => ray.wall.map(|_| ray.end.position),
            // A ray that starts off the mesh is blocked at once.
            None => Some(from.position),
        }
    }

    fn reachable(
        &self,
        walker: &Walker<'_, Id>,
        fan: &Fan<'_, Id>,
        found: &mut dyn FnMut(usize, bool),
    ) {
        let Some((surface, context)) = self.surface_at(walker, fan.context) else {
            return (0..fan.items.len()).for_each(|index| found(index, false));
        };
        for (index, item) in fan.items.iter().enumerate() {
            let ends = surface
                .locate(item)
                .map(|place| fan.heading.ends(context, place));
            found(
                index,
                ends.is_some_and(|(from, to)| surface.mesh.connected(from, to, surface.filter)),
            );
        }
    }

    fn paths_within(
        &self,
        walker: &Walker<'_, Id>,
        fan: &Fan<'_, Id>,
        range: f32,
        found: &mut dyn FnMut(usize, Option<PathSize>),
    ) {
        let Some((surface, context)) = self.surface_at(walker, fan.context) else {
            return (0..fan.items.len()).for_each(|index| found(index, None));
        };
        let Surface { mesh, filter, .. } = surface;
        let places = fan.items.iter().map(|item| surface.locate(item));
        let (max_cost, mut travels) = (surface.max_cost(context, range), TRAVELS.take());
        if fan.heading == Heading::ToContext {
            mesh.costs_to(context, places, max_cost, filter, &mut travels);
        } else {
            mesh.costs_from(context, places, max_cost, filter, &mut travels);
        }
        for (index, travel) in travels.iter().enumerate() {
            found(
                index,
                travel
                    .filter(|travel| travel.length <= range)
                    .map(path_size),
            );
        }
        TRAVELS.set(travels);
    }
}
