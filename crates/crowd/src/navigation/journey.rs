//! A move request, and how far the agent has got with it.

use glam::Vec3;

use super::footing::NEAR_RANGE;
use super::route::Route;
use crate::step::Context;
use crate::{Layer, MoveRequest, Spot, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Stage {
    /// No step has seen the request yet.
    New,
    /// It has no route to follow until it is served.
    Waiting,
    Walking,
    Arrived,
    Gathered,
    PartialEnd,
    NoRoute,
}

/// A place in the queue for searches.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Search {
    pub since: u64,
    /// It wants a way round bodies that will not move, not a new route.
    pub bypass: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Journey {
    pub request: MoveRequest,
    pub stage: Stage,
    pub route: Route,
    pub search: Option<Search>,
    /// The goal in the last step.
    pub last_goal: Vec3,
    /// The goal when the route was found.
    pub planned_goal: Vec3,
    /// The distance to the next turn or, on the last leg, to the acceptance radius.
    pub leg_left: f32,
    /// The tick before which it does not look for another bypass.
    pub next_bypass: u64,
    /// The last search for a bypass failed, so it waits behind the bodies until the next.
    pub no_way_round: bool,
    /// It has had a route, so the next is reported as a new plan.
    pub planned: bool,
    /// Its arrival has been reported, so that walking back after being jostled is not.
    pub reported: bool,
    /// How often it has walked back since anyone on their way was last near.
    pub returns: u8,
    /// The surface has changed since the route's end was found.
    pub end_stale: bool,
    /// The surface has changed since the route was checked.
    pub unchecked: bool,
}

impl Journey {
    /// Reuses the memory of the previous journey.
    pub fn new(request: MoveRequest, previous: Option<Self>) -> Self {
        let mut route = previous.map(|journey| journey.route).unwrap_or_default();
        route.reset(request.goal, Spot::at(request.goal));
        Self {
            request,
            stage: Stage::New,
            route,
            search: None,
            last_goal: request.goal,
            planned_goal: request.goal,
            leg_left: 0.0,
            next_bypass: 0,
            no_way_round: false,
            planned: false,
            reported: false,
            returns: 0,
            end_stale: false,
            unchecked: false,
        }
    }

    /// Drops the route, after the agent has left it.
    pub fn start_over(&mut self) {
        if self.stage != Stage::NoRoute {
            self.stage = Stage::New;
        }
    }

    pub fn note_surface_change(&mut self) {
        (self.end_stale, self.unchecked) = (true, true);
    }

    /// Joins the queue for a route, or keeps its place in it.
    pub fn ask_for_route(&mut self, tick: u64) {
        self.search = Some(Search {
            since: self.search.map_or(tick, |search| search.since),
            bypass: false,
        });
    }

    /// Notes that `route` is new.
    pub fn set_off(&mut self) {
        (self.stage, self.search, self.planned) = (Stage::Walking, None, true);
        (self.end_stale, self.unchecked) = (false, false);
        self.planned_goal = self.request.goal;
    }

    #[cfg(feature = "serde")]
    pub fn validate(&self) -> Result<(), crate::CrowdError> {
        use crate::error::check_vector;

        self.request.validate()?;
        if self.route.next as usize > self.route.turns.len() {
            return Err(crate::CrowdError::BadState(
                "an agent is past the end of its route",
            ));
        }
        let turns = self.route.turns.iter().map(|turn| turn.waypoint.position);
        let mut points = turns.chain([self.route.start, self.route.end.position, self.last_goal]);
        points.try_for_each(|point| check_vector("route", point))
    }
}

/// The spot that stands for a goal.
pub(super) fn project<S: Surface + ?Sized>(
    layer: Layer,
    goal: Vec3,
    context: &Context<'_, S>,
) -> Option<Spot> {
    let locate = |range| context.surface.locate(layer, goal, range);
    locate(NEAR_RANGE).or_else(|| locate(context.settings.search_range))
}
