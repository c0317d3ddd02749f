//! Avoidance by scoring candidate velocities, eight at a time.
//!
//! Each round lays rings of candidates round the best so far, at half the size of the last.
//!
//! `fast_min` and `fast_max` differ between processors for NaN and in the sign of a zero. Speeds
//! are bounded, so nothing here is NaN, and every such zero is added to one that is positive.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::Vec2;
use wide::f32x8;

use super::problem::{HalfPlane, Observer, Problem, Threat};
use crate::Quality;
use crate::neighbors::MAX_NEIGHBORS;

/// Collisions further off than this many times the horizon cost nothing.
const HORIZONS: f32 = 1.2;
/// What a collision that is about to happen costs, where missing the preferred velocity by the
/// top speed costs 1.
const COLLISION_WEIGHT: f32 = 3.0;
/// What changing velocity by the top speed costs. It keeps an agent to the side it has chosen.
const CHANGE_WEIGHT: f32 = 0.3;
/// What heading into a wall too fast, by the top speed, costs.
const WALL_WEIGHT: f32 = 4.0;

/// Eight directions, and the eight between them.
const RINGS: [([f32; 8], [f32; 8]); 2] = {
    const D: f32 = FRAC_1_SQRT_2;
    const C: f32 = 0.923_879_5;
    const S: f32 = 0.382_683_43;
    [
        (
            [1.0, D, 0.0, -D, -1.0, -D, 0.0, D],
            [0.0, D, 1.0, D, 0.0, -D, -1.0, -D],
        ),
        ([C, S, -S, -C, -C, -S, S, C], [S, C, C, S, -S, -C, -C, -S]),
    ]
};

pub(super) fn solve(
    problem: &Problem<'_>,
    walls: &[HalfPlane],
    quality: Quality,
    observer: &mut impl Observer,
) -> Vec2 {
    let (rings, rounds) = match quality {
        Quality::Low => (2, 1),
        Quality::Medium => (2, 2),
        Quality::Good => (2, 3),
        Quality::High => (3, 3),
    };
    let preferred = problem.preferred;
    let mut scorer = SampleScorer::new(problem, walls);
    let obvious = [preferred, problem.velocity, Vec2::ZERO, preferred * 0.5];
    let x = f32x8::from_array(std::array::from_fn(|lane| obvious[lane % 4].x));
    let z = f32x8::from_array(std::array::from_fn(|lane| obvious[lane % 4].y));
    let collision_cost = scorer.collision_cost(x, z);
    if collision_cost.to_array()[0] == 0.0 {
        // Nothing can beat the preferred velocity when it is safe.
        observer.sample(preferred, 0.0);
        return preferred;
    }
    scorer.consider(x, z, collision_cost, observer);
    let heading = preferred.normalize_or(problem.velocity.normalize_or(Vec2::X));
    let (mut center, mut radius) = (preferred * 0.4, problem.max_speed * 0.6);
    let max_speed = f32x8::splat(problem.max_speed);
    for _ in 0..rounds {
        for ring in 0..rings {
            let (along, across) = RINGS[ring % 2];
            let (along, across) = (f32x8::from_array(along), f32x8::from_array(across));
            let axis = heading * (radius * (rings - ring) as f32 / rings as f32);
            let x = along * axis.x - across * axis.y + center.x;
            let z = along * axis.y + across * axis.x + center.y;
            let scale = max_speed / (x * x + z * z).sqrt().fast_max(max_speed);
            let (x, z) = (x * scale, z * scale);
            scorer.consider(x, z, scorer.collision_cost(x, z), observer);
        }
        (center, radius) = (scorer.best(), radius * 0.5);
    }
    center
}

/// Scores candidates, and keeps the best of each lane.
struct SampleScorer<'a> {
    problem: &'a Problem<'a>,
    walls: &'a [HalfPlane],
    obstacles: ArrayVec<Obstacle, MAX_NEIGHBORS>,
    x: f32x8,
    z: f32x8,
    penalties: f32x8,
}

impl<'a> SampleScorer<'a> {
    #[inline]
    fn new(problem: &'a Problem<'a>, walls: &'a [HalfPlane]) -> Self {
        let obstacle = |threat| Obstacle::new(problem, threat);
        Self {
            problem,
            walls,
            obstacles: problem.threats.iter().map(obstacle).collect(),
            x: f32x8::splat(problem.preferred.x),
            z: f32x8::splat(problem.preferred.y),
            penalties: f32x8::splat(f32::INFINITY),
        }
    }

    /// What eight candidates cost in collisions.
    #[inline]
    fn collision_cost(&self, x: f32x8, z: f32x8) -> f32x8 {
        let (mut worst, mut into_wall) = (f32x8::ZERO, f32x8::ZERO);
        for obstacle in &self.obstacles {
            worst = worst.fast_max(obstacle.urgency(x, z));
        }
        for wall in self.walls {
            let violation = f32x8::splat(wall.offset) - x * wall.normal.x - z * wall.normal.y;
            into_wall = into_wall.fast_max(violation);
        }
        worst * COLLISION_WEIGHT + into_wall * WALL_WEIGHT
    }

    #[inline]
    fn consider(
        &mut self,
        x: f32x8,
        z: f32x8,
        collision_cost: f32x8,
        observer: &mut impl Observer,
    ) {
        let problem = self.problem;
        let distance = |to: Vec2| ((x - to.x) * (x - to.x) + (z - to.y) * (z - to.y)).sqrt();
        let effort = distance(problem.preferred) + distance(problem.velocity) * CHANGE_WEIGHT;
        let penalties = effort + collision_cost;
        for (lane, penalty) in penalties.to_array().into_iter().enumerate() {
            let velocity = Vec2::new(x.to_array()[lane], z.to_array()[lane]);
            observer.sample(velocity, penalty / problem.max_speed);
        }
        let better = penalties.simd_lt(self.penalties);
        (self.x, self.z) = (better.select(x, self.x), better.select(z, self.z));
        self.penalties = better.select(penalties, self.penalties);
    }

    #[inline]
    fn best(&self) -> Vec2 {
        // The bits of a positive float sort as it does.
        let keys = self.penalties.to_array().map(f32::to_bits);
        let key = |lane: usize| u64::from(keys[lane]) << 3 | lane as u64;
        let lane = (0..8).map(key).fold(u64::MAX, u64::min) as usize % 8;
        Vec2::new(self.x.to_array()[lane], self.z.to_array()[lane])
    }
}

/// A threat, as the agent's candidate velocities see it.
struct Obstacle {
    offset: Vec2,
    clearance: f32,
    /// Their relative velocity is a candidate times `gain`, plus `base`.
    gain: f32,
    base: Vec2,
    /// The reciprocal of the time within which collisions count.
    least_rate: f32,
}

impl Obstacle {
    #[inline]
    fn new(problem: &Problem<'_>, threat: &Threat) -> Self {
        // The neighbour is trusted to do its part, in step with whatever the agent does.
        let gain = threat.fraction.max(0.5).recip();
        Self {
            offset: threat.offset,
            clearance: threat.clearance,
            gain,
            base: problem.velocity * (1.0 - gain) - threat.velocity,
            least_rate: (HORIZONS * problem.horizon).recip(),
        }
    }

    /// How much too fast each candidate closes on it, in m/s: the depth of the closest approach
    /// within the horizon, over the time left until then.
    #[inline]
    fn urgency(&self, x: f32x8, z: f32x8) -> f32x8 {
        /// Keeps a collision that is already happening from costing without limit, in seconds.
        const REACTION: f32 = 0.1;
        let (x, z) = (x * self.gain + self.base.x, z * self.gain + self.base.y);
        let closing = (x * self.offset.x + z * self.offset.y).fast_max(f32x8::splat(1.0e-12));
        // Working with the reciprocal of the time saves a division.
        let rate = ((x * x + z * z + 1.0e-6) / closing)
            .fast_min(f32x8::splat(REACTION.recip()))
            .fast_max(f32x8::splat(self.least_rate));
        let (miss_x, miss_z) = (x - rate * self.offset.x, z - rate * self.offset.y);
        rate * self.clearance - (miss_x * miss_x + miss_z * miss_z).sqrt()
    }
}
