//! Walks a route in thought: to ease its corners, find its narrow passages, or see if it is cut.

use glam::{Vec2, Vec3};

use super::footing::NEAR_RANGE;
use super::route::Route;
use crate::plane::{flat, flat_distance, lift, right_of, to_segment};
use crate::step::Context;
use crate::{Layer, Spot, Surface};

/// Turns are moved this many metres out from the corners that they touch, so that a line of sight
/// to one does not graze the wall.
const CORNER_ROOM: f32 = 0.15;
/// The width is measured this often near walls, in metres: less than a wall with a door in it
/// is thick, once an agent's radius is added on both sides.
const STRIDE: f32 = 0.5;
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

/// Whether every leg ahead can still be walked, and every link taken.
pub(super) fn is_open<S: Surface + ?Sized>(
    route: &Route,
    layer: Layer,
    from: Spot,
    surface: &S,
) -> bool {
    let (mut spot, mut link) = (Some(from), None);
    route.ahead().all(|waypoint| {
        spot = match link {
            Some(link) if !surface.is_link_open(layer, link) => None,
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
    layer: Layer,
    from: Spot,
    context: &Context<'_, S>,
) -> u32 {
    let (surface, width) = (context.surface, context.settings.narrow_width);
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
            let room = room_at(spot, direction, width, layer, surface);
            if inside && room.is_some() {
                narrows.push(along + done);
            }
            inside = room.is_none();
            done = (done + room.unwrap_or(0.0).max(STRIDE)).min(leg);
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

/// How far the way certainly stays wide from here, or nothing if it is narrow.
fn room_at<S: Surface + ?Sized>(
    spot: Spot,
    direction: Vec2,
    width: f32,
    layer: Layer,
    surface: &S,
) -> Option<f32> {
    let mut nearest = 1.5 * width + STRIDE;
    surface.walls(layer, spot, nearest, &mut |wall| {
        nearest =
            nearest.min(to_segment(flat(spot.position), flat(wall.start), flat(wall.end)).length());
    });
    if nearest >= width / 2.0 {
        return Some(nearest - width / 2.0);
    }
    let free = |sideways: Vec3| {
        flat_distance(
            spot.position,
            surface.cast(layer, spot, spot.position + sideways).position,
        )
    };
    let right = lift(right_of(direction) * width);
    (free(right) + free(-right) >= 0.99 * width).then_some(0.0)
}
