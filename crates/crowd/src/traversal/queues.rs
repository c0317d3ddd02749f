//! Decides whose turn it is at each link.
//!
//! Queues are not stored. Each agent has its [`Passage`], and they are worked out from those in
//! every step, so one who is removed or turns away frees its place at once. Agents share a queue if
//! their ways over a link coincide, which also holds between meshes and along a wide link.

use glam::{Vec2, Vec3};

use super::crossing::plan;
use super::landing::Way;
use super::trajectory::Trajectory;
use super::waiting::{self, CLEAR_RADII, LINE_RADII};
use crate::agent::{Agent, Footing, MoveState, Passage, Stage};
use crate::context::Context;
use crate::grid::Grid;
use crate::index::Index;
use crate::link::LinkStyle;
use crate::neighbors::Surroundings;
use crate::peer::{Mobility, Peer};
use crate::plane::{flat, flat_distance};
use crate::report::PendingEvents;
use crate::state::State;
use crate::{Crossing, LinkTraversal, Surface};

/// An agent takes notice of a link this many radii before it has to brake for it. No line is longer.
const LOOKOUT_RADII: f32 = 50.0;
/// A second of waiting counts as being this many metres nearer.
const SENIORITY: f32 = 0.5;
/// Those who come within this many seconds of the first at the other end may still follow the
/// traffic that is on the link. Changing direction after each would waste most of the time.
const BATCH_SECONDS: f32 = 4.0;
/// One who makes no headway towards the link for this many seconds loses its turn.
const TURN_SECONDS: f32 = 1.5;
/// The time from the head of the queue to the link, in seconds.
const APPROACH_SECONDS: f32 = 0.8;
/// A guess at the time until a full platform is back, in seconds.
const ROUND_TRIP_SECONDS: f32 = 15.0;
/// Ends that are within this many summed radii of each other are one place.
const SAME_PLACE: f32 = 1.25;

/// Links that are longer than this, in metres, are not checked for sharing an end with others.
const LONGEST_LINK: f32 = 8.0;

/// The order in which agents are considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Crossing,
    Admitted,
    Alighting,
    Other,
}

/// One agent that is on a link or near one, for this step.
#[derive(Clone, Copy, Debug)]
struct Member {
    index: u32,
    mesh: u16,
    passage: Passage,
    radius: f32,
    /// Where it comes down, which may be beside the link's end.
    landing: Vec3,
    class: Class,
    /// Along its route to the link.
    distance: f32,
    /// The lower goes first, within its class.
    order: f32,
    /// It would go if the link were free.
    is_ready: bool,
}

/// What those who come before an agent mean for it. The sums are whole numbers, so that they do
/// not depend on the order in which the grid gives them.
#[derive(Default)]
struct Ahead {
    /// Of the line at its own end.
    millimetres: u32,
    wait_milliseconds: u32,
    /// How many are going its way, on the link or walking to it.
    passing: u32,
    largest_radius: f32,
    /// It may not go now, whatever the capacity.
    must_wait: bool,
    has_oncoming: bool,
    is_stalled: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Queues {
    members: Vec<Member>,
    /// Over the middles of their links.
    grid: Grid,
    /// The platform of each who has been let board in this step.
    boarding: Vec<u32>,
}

/// Whether [`Queues::run`] needs to see an agent.
#[inline]
pub(crate) fn is_near_link(agent: &Agent) -> bool {
    agent.passage.is_some() || agent.footing.crossing().is_some() || next_link(agent).is_some()
}

/// The first link on an agent's route and the distance to it, if it is near.
#[inline]
fn next_link(agent: &Agent) -> Option<(u64, [Vec3; 2], f32)> {
    let journey = agent.journey.as_ref()?;
    let (route, first) = (&journey.route, journey.route.next_turn()?);
    if journey.state != MoveState::Walking {
        return None;
    }
    let settings = &agent.settings;
    // A rider must call its stop, however large the deck.
    let lookout = match agent.platform() {
        Some(_) => f32::MAX,
        None => LOOKOUT_RADII * settings.radius + waiting::braking_distance(settings),
    };
    let turns = (route.next..).zip(route.turns_ahead());
    let (index, turn, link) = turns
        .take_while(|(_, turn)| turn.along - first.along <= lookout)
        .find_map(|(index, turn)| Some((index, turn, turn.waypoint.link?)))?;
    let distance =
        flat_distance(agent.origin(), first.waypoint.position) + turn.along - first.along;
    let ends = [turn.waypoint.position, route.point(index + 1)];
    (distance <= lookout).then_some((link, ends, distance))
}

impl Member {
    /// Brings an agent's passage up to date with its route, and returns it if it takes part.
    fn of<S: Surface + ?Sized>(
        agent: &mut Agent,
        index: u32,
        context: &Context<'_, S>,
    ) -> Option<Self> {
        let is_setting_off = agent.pending.contains(PendingEvents::LINK_REACHED);
        let is_crossing = agent.footing.crossing().is_some() && !is_setting_off;
        let distance = match is_crossing {
            true => 0.0,
            false => Self::approach(agent, context)?,
        };
        let passage = **agent.passage.as_ref()?;
        let waited = context.tick.saturating_sub(passage.since) as f32 * context.dt;
        Some(Self {
            index,
            mesh: agent.settings.layer.mesh,
            passage,
            radius: agent.settings.radius,
            landing: agent.footing.crossing().map_or(passage.exit, |it| it.end),
            class: match passage.stage {
                _ if is_crossing => Class::Crossing,
                Stage::Admitted => Class::Admitted,
                _ if passage.is_alighting() => Class::Alighting,
                _ => Class::Other,
            },
            distance,
            order: distance - SENIORITY * waited,
            is_ready: false,
        })
    }

    /// Returns the distance to the link, if the agent is on its way there.
    fn approach<S: Surface + ?Sized>(agent: &mut Agent, context: &Context<'_, S>) -> Option<f32> {
        let is_planning = matches!(agent.state(), Some(MoveState::New | MoveState::Waiting));
        let is_busy = agent.retreat.is_some() || agent.drive.is_some();
        let has_footing = matches!(agent.footing, Footing::On | Footing::Link { .. });
        let next = next_link(agent);
        let Some((link, ends, distance)) = next.filter(|_| has_footing && !is_busy) else {
            // It keeps its seniority, since a chaser plans again all the time.
            agent.passage.take_if(|_| next.is_none() && !is_planning);
            let passage = agent.passage.as_mut()?;
            if passage.stage != Stage::Approaching {
                (passage.stage, passage.is_stalled) = (Stage::MovingUp, false);
            }
            return None;
        };
        let (settings, tick) = (&agent.settings, context.tick);
        agent.passage.take_if(|passage| passage.link != link);
        let new = || Box::new(Passage::new(link, ends, tick));
        let passage = agent.passage.get_or_insert_with(new);
        [passage.entry, passage.exit] = ends;
        let crossing = Crossing {
            link,
            start: ends[0],
            end: ends[1],
        };
        passage.rules =
            (context.surface).link_rules(settings.layer, crossing, Some(settings.user_data));
        passage.rules.is_carried_by_game |=
            settings.link_traversal == LinkTraversal::Game && passage.rules.stop.is_none();
        if passage.stage == Stage::Admitted && agent.progress.stuck >= TURN_SECONDS {
            (passage.stage, passage.since) = (Stage::MovingUp, tick);
        } else if passage.stage == Stage::Approaching {
            passage.since = tick;
        }
        // For its timing, the ledge of a drop is taken to be right at the entry.
        passage.via = Trajectory::corners(passage, ends[0], ends[0], settings.radius);
        passage.walk_speed = settings.max_speed;
        passage.delay = delay(passage, settings.capsule_height());
        Some(distance)
    }

    fn middle(&self) -> Vec2 {
        flat(self.passage.entry.midpoint(self.passage.exit))
    }

    /// Whether it would meet another, who is passing over some other link, at an end of its own.
    fn would_meet(&self, other: &Self) -> bool {
        let range = SAME_PLACE * (self.radius + other.radius);
        let is_near = |a: Vec3, b: Vec3| a.distance_squared(b) < range * range;
        // One who already stands where the other lands is best off leaving.
        let is_coming = self.distance > 1.5 * self.radius;
        is_near(self.passage.exit, other.landing)
            || is_coming && is_near(self.passage.entry, other.landing)
            || other.passage.stage == Stage::Admitted
                && is_near(self.passage.exit, other.passage.entry)
    }

    /// Whether another goes the same way, if the two use one place of one link.
    fn goes_with(&self, other: &Self) -> Option<bool> {
        let (own, theirs) = (&self.passage, &other.passage);
        let range = SAME_PLACE * (self.radius + other.radius);
        let is_near = |a: Vec3, b: Vec3| a.distance_squared(b) < range * range;
        let meets = |[entry, exit]: [Vec3; 2]| {
            let ends = [is_near(own.entry, entry), is_near(own.exit, exit)];
            match (self.mesh, own.link) == (other.mesh, theirs.link) {
                true => ends.contains(&true),
                false => ends == [true; 2],
            }
        };
        let is_alike = (own.exit - own.entry).dot(theirs.exit - theirs.entry) >= 0.0;
        let ends = match is_alike {
            true => [theirs.entry, theirs.exit],
            false => [theirs.exit, theirs.entry],
        };
        meets(ends).then_some(is_alike)
    }
}

/// How long each agent in a queue holds up the next.
fn delay(passage: &Passage, height: f32) -> f32 {
    if let Some(stop) = passage.rules.stop {
        let share = ROUND_TRIP_SECONDS / f32::from(stop.capacity.max(1));
        return if stop.is_boarding { share } else { 0.0 };
    }
    let path = Trajectory::new(passage, passage.entry, passage.exit);
    let fit = match passage.rules.style {
        LinkStyle::Ladder => path.length() / height,
        _ => f32::MAX,
    };
    let at_once = fit.min(capacity(passage) as f32);
    if at_once > 1.0 {
        (path.seconds() / at_once).max(APPROACH_SECONDS)
    } else {
        path.seconds() + APPROACH_SECONDS
    }
}

fn capacity(passage: &Passage) -> u32 {
    // Nothing keeps the game from carrying one agent into another.
    let usual = match passage.rules.is_carried_by_game {
        true => 1,
        false => u16::MAX,
    };
    passage.rules.capacity.unwrap_or(usual).max(1).into()
}

impl Queues {
    /// Admits or holds each of `agents`, and lets those onto their link who have reached it.
    /// `riders` has the platform of everyone who is on one, sorted.
    pub fn run<S: Surface + ?Sized>(
        &mut self,
        agents: &[u32],
        riders: &[u32],
        state: &mut State,
        peers: &mut [Peer],
        index: &Index,
        context: &Context<'_, S>,
    ) {
        self.gather(agents, state, peers, context);
        for place in 0..self.members.len() {
            if self.members[place].class == Class::Crossing {
                continue;
            }
            let ahead = self.ahead_of(place, index.largest_radius, context.dt);
            let surroundings = Surroundings { peers, index };
            let landing = self.decide(place, &ahead, riders, state, surroundings, context);
            let member = &mut self.members[place];
            if let Some(agent) = &mut state.slots[member.index as usize].agent {
                match landing {
                    Some(landing) => admit(member, agent, landing, &ahead),
                    None => hold(member, agent, &ahead, context),
                }
                if let Some(passage) = &mut agent.passage {
                    **passage = member.passage;
                }
                peers[member.index as usize] = Peer::of(agent, member.index, context.dt);
            }
        }
    }

    fn gather<S: Surface + ?Sized>(
        &mut self,
        agents: &[u32],
        state: &mut State,
        peers: &mut [Peer],
        context: &Context<'_, S>,
    ) {
        /// Links are mostly a few metres long.
        const CELL: f32 = 4.0;
        self.members.clear();
        self.boarding.clear();
        for &index in agents {
            if let Some(agent) = &mut state.slots[index as usize].agent {
                self.members.extend(Member::of(agent, index, context));
                peers[index as usize] = Peer::of(agent, index, context.dt);
            }
        }
        self.members.sort_unstable_by(|a, b| {
            let by_order = a.order.total_cmp(&b.order).then(a.index.cmp(&b.index));
            a.class.cmp(&b.class).then(by_order)
        });
        let middles = (0..).zip(self.members.iter().map(Member::middle));
        self.grid.rebuild(CELL, self.members.len(), middles);
    }

    fn ahead_of(&self, place: usize, largest_radius: f32, dt: f32) -> Ahead {
        let own = &self.members[place];
        let mut ahead = Ahead {
            largest_radius: own.radius,
            ..Ahead::default()
        };
        let length = flat_distance(own.passage.entry, own.passage.exit).min(LONGEST_LINK);
        let range = (length + LONGEST_LINK) / 2.0 + SAME_PLACE * (own.radius + largest_radius);
        self.grid.visit(own.middle(), range, |other_place| {
            let other = &self.members[other_place as usize];
            let Some(is_alike) = own.goes_with(other) else {
                ahead.must_wait |= (other_place as usize) < place
                    && other.passage.is_passing()
                    && own.would_meet(other);
                return;
            };
            ahead.largest_radius = ahead.largest_radius.max(other.radius);
            if (other_place as usize) < place {
                ahead.add(own, other, is_alike, dt);
            }
        });
        ahead
    }

    /// Returns where the agent will land, if it is its turn.
    fn decide<S: Surface + ?Sized>(
        &mut self,
        place: usize,
        ahead: &Ahead,
        riders: &[u32],
        state: &State,
        surroundings: Surroundings<'_>,
        context: &Context<'_, S>,
    ) -> Option<Vec3> {
        let member = &mut self.members[place];
        let clear = ahead.clear(member);
        let ((_, agent), passage) = (state.at(member.index)?, &mut member.passage);
        passage.wait = ahead.wait_milliseconds as f32 / 1000.0;
        passage.is_stalled = ahead.is_stalled;
        let has_space = passage.rules.stop.is_none_or(|stop| {
            let aboard = riders.partition_point(|&it| it <= stop.platform)
                - riders.partition_point(|&it| it < stop.platform)
                + (self.boarding.iter().filter(|&&it| it == stop.platform)).count();
            stop.is_open && (!stop.is_boarding || aboard < usize::from(stop.capacity))
        });
        // One who has had its turn keeps it when it is jostled a little.
        let slack = if member.class == Class::Admitted {
            2.0
        } else {
            1.0
        };
        let is_near =
            member.distance <= slack * waiting::braking_range(clear, &agent.settings, context.dt);
        let is_first = ahead.millimetres == 0 && has_space;
        member.is_ready = is_first && (is_near || passage.is_queued() || passage.is_alighting());
        if !member.is_ready || ahead.must_wait || ahead.passing >= capacity(passage) {
            return None;
        }
        let is_setting_off = agent.footing.crossing().is_some();
        let start = match is_setting_off {
            true => agent.spot.position,
            false => passage.entry,
        };
        let own = &surroundings.peers[member.index as usize];
        let is_standing = |other: u32| {
            state
                .at(other)
                .is_some_and(|(_, it)| it.footing.crossing().is_none())
        };
        if is_setting_off && surroundings.overlaps(&own.moved_to(passage.entry), 0.0, is_standing) {
            // Once on the link it could not get round that body, so it starts from where it is.
            passage.entry = start;
        }
        plan(agent, passage, start, context.surface);
        let way = Way {
            own,
            passage,
            start,
            progress: 0.0,
            surroundings,
            state,
        };
        let landing = (way.landing(passage.exit, agent.settings.layer, context.surface))
            .filter(|_| !way.is_taken(passage.entry, member.radius / 4.0, Mobility::Holding));
        (member.is_ready, passage.is_stalled) = (landing.is_some(), landing.is_none());
        let boarded = passage.rules.stop.filter(|stop| stop.is_boarding);
        (self.boarding).extend(boarded.and_then(|stop| landing.map(|_| stop.platform)));
        landing
    }
}

impl Ahead {
    /// How far from the link the first in line stands.
    fn clear(&self, own: &Member) -> f32 {
        own.radius + CLEAR_RADII * self.largest_radius
    }

    fn add(&mut self, own: &Member, other: &Member, is_alike: bool, dt: f32) {
        let theirs = &other.passage;
        let mut wait = (theirs.delay * 1000.0) as u32;
        if theirs.is_passing() {
            self.passing += u32::from(is_alike);
            // Two who walk to one point at once only get in each other's way.
            self.must_wait |= !is_alike || theirs.stage == Stage::Admitted;
            self.must_wait |= theirs.rules.is_carried_by_game && theirs.rules.capacity.is_none();
        } else if is_alike {
            self.millimetres += (LINE_RADII * other.radius * 1000.0).ceil() as u32;
            self.is_stalled |= theirs.is_stalled;
        } else if other.is_ready {
            let later = own.passage.since.saturating_sub(theirs.since) as f32 * dt;
            self.must_wait |=
                own.class != Class::Admitted && (later > BATCH_SECONDS || theirs.is_alighting());
        }
        if !is_alike && !std::mem::replace(&mut self.has_oncoming, true) {
            let path = Trajectory::new(&own.passage, own.passage.entry, own.passage.exit);
            wait = wait.saturating_add((path.seconds() * 1000.0) as u32);
        }
        self.wait_milliseconds = self.wait_milliseconds.saturating_add(wait);
    }
}

fn admit(member: &mut Member, agent: &mut Agent, landing: Vec3, ahead: &Ahead) {
    (member.passage.stage, member.landing) = (Stage::Admitted, landing);
    if ahead.passing > 0 {
        // It may have to wait at the foot of a ladder for the one above.
        agent.progress.stuck = 0.0;
    }
    if let (Footing::Link { crossing, .. }, Some(journey)) = (agent.footing, &mut agent.journey) {
        member.passage.stage = Stage::Crossing;
        journey.route.pass_link();
        agent.footing = Footing::Link {
            crossing: Crossing {
                end: landing,
                ..crossing
            },
            progress: 0.0,
        };
    }
}

fn hold<S: Surface + ?Sized>(
    member: &mut Member,
    agent: &mut Agent,
    ahead: &Ahead,
    context: &Context<'_, S>,
) {
    if agent.footing.crossing().is_some() {
        agent.footing = Footing::On;
        agent.pending -= PendingEvents::LINK_REACHED;
    }
    let place = waiting::Place {
        distance: member.distance,
        clear: ahead.clear(member),
        line: ahead.millimetres as f32 / 1000.0,
    };
    waiting::wait(agent, member.index, &mut member.passage, place, context);
}
