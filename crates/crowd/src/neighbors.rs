//! Finds the bodies that an agent steers round, and those that it may touch.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::grid::Found;
use crate::index::Index;
use crate::peer::{Flags, Peer};

/// The most neighbours that an agent steers round. Contacts have no such limit.
pub(crate) const MAX_NEIGHBORS: usize = 10;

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
    #[inline]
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
    ///
    /// `guess` is a range that probably holds enough of them. It changes only the time taken.
    pub fn scan(
        &self,
        own_index: u32,
        range: f32,
        guess: f32,
        found: &mut Found,
        contacts: &mut Vec<u32>,
        nearest: &mut Neighbors<'a>,
    ) {
        let own = &self.peers[own_index as usize];
        let touch_range = 2.0 * own.extent();
        let mut radius = guess.min(range).max(touch_range);
        loop {
            nearest.clear();
            let points = self.index.grid.nearest_first(own.position, radius, found);
            for &(squared, index) in points {
                let (peer, distance) = (&self.peers[index as usize], squared.sqrt());
                if distance > range || nearest.is_full() {
                    break;
                }
                if (index != own_index) & own.shares_floor_with(peer) & own.avoids(peer) {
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
            if nearest.is_full() || radius >= range {
                return self.list_contacts(own_index, points, contacts);
            }
            radius = range;
        }
    }

    #[inline]
    fn list_contacts(&self, own_index: u32, nearest_first: &[(f32, u32)], contacts: &mut Vec<u32>) {
        let own = &self.peers[own_index as usize];
        contacts.clear();
        contacts.reserve(MAX_NEIGHBORS);
        for &(squared, index) in nearest_first {
            if squared > 4.0 * own.extent() * own.extent() {
                break;
            }
            let peer = &self.peers[index as usize];
            if (own.extent(), Reverse(own_index)) > (peer.extent(), Reverse(index))
                && squared.sqrt() < own.extent() + peer.extent()
                && own.shares_floor_with(peer)
                && (own.flags & peer.flags).contains(Flags::SOLID)
            {
                contacts.push(index);
            }
        }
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
            .visit(center, range + self.index.largest_radius, |index| {
                let peer = &self.peers[index as usize];
                if peer.is(Flags::SOLID) && keep(peer) {
                    found.push(index);
                }
            });
        found.sort_unstable();
    }
}
