//! Traces a route ahead of its agent: to ease its corners, find its narrow passages, or see if it is cut.

use glam::Vec2;

use super::footing::NEAR_RANGE;
use crate::agent::Route;
use crate::context::Context;
use crate::plane::{flat, flat_distance, lift, right_of};
use crate::{AgentSettings, Crossing, Layer, Spot, Surface};

/// Turns are moved this many metres out from the corners that they touch, so that a line of sight
/// to one does not graze the wall.
const CORNER_ROOM: f32 = 0.15;
/// The width is measured every so many radii: less than any wall with a door in it is thick, once
/// an agent's radius is added on both sides.
const STRIDE_RADII: f32 = 1.5;
const MIN_STRIDE: f32 = 0.3;
/// A ray that ends within this many metres of its target met no wall.
const ON_TARGET: f32 = 0.01;
/// Only this many metres of a route are surveyed.
const MAX_SURVEY: f32 = 200.0;

pub(super) fn ease_corners<S: Surface + ?Sized>(route: &mut Route, layer: Layer, surface: &S) {
    let (mut previous, mut landing) = (route.start, false);
    for index in 0..route.turns.len() {
        let after = route.point(index as u32 + 1);
        let waypoint = &mut route.turns[index].waypoint;
        let corner = waypoint.position;
        let outward =
            flat(corner - previous).normalize_or_zero() + flat(corner - after).normalize_or_zero();
        if !landing
            && waypoint.link.is_none()
            && let Some(outward) = outward.try_normalize()
            && let Some(spot) = surface.locate(layer, corner, NEAR_RANGE)
        {
            // Going half of the way that is free keeps clear of the far side of a tight gap too.
            let free = surface.slide(layer, spot, corner + lift(outward * 2.0 * CORNER_ROOM));
            waypoint.position = corner.midpoint(free.position);
        }
        (previous, landing) = (corner, waypoint.link.is_some());
    }
}

/// Whether every leg ahead can still be walked, and every link has ground to land on.
pub(super) fn is_walkable<S: Surface + ?Sized>(
    route: &Route,
    layer: Layer,
    from: Spot,
    surface: &S,
) -> bool {
    let (mut spot, mut link) = (Some(from), None);
    // What lies past the step onto a platform is planned on board.
    let mut has_boarded = false;
    let is_boarding = |link, start| {
        let rules = surface.link_rules(
            layer,
            Crossing {
                link,
                start,
                end: start,
            },
            None,
        );
        rules.stop.is_some_and(|stop| stop.is_boarding)
    };
    let mut ashore = route.ahead().take_while(|waypoint| {
        let boards = waypoint
            .link
            .is_some_and(|link| is_boarding(link, waypoint.position));
        !std::mem::replace(&mut has_boarded, boards)
    });
    ashore.all(|waypoint| {
        spot = match link {
            Some(_) => surface.locate(layer, waypoint.position, NEAR_RANGE),
            None => spot.map(|spot| surface.cast(layer, spot, waypoint.position)),
        };
        link = waypoint.link;
        spot.is_some_and(|spot| spot.reaches(waypoint.position))
    })
}

/// Notes where the narrow passages ahead end, and returns the number of places measured.
pub(super) fn find_narrows<S: Surface + ?Sized>(
    route: &mut Route,
    settings: &AgentSettings,
    from: Spot,
    context: &Context<'_, S>,
) -> u32 {
    let (surface, width) = (context.surface, context.settings.narrow_width);
    let (layer, stride) = (
        settings.layer,
        (STRIDE_RADII * settings.radius).max(MIN_STRIDE),
    );
    let mut narrows = std::mem::take(&mut route.narrows);
    narrows.clear();
    let mut along = route.length - route.remaining(from.position);
    let (limit, mut spot, mut inside, mut work) = (along + MAX_SURVEY, from, false, 0);
    let mut on_link = false;
    for waypoint in route.ahead() {
        let (start, leg) = (
            spot.position,
            flat_distance(spot.position, waypoint.position),
        );
        let direction = flat(waypoint.position - start).normalize_or_zero();
        let mut done = 0.0;
        while !on_link && done < leg && along + done < limit {
            let narrow = is_narrow(spot, direction, width, layer, surface);
            if inside && !narrow {
                narrows.push(along + done);
            }
            inside = narrow;
            done = (done + stride).min(leg);
            spot = surface.cast(layer, spot, start + lift(direction * done));
            work += 1;
        }
        along += leg;
        // A link takes one agent at a time, like a door.
        inside |= on_link;
        on_link = waypoint.link.is_some();
        if !spot.reaches(waypoint.position) {
            match surface
                .locate(layer, waypoint.position, NEAR_RANGE)
                .filter(|_| along < limit)
            {
                Some(found) => spot = found,
                None => break,
            }
        }
    }
    (route.narrows, route.surveyed) = (narrows, true);
    work
}

fn is_narrow<S: Surface + ?Sized>(
    spot: Spot,
    direction: Vec2,
    width: f32,
    layer: Layer,
    surface: &S,
) -> bool {
    // How much of a line to one side is cut off by a wall.
    let cut_off = |metres: f32| {
        let target = spot.position + lift(right_of(direction) * metres);
        flat_distance(surface.cast(layer, spot, target).position, target)
    };
    let missing = cut_off(width);
    missing > ON_TARGET && cut_off(-missing) > ON_TARGET
}
