//! Finds the bodies that an agent steers round, and those that it may touch.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::grid::Found;
use crate::index::Index;
use crate::peer::{Flags, Peer, clearance};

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
    /// Finds the nearest bodies within `range` that an agent avoids, nearest first, measured from
    /// surface to surface.
    ///
    /// `guess` is a range that probably holds enough of them. It changes only the time taken.
    pub fn scan(
        &self,
        own_index: u32,
        range: f32,
        guess: f32,
        found: &mut Found,
        nearest: &mut Neighbors<'a>,
    ) {
        let (own, usual) = (&self.peers[own_index as usize], self.index.usual_radius);
        let (most_radii, mut searched) = (own.radius + usual, guess.min(range));
        loop {
            nearest.clear();
            let radius = searched + most_radii;
            let points = self.index.grid.nearest_first(own.position, radius, found);
            if self.index.is_uniform {
                for &(squared, index) in points {
                    let neighbor = self.neighbor(own, index, squared.sqrt());
                    if neighbor.gap() > range || nearest.is_full() {
                        break;
                    }
                    if (index != own_index) & own.steers_round(neighbor.peer) {
                        nearest.push(neighbor);
                    }
                }
            } else {
                self.choose_among_sizes(own_index, range, points, nearest);
            }
            let needed = nearest.get(MAX_NEIGHBORS - 1).map_or(range, Neighbor::gap);
            if needed <= searched {
                return;
            }
            searched = needed;
        }
    }

    #[inline]
    fn neighbor(&self, own: &Peer, index: u32, distance: f32) -> Neighbor<'a> {
        let peer = &self.peers[index as usize];
        Neighbor {
            peer,
            index,
            offset: peer.position - own.position,
            distance,
            radii: own.radius + peer.radius,
        }
    }

    /// Where sizes differ, the nearest centers are not the nearest surfaces.
    fn choose_among_sizes(
        &self,
        own_index: u32,
        range: f32,
        nearest_first: &[(f32, u32)],
        nearest: &mut Neighbors<'a>,
    ) {
        let (own, usual) = (&self.peers[own_index as usize], self.index.usual_radius);
        let (mut limit, mut giants, mut points) =
            (range, self.index.giants.iter(), nearest_first.iter());
        loop {
            let neighbor = if let Some(&index) = giants.next() {
                self.neighbor(
                    own,
                    index,
                    self.peers[index as usize].position.distance(own.position),
                )
            } else if let Some(&(squared, index)) = points.next() {
                let neighbor = self.neighbor(own, index, squared.sqrt());
                if neighbor.distance - (own.radius + usual) > limit {
                    return;
                } else if neighbor.peer.radius > usual {
                    continue;
                }
                neighbor
            } else {
                return;
            };
            let gap = neighbor.gap();
            let is_near = gap < limit || gap == limit && !nearest.is_full();
            if is_near & (neighbor.index != own_index) & own.steers_round(neighbor.peer) {
                nearest.truncate(MAX_NEIGHBORS - 1);
                nearest.push(neighbor);
                let mut place = nearest.len() - 1;
                while place > 0 && nearest[place - 1].gap() > gap {
                    nearest.swap(place - 1, place);
                    place -= 1;
                }
                limit = nearest.get(MAX_NEIGHBORS - 1).map_or(range, Neighbor::gap);
            }
        }
    }

    /// Whether `body` overlaps a solid body that `counts`, by more than a
    /// fraction of the two radii. No agent overlaps itself, nor anything unless it is solid.
    pub fn overlaps(&self, body: &Peer, fraction: f32, counts: impl Fn(u32) -> bool) -> bool {
        let (range, mut any) = (body.radius + self.index.largest_radius, false);
        self.index.grid.visit(body.position, range, |index| {
            let peer = &self.peers[index as usize];
            let is_inside =
                |least| peer.position.distance(body.position) < least * (1.0 - fraction);
            any = any
                || (peer.flags & body.flags).contains(Flags::SOLID)
                    && peer.rank != body.rank
                    && peer.shares_floor_with(body)
                    && clearance(body, peer).is_some_and(is_inside)
                    && counts(index);
        });
        any
    }

    /// Visits the others on an agent's floor, each with the gap between the two. They include all
    /// who are asleep within `margin`, and all whom it may touch that reach less far than it does.
    #[inline]
    pub fn for_each_close(
        &self,
        own_index: u32,
        margin: f32,
        mut visit: impl FnMut(u32, &'a Peer, f32),
    ) {
        let (own, usual) = (&self.peers[own_index as usize], self.index.usual_radius);
        let mut consider = |index: u32| {
            let peer = &self.peers[index as usize];
            if index != own_index && own.shares_floor_with(peer) {
                let distance = peer.position.distance(own.position);
                visit(index, peer, distance - (own.radius + peer.radius));
            }
        };
        let range = (own.radius + usual + margin).max(2.0 * own.extent());
        let giants = self.index.giants.as_slice();
        self.index
            .grid
            .visit_others(own_index, own.position, range, |index| {
                if giants.is_empty() || self.peers[index as usize].radius <= usual {
                    consider(index);
                }
            });
        giants.iter().copied().for_each(consider);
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
