//! Notices that an agent cannot get past another unless one of them gives way.

use glam::Vec2;

use crate::agent::Agent;
use crate::context::Context;
use crate::neighbors::Neighbor;
use crate::peer::{Flags, Mobility, PADDING, Peer};
use crate::plane::{flat, flat_distance, lift, right_of};
use crate::{Layer, Spot, Surface};

/// A meeting in single file is noticed this many seconds before the touch.
const NOTICE_SECONDS: f32 = 0.6;
/// Where there seems to be room, it takes this many seconds without headway.
const JAM_SECONDS: f32 = 1.0;
/// Headings with a greater cosine than this go the same way.
const SAME_WAY: f32 = 0.3;

/// The neighbour that a walker is in conflict with. Away from walls, avoidance always finds room.
#[inline]
pub(crate) fn find_conflict<S: Surface + ?Sized>(
    agent: &Agent,
    index: u32,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    context: &Context<'_, S>,
) -> Option<u32> {
    let is_due = !agent.walls.segments.is_empty()
        && context.is_turn_of(index, context.look_period)
        && context.tick >= agent.next_conflict;
    is_due.then(|| look(agent, own, neighbors, context.surface))?
}

fn look<S: Surface + ?Sized>(
    agent: &Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    surface: &S,
) -> Option<u32> {
    let route = agent.route()?;
    let request = agent
        .journey
        .as_ref()
        .filter(|_| agent.retreat.is_none())
        .map(|it| it.request);
    let acceptance = request.map_or(0.0, |request| request.acceptance_radius);
    let (goal, left) = (
        flat(route.end.position),
        route.remaining(agent.origin()) - acceptance,
    );
    let is_touching = |neighbor: &Neighbor<'_>| neighbor.gap() < neighbor.radii / 2.0;
    // Giving way does not help against a body that will not move.
    let is_jammed = agent.progress.stuck >= JAM_SECONDS
        && !neighbors
            .iter()
            .any(|it| is_touching(it) && it.peer.stands_firm());
    let in_conflict = |neighbor: &&Neighbor<'_>| {
        let peer = neighbor.peer;
        let ahead = neighbor.offset.dot(own.aim);
        let same_way = peer.is(Flags::WALKING) && peer.aim.dot(own.aim) > SAME_WAY;
        // It has got where this agent is going, and will be stood next to.
        let fills_goal = request.is_some()
            && (peer.has_settled_at(goal, own)
                || acceptance > own.radius
                    && peer.position.distance(goal) < acceptance + peer.radius);
        let can_give_way =
            peer.mobility == Mobility::Free && (own.flags & peer.flags).contains(Flags::SOLID);
        if ahead <= 0.0 || !can_give_way || fills_goal || neighbor.gap() > left {
            return false;
        }
        if is_jammed && is_touching(neighbor) && (!same_way || peer.rank < own.rank) {
            return true;
        }
        // One who only backs off is being pushed along, and still in the way.
        let theirs = if peer.is(Flags::WALKING) {
            peer.velocity
        } else {
            Vec2::ZERO
        };
        let closing = (own.velocity - theirs).dot(own.aim).max(0.0);
        !same_way
            && neighbor.gap() < neighbor.radii / 2.0 + closing * NOTICE_SECONDS
            && neighbor.offset.dot(right_of(own.aim)).abs() < neighbor.radii
            && agent.walls.any_within(peer.position, neighbor.radii)
            && blocks_passage(agent, own, peer, surface)
    };
    neighbors
        .iter()
        .find(in_conflict)
        .map(|neighbor| neighbor.index)
}

fn blocks_passage<S: Surface + ?Sized>(
    agent: &Agent,
    own: &Peer,
    other: &Peer,
    surface: &S,
) -> bool {
    let layer = agent.settings.layer;
    let spot = surface.cast(layer, agent.spot, lift(other.position));
    flat(spot.position).distance(other.position) < own.radius
        && is_single_file(layer, spot, own.aim, other.radius, surface)
}

/// Whether a passage is too narrow for an agent of this layer to pass a body of the given radius.
pub(super) fn is_single_file<S: Surface + ?Sized>(
    layer: Layer,
    spot: Spot,
    heading: Vec2,
    radius: f32,
    surface: &S,
) -> bool {
    /// Passing with less to spare than this fraction of a body takes longer than taking turns.
    const SPARE: f32 = 0.15;
    // The surface already leaves room for the agent itself.
    let needed = 2.0 * radius * (1.0 + SPARE) + PADDING;
    let free = |metres: f32| {
        let side = surface.cast(
            layer,
            spot,
            spot.position + lift(right_of(heading) * metres),
        );
        flat_distance(spot.position, side.position)
    };
    free(2.0 * needed) + free(-2.0 * needed) < needed
}
