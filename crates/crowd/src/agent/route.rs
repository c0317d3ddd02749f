//! A route as a line of turns, and an agent's progress along it.

use glam::{Vec2, Vec3};

use crate::plane::{flat, flat_distance, right_of};
use crate::{AgentSettings, Spot, Waypoint};

/// The fraction of its acceleration that an agent plans to brake with, leaving some for steering.
const BRAKING_FRACTION: f32 = 0.8;
/// An agent takes a corner slowly enough to swing out no more than about this many radii.
const SWING_RADII: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub waypoint: Waypoint,
    /// The distance from the start of the route, seen from above.
    pub along: f32,
    /// It leads round bodies, which the surface knows nothing of, so it may not be skipped.
    pub bypass: bool,
}

impl Turn {
    pub fn new(waypoint: Waypoint) -> Self {
        Self {
            waypoint,
            along: 0.0,
            bypass: false,
        }
    }
}

/// A straight route has no turns, and so needs no memory.
#[derive(Debug, Default)]
pub(crate) struct Route {
    pub turns: Vec<Turn>,
    /// The turn being walked to; past the last, it is `end`.
    pub next: u32,
    pub start: Vec3,
    pub end: Spot,
    /// The distance from `start` to `end`, along the turns.
    pub length: f32,
    /// It ends short of the goal.
    pub partial: bool,
    /// How far along the route each narrow passage ends, in order.
    pub narrows: Vec<f32>,
    /// `narrows` has been filled in.
    pub surveyed: bool,
}

/// Rollback clones every route in every step. Most lists are empty, and `Vec::clone` is slow to
/// find that out.
impl Clone for Route {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self {
            turns: clone_list(&self.turns),
            narrows: clone_list(&self.narrows),
            ..*self
        }
    }
}

#[inline(always)]
fn clone_list<T: Clone>(list: &[T]) -> Vec<T> {
    if list.is_empty() {
        Vec::new()
    } else {
        list.to_vec()
    }
}

impl Route {
    /// Makes this a straight route, keeping its memory.
    pub fn reset(&mut self, start: Vec3, end: Spot) {
        self.turns.clear();
        self.narrows.clear();
        (self.next, self.start, self.partial, self.surveyed) = (0, start, false, false);
        self.set_end(end);
    }

    /// Goes on along another route, and keeps the turns so far as ones that are passed.
    pub fn append(&mut self, other: &Self) {
        self.next = self.turns.len() as u32;
        self.turns.extend_from_slice(&other.turns);
        self.end = other.end;
        self.measure();
    }

    /// Works out the distances, after the turns have changed.
    pub fn measure(&mut self) {
        let (mut previous, mut along) = (self.start, 0.0);
        for turn in &mut self.turns {
            along += flat_distance(previous, turn.waypoint.position);
            (previous, turn.along) = (turn.waypoint.position, along);
        }
        self.set_end(self.end);
    }

    #[inline]
    pub fn set_end(&mut self, end: Spot) {
        let (last, along) = self.turns.last().map_or((self.start, 0.0), |turn| {
            (turn.waypoint.position, turn.along)
        });
        (self.end, self.length) = (end, along + flat_distance(last, end.position));
    }

    #[inline]
    pub fn next_turn(&self) -> Option<&Turn> {
        self.turns.get(self.next as usize)
    }

    pub fn turns_ahead(&self) -> &[Turn] {
        self.turns.get(self.next as usize..).unwrap_or_default()
    }

    /// The position of a turn, or of the end.
    #[inline]
    pub fn point(&self, index: u32) -> Vec3 {
        self.turns
            .get(index as usize)
            .map_or(self.end.position, |turn| turn.waypoint.position)
    }

    #[inline]
    pub fn target(&self) -> Vec3 {
        self.point(self.next)
    }

    /// How far a point is to the right of the leg that leads to the target.
    #[inline]
    pub fn right_of_leg(&self, point: Vec2) -> f32 {
        let previous = self.next.checked_sub(1);
        let start = flat(previous.map_or(self.start, |turn| self.point(turn)));
        right_of((flat(self.target()) - start).normalize_or_zero()).dot(point - start)
    }

    pub fn ahead(&self) -> impl Iterator<Item = Waypoint> + '_ {
        let turns = self.turns_ahead().iter().map(|turn| turn.waypoint);
        turns.chain([Waypoint::corner(self.end.position)])
    }

    /// Every turn, and the end.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + '_ {
        (0..=self.turns.len() as u32).map(|index| self.point(index))
    }

    /// The points ahead, as far as the start of a link.
    pub fn walk_ahead(&self) -> impl Iterator<Item = Vec3> + '_ {
        let link = self.ahead().position(|waypoint| waypoint.link.is_some());
        let count = link.map_or(usize::MAX, |link| link + 1);
        self.ahead().take(count).map(|waypoint| waypoint.position)
    }

    /// Moves on past the link that starts at the next turn.
    pub fn pass_link(&mut self) {
        // The far end is skipped, unless another link starts right there.
        let chained = self
            .turns_ahead()
            .get(1)
            .is_some_and(|turn| turn.waypoint.link.is_some());
        self.next = (self.next + if chained { 1 } else { 2 }).min(self.turns.len() as u32);
    }

    /// The speed from which an agent can stop within `left` metres.
    #[inline]
    pub fn stopping_speed(left: f32, settings: &AgentSettings, dt: f32) -> f32 {
        (2.0 * BRAKING_FRACTION * settings.acceleration * left)
            .sqrt()
            .min(left / dt)
    }

    /// The top speed, or less if an agent has to brake for the turns ahead. It is `distance` from
    /// the target, in the direction `heading`.
    #[inline]
    pub fn cornering_speed(
        &self,
        heading: Vec2,
        mut distance: f32,
        settings: &AgentSettings,
    ) -> f32 {
        let braking = 2.0 * BRAKING_FRACTION * settings.acceleration;
        let grip = 2.0 * settings.acceleration * SWING_RADII * settings.radius;
        let (mut speed, mut previous) = (settings.max_speed, heading);
        for (index, turn) in (self.next..).zip(self.turns_ahead()) {
            if braking * distance >= speed * speed || turn.waypoint.link.is_some() {
                break;
            }
            let leg = flat(self.point(index + 1) - turn.waypoint.position);
            let direction = leg.normalize_or(previous);
            // A rounded corner is several small turns, which add up.
            let change = direction
                .distance_squared(heading)
                .max(direction.distance_squared(previous));
            speed = speed.min((grip / change + braking * distance).sqrt());
            (previous, distance) = (direction, distance + leg.length());
        }
        speed
    }

    #[cfg(feature = "serde")]
    pub fn validate(&self) -> Result<(), crate::CrowdError> {
        if self.next as usize > self.turns.len() {
            return Err(crate::CrowdError::BadState(
                "an agent is past the end of its route",
            ));
        }
        let mut points = self.points().chain([self.start]);
        points.try_for_each(|point| crate::error::check_vector("route", point))
    }

    pub fn links_ahead(&self) -> impl Iterator<Item = u64> + '_ {
        self.ahead().filter_map(|waypoint| waypoint.link)
    }

    /// The distance from the target to the end.
    #[inline]
    pub fn beyond_target(&self) -> f32 {
        self.next_turn()
            .map_or(0.0, |turn| self.length - turn.along)
    }

    #[inline]
    pub fn remaining(&self, position: Vec3) -> f32 {
        flat_distance(position, self.target()) + self.beyond_target()
    }

    /// How many narrow passages are left, and the distance to the end of the next, or of the route.
    #[inline]
    pub fn next_narrow(&self, position: Vec3) -> (usize, f32) {
        let along = self.length - self.remaining(position);
        let passed = self.narrows.partition_point(|&exit| exit <= along);
        (
            self.narrows.len() - passed,
            self.narrows.get(passed).unwrap_or(&self.length) - along,
        )
    }
}
