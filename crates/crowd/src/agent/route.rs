//! A route as a line of turns, and an agent's progress along it.

use glam::{Vec2, Vec3};

use crate::plane::{flat, flat_distance, right_of};
use crate::{Spot, Waypoint};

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
#[derive(Clone, Debug, Default)]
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

impl Route {
    /// Makes this a straight route, keeping its memory.
    pub fn reset(&mut self, start: Vec3, end: Spot) {
        self.turns.clear();
        self.narrows.clear();
        (self.next, self.start, self.partial, self.surveyed) = (0, start, false, false);
        self.set_end(end);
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
