//! The path and the pace of a built-in crossing.

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::agent::{Agent, Passage};
use crate::link::LinkStyle;
use crate::plane::{flat, flat_distance, lift};

/// In m/s².
const GRAVITY: f32 = 9.81;
/// The usual speeds, in m/s.
const LADDER_SPEED: f32 = 1.5;
const CLIMB_SPEED: f32 = 2.0;
/// Even an agent that has been told to stand still gets off a link, at this many m/s.
const MIN_WALK_SPEED: f32 = 0.5;
/// A level jump rises by this fraction of its length, which is a take-off at 45°.
const JUMP_RISE: f32 = 0.25;
/// Any jump clears the higher end by this many metres.
const MIN_JUMP_RISE: f32 = 0.25;
/// The step between a ladder and its upper end is at most this many radii. A ladder that has
/// further to go leans.
const LADDER_STEP_RADII: f32 = 4.0;

/// A parabola, or with no bulge a straight line.
#[derive(Clone, Copy, Debug)]
struct Leg {
    end: Vec3,
    seconds: f32,
    /// How far its middle is above the straight line.
    bulge: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Trajectory {
    start: Vec3,
    legs: ArrayVec<Leg, 4>,
}

impl Trajectory {
    /// The corners of the path from `start` to the exit. `edge` is where the surface ends on the
    /// way there.
    pub fn corners(passage: &Passage, start: Vec3, edge: Vec3, radius: f32) -> [Vec3; 2] {
        let (entry, exit) = (passage.entry, passage.exit);
        let (heading, length) = (
            lift(flat(exit - start).normalize_or_zero()),
            flat_distance(start, exit),
        );
        let step = LADDER_STEP_RADII * radius;
        match passage.rules.style {
            LinkStyle::Ladder if exit.y >= entry.y => {
                [entry, exit.move_towards(entry.with_y(exit.y), step)]
            }
            LinkStyle::Ladder => [entry.move_towards(exit.with_y(entry.y), step), exit],
            // The surface ends a radius short of the ledge, and the body must be a radius past it.
            LinkStyle::Drop => {
                let run = ((edge - start).dot(heading) + 2.0 * radius).clamp(0.0, length);
                [start + heading * run; 2]
            }
            LinkStyle::Climb => {
                let top = entry.y.max(exit.y) + passage.rules.rise.unwrap_or(0.0).max(0.0);
                [entry, entry.with_y(top)]
            }
            LinkStyle::Jump | LinkStyle::Walk => [entry; 2],
        }
    }

    pub fn new(passage: &Passage, start: Vec3, end: Vec3) -> Self {
        let (rules, [first, second]) = (&passage.rules, passage.via);
        let (walk, speed) = (
            passage.walk_speed.max(MIN_WALK_SPEED),
            rules.speed.filter(|speed| *speed > 0.0),
        );
        let mut path = Self {
            start,
            legs: ArrayVec::new(),
        };
        match rules.style {
            LinkStyle::Jump => {
                path.line(first, walk);
                path.jump(end, rules.rise, speed);
            }
            LinkStyle::Drop => {
                path.line(first, speed.unwrap_or(walk));
                path.fall(end, speed.unwrap_or(walk));
            }
            LinkStyle::Ladder => {
                let speed = speed.unwrap_or(LADDER_SPEED);
                path.line(first, walk.min(speed.max(LADDER_SPEED)));
                path.line(second, speed);
                path.line(end, walk.min(speed.max(LADDER_SPEED)));
            }
            LinkStyle::Climb => {
                path.line(first, walk);
                path.line(second, speed.unwrap_or(CLIMB_SPEED));
                path.line(end.with_y(second.y), walk);
                path.fall(end, walk);
            }
            LinkStyle::Walk => path.line(end, speed.unwrap_or(walk)),
        }
        path
    }

    /// The path of an agent that is on a link.
    pub fn of(agent: &Agent) -> Option<Self> {
        let (crossing, passage) = (agent.footing.crossing()?, agent.passage.as_ref()?);
        Some(Self::new(passage, crossing.start, crossing.end))
    }

    fn end(&self) -> Vec3 {
        self.legs.last().map_or(self.start, |leg| leg.end)
    }

    fn line(&mut self, end: Vec3, speed: f32) {
        let (seconds, bulge) = (self.end().distance(end) / speed, 0.0);
        self.legs.push(Leg {
            end,
            seconds,
            bulge,
        });
    }

    /// It leaves level, unless it needs a hop to get that far at this speed.
    fn fall(&mut self, end: Vec3, speed: f32) {
        let (start, height) = (self.end(), (self.end().y - end.y).abs());
        let seconds = (2.0 * height / GRAVITY)
            .sqrt()
            .max(flat_distance(start, end) / speed);
        let hop = height / 4.0 + JUMP_RISE * flat_distance(start, end);
        self.legs.push(Leg {
            end,
            seconds,
            bulge: (GRAVITY * seconds * seconds / 8.0).min(hop),
        });
    }

    fn jump(&mut self, end: Vec3, rise: Option<f32>, speed: Option<f32>) {
        let start = self.end();
        let (across, height) = (flat_distance(start, end), (end.y - start.y).abs());
        // The steeper the jump, the less it needs to rise above the higher end.
        let flatness = across / (across + height).max(f32::MIN_POSITIVE);
        let usual = (JUMP_RISE * across * flatness).max(MIN_JUMP_RISE);
        let rise = rise.unwrap_or(usual).max(0.0);
        let half = (rise.sqrt() + (rise + height).sqrt()) / 2.0;
        let bulge = half * half;
        let in_the_air = || (8.0 * bulge / GRAVITY).sqrt();
        self.legs.push(Leg {
            end,
            seconds: speed.map_or_else(in_the_air, |speed| start.distance(end) / speed),
            bulge,
        });
    }

    pub fn seconds(&self) -> f32 {
        let seconds: f32 = self.legs.iter().map(|leg| leg.seconds).sum();
        seconds.max(f32::EPSILON)
    }

    /// About how long the path is, in metres.
    pub fn length(&self) -> f32 {
        let mut from = self.start;
        let length =
            |leg: &Leg| std::mem::replace(&mut from, leg.end).distance(leg.end) + leg.bulge;
        self.legs.iter().map(length).sum()
    }

    /// Where the feet are when this fraction of the time has passed.
    pub fn at(&self, progress: f32) -> Vec3 {
        let (mut from, mut time) = (self.start, progress * self.seconds());
        for leg in self.legs.iter().filter(|_| progress < 1.0) {
            if time < leg.seconds {
                let part = time / leg.seconds;
                return from.lerp(leg.end, part)
                    + Vec3::Y * (4.0 * part * (1.0 - part) * leg.bulge);
            }
            (from, time) = (leg.end, time - leg.seconds);
        }
        self.end()
    }
}
