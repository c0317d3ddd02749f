//! Follows a route from turn to turn, after a goal that may move, on ground that may change.

use glam::{Vec2, Vec3};

use super::footing::{self, NEAR_RANGE, project};
use super::retreating::retreat;
use super::survey;
use crate::agent::{Agent, Footing, Journey, MoveState, Route};
use crate::context::Context;
use crate::plane::{flat, flat_distance, without_negative_zero};
use crate::report::PendingEvents;
use crate::{AgentSettings, Control, Crossing, Layer, Routing, Spot, Surface};

/// A goal in plain view within this many metres is walked to without joining the queue.
const DIRECT_RANGE: f32 = 15.0;
/// The end of a route is reached within this many metres, whatever the acceptance radius.
const MIN_ACCEPTANCE: f32 = 0.02;
/// An agent that has arrived walks back when it is this many metres outside the radius.
const LEASH: f32 = 0.4;
/// After this many returns in a row, each lengthens that by `LEASH_GROWTH` metres. In close ranks
/// one return jostles another from its place, and otherwise this might never end.
pub(super) const EAGER_RETURNS: u8 = 2;
const LEASH_GROWTH: f32 = 0.2;
/// A goal that cannot be reached is tried again when it has moved this many metres.
const RETRY_DISTANCE: f32 = 1.0;
/// A turn is done with when it is this near, in metres.
const TURN_REACHED: f32 = 0.1;
/// An agent that loses sight of its target goes back to the last turn if that is within this many
/// radii, and otherwise plans again.
const STEP_BACK_RADII: f32 = 4.0;

/// Whether a search found the route in this very step, so that nothing on it can have changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RouteAge {
    Fresh,
    Old,
}

/// One agent on the surface, with a journey.
struct Follower<'a, S: ?Sized> {
    journey: &'a mut Journey,
    pending: &'a mut PendingEvents,
    settings: &'a AgentSettings,
    layer: Layer,
    spot: Spot,
    index: u32,
    age: RouteAge,
    context: &'a Context<'a, S>,
}

/// Brings an agent up to date with the surface and its goal, and sets its preferred velocity.
pub(crate) fn update<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    age: RouteAge,
    context: &Context<'_, S>,
) {
    if agent.settings.control == Control::Game {
        return;
    }
    if age == RouteAge::Old {
        footing::update(agent, index, context);
    }
    agent.preferred = without_negative_zero(match agent.footing {
        Footing::On if agent.retreat.is_some() => retreat(agent, index, context),
        Footing::On => follow(agent, index, age, context),
        Footing::Returning => footing::way_back(agent, context.dt),
        _ => Vec2::ZERO,
    });
}

/// Updates the journey, and returns the preferred velocity.
fn follow<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    age: RouteAge,
    context: &Context<'_, S>,
) -> Vec2 {
    let Agent {
        journey: Some(journey),
        pending,
        settings,
        ..
    } = agent
    else {
        return Vec2::ZERO;
    };
    let goal_velocity = flat(journey.request.goal - journey.last_goal) / context.dt;
    let mut follower = Follower {
        journey,
        pending,
        settings,
        layer: settings.layer,
        spot: agent.spot,
        index,
        age,
        context,
    };
    follower.keep_current();
    if agent.progress.in_traffic {
        follower.journey.returns = 0;
    }
    // One that has made way waits for the traffic to pass before it goes back.
    if (agent.holding || agent.progress.in_traffic) && follower.stay_put() {
        return Vec2::ZERO;
    }
    if follower.journey.state != MoveState::Walking && !follower.resume() {
        return Vec2::ZERO;
    }
    if agent.drive.is_none()
        && let Some(passage) = agent.passage.as_ref().filter(|it| it.is_passing())
        && let Some(crossing) = follower.link_here(passage.link)
    {
        agent.footing = Footing::Link {
            crossing,
            progress: 0.0,
        };
        return Vec2::ZERO;
    }
    let held_up = agent.progress.slow > 0.0;
    let sight_period = if held_up {
        context.look_period
    } else {
        context.check_period
    };
    // In a crowd it was most likely pushed off its way, and the route still holds.
    let step_back = if agent.progress.crowded {
        f32::MAX
    } else {
        STEP_BACK_RADII
    };
    follower.pass_turns(sight_period, step_back);
    if follower.arrive() {
        return Vec2::ZERO;
    }
    if agent.progress.crowded {
        follower.survey();
    }
    follower.velocity(goal_velocity)
}

#[inline]
fn acceptance(journey: &Journey) -> f32 {
    let radius = journey.request.acceptance_radius;
    if journey.route.partial {
        radius.min(TURN_REACHED)
    } else {
        radius
    }
    .max(MIN_ACCEPTANCE)
}

/// To the goal or to the spot that stands for it, whichever is nearer.
#[inline]
fn distance_to_goal(journey: &Journey, from: Spot) -> f32 {
    flat_distance(from.position, journey.route.end.position)
        .min(flat_distance(from.position, journey.request.goal))
}

/// How far from a goal that it has reached an agent may stand, before it walks back.
#[inline]
fn leash(journey: &Journey) -> f32 {
    let extra_returns = journey.returns.saturating_sub(EAGER_RETURNS);
    acceptance(journey) + LEASH + f32::from(extra_returns) * LEASH_GROWTH
}

/// Whether an agent stands away from a goal that it has reached, and so will walk back.
#[inline]
pub(super) fn is_displaced(journey: &Journey, spot: Spot) -> bool {
    journey.state == MoveState::Arrived
        && journey.reported
        && distance_to_goal(journey, spot) > leash(journey)
}

impl<S: Surface + ?Sized> Follower<'_, S> {
    fn is_straight(&self) -> bool {
        self.journey.request.routing == Routing::Straight
    }

    fn sees(&self, target: Vec3) -> bool {
        self.context
            .surface
            .cast(self.layer, self.spot, target)
            .reaches(target)
    }

    /// Gives the journey a route if it has none, and fits the route to the goal and the surface.
    fn keep_current(&mut self) {
        let goal = self.journey.request.goal;
        let moved = std::mem::replace(&mut self.journey.last_goal, goal) != goal;
        self.journey.reported &= !moved;
        match self.journey.state {
            MoveState::New if self.is_done_returning() => self.journey.state = MoveState::Arrived,
            MoveState::New => self.plan(),
            MoveState::Waiting => {}
            _ if self.is_straight() => self.journey.route.set_end(Spot::at(goal)),
            state if state == MoveState::NoRoute || self.journey.route.partial => self.retry(),
            _ => {
                if moved {
                    self.track_goal();
                }
                self.check_last_leg();
                if self.journey.unchecked
                    && self
                        .context
                        .is_turn_of(self.index, self.context.check_period)
                {
                    self.check_route();
                }
            }
        }
    }

    /// Sets off at once if the way is plain, and otherwise waits for a search.
    fn plan(&mut self) {
        let (surface, goal) = (self.context.surface, self.journey.request.goal);
        let end = if self.is_straight() {
            Some(Spot::at(goal))
        } else if flat_distance(self.spot.position, goal) <= DIRECT_RANGE {
            surface
                .locate(self.layer, goal, NEAR_RANGE)
                .filter(|end| surface.is_shortcut(self.layer, self.spot, end.position))
        } else {
            None
        };
        if let Some(end) = end {
            self.pending.set(
                PendingEvents::REPLANNED,
                self.journey.planned && !self.journey.reported,
            );
            self.journey.route.reset(self.spot.position, end);
            self.journey.route.surveyed = self.is_straight();
            self.journey.start_walking();
        } else {
            self.journey.state = MoveState::Waiting;
            self.journey.ask_for_route(self.context.tick);
        }
    }

    /// Searches again for a goal that was out of reach, if that may have changed.
    fn retry(&mut self) {
        let journey = &mut *self.journey;
        let opened = journey.unchecked && journey.state != MoveState::NoRoute;
        let moved = journey.request.goal.distance(journey.planned_goal) > RETRY_DISTANCE;
        if (opened || moved)
            && self
                .context
                .is_turn_of(self.index, self.context.check_period)
        {
            journey.ask_for_route(self.context.tick);
        }
    }

    /// Slides the end of the route after the goal.
    fn track_goal(&mut self) {
        let (surface, journey) = (self.context.surface, &mut *self.journey);
        let (goal, old) = (journey.request.goal, journey.route.end);
        let old = if journey.end_stale {
            surface.locate(self.layer, old.position, NEAR_RANGE)
        } else {
            Some(old)
        };
        let slid = old
            .filter(|old| flat_distance(old.position, goal) <= DIRECT_RANGE)
            .map(|old| surface.slide(self.layer, old, goal));
        journey.end_stale = slid.is_none();
        if let Some(slid) = slid {
            journey.route.set_end(slid);
            if slid.reaches(goal)
                || !self
                    .context
                    .is_turn_of(self.index, self.context.look_period)
            {
                return;
            }
            // The goal is off the surface, which is fine, or has gone behind a wall.
            let projected = project(self.layer, goal, self.context);
            if projected.is_some_and(|end| end.position.distance(slid.position) <= NEAR_RANGE) {
                return;
            }
        }
        journey.ask_for_route(self.context.tick);
    }

    /// Asks for a route if the goal has drawn the last leg round a corner, or over costly ground.
    #[inline]
    fn check_last_leg(&mut self) {
        let (surface, journey) = (self.context.surface, &mut *self.journey);
        let moved = journey.request.goal.distance_squared(journey.planned_goal);
        if moved <= RETRY_DISTANCE * RETRY_DISTANCE
            || journey.state != MoveState::Walking
            || !self
                .context
                .is_turn_of(self.index, self.context.look_period)
        {
            return;
        }
        journey.planned_goal = journey.request.goal;
        let from = match journey.route.turns_ahead().last() {
            Some(turn) => surface.locate(self.layer, turn.waypoint.position, NEAR_RANGE),
            None => Some(self.spot),
        };
        if !from
            .is_some_and(|from| surface.is_shortcut(self.layer, from, journey.route.end.position))
        {
            journey.ask_for_route(self.context.tick);
        }
    }

    /// Checks the rest of the route, and asks for another if it is cut.
    fn check_route(&mut self) {
        let (surface, journey) = (self.context.surface, &mut *self.journey);
        journey.unchecked = false;
        // A goal that was off the surface may be on it now, or nearer to another part of it.
        let (goal, end) = (journey.request.goal, journey.route.end);
        let has_moved = |spot: Spot| flat_distance(spot.position, end.position) > TURN_REACHED;
        if !end.reaches(goal) && project(self.layer, goal, self.context).is_some_and(has_moved) {
            return journey.ask_for_route(self.context.tick);
        }
        if journey.state != MoveState::Walking {
            return;
        }
        let is_open = |link| surface.is_link_open(self.layer, link);
        if !survey::is_walkable(&journey.route, self.layer, self.spot, surface)
            || !journey.route.links_ahead().all(is_open)
        {
            journey.ask_for_route(self.context.tick);
        }
    }

    /// Puts off any walk back to a goal that it has reached before, and says whether it stands.
    fn stay_put(&mut self) -> bool {
        let journey = &mut *self.journey;
        if journey.reported && journey.state == MoveState::Walking && !journey.route.partial {
            journey.settle(MoveState::Arrived, PendingEvents::empty(), self.pending);
        }
        journey.reported && journey.state != MoveState::Walking
    }

    /// Finds the narrow passages of a route that was taken without a search.
    fn survey(&mut self) {
        let route = &mut self.journey.route;
        if !route.surveyed
            && self
                .context
                .is_turn_of(self.index, self.context.check_period)
        {
            survey::find_narrows(route, self.settings, self.spot, self.context);
        }
    }

    /// Whether it has made way so often that it stays where it is. Otherwise two whose places
    /// overlap in single file would send each other back for ever.
    fn is_done_returning(&self) -> bool {
        let journey = &*self.journey;
        journey.reported
            && journey.returns > EAGER_RETURNS
            && !journey.route.partial
            && self.spot.position.distance(journey.route.end.position) <= leash(self.journey)
    }

    /// Sets off again, if the agent has been jostled from its goal or the goal has left.
    fn resume(&mut self) -> bool {
        let journey = &*self.journey;
        let left_behind = match journey.state {
            MoveState::Arrived if journey.reported => is_displaced(journey, self.spot),
            MoveState::Arrived => {
                distance_to_goal(self.journey, self.spot) > acceptance(self.journey) + TURN_REACHED
            }
            MoveState::Gathered => {
                journey.request.goal.distance(journey.planned_goal) > RETRY_DISTANCE
            }
            _ => false,
        };
        if left_behind {
            self.journey.planned = false;
            self.journey.returns = self.journey.returns.saturating_add(1);
            self.plan();
        }
        self.journey.state == MoveState::Walking
    }

    /// The link that it has been admitted to, if it is at the start of that.
    fn link_here(&mut self, admitted: u64) -> Option<Crossing> {
        let route = &self.journey.route;
        let waypoint = route.next_turn()?.waypoint;
        let (link, start) = (
            waypoint.link.filter(|&link| link == admitted)?,
            self.spot.position,
        );
        let near = flat_distance(start, waypoint.position)
            <= self
                .settings
                .radius
                .max(self.settings.max_speed * self.context.dt);
        if !near || !self.sees(waypoint.position) {
            return None;
        }
        if self.age == RouteAge::Old && !self.context.surface.is_link_open(self.layer, link) {
            self.journey.ask_for_route(self.context.tick);
            return None;
        }
        let end = route.point(route.next + 1);
        *self.pending |= PendingEvents::LINK_REACHED;
        Some(Crossing { link, start, end })
    }

    /// Moves on to the next turn when this one is done with, and notices having lost sight of it
    /// within `sight_period` steps. It then goes back to the last, if that is within `step_back` radii.
    fn pass_turns(&mut self, sight_period: u64, step_back: f32) {
        let looking = self
            .context
            .is_turn_of(self.index, self.context.look_period)
            && !self.is_straight();
        let mut advanced = false;
        while self.is_past_turn(looking) {
            self.journey.route.next += 1;
            advanced = true;
        }
        let checking = looking && self.context.is_turn_of(self.index, sight_period);
        if !checking || advanced || self.sees(self.journey.route.target()) {
            return;
        }
        // It has been pushed back round the last corner, or off its way. Going back to a corner that
        // it is past would only lead it to the same place again.
        let route = &self.journey.route;
        let previous = route.next.checked_sub(1).filter(|&previous| {
            let landed = previous > 0 && route.turns[previous as usize - 1].waypoint.link.is_some();
            let point = route.point(previous);
            let leg = flat(route.target() - point).normalize_or_zero();
            let is_past = flat(self.spot.position - point).dot(leg) > self.settings.radius;
            let back = flat_distance(self.spot.position, point);
            !landed
                && !is_past
                && (1.0..=step_back).contains(&(back / self.settings.radius))
                && self.sees(point)
        });
        match previous {
            Some(previous) if !self.journey.unchecked => self.journey.route.next = previous,
            _ => self.journey.ask_for_route(self.context.tick),
        }
    }

    fn is_past_turn(&self, looking: bool) -> bool {
        let route: &Route = &self.journey.route;
        let Some(turn) = route
            .next_turn()
            .filter(|turn| turn.waypoint.link.is_none())
        else {
            return false;
        };
        let (corner, after) = (turn.waypoint.position, route.point(route.next + 1));
        let to_corner = flat(corner - self.spot.position);
        let distance = to_corner.length();
        let stride = self.settings.max_speed * self.context.dt;
        // A long stride may end on the wrong side of the corner, so being within one is not enough.
        if (distance <= TURN_REACHED || distance <= stride && self.sees(after))
            && self.spot.reaches(self.spot.position.with_y(corner.y))
        {
            return true;
        }
        let near = distance <= 2.0 * self.settings.radius + stride;
        if !near && !looking {
            false
        } else if near && to_corner.dot(flat(after - corner)) < 0.0 {
            self.sees(after)
        } else if turn.bypass {
            distance < 0.5 * self.settings.radius
        } else {
            self.context
                .surface
                .is_shortcut(self.layer, self.spot, after)
        }
    }

    fn arrive(&mut self) -> bool {
        let (route, request) = (&self.journey.route, &self.journey.request);
        let is_behind_door = |to| (self.context.surface).is_door_between(self.layer, self.spot, to);
        let close_enough = route.partial
            && self.spot.position.distance(request.goal) <= request.acceptance_radius
            && !is_behind_door(request.goal);
        if !close_enough {
            // Being near is not enough, with a wall or a floor in between.
            let plain = || {
                self.is_straight()
                    || route.remaining(self.spot.position) <= acceptance(self.journey)
                        && route.next_turn().is_some()
                        && route.links_ahead().next().is_none()
                    || self.sees(route.end.position)
            };
            let outdated = self.journey.search.is_some_and(|search| !search.bypass);
            if distance_to_goal(self.journey, self.spot) > acceptance(self.journey)
                || outdated
                || !plain()
            {
                return false;
            }
            if is_behind_door(route.target()) || is_behind_door(route.end.position) {
                return false;
            }
        }
        let (state, pending) = if route.partial && !close_enough {
            (MoveState::PartialEnd, PendingEvents::PARTIAL_ROUTE_ENDED)
        } else {
            (MoveState::Arrived, PendingEvents::ARRIVED)
        };
        self.journey.settle(state, pending, self.pending);
        true
    }

    fn velocity(&mut self, goal_velocity: Vec2) -> Vec2 {
        let route = &self.journey.route;
        let to_target = flat(route.target() - self.spot.position);
        let distance = to_target.length();
        let direction = if distance > 0.0 {
            to_target / distance
        } else {
            Vec2::ZERO
        };
        // It aims a little inside the acceptance radius, so as to cross it.
        let acceptance = acceptance(self.journey);
        let left = (distance + route.beyond_target() - acceptance).max(0.0) + acceptance.min(0.05);
        let braking = Route::stopping_speed(left, self.settings, self.context.dt);
        // Braking for a goal that is running away would never catch it.
        let speed = braking + goal_velocity.dot(direction).max(0.0);
        let mut cornering = route.cornering_speed(direction, distance, self.settings);
        if route.next_turn().is_some() {
            cornering = cornering.min(distance / self.context.dt);
        }
        self.journey.leg_left = distance.min(left);
        direction * speed.min(cornering)
    }
}
