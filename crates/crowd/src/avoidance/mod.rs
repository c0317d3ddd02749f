//! Picks each agent's velocity among its neighbours and walls.

mod observed;
mod orca;
mod overtaking;
mod problem;
mod quad;
mod sampling;
mod walls;
mod yielding;

use arrayvec::ArrayVec;
use glam::Vec2;
use wide::f32x4;

pub(crate) use observed::Observed;
use problem::{Decision, HalfPlanes, Problem, Threat};
pub(crate) use problem::{HalfPlane, Observer};

use crate::Avoidance;
use crate::agent::{Agent, Course, MoveState, WALL_HORIZON};
use crate::grid::set_bits;
use crate::neighbors::{MAX_NEIGHBORS, Neighbor};
use crate::peer::{Flags, Mobility, PADDING, Peer};
use crate::plane::without_negative_zero;

/// The fraction of the avoiding that the lower of two ranks does.
const LOWER_RANK_FRACTION: f32 = 0.65;
/// A walker would rather stand than back away at under this fraction of its top speed. It is what
/// keeps a jam from shuffling.
const MIN_BACKING_SPEED: f32 = 0.43;
/// An agent with nowhere to go stands still rather than creep more slowly than this, in m/s.
const MIN_IDLE_SPEED: f32 = 0.05;

/// A collision that is less than this many seconds off is watched in every step.
const URGENT_SECONDS: f32 = 0.15;
/// And so is a crowd in which two neighbours are within this fraction of the radii. Stale choices
/// there would have agents shuffle back and forth.
const PACKED_GAP: f32 = 0.5;

pub(crate) struct Choice<'a> {
    pub course: Course,
    /// Whom it is waiting behind.
    pub leader: Option<&'a Peer>,
    /// It, or someone it follows, has traffic across its way.
    pub contested: bool,
    /// The course may not hold for longer than this step.
    pub is_urgent: bool,
}

pub(crate) fn decide<'a>(
    agent: &Agent,
    own: &Peer,
    neighbors: &[Neighbor<'a>],
    dt: f32,
    observer: &mut impl Observer,
) -> Choice<'a> {
    let walking = own.is(Flags::WALKING);
    // One who is about to leave the ground need not mind its edge, or anyone beyond that.
    let to_link = agent.seconds_to_link();
    let horizon = agent.settings.horizon(dt);
    let horizon = to_link.map_or(horizon, |seconds| {
        horizon.min(seconds.max(WALL_HORIZON).max(2.0 * dt))
    });
    let yielded = match &agent.journey {
        Some(journey) if walking && agent.retreat.is_none() => {
            yielding::adjust(agent, journey, own, neighbors, dt)
        }
        _ => Decision {
            velocity: yielding::make_way(agent, neighbors, horizon),
            leader: None,
            contested: false,
        },
    };
    let (preferred, leader) = (yielded.velocity, yielded.leader);
    let mut threats = ArrayVec::new();
    find_threats(
        agent,
        own,
        neighbors,
        preferred,
        leader.is_some(),
        horizon,
        &mut threats,
    );
    // Among bodies that stand clear of it, stopping is safe. Dodging them as it slows could rock
    // it from side to side in a corner for ever.
    let stands_clear =
        |threat: &Threat| threat.velocity == Vec2::ZERO && threat.distance > threat.clearance;
    if !walking && preferred == Vec2::ZERO && threats.iter().all(stands_clear) {
        threats.clear();
    }
    let mut chosen = preferred;
    if !threats.is_empty() {
        let mut planes = HalfPlanes::new();
        if to_link.is_none() {
            walls::constrain(&agent.walls, own.position, preferred, &mut planes);
        }
        planes
            .iter()
            .for_each(|&plane| observer.constraint(plane, None));
        let problem = Problem {
            velocity: own.velocity,
            preferred,
            max_speed: agent.settings.max_speed,
            horizon,
            dt,
            threats: &threats,
        };
        chosen = match agent.settings.avoidance {
            Avoidance::Sampling(quality) => sampling::solve(&problem, &planes, quality, observer),
            _ => orca::solve(&problem, &mut planes, observer),
        };
        let forward = chosen.dot(own.aim);
        if walking && (-MIN_BACKING_SPEED * own.max_speed..0.0).contains(&forward) {
            chosen -= own.aim * forward;
        }
        if !walking && chosen.length_squared() < MIN_IDLE_SPEED * MIN_IDLE_SPEED {
            chosen = Vec2::ZERO;
        }
    }
    let is_imminent = |threat: &Threat| {
        let closing = (own.velocity - threat.velocity).dot(threat.offset);
        (threat.distance - threat.clearance) * threat.distance < closing * URGENT_SECONDS
    };
    Choice {
        course: Course {
            preferred: agent.preferred,
            chosen: without_negative_zero(chosen),
            is_clear: threats.is_empty() && !agent.progress.in_traffic,
        },
        leader,
        contested: yielded.contested,
        is_urgent: leader.is_some()
            || threats.iter().any(is_imminent)
            || (neighbors.get(1)).is_some_and(|second| second.gap() < PACKED_GAP * second.radii),
    }
}

/// The velocity after a change of at most `most` towards `chosen`.
#[inline]
pub(crate) fn accelerate(velocity: Vec2, chosen: Vec2, is_clear: bool, most: f32) -> Vec2 {
    let change = if is_clear {
        turn_first(velocity, chosen, most)
    } else {
        (chosen - velocity).clamp_length_max(most)
    };
    without_negative_zero(velocity + change)
}

/// A change of velocity of at most `most`, that is spent on turning before speeding up. Doing both
/// at once would swing a fast agent wide of every corner.
#[inline]
fn turn_first(velocity: Vec2, wanted: Vec2, most: f32) -> Vec2 {
    let change = wanted - velocity;
    if change.length_squared() <= most * most
        || change.dot(wanted) <= 0.0
        || velocity.dot(wanted) < 0.0
    {
        return change.clamp_length_max(most);
    }
    let heading = wanted.normalize_or_zero();
    let along = heading * change.dot(heading);
    let across = (change - along).clamp_length_max(most);
    across + along.clamp_length_max((most * most - across.length_squared()).max(0.0).sqrt())
}

#[inline]
fn find_threats(
    agent: &Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    preferred: Vec2,
    queueing: bool,
    horizon: f32,
    threats: &mut ArrayVec<Threat, MAX_NEIGHBORS>,
) {
    let speed_squared = own
        .velocity
        .length_squared()
        .max(preferred.length_squared());
    let gathered = own.is(Flags::SETTLED) && agent.state() == Some(MoveState::Gathered);
    let pushes = agent.progress.pushing > 0.0 || own.is(Flags::OFF_SURFACE);
    for neighbor in set_bits(within_horizon(speed_squared.sqrt(), horizon, neighbors))
        .map(|place| &neighbors[place])
    {
        let &Neighbor {
            peer,
            index,
            offset,
            distance,
            radii,
        } = neighbor;
        // A huddle that backed away from those who come to join it would drift off its goal.
        if gathered && peer.is(Flags::WALKING) {
            continue;
        }
        let outranks = own.rank > peer.rank;
        if outranks && pushes && peer.mobility == Mobility::Free && !peer.is(Flags::OFF_SURFACE) {
            continue;
        }
        let fraction = match (peer.avoids(own), outranks) {
            (false, _) => 1.0,
            (true, false) => LOWER_RANK_FRACTION,
            (true, true) => 1.0 - LOWER_RANK_FRACTION,
        };
        // Those who wait or rest keep no padding, or a tight group would never stop adjusting.
        let padding = match (queueing, own.is(Flags::WALKING) || peer.is(Flags::WALKING)) {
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
            fraction,
        });
    }
}

/// A bit for each neighbour that an agent at this speed could hit within the horizon.
#[inline]
fn within_horizon(speed: f32, horizon: f32, neighbors: &[Neighbor<'_>]) -> u64 {
    quad::quads(neighbors).fold(0, |bits, quad| {
        let distance = quad.of(|neighbor| neighbor.distance);
        let [x, z] = quad.vectors(|neighbor| neighbor.offset);
        let [velocity_x, velocity_z] = quad.vectors(|neighbor| neighbor.peer.velocity);
        let approach = distance * speed - (x * velocity_x + z * velocity_z);
        let gap = distance - quad.of(|neighbor| neighbor.radii) - PADDING;
        bits | quad.bits((gap * distance).simd_lt(approach.fast_max(f32x4::ZERO) * horizon))
    })
}
