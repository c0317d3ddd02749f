//! What a crowd asks of the ground.

use glam::{Vec2, Vec3};

use crate::link::{LinkRules, QueueCost};
use crate::plane::{flat, flat_distance, to_segment};
use crate::platform::PlatformPose;
use crate::report::Crossing;

/// Which of a surface's meshes an agent walks on, and with which of its filters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Layer {
    /// The index of the mesh.
    pub mesh: u16,
    /// The index of the filter.
    pub filter: u16,
}

/// A point on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Spot {
    /// Where it is.
    pub position: Vec3,
    /// The surface's own note of where that is, such as a polygon. The crowd hands it back, and
    /// finds it afresh whenever the surface may have changed.
    pub cell: [u32; 3],
}

impl Spot {
    /// A spot on a surface that needs no cells.
    #[inline]
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            cell: [0; 3],
        }
    }

    /// Whether a walk towards `target` that ended here got there, and not to another floor.
    #[inline]
    pub fn reaches(&self, target: Vec3) -> bool {
        /// Allows for a ray that stops on the edge that its target lies on.
        const SIDEWAYS: f32 = 0.03;
        /// More than a mesh strays from the ground, less than a storey.
        const VERTICAL: f32 = 1.2;
        flat_distance(self.position, target) <= SIDEWAYS
            && (self.position.y - target.y).abs() <= VERTICAL
    }
}

/// An edge that an agent's centre may not cross. Seen from above, the walkable side is on the
/// left of the way from `start` to `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// One end.
    pub start: Vec3,
    /// The other.
    pub end: Vec3,
}

/// A turn of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Waypoint {
    /// Where it is.
    pub position: Vec3,
    /// The surface's id of a link that leads from here to the next waypoint.
    pub link: Option<u64>,
}

impl Waypoint {
    /// A turn from which the agent walks on.
    pub fn corner(position: Vec3) -> Self {
        Self {
            position,
            link: None,
        }
    }

    /// The start of a link.
    pub fn link(position: Vec3, link: u64) -> Self {
        Self {
            position,
            link: Some(link),
        }
    }
}

/// Where a route ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouteEnd {
    /// At the goal.
    Goal,
    /// At this spot, the nearest to the goal that can be reached.
    Partial(Spot),
    /// There is no route.
    Unreachable,
}

/// The result of [`Surface::route`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteSearch {
    /// Where the route ends.
    pub end: RouteEnd,
    /// What the search cost, charged to [`route_budget`](crate::CrowdSettings::route_budget).
    pub work: u32,
}

/// The [`Surface::revision`] of a surface that does not say when it changes.
pub const UNKNOWN_REVISION: u64 = u64::MAX;

/// The places where an agent's centre may stand: a navmesh, a grid or a plane.
///
/// It may change between steps. The five required methods are enough for that, and for links and
/// area costs. Overriding the others saves the crowd from asking those five so often.
pub trait Surface: Sync {
    /// The spot nearest to `point`, if there is one within `range` metres sideways. Vertically,
    /// look at least that far, and at least the height of an agent.
    fn locate(&self, layer: Layer, point: Vec3, range: f32) -> Option<Spot>;

    /// Where a short move towards `to` ends, sliding along walls. The height of `to` is ignored.
    fn slide(&self, layer: Layer, from: Spot, to: Vec3) -> Spot;

    /// Where a straight walk towards `to` ends: there, or at the first wall. The height of `to`
    /// is ignored.
    fn cast(&self, layer: Layer, from: Spot, to: Vec3) -> Spot;

    /// Visits every wall within `range` metres of a spot, on its floor. Further ones do no harm.
    fn walls(&self, layer: Layer, around: Spot, range: f32, visit: &mut dyn FnMut(Wall));

    /// Finds a route, and pushes its turns onto the empty `turns`, without its start and end.
    /// Both ends of a link are pushed, even where one is the start or end of the route.
    fn route(&self, layer: Layer, from: Spot, to: Spot, turns: &mut Vec<Waypoint>) -> RouteSearch;

    /// Whether walking straight to `to` is as good as any route.
    ///
    /// By default it is if the way is clear and [`route`](Self::route) makes no detour, which takes
    /// a search. Where all ground costs the same, `self.cast(layer, from, to).reaches(to)` is enough.
    /// On a grid with costs, override it too: a route from cell to cell that never turns back along
    /// either axis counts as no detour.
    fn is_shortcut(&self, layer: Layer, from: Spot, to: Vec3) -> bool {
        let (end, mut turns) = (self.cast(layer, from, to), Vec::new());
        end.reaches(to)
            && self.route(layer, from, end, &mut turns).end == RouteEnd::Goal
            && turns.iter().all(|turn| turn.link.is_none())
            && (is_straight(from.position, &turns, to) || is_staircase(from.position, &turns, to))
    }

    /// Whether a straight walk towards `to` meets a shut door, which routes and casts may lead
    /// through. An agent has not arrived while one is in the way, however near its goal is.
    fn is_door_between(&self, _layer: Layer, _from: Spot, _to: Vec3) -> bool {
        false
    }

    /// A number that changes whenever the layer does. The same question must get the same answer
    /// until then.
    ///
    /// By default it is [`UNKNOWN_REVISION`]: each agent is located afresh in every step, and
    /// checks its route about twice a second.
    fn revision(&self, _layer: Layer) -> u64 {
        UNKNOWN_REVISION
    }

    /// False where the ground has been unloaded, so that an agent there waits for its return. By
    /// default missing ground is a hole, and the agent walks to the nearest that is left.
    fn is_loaded(&self, _layer: Layer, _point: Vec3) -> bool {
        true
    }

    /// Whether a link of an earlier route is known to be open still. If not, as by default, an
    /// agent asks for its route again before it takes the link.
    fn is_link_open(&self, _layer: Layer, _link: u64) -> bool {
        false
    }

    /// How a link is crossed, by the agent with this [`user_data`](crate::AgentSettings::user_data)
    /// if one is given. By default it is jumped.
    fn link_rules(&self, _layer: Layer, _crossing: Crossing, _agent: Option<u64>) -> LinkRules {
        LinkRules::default()
    }

    /// As [`route`](Self::route), with the cost of waiting at some links, which are in order of
    /// id. By default they are ignored, so agents wait however long the queue is.
    fn route_with_queues(
        &self,
        layer: Layer,
        [from, to]: [Spot; 2],
        _costs: &[QueueCost],
        turns: &mut Vec<Waypoint>,
    ) -> RouteSearch {
        self.route(layer, from, to, turns)
    }

    /// Whether any of the ground can move. If not, as by default, the next two are never called.
    ///
    /// Spots on a platform are given in the world's frame, at its present pose, and their cells
    /// must stay good as it moves. Moving it does not change the [`revision`](Self::revision).
    fn has_platforms(&self) -> bool {
        false
    }

    /// The platform that a spot is on.
    fn platform_of(&self, _spot: Spot) -> Option<u32> {
        None
    }

    /// Where a platform is now, unless it is gone.
    fn platform_pose(&self, _platform: u32) -> Option<PlatformPose> {
        None
    }
}

fn is_straight(from: Vec3, turns: &[Waypoint], to: Vec3) -> bool {
    /// A turn this many metres from the line is not worth walking to.
    const TOLERANCE: f32 = 0.1;
    let off_line = |turn: &Waypoint| to_segment(flat(turn.position), flat(from), flat(to));
    turns
        .iter()
        .all(|turn| off_line(turn).length() <= TOLERANCE)
}

/// Whether a route is how a grid draws a straight line: from cell to cell, and never back.
fn is_staircase(from: Vec3, turns: &[Waypoint], to: Vec3) -> bool {
    /// The ends of a route are within this many cells of its first and last turns.
    const END_CELLS: f32 = 2.2;
    /// Allows for rounding, in metres.
    const TOLERANCE: f32 = 0.002;
    let (Some(first), Some(last)) = (turns.first(), turns.last()) else {
        return false;
    };
    let step = |pair: &[Waypoint]| flat(pair[1].position - pair[0].position).abs();
    let steps = || turns.windows(2).map(step);
    // A single turn says nothing of the size of a cell, and a metre is usual.
    let cell = steps().next().map_or(1.0, Vec2::max_element);
    let is_on_grid = |length: f32| length < TOLERANCE || (length - cell).abs() < TOLERANCE;
    let span = flat(last.position - first.position).abs();
    steps().all(|step| is_on_grid(step.x) && is_on_grid(step.y))
        && (steps().sum::<Vec2>() - span).max_element() < cell / 2.0
        && flat_distance(from, first.position) <= END_CELLS * cell
        && flat_distance(last.position, to) <= END_CELLS * cell
}

/// Endless level ground, at whatever height each agent is put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpenGround;

impl Surface for OpenGround {
    fn locate(&self, _: Layer, point: Vec3, _: f32) -> Option<Spot> {
        Some(Spot::at(point))
    }

    fn slide(&self, _: Layer, from: Spot, to: Vec3) -> Spot {
        Spot::at(to.with_y(from.position.y))
    }

    fn cast(&self, _: Layer, _: Spot, to: Vec3) -> Spot {
        // With no floors to tell apart, a target at any height is reached.
        Spot::at(to)
    }

    fn walls(&self, _: Layer, _: Spot, _: f32, _: &mut dyn FnMut(Wall)) {}

    fn route(&self, _: Layer, _: Spot, _: Spot, _: &mut Vec<Waypoint>) -> RouteSearch {
        RouteSearch {
            end: RouteEnd::Goal,
            work: 0,
        }
    }

    fn is_shortcut(&self, _: Layer, _: Spot, _: Vec3) -> bool {
        true
    }

    fn revision(&self, _: Layer) -> u64 {
        0
    }
}
