//! Avoidance by scoring candidate velocities, eight at a time.
//!
//! Each round lays rings of candidates round the best so far, at half the size of the last.

use std::f32::consts::FRAC_1_SQRT_2;
use std::hint::select_unpredictable;

use glam::Vec2;
use wide::f32x8;

use super::{HalfPlane, Observer, Problem, Threat};
use crate::Quality;

/// Collisions further off than this many seconds cost nothing.
const HORIZON: f32 = 0.6;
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
    let obvious = [preferred, problem.velocity, Vec2::ZERO, preferred * 0.5];
    let (xs, zs) = (
        std::array::from_fn(|lane| obvious[lane % 4].x),
        std::array::from_fn(|lane| obvious[lane % 4].y),
    );
    let mut best = Best {
        velocity: preferred,
        penalty: f32::INFINITY,
    };
    let hazards = hazards(problem, walls, f32x8::from_array(xs), f32x8::from_array(zs));
    if hazards.to_array()[0] == 0.0 {
        // Nothing can beat the preferred velocity when it is safe.
        observer.sample(preferred, 0.0);
        return preferred;
    }
    best.consider(
        problem,
        f32x8::from_array(xs),
        f32x8::from_array(zs),
        hazards,
        observer,
    );
    let heading = preferred.normalize_or(problem.velocity.normalize_or(Vec2::X));
    let (mut center, mut radius) = (preferred * 0.4, problem.max_speed * 0.6);
    for _ in 0..rounds {
        for ring in 0..rings {
            let (along, across) = (
                f32x8::from_array(RINGS[ring % 2].0),
                f32x8::from_array(RINGS[ring % 2].1),
            );
            let axis = heading * (radius * (rings - ring) as f32 / rings as f32);
            let x = along * axis.x - across * axis.y + center.x;
            let z = along * axis.y + across * axis.x + center.y;
            let speed = (x * x + z * z)
                .sqrt()
                .fast_max(f32x8::splat(problem.max_speed));
            let scale = f32x8::splat(problem.max_speed) / speed;
            let (x, z) = (x * scale, z * scale);
            best.consider(problem, x, z, self::hazards(problem, walls, x, z), observer);
        }
        (center, radius) = (best.velocity, radius * 0.5);
    }
    best.velocity
}

struct Best {
    velocity: Vec2,
    penalty: f32,
}

impl Best {
    #[inline]
    fn consider(
        &mut self,
        problem: &Problem<'_>,
        x: f32x8,
        z: f32x8,
        hazards: f32x8,
        observer: &mut impl Observer,
    ) {
        let distance = |to: Vec2| ((x - to.x) * (x - to.x) + (z - to.y) * (z - to.y)).sqrt();
        let effort = distance(problem.preferred) + distance(problem.velocity) * CHANGE_WEIGHT;
        let penalties = effort * problem.max_speed.recip() + hazards;
        let (x, z, penalties) = (x.to_array(), z.to_array(), penalties.to_array());
        for (lane, penalty) in penalties.into_iter().enumerate() {
            let velocity = Vec2::new(x[lane], z[lane]);
            observer.sample(velocity, penalty);
            let better = penalty < self.penalty;
            self.velocity = select_unpredictable(better, velocity, self.velocity);
            self.penalty = select_unpredictable(better, penalty, self.penalty);
        }
    }
}

/// What eight candidates cost in collisions.
#[inline]
fn hazards(problem: &Problem<'_>, walls: &[HalfPlane], x: f32x8, z: f32x8) -> f32x8 {
    let mut worst = f32x8::ZERO;
    for threat in problem.threats {
        worst = worst.fast_max(urgency(problem.velocity, threat, x, z));
    }
    let mut into_wall = f32x8::ZERO;
    for wall in walls {
        into_wall =
            into_wall.fast_max(f32x8::splat(wall.offset) - x * wall.normal.x - z * wall.normal.y);
    }
    (worst * COLLISION_WEIGHT + into_wall * WALL_WEIGHT) * problem.max_speed.recip()
}

/// How much too fast each candidate closes on a neighbour, in m/s: the depth of the closest
/// approach within the horizon, over the time left until then.
#[inline]
fn urgency(velocity: Vec2, threat: &Threat, x: f32x8, z: f32x8) -> f32x8 {
    /// Keeps a collision that is already happening from costing without limit, in seconds.
    const REACTION: f32 = 0.1;
    // The neighbour is trusted to do its share, in step with whatever the agent does.
    let gain = threat.share.max(0.5).recip();
    let base = velocity * (1.0 - gain) - threat.velocity;
    let (x, z) = (x * gain + base.x, z * gain + base.y);
    let closing = x * threat.offset.x + z * threat.offset.y;
    let seconds = (closing / (x * x + z * z + 1.0e-6))
        .fast_max(f32x8::splat(REACTION))
        .fast_min(f32x8::splat(HORIZON));
    let (miss_x, miss_z) = (x * seconds - threat.offset.x, z * seconds - threat.offset.y);
    let depth = f32x8::splat(threat.clearance) - (miss_x * miss_x + miss_z * miss_z).sqrt();
    depth / seconds
}
