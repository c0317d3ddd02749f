//! What people do before they need to dodge: keep to one side, and wait their turn.

use glam::Vec2;

use crate::agent::Agent;
use crate::neighbors::{Mobility, Neighbor, Peer, Traits};
use crate::plane::right_of;

/// The tangent of the furthest that an agent veers (0.65 rad).
const MAX_VEER: f32 = 0.76;
/// Oncoming traffic matters within this many metres.
const VEER_RANGE: f32 = 7.0;
/// Headings whose cosine is under this are opposed.
const OPPOSED: f32 = -0.3;
/// The gap kept behind a leader at rest, in metres.
const QUEUE_GAP: f32 = 0.1;
/// The time in which any more gap than that is closed, in seconds.
const QUEUE_SECONDS: f32 = 0.2;
/// The share of a leader's speed that a follower counts on.
const LEADER_TRUST: f32 = 0.6;
/// Following at under this share of the preferred speed is waiting in a queue.
const QUEUEING_SHARE: f32 = 0.3;

/// A walker's preferred velocity in this company, and whom it is waiting behind.
pub(super) fn adjust<'a>(
    agent: &Agent,
    own: &Peer,
    neighbors: &[Neighbor<'a>],
) -> (Vec2, Option<&'a Peer>) {
    let (heading, right) = (own.aim, right_of(own.aim));
    let full_speed = agent.preferred.length();
    let room = agent
        .journey
        .as_ref()
        .map_or(0.0, |journey| journey.leg_left);
    let (mut speed, mut leader, mut veer, mut sidestep) = (full_speed, None, 0.0_f32, None);
    for neighbor in neighbors {
        let (peer, ahead, aside) = (
            neighbor.peer,
            neighbor.offset.dot(heading),
            neighbor.offset.dot(right),
        );
        if ahead <= 0.0 || aside.abs() >= 2.0 * neighbor.radii {
            continue;
        }
        let in_the_way = aside.abs() < neighbor.radii;
        if !peer.is(Traits::WALKING) {
            if in_the_way && ahead < room && sidestep.is_none() {
                sidestep = Some(tangent(neighbor, ahead, aside));
            }
        } else if peer.aim.dot(heading) < OPPOSED {
            // One that is already well to the right is passed on that side.
            if aside < 0.5 * neighbor.radii && ahead < 2.0 * room {
                veer = veer.max(1.0 - neighbor.distance / VEER_RANGE);
            }
        } else if in_the_way && peer.rank > own.rank {
            let limit = (neighbor.gap() - QUEUE_GAP) / QUEUE_SECONDS
                + LEADER_TRUST * peer.velocity.dot(heading).max(0.0);
            if limit < speed {
                (speed, leader) = (limit.max(0.0), Some(peer));
            }
        }
    }
    let turn = sidestep.filter(|_| veer == 0.0).unwrap_or(veer * MAX_VEER);
    let direction = if turn == 0.0 {
        heading
    } else {
        (heading + right * turn).normalize_or_zero()
    };
    (
        direction * speed,
        leader.filter(|_| speed < QUEUEING_SHARE * full_speed),
    )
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
