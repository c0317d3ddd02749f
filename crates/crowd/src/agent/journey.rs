//! A move request, and how far the agent has got with it.

use glam::Vec3;

use super::route::Route;
use crate::report::PendingEvents;
use crate::{MoveRequest, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveState {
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
pub(crate) struct Search {
    pub since: u64,
    /// It wants a way round bodies that will not move, not a new route.
    pub bypass: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Journey {
    pub request: MoveRequest,
    pub state: MoveState,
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
    /// The game did not ask for it, and is not told of it: it leads an idle agent back to its place.
    pub is_home: bool,
}

impl Journey {
    /// Reuses the memory of the previous journey.
    pub fn new(request: MoveRequest, previous: Option<Self>) -> Self {
        let mut route = previous.map(|journey| journey.route).unwrap_or_default();
        route.reset(request.goal, Spot::at(request.goal));
        Self {
            request,
            state: MoveState::New,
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
            is_home: false,
        }
    }

    /// A journey that has ended at `spot`.
    pub fn home(spot: Spot) -> Self {
        let mut journey = Self::new(MoveRequest::to(spot.position), None);
        journey.route.set_end(spot);
        (journey.state, journey.reported, journey.is_home) = (MoveState::Arrived, true, true);
        journey
    }

    /// Drops the route, without reporting the next as a new plan.
    pub fn start_over_quietly(&mut self) {
        self.start_over();
        (self.planned, self.search) = (false, None);
    }

    /// Drops the route, after the agent has left it.
    pub fn start_over(&mut self) {
        if self.state != MoveState::NoRoute {
            self.state = MoveState::New;
        }
    }

    /// Joins the queue for a route, or keeps its place in it.
    pub fn ask_for_route(&mut self, tick: u64) {
        self.search = Some(Search {
            since: self.search.map_or(tick, |search| search.since),
            bypass: false,
        });
    }

    /// Notes that `route` is new.
    pub fn start_walking(&mut self) {
        (self.state, self.search, self.planned) = (MoveState::Walking, None, true);
        (self.end_stale, self.unchecked) = (false, false);
        self.planned_goal = self.request.goal;
    }

    /// Ends the walk, and reports how unless that was done before.
    pub fn settle(
        &mut self,
        state: MoveState,
        outcome: PendingEvents,
        pending: &mut PendingEvents,
    ) {
        if !std::mem::replace(&mut self.reported, true) {
            *pending |= outcome;
        }
        (self.state, self.search) = (state, None);
        if state == MoveState::Gathered {
            self.planned_goal = self.request.goal;
        }
    }

    #[cfg(feature = "serde")]
    pub fn validate(&self) -> Result<(), crate::CrowdError> {
        use crate::error::check_vector;

        self.request.validate()?;
        check_vector("route", self.last_goal)?;
        self.route.validate()
    }
}
