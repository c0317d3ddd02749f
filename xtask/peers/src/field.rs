//! A square field with pillars, and agents who cross it in all directions.

use glam::{Vec2, Vec3, Vec3Swizzles};
use miette::Result;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::crowding::{Body, Crowding};
use crate::harness::{Run, timed_ticks};
use crate::level::Level;

pub const TICK: f32 = 1.0 / 30.0;
pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
pub const SPEED: f32 = 3.5;
pub const ACCELERATION: f32 = 8.0;

/// Square metres for each agent in the `battle` scenario.
pub const BATTLE_ROOM: f32 = 16.0;

const PILLAR_SPACING: f32 = 12.0;
pub const PILLAR_HALF_WIDTH: f32 = 0.75;
const PILLAR_HEIGHT: f32 = 4.0;
/// Starts and goals keep this far from pillars and edges, so that they are on either side's mesh.
const CLEARANCE: f32 = 1.2;
/// Far enough that nobody arrives while the clock runs.
const JOURNEY: f32 = 25.0;
/// Ticks in which routes are planned and agents reach their speed, and then ticks that are timed.
const WARM_UP_TICKS: usize = 30;
const TIMED_TICKS: usize = 120;

pub struct Field {
    /// In metres.
    pub side: f32,
    pub level: Level,
    pub walkers: Vec<Walker>,
}

pub struct Walker {
    pub start: Vec3,
    pub goal: Vec3,
}

/// A crowd of either side, with all of a field's walkers sent to their goals.
pub trait Walking {
    fn tick(&mut self);
    /// Where the walkers are, in the field's order.
    fn positions(&self) -> Vec<Vec3>;
    /// How many of them wait for a route.
    fn backlog(&self) -> usize;
}

impl Field {
    /// A field with so much ground for each agent. It must be wide enough for a journey.
    pub fn new(agents: usize, square_metres_each: f32) -> Self {
        let side = (agents as f32 * square_metres_each).sqrt();
        assert!(
            side > 2.0 * JOURNEY && square_metres_each >= 2.0,
            "the field is too small"
        );
        let mut stream = Pcg32::new(1, 1);
        let mut random =
            || Vec2::from_array([(); 2].map(|()| stream.next_u32() as f32 / u32::MAX as f32));
        let mut walkers: Vec<Walker> = Vec::new();
        while walkers.len() < agents {
            let start = random() * side;
            let goal = start + (random() - 0.5).normalize() * JOURNEY;
            let touches = |other: &Walker| other.start.xz().distance(start) < 2.0 * RADIUS;
            if is_clear(start, side) && is_clear(goal, side) && !walkers.iter().any(touches) {
                let [start, goal] = [start, goal].map(|point| Vec3::new(point.x, 0.0, point.y));
                walkers.push(Walker { start, goal });
            }
        }
        Self {
            side,
            walkers,
            level: level(side),
        }
    }

    /// The middle of each pillar's base.
    pub fn pillars(&self) -> impl Iterator<Item = Vec3> {
        pillars(self.side)
    }

    /// Times a tick of `crowd`. Its work is how much nearer their goals the walkers came, in
    /// metres, which a crowd that shuffles on the spot cannot earn.
    pub fn time<C: Walking>(&self, mut crowd: C) -> Result<Run> {
        let left_to_go = |positions: Vec<Vec3>| -> f64 {
            let distances = positions
                .iter()
                .zip(&self.walkers)
                .map(|(position, walker)| position.distance(walker.goal));
            distances.map(f64::from).sum()
        };
        (0..WARM_UP_TICKS).for_each(|_| crowd.tick());
        let before = left_to_go(crowd.positions());
        let tick = |crowd: &mut C| {
            crowd.tick();
            Ok(())
        };
        let inspect = |crowd: &C| {
            let bodies = crowd.positions().into_iter().map(|position| Body {
                position,
                radius: RADIUS,
                height: HEIGHT,
            });
            Crowding::of(bodies, crowd.backlog())
        };
        let (time, crowding) = timed_ticks(&mut crowd, TIMED_TICKS, tick, inspect)?;
        Ok(Run {
            time,
            crowding: Some(crowding),
            work: before - left_to_go(crowd.positions()),
        })
    }
}

/// Where the rows of pillars stand, along either axis.
fn pillar_lines(side: f32) -> impl Iterator<Item = f32> {
    (1..)
        .map(|row| row as f32 * PILLAR_SPACING)
        .take_while(move |line| *line < side - PILLAR_SPACING / 2.0)
}

fn pillars(side: f32) -> impl Iterator<Item = Vec3> {
    pillar_lines(side).flat_map(move |x| pillar_lines(side).map(move |z| Vec3::new(x, 0.0, z)))
}

fn is_clear(point: Vec2, side: f32) -> bool {
    let by_a_line = |value: f32| {
        pillar_lines(side).any(|line| (value - line).abs() < PILLAR_HALF_WIDTH + CLEARANCE)
    };
    let inside = point.min_element() > CLEARANCE && point.max_element() < side - CLEARANCE;
    inside && !(by_a_line(point.x) && by_a_line(point.y))
}

fn level(side: f32) -> Level {
    let square = |centre: Vec3, half: f32| {
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| centre + Vec3::new(x, 0.0, z) * half)
    };
    let mut level = Level::default();
    level.add_quad(square(Vec3::new(side, 0.0, side) / 2.0, side / 2.0));
    for center in pillars(side) {
        let base = square(center, PILLAR_HALF_WIDTH);
        let top = base.map(|corner| corner.with_y(PILLAR_HEIGHT));
        level.add_quad(top);
        for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            level.add_quad([base[this], base[next], top[next], top[this]]);
        }
    }
    level
}
