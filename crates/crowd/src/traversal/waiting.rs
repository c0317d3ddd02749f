//! What an agent does until it is its turn at a link: it moves up its own route to its place in
//! the line, and stands there. Standing, it gives way like anyone who is idle.

use glam::Vec2;

use crate::agent::{Agent, Passage, Route, Stage};
use crate::context::Context;
use crate::plane::{flat, flat_distance, lift, ring, without_negative_zero};
use crate::{AgentSettings, Surface};

/// The first in line leaves this many radii of the largest user of the link between it and the end.
pub(super) const CLEAR_RADII: f32 = 3.25;
/// Each takes up this many of its radii in the line.
pub(super) const LINE_RADII: f32 = 2.75;
/// It stops this many radii short of its place, and moves up again at `MOVE_UP_RADII`.
const STOP_RADII: f32 = 0.25;
const MOVE_UP_RADII: f32 = 1.25;
/// It gives up walking to its place after this many seconds without headway.
const GIVE_UP_SECONDS: f32 = 1.0;
/// One who is too near the link when it joins the queue backs off for at most this many seconds.
/// On a small ledge or deck there may be nowhere to go.
const BACK_OFF_SECONDS: f32 = 2.0;
/// With a wait of this many seconds ahead, it looks for another route now and then.
const LONG_WAIT: f32 = 2.0;

/// Distances from a link, along an agent's route.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Of the agent.
    pub distance: f32,
    /// Of the head of the line.
    pub clear: f32,
    /// The length of the line ahead of it.
    pub line: f32,
}

/// A little more than an agent needs to stop from its top speed.
pub(super) fn braking_distance(settings: &AgentSettings) -> f32 {
    0.7 * settings.max_speed * settings.max_speed / settings.acceleration
}

/// How far from the link an agent must know whether it is to stop `place` metres short of it.
pub(super) fn braking_range(place: f32, settings: &AgentSettings, dt: f32) -> f32 {
    place + braking_distance(settings) + 2.0 * settings.max_speed * dt + settings.radius
}

pub(super) fn wait<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    passage: &mut Passage,
    place: Place,
    context: &Context<'_, S>,
) {
    let (settings, dt, own_place) = (agent.settings, context.dt, place.clear + place.line);
    let is_far = place.distance > braking_range(own_place, &settings, dt);
    if is_far && !passage.is_queued() {
        (passage.stage, passage.is_stalled) = (Stage::Approaching, false);
        return;
    }
    let left = place.distance - own_place;
    let stands = match passage.stage {
        Stage::Standing => left < MOVE_UP_RADII * settings.radius,
        _ => left < STOP_RADII * settings.radius || agent.progress.stuck >= GIVE_UP_SECONDS,
    };
    if passage.stage == Stage::Admitted {
        passage.since = context.tick;
    }
    let waited = context.tick.saturating_sub(passage.since) as f32 * dt;
    let preferred = if !stands {
        (agent.preferred).clamp_length_max(Route::stopping_speed(left, &settings, dt))
    } else if place.distance < place.clear - settings.radius && waited < BACK_OFF_SECONDS {
        back_off(agent, passage, place.clear, context)
    } else {
        Vec2::ZERO
    };
    agent.preferred = without_negative_zero(preferred);
    passage.stage = if stands {
        Stage::Standing
    } else {
        Stage::MovingUp
    };
    if stands && passage.is_stuck() {
        agent.progress.stuck += dt;
    }
    let is_due = passage.wait >= LONG_WAIT && context.is_turn_of(index, 4 * context.check_period);
    if let Some(journey) = (agent.journey.as_mut()).filter(|it| is_due && it.search.is_none()) {
        journey.ask_for_route(context.tick);
    }
}

/// The velocity towards the nearest ground that is `clear` metres from the link, or furthest.
fn back_off<S: Surface + ?Sized>(
    agent: &Agent,
    passage: &Passage,
    clear: f32,
    context: &Context<'_, S>,
) -> Vec2 {
    /// A metre of walking is worth this much distance from the link.
    const WALK_WEIGHT: f32 = 0.3;
    let (spot, settings) = (agent.spot, &agent.settings);
    let missing = clear - flat_distance(spot.position, passage.entry);
    let score = |point| {
        flat_distance(point, passage.entry).min(clear)
            - WALK_WEIGHT * flat_distance(point, spot.position)
    };
    let ends = ring(missing).map(|offset| {
        let target = spot.position + lift(offset);
        context.surface.cast(settings.layer, spot, target).position
    });
    let best = ends.fold(spot.position, |best, end| match score(end) > score(best) {
        true => end,
        false => best,
    });
    let way = flat(best - spot.position);
    let speed = Route::stopping_speed(way.length(), settings, context.dt);
    way.normalize_or_zero() * speed.min(settings.max_speed / 2.0)
}
