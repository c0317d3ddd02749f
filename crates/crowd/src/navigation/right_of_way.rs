//! Has agents take turns where they cannot pass, by priority inheritance with backtracking.
//!
//! Of two in conflict, the lower rank retreats to the nearest place off the other's way. It takes
//! the other's right of way with it, so whoever is behind it retreats too. If it is cornered, the
//! roles are reversed. If neither would pass the other's refuge, both walk out to the nearest fork
//! and go back in the other order. Each waits for the one that it made way for, so a file comes
//! back in the order that works.

use std::cmp::Reverse;

use glam::Vec3;

use super::conflict::is_single_file;
use super::following::is_displaced;
use super::footing::wake;
use super::lattice::Obstacles;
use super::refuge::{CLEARANCE, Lane, RefugeSearch};
use super::survey::ease_corners;
use crate::agent::{Agent, MoveState, Retreat, Route, Turn};
use crate::context::Context;
use crate::neighbors::Surroundings;
use crate::peer::{Flags, Mobility, Peer};
use crate::plane::flat;
use crate::state::State;
use crate::{AgentId, RouteEnd, Surface};

/// Seconds before two whose conflict could not be resolved try again.
const RETRY_SECONDS: f32 = 1.0;
/// A refuge keeps clear of the ways of this many of those who are waiting for each other.
const MAX_CHAIN: usize = 16;
/// A route that is this many times as long as another goes by a different passage.
const MAX_DETOUR: f32 = 1.5;

/// The lesser has the right of way: the tick of its conflict, its depth in that, and its rank.
type Precedence = (u64, u8, Reverse<u64>);

pub(crate) struct RightOfWay<'a, S: ?Sized> {
    pub state: &'a mut State,
    pub surroundings: Surroundings<'a>,
    /// The agents that have a retreat, and perhaps some that have just lost theirs.
    pub retreating: &'a mut Vec<u32>,
    pub context: &'a Context<'a, S>,
}

impl<S: Surface + ?Sized> RightOfWay<'_, S> {
    /// Ends the retreats that have served, and resolves conflicts until the route budget is spent.
    /// One that is left over is noticed again.
    pub fn run(mut self, conflicts: impl Iterator<Item = [u32; 2]>) {
        for place in 0..self.retreating.len() {
            let index = self.retreating[place];
            if !self.must_wait(index).unwrap_or(false) {
                self.change(index, Agent::end_retreat);
            }
        }
        let mut work = 0;
        for pair in conflicts {
            wake(self.state, pair[1], self.context);
            if self.resolve(pair, &mut work).is_none() {
                let context = self.context;
                let retry = context
                    .tick
                    .saturating_add((RETRY_SECONDS / context.dt) as u64);
                self.change(pair[0], |agent| agent.next_conflict = retry);
            }
            if work > self.context.settings.route_budget {
                break;
            }
        }
    }

    fn agent(&self, index: u32) -> Option<&Agent> {
        self.state.at(index).map(|(_, agent)| agent)
    }

    fn retreat(&self, index: u32) -> Option<&Retreat> {
        self.agent(index)?.retreat.as_deref()
    }

    fn peer(&self, index: u32) -> &Peer {
        &self.surroundings.peers[index as usize]
    }

    fn change(&mut self, index: u32, change: impl FnOnce(&mut Agent)) {
        if let Some(agent) = &mut self.state.slots[index as usize].agent {
            change(agent);
        }
    }

    fn must_wait(&self, index: u32) -> Option<bool> {
        let (agent, retreat) = (self.agent(index)?, self.retreat(index)?);
        let other = self.state.agent(retreat.to)?;
        if self.peer(index).mobility != Mobility::Free || other.progress.blocked {
            return Some(false);
        }
        if retreat.returns_first {
            let theirs = other.retreat.as_ref()?;
            return Some(theirs.to.index == index && !theirs.parked);
        }
        let is_planning = matches!(other.state(), Some(MoveState::New | MoveState::Waiting));
        // The other may be waiting for traffic to pass before it goes back.
        let will_return = (other.journey.as_ref()).is_some_and(|it| is_displaced(it, other.spot));
        if other.retreat.is_some()
            || (is_planning || will_return)
                && self.peer(retreat.to.index).mobility == Mobility::Free
        {
            return Some(true);
        }
        // It waits while the other is on its way back, or has yet to come by.
        let radii = agent.settings.radius + other.settings.radius;
        let mut way_back = lanes(retreat.route.start, retreat.route.points(), radii, other);
        let way_ahead = || {
            lanes(
                other.origin(),
                other.route().into_iter().flat_map(Route::walk_ahead),
                radii,
                other,
            )
        };
        Some(
            self.peer(retreat.to.index).is(Flags::WALKING)
                && way_back.any(|lane| {
                    lane.covers(other.origin()) || way_ahead().any(|ahead| ahead.covers(lane.start))
                }),
        )
    }

    fn precedence(&self, index: u32) -> Precedence {
        let rank = Reverse(self.peer(index).rank);
        if let Some(retreat) = self.retreat(index) {
            return (retreat.since, retreat.depth, rank);
        }
        let retreats = self
            .retreating
            .iter()
            .filter_map(|&other| self.retreat(other));
        let for_it = retreats.filter(|retreat| retreat.to.index == index);
        let oldest = for_it.map(|retreat| retreat.since).min();
        (oldest.unwrap_or(self.context.tick), 0, rank)
    }

    /// An agent, the one that it waits for, and so on.
    fn chain(&self, first: u32) -> impl Iterator<Item = u32> + '_ {
        let next = |&index: &u32| Some(self.retreat(index)?.to.index);
        std::iter::successors(Some(first), next).take(MAX_CHAIN)
    }

    fn resolve(&mut self, [first, second]: [u32; 2], work: &mut u32) -> Option<()> {
        let (of_first, of_second) = (self.precedence(first), self.precedence(second));
        let (winner, loser) = if of_first < of_second {
            (first, second)
        } else {
            (second, first)
        };
        let (since, depth, _) = of_first.min(of_second);
        let mut retreat = self.retreat(loser);
        retreat.take_if(|retreat| self.chain(retreat.to.index).all(|other| other != winner));
        let was_asked = retreat.is_some();
        if retreat.is_some_and(|retreat| !retreat.parked) {
            return Some(());
        }
        match self.find_refuge(loser, winner, work) {
            // It moves further off, and keeps its place in the order of return.
            Some(route) if was_asked => {
                let agent = self.state.slots[loser as usize].agent.as_mut()?;
                let retreat = agent.retreat.as_mut()?;
                retreat.route.append(&route);
                retreat.parked = false;
                return Some(());
            }
            Some(route) => {
                return self.give_way(loser, winner, route, since, depth.saturating_add(1));
            }
            None => {}
        }
        // What follows overrules the conflict so far, so it counts as older.
        let since = since.saturating_sub(1);
        if self.peer(loser).is(Flags::WALKING)
            && let Some(route) = self.find_refuge(winner, loser, work)
        {
            return self.give_way(winner, loser, route, since, 1);
        }
        self.change_places(winner, loser, since, work)
            .or_else(|| self.change_places(loser, winner, since, work))
    }

    fn search<'a>(
        &'a self,
        index: u32,
        other: u32,
        work: &'a mut u32,
    ) -> Option<RefugeSearch<'a, S>> {
        let agent = self.agent(index).filter(|agent| agent.is_on_surface())?;
        Some(RefugeSearch {
            start: agent.spot,
            obstacles: Obstacles {
                own: self.peer(index),
                also: Some(other),
                surroundings: self.surroundings,
                surface: self.context.surface,
                layer: agent.settings.layer,
            },
            work,
        })
    }

    /// A route for `index` to where `passer`, and all whom that one waits for, can get by.
    fn find_refuge(&self, index: u32, passer: u32, work: &mut u32) -> Option<Route> {
        let (agent, other) = (self.agent(index)?, self.agent(passer)?);
        let clearance = |other: &Agent| CLEARANCE * (agent.settings.radius + other.settings.radius);
        let mut taken = Vec::new();
        for other in self
            .chain(passer)
            .take_while(|&it| it != index)
            .filter_map(|it| self.agent(it))
        {
            let ahead = other.route().into_iter().flat_map(Route::walk_ahead);
            taken.extend(lanes(other.origin(), ahead, clearance(other), other));
        }
        for other in self
            .retreating
            .iter()
            .filter(|&&it| it != index)
            .filter_map(|&it| self.agent(it))
        {
            if let Some(end) = other
                .retreat
                .as_ref()
                .map(|retreat| retreat.route.end.position)
            {
                taken.extend(lanes(
                    end,
                    [end].into_iter(),
                    clearance(other) / CLEARANCE,
                    other,
                ));
            }
        }
        // Behind one who stops in single file, it would be shut in.
        let shut = self.stop_in_single_file(other, agent).map(|stop| Lane {
            clearance: clearance(other),
            ..stop
        });
        let mut search = self.search(index, passer, work)?;
        let trail = search.nearest(
            |point| shut.is_none_or(|stop| !stop.covers(point)),
            |point| !taken.iter().any(|lane| lane.covers(point)),
        )?;
        Some(search.route(agent.origin(), &trail))
    }

    /// The goal of `passer`, if `agent` could not get past it there.
    fn stop_in_single_file(&self, passer: &Agent, agent: &Agent) -> Option<Lane> {
        let route = passer.route().filter(|_| passer.retreat.is_none())?;
        let (layer, end) = (passer.settings.layer, route.end.position);
        let last = route
            .turns_ahead()
            .last()
            .map_or(passer.origin(), |turn| turn.waypoint.position);
        let (surface, heading) = (self.context.surface, flat(end - last).try_normalize()?);
        let spot = surface.locate(layer, end, passer.settings.radius)?;
        let is_shut = is_single_file(layer, spot, heading, agent.settings.radius, surface);
        lanes(end, [end].into_iter(), 0.0, passer).find(|_| is_shut)
    }

    /// `leader` walks away to a fork, `follower` after it, and they go back with `leader` in front.
    fn change_places(
        &mut self,
        leader: u32,
        follower: u32,
        since: u64,
        work: &mut u32,
    ) -> Option<()> {
        let starts = [self.agent(leader)?.origin(), self.agent(follower)?.origin()];
        let clearance = CLEARANCE * (self.peer(leader).radius + self.peer(follower).radius);
        let mut search = self.search(leader, follower, work)?;
        let trails = search.fork(clearance)?;
        let [out, after] = [0, 1].map(|which| search.route(starts[which], &trails[which]));
        let after = self.adapt(after, leader, follower, work)?;
        self.start(leader, follower, out, since, 2)?.returns_first = true;
        self.start(follower, leader, after, since, 1).map(drop)
    }

    /// A route like `route`, which was found for `leader`, on ground that `follower` fits on.
    fn adapt(&self, mut route: Route, leader: u32, follower: u32, work: &mut u32) -> Option<Route> {
        let (agent, surface) = (self.agent(follower)?, self.context.surface);
        let layer = agent.settings.layer;
        if layer == self.agent(leader)?.settings.layer {
            return Some(route);
        }
        let end = surface.locate(layer, route.end.position, agent.settings.radius)?;
        let (longest, mut turns) = (MAX_DETOUR * route.length, Vec::new());
        let search = surface.route(layer, agent.spot, end, &mut turns);
        *work = work.saturating_add(search.work);
        route.reset(agent.origin(), end);
        route.turns.extend(turns.into_iter().map(Turn::new));
        ease_corners(&mut route, layer, surface);
        route.measure();
        let is_walk = search.end == RouteEnd::Goal && route.links_ahead().next().is_none();
        (is_walk && route.length <= longest).then_some(route)
    }

    fn give_way(
        &mut self,
        index: u32,
        passer: u32,
        route: Route,
        since: u64,
        depth: u8,
    ) -> Option<()> {
        // Nobody may wait for one who now waits for them.
        let waits_for_it =
            |&other: &u32| self.retreat(other).is_some_and(|it| it.to.index == index);
        let waiting = self.chain(passer).find(waits_for_it);
        if let Some(other) = waiting {
            self.change(other, Agent::end_retreat);
        }
        self.start(index, passer, route, since, depth).map(drop)
    }

    fn start(
        &mut self,
        index: u32,
        passer: u32,
        route: Route,
        since: u64,
        depth: u8,
    ) -> Option<&mut Retreat> {
        let to: AgentId = self.state.at(passer)?.0;
        let agent = self.state.slots[index as usize].agent.as_mut()?;
        if agent.retreat.is_none() {
            self.retreating.push(index);
        }
        agent.remember_home();
        agent.progress = Default::default();
        Some(agent.retreat.insert(Box::new(Retreat {
            route,
            to,
            since,
            depth,
            returns_first: false,
            parked: false,
        })))
    }
}

/// The legs of a line, as lanes for a body as tall as `walker`.
fn lanes(
    start: Vec3,
    points: impl Iterator<Item = Vec3>,
    clearance: f32,
    walker: &Agent,
) -> impl Iterator<Item = Lane> {
    let height = walker.settings.capsule_height();
    points.scan(start, move |start, end| {
        Some(Lane {
            start: std::mem::replace(start, end),
            end,
            clearance,
            height,
        })
    })
}
