//! Keeps track of whether, and where, an agent is on the surface.

use glam::{Vec2, Vec3};

use crate::agent::{Agent, Footing};
use crate::context::Context;
use crate::plane::{flat, flat_distance, lift, ring};
use crate::schedule::Sleep;
use crate::state::State;
use crate::{Control, Drive, Layer, Spot, Surface, UNKNOWN_REVISION};

/// An agent this near the surface is put on it, in metres: too little to see as a jump.
const SNAP: f32 = 0.005;
/// A character controller has its own idea of where walls are, so a body that the game moves is
/// on the surface when within this many metres of it.
const STEERED_SNAP: f32 = 0.3;
/// The ground is first looked for within this many metres, which is quick.
pub(super) const NEAR_RANGE: f32 = 0.5;
/// A move by the game of more metres than this is not followed along the surface.
const MAX_SLIDE: f32 = 3.0;
/// A way back that no wall blocks is looked for on rings, each this many times as wide as the last.
const RING_GROWTH: f32 = 1.25;
const MAX_RINGS: usize = 24;

#[inline]
pub(super) fn update<S: Surface + ?Sized>(agent: &mut Agent, index: u32, context: &Context<'_, S>) {
    let revision = context.surface.revision(agent.settings.layer);
    let is_known = revision == agent.revision && revision != UNKNOWN_REVISION;
    if !(is_known && agent.is_on_surface() && !agent.displaced) {
        renew(agent, index, revision, context);
    }
}

fn renew<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    revision: u64,
    context: &Context<'_, S>,
) {
    // A surface that does not say when it changes may have done so in any step. Its cells are never
    // kept, and what costs more to renew is renewed in turns.
    let unknown = revision == UNKNOWN_REVISION;
    let changed =
        revision != agent.revision || unknown && context.is_turn_of(index, context.check_period);
    let footing = agent.footing;
    match footing {
        Footing::Link { .. } | Footing::Sidelined => return,
        Footing::Unknown | Footing::Returning => find(agent, context),
        _ if changed => find(agent, context),
        Footing::On if unknown => find(agent, context),
        _ if !agent.displaced => return,
        Footing::On if follow_game(agent, context.surface) => {}
        _ => find(agent, context),
    }
    if changed {
        agent.revision = revision;
        agent.walls.expire();
    }
    if let Some(journey) = &mut agent.journey {
        journey.end_stale |= changed || unknown;
        journey.unchecked |= changed;
    }
    agent.displaced = false;
}

/// Wakes an agent in the middle of a step. The surface may have changed while it was left out.
pub(super) fn wake<S: Surface + ?Sized>(state: &mut State, index: u32, context: &Context<'_, S>) {
    let schedule = &mut state.schedules[index as usize];
    if let Some(agent) = &mut state.slots[index as usize].agent
        && schedule.is_left_out()
        && agent.settings.control != Control::Game
    {
        schedule.sleep = Sleep::Awake;
        update(agent, index, context);
    }
}

fn snap_distance(agent: &Agent) -> f32 {
    // Far from the origin, a float cannot hold a position to within `SNAP`.
    let rounding = agent.position.abs().max_element() * 4.0 * f32::EPSILON;
    rounding
        + if agent.settings.control == Control::Steered {
            STEERED_SNAP
        } else {
            SNAP
        }
}

/// Slides the spot after a body that the game has moved, and says whether it got there.
fn follow_game<S: Surface + ?Sized>(agent: &mut Agent, surface: &S) -> bool {
    if flat_distance(agent.spot.position, agent.position) > MAX_SLIDE {
        return false;
    }
    agent.spot = surface.slide(agent.settings.layer, agent.spot, agent.position);
    flat_distance(agent.spot.position, agent.position) <= snap_distance(agent)
        && agent
            .spot
            .reaches(agent.spot.position.with_y(agent.position.y))
}

fn find<S: Surface + ?Sized>(agent: &mut Agent, context: &Context<'_, S>) {
    let (surface, layer, position) = (context.surface, agent.settings.layer, agent.position);
    let near = surface.locate(layer, position, NEAR_RANGE);
    let snap = snap_distance(agent);
    let underfoot = |spot: &Spot| flat_distance(spot.position, position) <= snap;
    let was_off = matches!(agent.footing, Footing::Returning | Footing::Lost);
    if !near.as_ref().is_some_and(underfoot) && !surface.is_loaded(layer, position) {
        agent.footing = Footing::Unloaded;
        return agent.halt();
    }
    // The walls that it last saw say where it cannot go, unless it has been moved since.
    let is_moved = match agent.footing {
        Footing::On => {
            agent.displaced && flat_distance(agent.spot.position, position) > agent.settings.radius
        }
        Footing::Returning | Footing::Lost => agent.was_driven,
        _ => true,
    };
    if is_moved || agent.was_driven && agent.displaced {
        agent.walls.forget();
    }
    let nearest = near.or_else(|| surface.locate(layer, position, context.settings.search_range));
    let found = nearest.and_then(|nearest| way_out(agent, nearest, context));
    // A body in the middle of a knock-back is not pulled down to the ground.
    let airborne = matches!(agent.drive, Some(Drive::Free(_))) && agent.was_driven;
    let footing = match found {
        Some(spot) if underfoot(&spot) && !airborne => Footing::On,
        Some(_) => Footing::Returning,
        None => Footing::Lost,
    };
    let is_covered = agent.is_on_surface() && !agent.displaced && !agent.was_driven;
    agent.footing = footing;
    agent.spot = found.unwrap_or(agent.spot);
    if is_covered && matches!(footing, Footing::Returning) {
        // It has run into the new obstacle. Braking would take it deeper, past the walls it knows.
        let out = flat(agent.spot.position - position).normalize_or_zero();
        agent.momentum -= out * agent.momentum.dot(out).min(0.0);
    }
    if was_off && agent.is_on_surface() {
        agent.walls.expire();
    }
    if let (Footing::On, true, Some(journey)) = (footing, was_off, &mut agent.journey) {
        journey.start_over();
    }
}

/// Where an agent walks back to. The nearest ground may be behind a wall, as when a crate has been
/// dropped on it next to one.
fn way_out<S: Surface + ?Sized>(
    agent: &Agent,
    nearest: Spot,
    context: &Context<'_, S>,
) -> Option<Spot> {
    let (surface, layer, position) = (context.surface, agent.settings.layer, agent.position);
    let is_open = |spot: &Spot| !goes_through_wall(agent, spot.position);
    if is_open(&nearest) {
        return Some(nearest);
    }
    let chosen = matches!(agent.footing, Footing::Returning).then_some(agent.spot.position);
    let kept = chosen.and_then(|chosen| surface.locate(layer, chosen, NEAR_RANGE));
    let distance = |spot: &Spot| spot.position.distance(position);
    let first = flat_distance(nearest.position, position);
    let radii = std::iter::successors(Some(first), |radius| Some(radius * RING_GROWTH));
    let mut radii = radii
        .take_while(|&radius| radius <= context.settings.search_range)
        .take(MAX_RINGS);
    kept.filter(is_open).or_else(|| {
        radii.find_map(|radius| {
            let locate = |offset| surface.locate(layer, position + lift(offset), radius / 4.0);
            let spots = ring(radius).filter_map(locate).filter(is_open);
            spots.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    })
}

/// Whether a wall that an agent saw from the surface is between it and a point. The far side of a
/// real wall is two radii behind the surface's edge; less may be the same edge, rebuilt.
pub(crate) fn goes_through_wall(agent: &Agent, to: Vec3) -> bool {
    agent
        .walls
        .cross(flat(agent.position), flat(to), agent.settings.radius / 2.0)
}

/// The velocity that takes an agent back onto the surface.
pub(super) fn way_back(agent: &Agent, dt: f32) -> Vec2 {
    (flat(agent.spot.position - agent.position) / dt).clamp_length_max(agent.settings.max_speed)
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
