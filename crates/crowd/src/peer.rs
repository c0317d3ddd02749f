//! What agents know of each other during a step.

use glam::{Vec2, Vec3};
use parry3d::math::Pose;
use parry3d::query::details::closest_points_segment_segment_with_locations;
use parry3d::shape::Segment;

use crate::agent::{Agent, Footing, MoveState};
use crate::plane::flat;
use crate::{Avoidance, Control, Groups};

/// Room that is kept between bodies, in metres.
pub(crate) const PADDING: f32 = 0.03;
/// A pushed agent may move at this many times its top speed, so that it can be pushed at all.
const PUSHED_SPEED: f32 = 1.2;

/// How readily a body is moved on contact. Of two that differ, only the greater moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mobility {
    /// An empty slot, or a sidelined agent.
    #[default]
    Absent,
    Fixed,
    Holding,
    Driven,
    Free,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u16);

bitflags::bitflags! {
    impl Flags: u16 {
        const SOLID = 1;
        const WALKING = 1 << 1;
        /// At rest at its goal, or as near as it could get.
        const SETTLED = 1 << 2;
        const BLOCKED = 1 << 3;
        /// Walking back to a goal that it was jostled from.
        const RETURNING = 1 << 4;
        /// No narrow passage is left on its route.
        const IN_THE_OPEN = 1 << 5;
        const CONTESTED = 1 << 6;
        const RETREATING = 1 << 7;
        /// Waiting behind another walker.
        const QUEUEING = 1 << 8;
        /// Its route ends short of its goal.
        const PARTIAL = 1 << 9;
        /// Walking back onto the surface, during which it cannot be pushed.
        const OFF_SURFACE = 1 << 10;
        /// Left out of this step, so it neither moves nor lists its contacts.
        const ASLEEP = 1 << 11;
    }
}

/// What others see of an agent: one cache line, frozen while everyone steers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Peer {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The direction it would like to go in, or zero. For one that has settled, its goal.
    pub aim: Vec2,
    pub bottom: f32,
    pub top: f32,
    pub radius: f32,
    pub max_speed: f32,
    /// The furthest it can move in this step.
    pub reach: f32,
    /// The greater has the right of way. No two agents have the same.
    pub rank: u64,
    pub groups: u32,
    /// The groups that it will steer round in this step.
    pub avoids: u32,
    pub mobility: Mobility,
    pub flags: Flags,
}

impl Peer {
    #[inline]
    pub fn of(agent: &Agent, index: u32, dt: f32) -> Self {
        let (settings, origin, mobility) = (&agent.settings, agent.origin(), mobility(agent));
        let steers = mobility == Mobility::Free && settings.avoidance != Avoidance::Off;
        let (velocity, reach) = match (agent.drive, mobility) {
            (Some(drive), Mobility::Driven) => {
                let displacement = flat(drive.displacement());
                (
                    displacement / dt,
                    displacement.length().max(settings.max_speed * dt),
                )
            }
            (_, Mobility::Fixed | Mobility::Absent) if agent.footing.crossing().is_none() => {
                (agent.momentum, 0.0)
            }
            _ => {
                let speed = agent.momentum.length();
                (
                    agent.momentum,
                    speed.max(PUSHED_SPEED * settings.max_speed) * dt,
                )
            }
        };
        let (rank, narrows) = rank(agent, index);
        let flags = flags(agent, mobility, narrows);
        let settled = flags.contains(Flags::SETTLED);
        Self {
            position: flat(origin),
            velocity,
            aim: match &agent.journey {
                // One that stopped short of its goal does not go back there when it is jostled.
                Some(journey) if settled && journey.state == MoveState::PartialEnd => flat(origin),
                Some(journey) if settled => flat(journey.route.end.position),
                _ => agent.preferred.normalize_or_zero(),
            },
            bottom: origin.y,
            top: origin.y + settings.capsule_height(),
            radius: settings.radius,
            max_speed: settings.max_speed,
            reach,
            rank,
            groups: settings.groups.bits(),
            avoids: if steers {
                settings.avoids
            } else {
                Groups::empty()
            }
            .bits(),
            mobility,
            flags,
        }
    }

    /// It is the same in every step that the agent is left out of.
    pub fn asleep(agent: &Agent, index: u32, dt: f32) -> Self {
        let mut peer = Self::of(agent, index, dt);
        peer.reach = 0.0;
        peer.flags |= Flags::ASLEEP;
        peer
    }

    #[inline]
    pub fn is_present(&self) -> bool {
        self.mobility != Mobility::Absent
    }

    #[inline]
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }

    #[inline]
    pub fn shares_floor_with(&self, other: &Self) -> bool {
        (self.bottom < other.top) & (other.bottom < self.top)
    }

    #[inline]
    pub fn avoids(&self, other: &Self) -> bool {
        self.avoids & other.groups != 0
    }

    #[inline]
    pub fn steers_round(&self, other: &Self) -> bool {
        self.shares_floor_with(other) & self.avoids(other)
    }

    /// The same body, with its feet at another point.
    pub fn moved_to(&self, point: Vec3) -> Self {
        Self {
            position: flat(point),
            bottom: point.y,
            top: point.y + (self.top - self.bottom),
            ..*self
        }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        const AT_REST: f32 = 0.2;
        self.velocity.length_squared() < AT_REST * AT_REST
    }

    /// Whether it is at rest and will not give way.
    pub fn stands_firm(&self) -> bool {
        self.mobility < Mobility::Driven && self.is_at_rest()
    }

    /// Whether it has come to rest for a goal too near another's for both to be stood on.
    /// The end of a partial route is nobody's goal: it is given up to anyone who stands there, and
    /// to anyone who is going there.
    #[inline]
    pub fn has_settled_at(&self, goal: Vec2, other: &Self) -> bool {
        self.is(Flags::SETTLED)
            && if other.is(Flags::PARTIAL) {
                self.aim.distance(goal) < self.radius + other.radius + PADDING
            } else {
                !self.is(Flags::PARTIAL)
                    && self.aim.distance(goal) < self.radius + other.radius / 2.0
            }
    }

    /// How far from its centre it may be touching something by the end of the step.
    #[inline]
    pub fn extent(&self) -> f32 {
        self.radius + self.reach
    }
}

#[inline]
fn flags(agent: &Agent, mobility: Mobility, narrows: usize) -> Flags {
    let (journey, retreating) = (agent.journey.as_ref(), agent.retreat.is_some());
    let settled = !retreating
        && matches!(
            agent.requested().map(|journey| journey.state),
            Some(MoveState::Arrived | MoveState::Gathered | MoveState::PartialEnd)
        );
    let mut flags = Flags::empty();
    flags.set(Flags::SOLID, agent.settings.solid);
    flags.set(
        Flags::WALKING,
        agent.is_walking() && mobility == Mobility::Free,
    );
    flags.set(Flags::SETTLED, settled);
    flags.set(Flags::BLOCKED, agent.progress.blocked);
    flags.set(
        Flags::RETURNING,
        !retreating && journey.is_some_and(|journey| journey.reported),
    );
    flags.set(Flags::RETREATING, retreating);
    flags.set(Flags::IN_THE_OPEN, narrows == 0);
    flags.set(Flags::CONTESTED, agent.progress.contested);
    flags.set(Flags::QUEUEING, agent.progress.queueing);
    flags.set(
        Flags::PARTIAL,
        journey.is_some_and(|journey| journey.route.partial),
    );
    flags.set(
        Flags::OFF_SURFACE,
        matches!(agent.footing, Footing::Returning),
    );
    flags
}

#[inline]
fn mobility(agent: &Agent) -> Mobility {
    match agent.footing {
        Footing::Sidelined => Mobility::Absent,
        Footing::Link { .. } | Footing::Unloaded => Mobility::Fixed,
        _ if agent.settings.control == Control::Game => Mobility::Fixed,
        _ if agent.drive.is_some() => Mobility::Driven,
        _ if agent.settings.max_speed == 0.0 => Mobility::Fixed,
        Footing::On if agent.holding && !agent.is_walking() => Mobility::Holding,
        _ => Mobility::Free,
    }
}

/// Those who are walking back onto the surface come first. Next are those who are clearing the
/// way, and of them the one at the front of the file.
/// Walkers outrank those going back to where they stood, who outrank the idle. Among walkers it
/// goes by priority, then by having found a way out of a dead end, then by fewest narrow passages
/// left, then by who is nearest the end of the next one, or the goal. By distance to the goal
/// alone, someone outside a door could outrank the one standing in it, and neither would move.
/// The number of narrow passages comes with it.
#[inline]
fn rank(agent: &Agent, index: u32) -> (u64, usize) {
    const TURN_SECONDS: f32 = 1.5;
    const INDEX_BITS: u32 = crate::MAX_AGENTS.ilog2();
    let (standing, narrows) = match (&agent.retreat, &agent.journey) {
        _ if matches!(agent.footing, Footing::Returning) => (0xFFFF << 28 | 0xFFF_FFFF, 0),
        (Some(retreat), _) if !retreat.parked => {
            (0xFFFF << 28 | 0xFFF_FE00 | u64::from(retreat.depth), 0)
        }
        (None, Some(journey)) if journey.state == MoveState::Walking => {
            let (narrows, distance) = journey.route.next_narrow(agent.origin());
            // The bits of a positive float sort as it does.
            let nearness = !distance.abs().to_bits() >> 3 & 0xFFF_FFFF;
            let bypassing = journey.route.next_turn().is_some_and(|turn| turn.bypass);
            let class = if journey.reported {
                1
            } else {
                1 << 15
                    | u64::from(agent.settings.priority) << 7
                    | u64::from(bypassing) << 6
                    | (63 - narrows.min(63) as u64)
            };
            // Two who wedge each other between statues take turns at the right of way.
            let turn = || {
                index
                    .wrapping_add(
                        ((agent.progress.stuck / TURN_SECONDS) as u32).wrapping_mul(index | 1),
                    )
                    .wrapping_mul(0x9E37_79B9)
                    >> 4
            };
            let nearness = if bypassing && agent.progress.blocked {
                turn()
            } else {
                nearness
            };
            (class << 28 | u64::from(nearness), narrows)
        }
        _ => (u64::from(agent.settings.priority), 0),
    };
    (
        standing << INDEX_BITS | u64::from(!index) & ((1 << INDEX_BITS) - 1),
        narrows,
    )
}

/// How far apart the axes of two capsules must be, unless one passes over the other.
pub(crate) fn clearance(first: &Peer, second: &Peer) -> Option<f32> {
    let radii = first.radius + second.radius;
    let axis = |peer: &Peer| {
        Segment::new(
            Vec3::Y * (peer.bottom + peer.radius),
            Vec3::Y * (peer.top - peer.radius),
        )
    };
    let (first, second) = (axis(first), axis(second));
    if first.a.y <= second.b.y && second.a.y <= first.b.y {
        return Some(radii);
    }
    // They meet at their rounded ends, as on stairs or between a giant and a dog.
    let (on_first, on_second) =
        closest_points_segment_segment_with_locations(&Pose::IDENTITY, &first, &second);
    let rise = first
        .point_at(&on_first)
        .distance(second.point_at(&on_second));
    (rise < radii).then(|| (radii * radii - rise * rise).sqrt())
}
