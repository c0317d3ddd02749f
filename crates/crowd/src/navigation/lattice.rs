//! A best-first search over a square lattice that is laid on the surface as it goes. It needs only
//! `slide`, so it works on any surface, and it can keep clear of bodies, which a surface cannot.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{IVec2, Vec3};

use crate::neighbors::Surroundings;
use crate::peer::Peer;
use crate::plane::{flat, lift, to_segment};
use crate::{Layer, Spot, Surface};

/// Points of one column are on different floors when this many metres apart.
pub(super) const STOREY: f32 = 1.5;
/// Charged to the route budget for each point that is expanded.
pub(super) const POINT_WORK: u32 = 3;

/// From a point to those next to it.
const STEPS: [[i32; 2]; 8] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
];

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub spot: Spot,
    /// The length of the walk from the start.
    pub cost: f32,
    cell: IVec2,
    parent: usize,
}

pub(super) struct Lattice {
    layer: Layer,
    pub spacing: f32,
    /// The first is the start.
    pub points: Vec<Point>,
    seen: BTreeSet<[i32; 3]>,
    open: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Lattice {
    pub fn new(layer: Layer, start: Spot, spacing: f32) -> Self {
        Self {
            layer,
            spacing,
            points: vec![Point {
                spot: start,
                cost: 0.0,
                cell: IVec2::ZERO,
                parent: 0,
            }],
            seen: BTreeSet::from([[0; 3]]),
            open: BinaryHeap::from([Reverse((0, 0))]),
        }
    }

    fn key(&self, cell: IVec2, point: Vec3) -> [i32; 3] {
        let storey = libm::roundf((point.y - self.points[0].spot.position.y) / STOREY);
        [cell.x, cell.y, storey as i32]
    }

    /// Whether the search has come to the cell that a point is in.
    pub fn covers(&self, point: Vec3) -> bool {
        let cell = flat(point - self.points[0].spot.position) / self.spacing;
        self.seen
            .contains(&self.key(cell.round().as_ivec2(), point))
    }

    /// Takes the best open point, opens those next to it, and returns its index.
    pub fn expand<S: Surface + ?Sized>(
        &mut self,
        surface: &S,
        allow: impl Fn(Vec3, Vec3) -> bool,
        heuristic: impl Fn(Vec3) -> f32,
    ) -> Option<usize> {
        let Reverse((_, index)) = self.open.pop()?;
        let (from, origin) = (self.points[index], self.points[0].spot.position);
        for cell in STEPS.map(|step| from.cell + IVec2::from(step)) {
            if self.seen.contains(&self.key(cell, from.spot.position)) {
                continue;
            }
            // Sliding lets the lattice into doors that are narrower than its spacing.
            let aim = origin + lift(cell.as_vec2() * self.spacing);
            let spot = surface.slide(self.layer, from.spot, aim);
            let in_cell = flat(spot.position - aim).abs().max_element() <= self.spacing / 2.0;
            if in_cell
                && allow(from.spot.position, spot.position)
                && self.seen.insert(self.key(cell, spot.position))
            {
                let cost = from.cost + from.spot.position.distance(spot.position);
                // The bits of a positive float sort as it does.
                let estimate = (cost + heuristic(spot.position)).to_bits();
                self.open.push(Reverse((estimate, self.points.len())));
                self.points.push(Point {
                    spot,
                    cost,
                    cell,
                    parent: index,
                });
            }
        }
        Some(index)
    }

    /// The spots from a point back to the start, both included.
    pub fn way_back(&self, from: usize) -> impl Iterator<Item = Spot> + '_ {
        let parent = |&index: &usize| (index != 0).then(|| self.points[index].parent);
        std::iter::successors(Some(from), parent).map(|index| self.points[index].spot)
    }

    /// The spots from the start to a point, both included.
    pub fn trail_to(&self, last: usize) -> Vec<Spot> {
        let mut trail: Vec<Spot> = self.way_back(last).collect();
        trail.reverse();
        trail
    }
}

/// The bodies that one agent has to walk round: those that stand firm, and perhaps one more.
pub(super) struct Obstacles<'a, S: ?Sized> {
    pub own: &'a Peer,
    pub also: Option<u32>,
    pub surroundings: Surroundings<'a>,
    pub surface: &'a S,
    pub layer: Layer,
}

impl<S: Surface + ?Sized> Obstacles<'_, S> {
    /// Whether a straight walk keeps clear of them, or at least gets no nearer to them.
    pub fn allow(&self, from: Vec3, to: Vec3) -> bool {
        let (start, end, height) = (flat(from), flat(to), self.own.top - self.own.bottom);
        let Surroundings { peers, index } = self.surroundings;
        let range = start.distance(end) / 2.0 + self.own.radius + index.largest_radius;
        let mut clear = true;
        index.grid.visit(start.midpoint(end), range, |index| {
            let peer = &peers[index as usize];
            let level = peer.bottom < from.y.max(to.y) + height && from.y.min(to.y) < peer.top;
            if level && (peer.stands_firm() && self.own.avoids(peer) || self.also == Some(index)) {
                let least = self.own.radius + peer.radius;
                let least = if from == to {
                    least
                } else {
                    least.min(0.999 * start.distance(peer.position))
                };
                clear &= to_segment(peer.position, start, end).length() >= least;
            }
        });
        clear
    }

    pub fn is_walkable(&self, from: Spot, to: Vec3) -> bool {
        self.allow(from.position, to) && self.surface.cast(self.layer, from, to).reaches(to)
    }

    /// The turns that are left of a trail when it is pulled taut, and its last point.
    pub fn pull_taut<'b>(&'b self, trail: &'b [Spot]) -> impl Iterator<Item = Vec3> + 'b {
        let mut anchor = 0;
        (1..trail.len()).filter_map(move |index| {
            let next = trail.get(index + 1);
            let is_turn = next.is_none_or(|next| !self.is_walkable(trail[anchor], next.position));
            is_turn.then(|| {
                anchor = index;
                trail[index].position
            })
        })
    }
}
