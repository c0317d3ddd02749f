//! Picks each agent's velocity among its neighbours and walls.

mod explain;
mod manners;
mod orca;
mod quad;
mod sampling;
mod walls;

use arrayvec::ArrayVec;
use glam::Vec2;
use wide::f32x4;

pub use explain::{AvoidanceReport, Constraint, Sample};
pub(crate) use walls::NearWalls;

use crate::Avoidance;
use crate::agent::Agent;
use crate::grid::set_bits;
use crate::navigation::Stage;
use crate::neighbors::{MAX_NEIGHBORS, Neighbor};
use crate::peer::{Mobility, Peer, Traits};

/// How far ahead collisions with other bodies are avoided, in seconds. Longer makes dense crowds
/// timid; veering deals with traffic that is further off.
const HORIZON: f32 = 0.5;
/// Room that is kept between bodies, in metres.
pub(crate) const PADDING: f32 = 0.03;
/// The share of the avoiding that the lower of two ranks does.
const LOWER_RANK_SHARE: f32 = 0.65;
/// A walker would rather stand than back away more slowly than this, in m/s. It is what keeps a
/// jam from shuffling.
const MIN_RETREAT_SPEED: f32 = 1.5;
/// An agent with nowhere to go stands still rather than creep more slowly than this, in m/s.
const MIN_IDLE_SPEED: f32 = 0.05;

/// The velocities `v` with `v.dot(normal) >= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    normal: Vec2,
    offset: f32,
}

impl HalfPlane {
    /// How far outside a velocity is; negative inside.
    #[inline]
    fn violation(&self, velocity: Vec2) -> f32 {
        self.offset - velocity.dot(self.normal)
    }
}

type HalfPlanes = ArrayVec<HalfPlane, { walls::MAX_WALLS + MAX_NEIGHBORS }>;

/// A neighbour that could be hit within the horizon.
#[derive(Clone, Copy, Debug)]
struct Threat {
    index: u32,
    offset: Vec2,
    distance: f32,
    /// The distance to keep, centre to centre.
    clearance: f32,
    velocity: Vec2,
    /// How much of the avoiding falls to the agent.
    share: f32,
}

/// What either method is asked to solve.
struct Problem<'a> {
    velocity: Vec2,
    preferred: Vec2,
    max_speed: f32,
    threats: &'a [Threat],
}

/// Hears how a velocity was chosen. A step uses `()`, which costs nothing.
pub(crate) trait Observer {
    fn constraint(&mut self, _plane: HalfPlane, _neighbor: Option<u32>) {}
    fn sample(&mut self, _velocity: Vec2, _penalty: f32) {}
}

impl Observer for () {}

pub(crate) struct Decision<'a> {
    pub velocity: Vec2,
    /// Whom it is waiting behind.
    pub leader: Option<&'a Peer>,
    /// It, or someone it follows, has traffic across its way.
    pub contested: bool,
}

pub(crate) fn decide<'a>(
    agent: &Agent,
    own: &Peer,
    neighbors: &[Neighbor<'a>],
    dt: f32,
    observer: &mut impl Observer,
) -> Decision<'a> {
    let walking = own.is(Traits::WALKING);
    let polite = if walking && let Some(journey) = &agent.journey {
        manners::adjust(journey, agent.preferred, own, neighbors)
    } else {
        Decision {
            velocity: manners::make_way(agent, neighbors),
            leader: None,
            contested: false,
        }
    };
    let (preferred, leader) = (polite.velocity, polite.leader);
    let mut threats = ArrayVec::new();
    find_threats(
        agent,
        own,
        neighbors,
        preferred,
        leader.is_some(),
        &mut threats,
    );
    let mut chosen = preferred;
    if !threats.is_empty() {
        let mut planes = HalfPlanes::new();
        agent.walls.constrain(own.position, preferred, &mut planes);
        planes
            .iter()
            .for_each(|&plane| observer.constraint(plane, None));
        let problem = Problem {
            velocity: own.velocity,
            preferred,
            max_speed: agent.settings.max_speed,
            threats: &threats,
        };
        chosen = match agent.settings.avoidance {
            Avoidance::Sampling(quality) => sampling::solve(&problem, &planes, quality, observer),
            _ => orca::solve(&problem, &mut planes, observer),
        };
        let forward = chosen.dot(own.aim);
        if walking && (-MIN_RETREAT_SPEED..0.0).contains(&forward) {
            chosen -= own.aim * forward;
        }
        if !walking && chosen.length_squared() < MIN_IDLE_SPEED * MIN_IDLE_SPEED {
            chosen = Vec2::ZERO;
        }
    }
    let change = (chosen - own.velocity).clamp_length_max(agent.settings.acceleration * dt);
    Decision {
        velocity: own.velocity + change,
        ..polite
    }
}

#[inline]
fn find_threats(
    agent: &Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    preferred: Vec2,
    queueing: bool,
    threats: &mut ArrayVec<Threat, MAX_NEIGHBORS>,
) {
    let speed_squared = own
        .velocity
        .length_squared()
        .max(preferred.length_squared());
    let gathered = agent.stage() == Some(Stage::Gathered);
    for neighbor in
        set_bits(within_horizon(speed_squared.sqrt(), neighbors)).map(|place| &neighbors[place])
    {
        let &Neighbor {
            peer,
            index,
            offset,
            distance,
            radii,
        } = neighbor;
        // A huddle that backed away from those who come to join it would drift off its goal.
        if gathered && peer.is(Traits::WALKING) {
            continue;
        }
        let outranks = own.rank > peer.rank;
        if outranks && agent.patience.pushing > 0.0 && peer.mobility == Mobility::Free {
            continue;
        }
        let share = match (peer.avoids(own), outranks) {
            (false, _) => 1.0,
            (true, false) => LOWER_RANK_SHARE,
            (true, true) => 1.0 - LOWER_RANK_SHARE,
        };
        // Those who wait or rest keep no padding, or a tight group would never stop adjusting.
        let padding = match (
            queueing,
            own.is(Traits::WALKING) || peer.is(Traits::WALKING),
        ) {
            (true, _) => 0.0,
            (false, true) => PADDING,
            (false, false) => -PADDING,
        };
        threats.push(Threat {
            index,
            offset,
            distance,
            clearance: radii + padding,
            velocity: peer.velocity,
            share,
        });
    }
}

/// A bit for each neighbour that an agent at this speed could hit within the horizon.
#[inline]
fn within_horizon(speed: f32, neighbors: &[Neighbor<'_>]) -> u64 {
    quad::quads(neighbors).fold(0, |bits, quad| {
        let distance = quad.of(|neighbor| neighbor.distance);
        let [x, z] = quad.vectors(|neighbor| neighbor.offset);
        let [velocity_x, velocity_z] = quad.vectors(|neighbor| neighbor.peer.velocity);
        let approach = distance * speed - (x * velocity_x + z * velocity_z);
        let gap = distance - quad.of(|neighbor| neighbor.radii) - PADDING;
        bits | quad.bits((gap * distance).simd_lt(approach.fast_max(f32x4::ZERO) * HORIZON))
    })
}
