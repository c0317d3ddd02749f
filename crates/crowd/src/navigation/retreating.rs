//! Walks an agent to its refuge.

use glam::Vec2;

use super::footing::NEAR_RANGE;
use super::survey::ease_corners;
use crate::agent::{Agent, Route, Turn};
use crate::context::Context;
use crate::plane::{flat, flat_distance};
use crate::{Layer, RouteEnd, Spot, Surface};

/// A turn or the refuge is reached within this many radii.
const REACHED: f32 = 0.25;
/// After this many seconds without headway it parks where it is, and is asked again if need be.
const GIVE_UP_SECONDS: f32 = 2.0;

/// Returns the preferred velocity.
pub(super) fn retreat<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    context: &Context<'_, S>,
) -> Vec2 {
    let Some(retreat) = agent.retreat.as_mut().filter(|retreat| !retreat.parked) else {
        return Vec2::ZERO;
    };
    let (settings, spot, route) = (&agent.settings, agent.spot, &mut retreat.route);
    let (reached, stride) = (REACHED * settings.radius, settings.max_speed * context.dt);
    while route.next_turn().is_some() {
        let (distance, after) = (
            flat_distance(spot.position, route.target()),
            route.point(route.next + 1),
        );
        let sees_after = || {
            context
                .surface
                .cast(settings.layer, spot, after)
                .reaches(after)
        };
        if distance > reached && (distance > 2.0 * settings.radius + stride || !sees_after()) {
            break;
        }
        route.next += 1;
    }
    if agent.progress.slow > 0.0 && context.is_turn_of(index, context.check_period) {
        regain_sight(route, settings.layer, spot, context.surface);
    }
    let left = route.remaining(spot.position);
    retreat.parked = left <= reached || agent.progress.stuck >= GIVE_UP_SECONDS;
    if retreat.parked {
        return Vec2::ZERO;
    }
    let to_target = flat(route.target() - spot.position);
    let (heading, distance) = (to_target.normalize_or_zero(), to_target.length());
    let speed = route
        .cornering_speed(heading, distance, settings)
        .min(distance / context.dt);
    heading * speed.min(Route::stopping_speed(left, settings, context.dt))
}

/// Adds the turns round a corner that has come between an agent and its target. The target was in
/// sight a moment ago, so the search is short.
fn regain_sight<S: Surface + ?Sized>(route: &mut Route, layer: Layer, from: Spot, surface: &S) {
    let target = route.target();
    if surface.cast(layer, from, target).reaches(target) {
        return;
    }
    let mut corners = Vec::new();
    if let Some(to) = surface.locate(layer, target, NEAR_RANGE)
        && surface.route(layer, from, to, &mut corners).end == RouteEnd::Goal
        && corners.iter().all(|corner| corner.link.is_none())
    {
        let mut detour = Route::default();
        detour.reset(from.position, to);
        detour.turns.extend(corners.into_iter().map(Turn::new));
        ease_corners(&mut detour, layer, surface);
        let next = route.next as usize;
        route.turns.splice(next..next, detour.turns);
        route.measure();
    }
}
