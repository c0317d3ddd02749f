//! What people do before they need to dodge: keep to one side, and wait their turn.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::Vec2;

use super::Decision;
use crate::agent::Agent;
use crate::navigation::{Stage, stands_firm};
use crate::neighbors::Neighbor;
use crate::peer::{Mobility, Peer, Traits};
use crate::plane::right_of;

/// The tangent of the furthest that an agent veers (39°).
const MAX_VEER: f32 = 0.82;
/// Traffic matters within this many metres.
const VEER_RANGE: f32 = 7.0;
/// Oncoming traffic matters from this far to the left to this far to the right, in summed radii.
/// One that is further to the right is passed on that side.
const ONCOMING_LANE: Range<f32> = -3.3..0.5;
/// Headings whose cosine is under this are opposed.
const OPPOSED: f32 = -0.3;
/// And under this they cross.
const ACROSS: f32 = 0.5;
/// An agent follows those who are within this many summed radii of its line. More than one, so
/// that two who merge fall into file before they touch.
const FOLLOWING_LANE: f32 = 1.25;
/// How keenly an agent in the open goes round a leader held up by traffic. As all go the same way
/// round, a knot at a crossing turns into a roundabout.
const OVERTAKING: f32 = 1.8;
/// The gap kept behind a leader at rest, in metres.
const QUEUE_GAP: f32 = 0.22;
/// The time in which any more gap than that is closed, in seconds.
const QUEUE_SECONDS: f32 = 0.17;
/// The share of a leader's speed that a follower counts on.
const LEADER_TRUST: f32 = 0.55;
/// Following at under this share of the preferred speed is waiting in a queue.
const QUEUEING_SHARE: f32 = 0.25;

/// What a walker would like to do in this company.
pub(super) fn adjust<'a>(agent: &Agent, own: &Peer, neighbors: &[Neighbor<'a>]) -> Decision<'a> {
    let (heading, right) = (own.aim, right_of(own.aim));
    let full_speed = agent.preferred.dot(heading);
    let (room, no_way_round) = agent.journey.as_ref().map_or((0.0, false), |journey| {
        (journey.leg_left, journey.no_way_round)
    });
    let overtaking = if own.is(Traits::IN_THE_OPEN | Traits::CONTESTED) {
        OVERTAKING
    } else {
        0.0
    };
    let (mut speed, mut leader, mut veer, mut sidestep) = (full_speed, None, 0.0_f32, None);
    let mut contested = false;
    // The tests are joined with `&`: in a crowd each is a coin toss, and a branch would cost more.
    for neighbor in neighbors {
        let (peer, radii) = (neighbor.peer, neighbor.radii);
        let (ahead, aside) = (neighbor.offset.dot(heading), neighbor.offset.dot(right));
        if !peer.is(Traits::WALKING) {
            let in_the_way = (ahead > 0.0) & (aside.abs() < radii);
            if in_the_way && no_way_round && stands_firm(peer) {
                speed = speed.min((neighbor.gap() - QUEUE_GAP).max(0.0) / QUEUE_SECONDS);
            } else if in_the_way & (ahead < room) && sidestep.is_none() {
                sidestep = Some(tangent(neighbor, ahead, aside));
            }
            continue;
        }
        let (opposed, nearness) = (
            peer.aim.dot(heading) < OPPOSED,
            1.0 - neighbor.distance * VEER_RANGE.recip(),
        );
        contested |= (ahead > 0.0) & (peer.aim.dot(heading) < ACROSS);
        let in_lane = (aside > ONCOMING_LANE.start * radii) & (aside < ONCOMING_LANE.end * radii);
        let oncoming = opposed & in_lane & (ahead > 0.0) & (ahead < 2.0 * room);
        veer = select_unpredictable(oncoming & (nearness > veer), nearness, veer);
        if !opposed
            & (ahead > 0.0)
            & (aside.abs() < FOLLOWING_LANE * radii)
            & (peer.rank > own.rank)
        {
            contested |= peer.is(Traits::CONTESTED);
            let pace = peer.velocity.dot(heading).max(0.0);
            veer = veer.max((overtaking * (1.0 - pace / full_speed) * nearness).min(1.0));
            let limit = (neighbor.gap() - QUEUE_GAP) / QUEUE_SECONDS + LEADER_TRUST * pace;
            if limit < speed {
                (speed, leader) = (limit.max(0.0), Some(peer));
            }
        }
    }
    let turn = sidestep.filter(|_| veer == 0.0).unwrap_or(veer * MAX_VEER);
    let direction = (heading + right * turn).normalize_or_zero();
    Decision {
        velocity: direction * speed,
        leader: leader.filter(|_| speed < QUEUEING_SHARE * full_speed),
        contested,
    }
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
    let overhang = neighbor.radii + super::PADDING + aside * side;
    let run = (ahead - 0.5 * neighbor.radii).max(0.1 * neighbor.radii);
    side * (overhang / run).min(most)
}

/// The preferred velocity of an agent with nowhere to go: out of the lane of whoever is walking at
/// it. Avoidance alone would back it along that lane, ahead of the walker.
pub(super) fn make_way(agent: &Agent, neighbors: &[Neighbor<'_>]) -> Vec2 {
    /// It reacts to a walker within this many seconds.
    const NOTICE: f32 = 0.4;
    /// And aims to be out of the lane in this many.
    const SIDESTEP_SECONDS: f32 = 0.3;
    let sidestep = neighbors.iter().find_map(|neighbor| {
        let (peer, right) = (neighbor.peer, right_of(neighbor.peer.aim));
        let (ahead, aside) = (-neighbor.offset.dot(peer.aim), -neighbor.offset.dot(right));
        let coming = peer.is(Traits::WALKING)
            && !peer.is(Traits::RETURNING)
            && ahead > 0.0
            && aside.abs() < neighbor.radii;
        let near = neighbor.gap() < QUEUE_GAP + NOTICE * peer.velocity.dot(peer.aim);
        (coming && near)
            .then(|| right * (neighbor.radii.copysign(aside) - aside) / SIDESTEP_SECONDS)
    });
    // In a huddle, walkers are coming to join it and not to pass.
    let stands = agent.stage() == Some(Stage::Gathered) || agent.preferred != Vec2::ZERO;
    sidestep
        .filter(|_| !stands)
        .map_or(agent.preferred, |velocity| {
            velocity.clamp_length_max(agent.settings.max_speed / 2.0)
        })
}
