//! What follows from the bodies right next to an agent: contacts, wakings, and a look round.

use std::cmp::Reverse;

use glam::Vec2;

use crate::contacts::{Pair, RESTING_OVERLAP};
use crate::neighbors::Surroundings;
use crate::peer::{Flags, Mobility, Peer};

/// Two are close when this many more steps would leave less than this fraction of their radii
/// between them.
const CLOSE_STEPS: f32 = 2.0;
const CLOSE_GAP: f32 = 0.02;
/// Bodies within this many radii are next to an agent however short the step. It is as near as one
/// comes to a huddle before it settles.
const MIN_MARGIN: f32 = 0.5;

/// What the agents of one batch find.
#[derive(Debug, Default)]
pub(crate) struct Touches {
    /// Each pair is listed by exactly one of the two: the one that is awake, or reaches further.
    pub pairs: Vec<Pair>,
    /// Those in `pairs` who are asleep.
    pub sleepers: Vec<u32>,
    /// Those to wake for the next step, before they are touched.
    pub woken: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Proximity {
    /// It touches another, is about to, or is next to one in a huddle.
    pub is_close: bool,
    /// One that is next to it may push it.
    pub is_disturbed: bool,
}

impl Touches {
    pub fn clear(&mut self, agents: usize) {
        self.pairs.clear();
        self.sleepers.clear();
        self.woken.clear();
        // Packed discs make three pairs each, so a crowd that closes up allocates nothing.
        self.pairs.reserve(3 * agents);
        self.sleepers.reserve(agents);
        self.woken.reserve(agents);
    }

    /// Adds an agent's pairs. It wakes others only if `wakes`, since a distant crowd in which each
    /// woke the next would save nothing.
    #[inline]
    pub fn add(
        &mut self,
        index: u32,
        surroundings: Surroundings<'_>,
        wakes: bool,
        dt: f32,
    ) -> Proximity {
        let (peers, mut proximity) = (surroundings.peers, Proximity::default());
        let own = &peers[index as usize];
        // A body that the game moves has no reach, but is still on its way.
        let stride = own.reach.max(own.velocity.length() * dt);
        let margin = (2.0 * stride).max(MIN_MARGIN * own.radius);
        surroundings.for_each_close(index, margin, |other, peer, gap| {
            let overlaps = gap < -2.0 * RESTING_OVERLAP * (own.radius + peer.radius);
            let (is_asleep, may_touch) = (peer.is(Flags::ASLEEP), gap < own.reach + peer.reach);
            let is_solid = (own.flags & peer.flags).contains(Flags::SOLID);
            let disturbs = |mover: &Peer, stander: &Peer| {
                is_solid && overlaps || stander.mobility == Mobility::Free && is_moving(mover)
            };
            if gap < margin {
                let (offset, radii) = (peer.position - own.position, own.radius + peer.radius);
                let closing = (own.velocity - peer.velocity).dot(offset) / radii;
                proximity.is_close |= gap < CLOSE_GAP * radii + CLOSE_STEPS * dt * closing
                    || (own.flags | peer.flags).contains(Flags::SETTLED);
                proximity.is_disturbed |= disturbs(peer, own);
                if wakes && is_asleep && disturbs(own, peer) {
                    self.woken.push(other);
                }
            }
            let is_listed_here =
                is_asleep || (own.extent(), Reverse(index)) > (peer.extent(), Reverse(other));
            if may_touch
                && is_solid
                && is_listed_here
                && let Some(pair) = Pair::new(index, other, peers)
            {
                self.pairs.push(pair);
                self.sleepers.extend(is_asleep.then_some(other));
            }
        });
        proximity
    }
}

#[inline]
fn is_moving(peer: &Peer) -> bool {
    peer.is(Flags::WALKING) || peer.velocity != Vec2::ZERO
}
