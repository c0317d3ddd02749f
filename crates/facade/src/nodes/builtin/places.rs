//! Nodes that measure where things are.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::explain;
use super::patterns::describe;
use crate::adapters::tree_blackboard::{BoundParam, Param};
use crate::bt_core::{Decorator, Outcome, Role, Watch};
use crate::motion_warp::forward;
use crate::navmesh::Reach;
use crate::nodes::{
    AnyCondition, AnyDecorator, AnyService, Bind, Call, Mind, PlaceKey, TreeBuilder, check_ranges,
};
use crate::{Fault, Game, Move};

node! {
    /// A service that writes the distance to a point or to where an actor is believed to be, on
    /// every think. While the key is unset it writes the largest float.
    DistanceTo {
        /// A Vector or Object key.
        target: String,
        /// A Float key.
        into: String,
        /// Measures the gap between the capsules, rather than from centre to centre.
        gap: bool,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for DistanceTo {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let (target, into, gap) = (
            tree.place(&self.target)
                .map_err(Fault::in_field("target"))?,
            tree.key::<f32>(&self.into)
                .map_err(Fault::in_field("into"))?,
            self.gap,
        );
        let measuring = tree.every(0.0, &describe("DistanceTo", self), move |call| {
            let distance = call.position(target).map_or(f32::MAX, |point| {
                let radii =
                    || call.me.radius() + call.actor(target).map_or(0.0, |other| other.radius());
                point.distance(call.me.position()) - if gap { radii() } else { 0.0 }
            });
            call.board.set(into, distance);
        });
        // Otherwise the first search would read the key's 0 as a target within reach.
        Ok(measuring.tick_on_search_start())
    }
}

node! {
    /// A condition that the actor is near a point or another actor.
    IsAtLocation {
        /// A Vector or Object key.
        key: String,
        /// In metres. Default 0.5.
        radius: Param = 0.5,
        /// Uses the plain distance between the feet, rather than the test by which a move arrives.
        plain_distance: bool,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsAtLocation {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let (key, radius, is_plain) = (
            tree.place(&self.key)?,
            tree.param(&self.radius)?,
            self.plain_distance,
        );
        Ok(tree.test(&describe("IsAtLocation", self), move |call| {
            call.explain(|call| explain::distance(call, key));
            let radius = radius.read(call.board);
            let has_reached = |place| call.me.has_reached(&Move::to(place).within(radius));
            let is_near = |point: Vec3| point.distance(call.me.position()) <= radius;
            if is_plain && !call.position(key).is_some_and(is_near) {
                return false;
            }
            // Standing where an actor was last sensed is not standing by the actor.
            is_plain && call.belief(key).is_none_or(|belief| belief.is_exact)
                || call.place(key).is_some_and(has_reached)
        }))
    }
}

/// Rounding must not put a point that is on a cone's edge outside it. In radians.
const EDGE: f32 = 1e-5;

fn is_in_cone(axis: Vec3, way: Vec3, half_angle_degrees: f32) -> bool {
    libm::atan2f(axis.cross(way).length(), axis.dot(way)) <= half_angle_degrees.to_radians() + EDGE
}

node! {
    /// A condition that a point or an actor lies in a cone, at any distance.
    ConeCheck {
        /// The Vector or Object key of what must be in the cone.
        observed: String,
        /// The key of the cone's tip. Default `SelfActor`.
        origin: String = "SelfActor",
        /// The key of a point that the axis aims at. By default the origin's facing is the axis.
        direction: Option<String>,
        /// From the axis to the edge. Default 45.
        half_angle_degrees: Param = 45.0,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for ConeCheck {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let (observed, origin) = (tree.place(&self.observed)?, tree.place(&self.origin)?);
        let direction = self
            .direction
            .as_deref()
            .map(|name| tree.place(name))
            .transpose()?;
        let half_angle = tree.param(&self.half_angle_degrees)?;
        let directions = move |call: &Call<'_, '_, G>| {
            let tip = call.position(origin)?;
            let axis = match direction {
                Some(direction) => call.position(direction)? - tip,
                None => forward(call.belief(origin).map_or(0.0, |belief| belief.yaw)),
            };
            Some((axis, call.position(observed)? - tip))
        };
        Ok(tree.test(&describe("ConeCheck", self), move |call| {
            let directions = directions(call);
            call.explain(|call| explain::cone(call, observed, directions));
            directions.is_some_and(|(axis, way)| is_in_cone(axis, way, half_angle.read(call.board)))
        }))
    }
}

node! {
    /// A decorator that aborts its node once a point or an actor leaves the cone that was aimed at
    /// it on entry.
    KeepInCone {
        /// The Vector or Object key of what must stay in the cone.
        observed: String,
        /// The key of the cone's tip. Default `SelfActor`.
        origin: String = "SelfActor",
        /// From the axis to the edge. Default 45.
        half_angle_degrees: Param = 45.0,
    }
}

impl<G: Game> Bind<G, AnyDecorator<G>> for KeepInCone {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyDecorator<G>, Fault> {
        check_ranges(self)?;
        Ok(AnyDecorator::new(ConeDecorator {
            description: describe("KeepInCone", self),
            observed: tree.place(&self.observed)?,
            origin: tree.place(&self.origin)?,
            half_angle: tree.param(&self.half_angle_degrees)?,
        }))
    }
}

struct ConeDecorator {
    description: String,
    observed: PlaceKey,
    origin: PlaceKey,
    half_angle: BoundParam,
}

impl ConeDecorator {
    fn way<G: Game>(&self, call: &Call<'_, '_, G>) -> Option<Vec3> {
        Some(call.position(self.observed)? - call.position(self.origin)?)
    }
}

impl<G: Game> Decorator<Mind<G>> for ConeDecorator {
    /// The axis and the half angle, while the node is active.
    type Memory = Option<(Vec3, f32)>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, G>, cone: &mut Self::Memory) -> bool {
        let way = self.way(call);
        let directions = way.map(|way| (cone.map_or(way, |(axis, _)| axis), way));
        call.explain(|call| explain::cone(call, self.observed, directions));
        way.is_some_and(|way| {
            cone.is_none_or(|(axis, half_angle)| is_in_cone(axis, way, half_angle))
        })
    }

    fn watch(&self) -> Watch {
        Watch::every_update()
    }

    fn enter(&self, call: &mut Call<'_, '_, G>, cone: &mut Self::Memory) {
        *cone = self
            .way(call)
            .map(|axis| (axis, self.half_angle.read(call.board)));
    }

    fn leave(&self, _: &mut Call<'_, '_, G>, cone: &mut Self::Memory, _: Outcome) {
        *cone = None;
    }

    fn role(&self) -> Role {
        Role::Limit
    }
}

/// How [`DoesPathExist`] finds out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PathTest {
    /// From the navmesh's islands and links, with no search.
    #[default]
    Hierarchical,
    /// By a straight walk.
    Raycast,
    /// By a whole search, outside the budget. It gives the same answer as `Hierarchical`.
    Search,
}

node! {
    /// A condition that a complete path joins two points or actors, on the actor's own navmesh.
    DoesPathExist {
        /// The Vector or Object key of the end.
        to: String,
        /// The key of the start. Default `SelfActor`.
        from: String = "SelfActor",
        /// How to find out. Default `Hierarchical`.
        by: PathTest,
        /// The navigation filter. By default the archetype's.
        filter: Option<String>,
        /// Seconds between tests, if it has an abort mode. Default 0.5.
        interval: f32 = 0.5,
    }
}

/// For a path with an end on a platform, which the fixed mesh knows nothing of.
fn path_exists_aboard(
    layer: crate::crowd::Layer,
    world: crate::World<'_>,
    ends: [crate::glam::Vec3; 2],
    by: PathTest,
) -> Option<bool> {
    use crate::crowd::{RouteEnd, Surface};
    let surface = world.surface();
    let [start, end] = ends.map(|end| surface.locate(layer, end, Reach::default().horizontal));
    let (start, end) = (start?, end?);
    Some(match by {
        PathTest::Raycast => surface
            .cast(layer, start, end.position)
            .reaches(end.position),
        _ => surface.route(layer, start, end, &mut Vec::new()).end == RouteEnd::Goal,
    })
}

impl<G: Game> Bind<G, AnyCondition<G>> for DoesPathExist {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let (from, to, by) = (tree.place(&self.from)?, tree.place(&self.to)?, self.by);
        let filter = self
            .filter
            .as_deref()
            .map(|name| tree.catalog().filter(name))
            .transpose()?;
        let exists = move |call: &Call<'_, '_, G>| {
            let ends = [call.position(from)?, call.position(to)?];
            let mut platforms = call.world.platforms().map(|platform| platform.navigation());
            if platforms.any(|platform| ends.iter().any(|end| platform.is_under(*end))) {
                return path_exists_aboard(call.me.layer(filter), call.world, ends, by);
            }
            let (mesh, filter, reach) = (call.me.mesh(), call.me.filter(filter), call.me.reach());
            let [start, end] =
                [from, to].map(|key| mesh.nearest(call.position(key)?, reach, filter));
            let (start, end) = (start?, end?);
            Some(match by {
                PathTest::Hierarchical => mesh.connected(start, end, filter),
                PathTest::Search => mesh.travel(start, end, filter).is_some(),
                PathTest::Raycast => {
                    let ray = mesh.ray(start, end.position, filter)?;
                    ray.wall.is_none()
                        && (ray.end.position.y - end.position.y).abs() < Reach::default().vertical
                }
            })
        };
        let test = tree.test(&describe("DoesPathExist", self), move |call| {
            call.explain(|call| [from, to].map(|key| call.show_key(key)).join("; "));
            exists(call) == Some(true)
        });
        Ok(test.watching(Watch::every(self.interval)))
    }
}
