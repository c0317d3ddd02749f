//! What a walker does about bodies that hold it up: settle next to them, or look for a way round.

use glam::Vec2;

use super::following::EAGER_RETURNS;
use crate::agent::{Agent, MoveState, Search};
use crate::context::Context;
use crate::neighbors::{Neighbor, Surroundings};
use crate::peer::{Flags, Mobility, PADDING, Peer};
use crate::plane::{flat, lift};
use crate::report::PendingEvents;
use crate::{Routing, Surface};

/// Bodies are touching when the gap is under this fraction of their radii.
const TOUCH: f32 = 0.25;
/// Seconds of being slowed before an agent looks for a way round.
const SLOW_SECONDS: f32 = 0.15;
/// The fraction of the ground that a huddle's bodies cover.
const HUDDLE_DENSITY: f32 = 0.75;
/// Seconds without headway after which an agent settles outside that, as it must in a corner.
const GIVE_UP_SECONDS: f32 = 0.7;
/// Seconds without headway before a body that stands anywhere near is suspected.
const STUCK_SECONDS: f32 = 0.7;

#[inline]
pub(crate) fn react_to<S: Surface + ?Sized>(
    agent: &mut Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    surroundings: Surroundings<'_>,
    context: &Context<'_, S>,
) {
    let tick = context.tick;
    let (Some(journey), progress) = (&mut agent.journey, &agent.progress) else {
        return;
    };
    let (goal, request) = (flat(journey.route.end.position), &journey.request);
    let held_up = progress.slow >= SLOW_SECONDS || progress.stuck >= STUCK_SECONDS;
    let is_near = |neighbor: &Neighbor<'_>| neighbor.gap() <= TOUCH * neighbor.radii;
    if request.gather && neighbors.first().is_some_and(is_near) {
        // The walls alone cannot tell a body behind one from a body in a recess of it.
        let is_behind_wall = |neighbor: &Neighbor<'_>| {
            let theirs = neighbor.peer.position;
            agent.walls.cross(own.position, theirs, own.radius) && {
                let nearest = context
                    .surface
                    .slide(agent.settings.layer, agent.spot, lift(theirs));
                flat(nearest.position).distance(theirs) > neighbor.radii
            }
        };
        let mut touching = (neighbors.iter()).filter(|it| is_near(it) && !is_behind_wall(it));
        let covers_goal = |neighbor: &Neighbor<'_>| {
            let from_goal = neighbor.peer.position.distance(goal);
            // An idle agent does not push another from the place that it left.
            let stays = journey.is_home
                && neighbor.peer.is_at_rest()
                && !neighbor
                    .peer
                    .flags
                    .intersects(Flags::WALKING | Flags::RETREATING);
            (stays || neighbor.peer.stands_firm())
                && from_goal + request.acceptance_radius < neighbor.radii + PADDING
        };
        let has_given_up = progress.stuck >= GIVE_UP_SECONDS;
        let keeps_out = |neighbor: &Neighbor<'_>| {
            neighbor.peer.has_settled_at(goal, own)
                && (has_given_up || is_nearer(neighbor.peer, own, goal))
        };
        if touching.clone().any(covers_goal)
            || touching.any(keeps_out) && (has_given_up || is_in_huddle(goal, own, surroundings))
        {
            let outcome = if journey.route.partial {
                PendingEvents::PARTIAL_ROUTE_ENDED
            } else {
                PendingEvents::GATHERED
            };
            return journey.settle(MoveState::Gathered, outcome, &mut agent.pending);
        }
    }
    journey.no_way_round &= held_up || tick < journey.next_bypass;
    if !held_up {
        return;
    }
    let in_the_way = |neighbor: &Neighbor<'_>| {
        neighbor.peer.stands_firm()
            && (progress.stuck >= STUCK_SECONDS
                || neighbor.gap() < neighbor.radii && neighbor.offset.dot(own.aim) > 0.0)
    };
    let may_search = tick >= journey.next_bypass
        && journey.search.is_none()
        && request.routing != Routing::Straight;
    if may_search && neighbors.iter().any(in_the_way) {
        journey.search = Some(Search {
            since: tick,
            bypass: true,
        });
    }
}

/// Sends an agent that stopped next to others on to its goal, once they have left it free.
pub(crate) fn reclaim_goal(
    agent: &mut Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    surroundings: Surroundings<'_>,
) {
    let is_free =
        own.mobility == Mobility::Free && !own.flags.intersects(Flags::PARTIAL | Flags::RETREATING);
    let Some(journey) = agent
        .journey
        .as_mut()
        .filter(|it| is_free && it.returns < EAGER_RETURNS)
    else {
        return;
    };
    let goal = flat(journey.route.end.position);
    let keeps_out = |peer: &Peer| {
        peer.position.distance(goal) < peer.radius + own.radius
            || peer.has_settled_at(goal, own) && is_nearer(peer, own, goal)
    };
    // In a huddle a neighbor nearly always decides it, which spares a search of the whole.
    if neighbors
        .iter()
        .any(|it| it.peer.is(Flags::WALKING) || keeps_out(it.peer))
    {
        return;
    }
    let (index, mut is_taken) = (surroundings.index, false);
    let range = own
        .position
        .distance(goal)
        .max(own.radius + index.largest_radius);
    index.grid.visit(goal, range, |other| {
        let peer = &surroundings.peers[other as usize];
        is_taken |= peer.rank != own.rank && own.shares_floor_with(peer) && keeps_out(peer);
    });
    if !is_taken {
        journey.returns += 1;
        journey.start_over_quietly();
    }
}

fn is_nearer(peer: &Peer, own: &Peer, goal: Vec2) -> bool {
    peer.position.distance_squared(goal) < own.position.distance_squared(goal)
}

/// Whether an agent is as near as a round huddle of those who have settled would let it be.
/// Stopping at the first touch would leave a group that comes from one side standing in a line.
fn is_in_huddle(goal: Vec2, own: &Peer, surroundings: Surroundings<'_>) -> bool {
    /// Whole square centimetres add up the same in any order.
    const UNITS: f32 = 1.0e4;
    let (distance, mut squares) = (own.position.distance(goal), 0_u64);
    surroundings
        .index
        .grid
        .visit(goal, 2.0 * distance, |index| {
            let peer = &surroundings.peers[index as usize];
            if peer.has_settled_at(goal, own) && own.shares_floor_with(peer) {
                squares += (peer.radius * peer.radius * UNITS) as u64;
            }
        });
    distance <= (squares as f32 / UNITS / HUDDLE_DENSITY).sqrt() + own.radius
}
