//! What people do before they need to dodge: keep to one side, and wait their turn.

use glam::Vec2;
use wide::f32x4;

use super::overtaking::{Overtaking, is_slower};
use super::problem::Decision;
use super::quad::quads;
use crate::agent::{Agent, Journey, MoveState};
use crate::grid::set_bits;
use crate::neighbors::Neighbor;
use crate::peer::{Flags, Mobility, PADDING, Peer};
use crate::plane::{flat, right_of};

/// The tangent of the furthest that an agent veers (39°).
const MAX_VEER: f32 = 0.82;
/// Oncoming traffic matters up to this many summed radii to the right. One that is further is
/// passed on that side.
const ONCOMING_RIGHT: f32 = 0.5;
/// Headings whose cosine is under this are opposed.
const OPPOSED: f32 = -0.3;
/// And under this they cross.
const ACROSS: f32 = 0.5;
/// An agent follows those who are within this many summed radii of its line. More than one, so
/// that two who merge fall into file before they touch.
const FOLLOWING_LANE: f32 = 1.25;
/// An agent in the open goes round a leader who is held up by traffic. As all go the same way
/// round, a knot at a crossing turns into a roundabout. It does so until it is this many radii off
/// its line, and less readily from half of that.
const MAX_DETOUR: f32 = 26.0;
/// And less readily within this many radii of its goal.
const GOAL_ROOM: f32 = 12.0;
/// The gap kept behind a leader at rest, as a fraction of the two radii.
const QUEUE_GAP: f32 = 0.183;
/// The time in which any more gap than that is closed, in seconds.
const QUEUE_SECONDS: f32 = 0.12;
/// The fraction of a leader's speed that a follower counts on.
const LEADER_TRUST: f32 = 0.55;
/// Following at under this fraction of the preferred speed is waiting in a queue.
const QUEUEING_FRACTION: f32 = 0.25;

/// Whom a walker takes notice of.
struct YieldRules {
    /// Oncoming traffic matters up to this many summed radii to the left.
    oncoming_left: f32,
    /// It queues behind those whose heading has at least this cosine to its own.
    follows: f32,
}

/// With a narrow passage ahead, it joins a lane early and lets others merge from any side.
const BEFORE_NARROWS: YieldRules = YieldRules {
    oncoming_left: 3.3,
    follows: OPPOSED,
};
/// Elsewhere, dodging those who cross is quicker than waiting for them.
const IN_THE_OPEN: YieldRules = YieldRules {
    oncoming_left: 1.5,
    follows: 0.7,
};

/// What a walker sees ahead. The sets have a bit for each neighbour.
struct Traffic {
    /// Those who stand in its way.
    standing: u64,
    /// Those who walk in its lane, and not against it.
    in_lane: u64,
    /// Someone is walking across its way, or against it.
    crossed: bool,
    /// How near the nearest oncoming walker is: from 0, for none in range, to 1.
    oncoming: f32,
}

/// `room` is how far it goes before it next turns or stops.
#[inline]
fn look_ahead(own: &Peer, room: f32, range: f32, neighbors: &[Neighbor<'_>]) -> Traffic {
    let (heading, right, splat) = (own.aim, right_of(own.aim), f32x4::splat);
    let rules = if own.is(Flags::IN_THE_OPEN) {
        IN_THE_OPEN
    } else {
        BEFORE_NARROWS
    };
    let along = |[x, z]: [f32x4; 2], axis: Vec2| x * axis.x + z * axis.y;
    let (mut standing, mut in_lane, mut crossing, mut nearest) = (0, 0, f32x4::ZERO, f32x4::ZERO);
    for quad in quads(neighbors) {
        let offset = quad.vectors(|neighbor| neighbor.offset);
        let (ahead, aside) = (along(offset, heading), along(offset, right));
        let agreement = along(quad.vectors(|neighbor| neighbor.peer.aim), heading);
        let radii = quad.of(|neighbor| neighbor.radii);
        let walking = quad.such_that(|neighbor| neighbor.peer.is(Flags::WALKING));
        let (in_front, opposed) = (
            ahead.simd_gt(f32x4::ZERO),
            agreement.simd_lt(splat(OPPOSED)),
        );
        let traffic = in_front & walking;
        standing |= quad.bits(in_front & !walking & aside.abs().simd_lt(radii));
        let alike = traffic & agreement.simd_ge(splat(rules.follows));
        in_lane |= quad.bits(alike & aside.abs().simd_lt(radii * FOLLOWING_LANE));
        crossing |= traffic & agreement.simd_lt(splat(ACROSS));
        let oncoming = traffic
            & opposed
            & aside.simd_gt(radii * -rules.oncoming_left)
            & aside.simd_lt(radii * ONCOMING_RIGHT)
            & ahead.simd_lt(splat(2.0 * room));
        nearest = nearest.fast_max(quad.of(|neighbor| nearness(neighbor, range)) & oncoming);
    }
    Traffic {
        standing,
        in_lane,
        crossed: crossing.any(),
        oncoming: nearest.to_array().into_iter().fold(0.0, f32::max),
    }
}

#[inline]
fn nearness(neighbor: &Neighbor<'_>, range: f32) -> f32 {
    1.0 - neighbor.distance / (range + neighbor.radii)
}

/// What a walker would like to do in this company.
pub(super) fn adjust<'a>(
    agent: &Agent,
    journey: &Journey,
    own: &Peer,
    neighbors: &[Neighbor<'a>],
    dt: f32,
) -> Decision<'a> {
    let (heading, right) = (own.aim, right_of(own.aim));
    let (full_speed, range) = (agent.preferred.dot(heading), agent.settings.query_range);
    let closing_speed = |neighbor: &Neighbor<'_>| {
        (neighbor.gap() - QUEUE_GAP * neighbor.radii) / QUEUE_SECONDS.max(dt)
    };
    let (room, goal) = (journey.leg_left, flat(journey.route.end.position));
    let traffic = look_ahead(own, room, range, neighbors);
    let (mut speed, mut leader, mut sidestep) = (full_speed, None, None);
    let (mut veer, mut contested) = (traffic.oncoming, traffic.crossed);
    for neighbor in set_bits(traffic.standing).map(|place| &neighbors[place]) {
        let (ahead, aside) = (neighbor.offset.dot(heading), neighbor.offset.dot(right));
        if journey.no_way_round && neighbor.peer.stands_firm() {
            speed = speed.min(closing_speed(neighbor).max(0.0));
        } else if ahead < room && sidestep.is_none() {
            sidestep = Some(tangent(neighbor, ahead, aside));
        }
        // A group flows round those who have settled at its goal, and does not queue for them.
        contested |= neighbor.peer.has_settled_at(goal, own);
    }
    let weight = detour_weight(journey, own);
    let in_lane = || set_bits(traffic.in_lane).map(|place| &neighbors[place]);
    let is_slower = |neighbor: &&Neighbor<'_>| is_slower(neighbor.peer, own, full_speed);
    let passing = in_lane().find(is_slower).and_then(|leader| {
        let overtaking = Overtaking {
            own,
            speed: full_speed,
            room,
            neighbors,
            walls: &agent.walls,
        };
        // It does not pull out into oncoming traffic.
        overtaking.direction(
            leader,
            if traffic.oncoming > 0.0 {
                &[1.0]
            } else {
                &[1.0, -1.0]
            },
        )
    });
    // It follows a slower walker whom it cannot pass, whatever their ranks. Among those who wait
    // only rank counts, so that nobody waits for one who is waiting for them.
    let leads = |neighbor: &&Neighbor<'_>| {
        if is_slower(neighbor) && !neighbor.peer.is(Flags::QUEUEING) {
            passing.is_none()
        } else {
            neighbor.peer.rank > own.rank
        }
    };
    for neighbor in in_lane().filter(leads) {
        contested |= neighbor.peer.is(Flags::CONTESTED);
        let pace = neighbor.peer.velocity.dot(heading).max(0.0);
        let urge = (1.0 - pace / full_speed).max(0.0) * nearness(neighbor, range);
        veer = veer.max(weight * urge);
        let limit = closing_speed(neighbor) + LEADER_TRUST * pace;
        if limit < speed {
            (speed, leader) = (limit.max(0.0), Some(neighbor.peer));
        }
    }
    let mut turn = sidestep.filter(|_| veer == 0.0).unwrap_or(veer * MAX_VEER);
    // Veering into a wall that it touches could keep it in any dent in that wall.
    if agent.progress.slow > 0.0 {
        let beside = own.position + (right * turn).normalize_or_zero() * PADDING;
        if agent.walls.cross(own.position, beside, 0.0) {
            turn = 0.0;
        }
    }
    let passing = passing.filter(|&direction| direction != heading);
    let mut velocity =
        passing.unwrap_or_else(|| (heading + right * turn).normalize_or_zero()) * speed;
    if leader.is_some() {
        // The speed that it cannot use goes into stepping round.
        let spare = full_speed - speed.max(own.velocity.dot(heading));
        velocity += right * spare.max(0.0) * weight;
        velocity = velocity.clamp_length_max(full_speed);
    }
    Decision {
        velocity,
        leader: leader.filter(|_| speed < QUEUEING_FRACTION * full_speed),
        contested,
    }
}

/// From 0 to 1. It fades with the detour made so far, or a stream that is crossed from the left
/// would be herded along by the other; and near the goal, which the agent would only circle.
#[inline]
fn detour_weight(journey: &Journey, own: &Peer) -> f32 {
    if !own.is(Flags::IN_THE_OPEN | Flags::CONTESTED) || journey.reported {
        return 0.0;
    }
    let detour = journey.route.right_of_leg(own.position) / (MAX_DETOUR * own.radius);
    let room = journey.leg_left / (GOAL_ROOM * own.radius);
    (2.0 - 2.0 * detour).min(room).clamp(0.0, 1.0)
}

/// The tangent of the turn to the right that just clears a standing body. Without it, an agent
/// heading for the very middle of one would only slow down.
fn tangent(neighbor: &Neighbor<'_>, ahead: f32, aside: f32) -> f32 {
    let side = if aside > 0.05 * neighbor.radii {
        -1.0
    } else {
        1.0
    };
    let most = if neighbor.peer.mobility == Mobility::Free {
        MAX_VEER
    } else {
        2.0 * MAX_VEER
    };
    let overhang = neighbor.radii + PADDING + aside * side;
    let run = (ahead - 0.5 * neighbor.radii).max(0.1 * neighbor.radii);
    side * (overhang / run).min(most)
}

/// The preferred velocity of an agent with nowhere to go: out of the lane of whoever is walking at
/// it. Avoidance alone would back it along that lane, ahead of the walker.
pub(super) fn make_way(agent: &Agent, neighbors: &[Neighbor<'_>], horizon: f32) -> Vec2 {
    /// It reacts to a walker within this fraction of its horizon.
    const NOTICE: f32 = 0.8;
    /// And aims to be out of the lane in this fraction.
    const SIDESTEP: f32 = 0.6;
    let sidestep = neighbors.iter().find_map(|neighbor| {
        let (peer, right) = (neighbor.peer, right_of(neighbor.peer.aim));
        let (ahead, aside) = (-neighbor.offset.dot(peer.aim), -neighbor.offset.dot(right));
        let coming = peer.is(Flags::WALKING)
            && !peer.is(Flags::RETURNING)
            && ahead > 0.0
            && aside.abs() < neighbor.radii;
        let near = neighbor.gap()
            < QUEUE_GAP * neighbor.radii + NOTICE * horizon * peer.velocity.dot(peer.aim);
        let side = if aside > 0.0 { 1.0 } else { -1.0 };
        (coming && near).then(|| right * (neighbor.radii * side - aside) / (SIDESTEP * horizon))
    });
    // In a huddle, walkers are coming to join it and not to pass.
    let stands = agent
        .requested()
        .is_some_and(|journey| journey.state == MoveState::Gathered)
        || agent.preferred != Vec2::ZERO;
    sidestep
        .filter(|_| !stands)
        .map_or(agent.preferred, |velocity| {
            velocity.clamp_length_max(agent.settings.max_speed / 2.0)
        })
}
