//! What agents know of each other during a step, and how each finds the nearest.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::agent::Agent;
use crate::navigation::{Footing, Stage};
use crate::plane::flat;
use crate::query::Index;
use crate::{Avoidance, Control, Groups};

/// The most neighbours that an agent steers round. Contacts have no such limit.
pub(crate) const MAX_NEIGHBORS: usize = 10;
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
pub(crate) struct Traits(u8);

bitflags::bitflags! {
    impl Traits: u8 {
        const SOLID = 1;
        const WALKING = 1 << 1;
        /// At rest at its goal, or as near as it could get.
        const SETTLED = 1 << 2;
        const BLOCKED = 1 << 3;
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
    /// The furthest it can move in this step.
    pub reach: f32,
    /// The greater has the right of way. No two agents have the same.
    pub rank: u64,
    pub groups: u32,
    /// The groups that it will steer round in this step.
    pub avoids: u32,
    pub mobility: Mobility,
    pub traits: Traits,
}

impl Peer {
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
            (_, Mobility::Fixed | Mobility::Absent) => (agent.momentum, 0.0),
            _ => (
                agent.momentum,
                agent
                    .momentum
                    .length()
                    .max(PUSHED_SPEED * settings.max_speed)
                    * dt,
            ),
        };
        let settled = matches!(
            agent.stage(),
            Some(Stage::Arrived | Stage::Gathered | Stage::PartialEnd)
        );
        let on_link = agent.footing.crossing().is_some();
        let mut traits = Traits::empty();
        traits.set(Traits::SOLID, settings.solid && !on_link);
        traits.set(
            Traits::WALKING,
            agent.is_walking() && mobility == Mobility::Free,
        );
        traits.set(Traits::SETTLED, settled);
        traits.set(Traits::BLOCKED, agent.patience.blocked);
        Self {
            position: flat(origin),
            velocity,
            aim: match &agent.journey {
                Some(journey) if settled => flat(journey.route.end.position),
                _ => agent.preferred.normalize_or_zero(),
            },
            bottom: origin.y,
            top: origin.y + settings.capsule_height(),
            radius: settings.radius,
            reach,
            rank: rank(agent, index),
            groups: settings.groups.bits(),
            avoids: if steers {
                settings.avoids
            } else {
                Groups::empty()
            }
            .bits(),
            mobility,
            traits,
        }
    }

    pub fn is_present(&self) -> bool {
        self.mobility != Mobility::Absent
    }

    pub fn is(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    pub fn shares_floor_with(&self, other: &Self) -> bool {
        (self.bottom < other.top) & (other.bottom < self.top)
    }

    pub fn avoids(&self, other: &Self) -> bool {
        self.avoids & other.groups != 0
    }

    /// How far from its centre it may be touching something by the end of the step.
    fn extent(&self) -> f32 {
        self.radius + self.reach
    }
}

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

/// Walkers outrank the idle. Among walkers it goes by priority, then by fewest narrow passages
/// left, then by who is nearest the end of the next one, or the goal. By distance to the goal
/// alone, someone outside a door could outrank the one standing in it, and neither would move.
fn rank(agent: &Agent, index: u32) -> u64 {
    const INDEX_BITS: u32 = crate::MAX_AGENTS.ilog2();
    let standing = match &agent.journey {
        Some(journey) if journey.stage == Stage::Walking => {
            let (narrows, distance) = journey.route.next_narrow(agent.origin());
            // The bits of a positive float sort as it does.
            let nearness = !distance.abs().to_bits() >> 3 & 0xFFF_FFFF;
            let class =
                1 << 15 | u64::from(agent.settings.priority) << 7 | (127 - narrows.min(127) as u64);
            class << 28 | u64::from(nearness)
        }
        _ => u64::from(agent.settings.priority),
    };
    standing << INDEX_BITS | u64::from(!index) & ((1 << INDEX_BITS) - 1)
}

/// A body that an agent steers round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbor<'a> {
    pub peer: &'a Peer,
    pub index: u32,
    /// From the agent to it.
    pub offset: Vec2,
    pub distance: f32,
    /// The two radii together.
    pub radii: f32,
}

impl Neighbor<'_> {
    pub fn gap(&self) -> f32 {
        self.distance - self.radii
    }
}

pub(crate) type Neighbors<'a> = ArrayVec<Neighbor<'a>, MAX_NEIGHBORS>;

/// Everyone, frozen, and the grid over them.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub peers: &'a [Peer],
    pub index: &'a Index,
}

impl<'a> Surroundings<'a> {
    /// Finds the nearest bodies within `range` that an agent avoids, nearest first. It also lists
    /// the bodies that the agent may touch in this step, of those that reach less far than it
    /// does, so that every pair is listed by exactly one of the two.
    pub fn scan(
        &self,
        own_index: u32,
        range: f32,
        keys: &mut Vec<u64>,
        contacts: &mut Vec<u32>,
    ) -> Neighbors<'a> {
        let own = &self.peers[own_index as usize];
        let touch_range = 2.0 * own.extent();
        keys.clear();
        contacts.clear();
        self.index
            .grid
            .visit(own.position, range.max(touch_range), |index, squared| {
                keys.push(u64::from(squared.to_bits()) << 32 | u64::from(index));
            });
        keys.sort_unstable();
        let mut nearest = Neighbors::new();
        for &key in keys.iter() {
            let (index, distance) = (key as u32, f32::from_bits((key >> 32) as u32).sqrt());
            if nearest.is_full() && distance > touch_range {
                break;
            }
            let peer = &self.peers[index as usize];
            if index == own_index || !own.shares_floor_with(peer) {
                continue;
            }
            if distance < own.extent() + peer.extent()
                && (own.extent(), Reverse(own_index)) > (peer.extent(), Reverse(index))
                && (own.traits & peer.traits).contains(Traits::SOLID)
            {
                contacts.push(index);
            }
            if own.avoids(peer) && distance <= range && !nearest.is_full() {
                let (offset, radii) = (peer.position - own.position, own.radius + peer.radius);
                nearest.push(Neighbor {
                    peer,
                    index,
                    offset,
                    distance,
                    radii,
                });
            }
        }
        nearest
    }

    /// The solid bodies that pass `keep` and have an edge within `range` of `center`, by index.
    pub fn solid_near(
        &self,
        center: Vec2,
        range: f32,
        keep: impl Fn(&Peer) -> bool,
        found: &mut Vec<u32>,
    ) {
        found.clear();
        self.index
            .grid
            .visit(center, range + self.index.largest_radius, |index, _| {
                let peer = &self.peers[index as usize];
                if peer.is(Traits::SOLID) && keep(peer) {
                    found.push(index);
                }
            });
        found.sort_unstable();
    }
}
