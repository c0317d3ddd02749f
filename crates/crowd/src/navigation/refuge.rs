//! Finds places where an agent can stand while another passes.

use glam::Vec3;

use super::lattice::{Lattice, Obstacles, POINT_WORK};
use crate::agent::{Route, Turn};
use crate::peer::Flags;
use crate::plane::{flat, to_segment};
use crate::{Spot, Surface, Waypoint};

/// A search gives up after this many lattice points: over 100 m of corridor for a person.
const MAX_POINTS: usize = 1500;
/// A refuge is this many summed radii from the way that it leaves free, since nobody walks exactly
/// on their line.
pub(super) const CLEARANCE: f32 = 1.25;

/// A stretch of someone's way, and how far from it the agent has to stand.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub start: Vec3,
    pub end: Vec3,
    pub clearance: f32,
    /// Points this far above or below it are on another floor.
    pub height: f32,
}

impl Lane {
    pub fn covers(&self, point: Vec3) -> bool {
        let offset = to_segment(flat(point), flat(self.start), flat(self.end));
        offset.length_squared() < self.clearance * self.clearance
            && point.y > self.start.y.min(self.end.y) - self.height
            && point.y < self.start.y.max(self.end.y) + self.height
    }
}

pub(super) struct RefugeSearch<'a, S: ?Sized> {
    pub start: Spot,
    pub obstacles: Obstacles<'a, S>,
    pub work: &'a mut u32,
}

impl<S: Surface + ?Sized> RefugeSearch<'_, S> {
    fn lattice(&self) -> Lattice {
        Lattice::new(self.obstacles.layer, self.start, self.obstacles.own.radius)
    }

    fn expand(&mut self, lattice: &mut Lattice, is_open: impl Fn(Vec3) -> bool) -> Option<usize> {
        *self.work += POINT_WORK;
        let allow = |from, to| is_open(to) && self.obstacles.allow(from, to);
        let index = lattice.expand(self.obstacles.surface, allow, |_| 0.0);
        index.filter(|_| lattice.points.len() < MAX_POINTS)
    }

    /// Whether nobody else stands at a point.
    fn is_vacant(&self, point: Vec3) -> bool {
        let (own, surroundings) = (self.obstacles.own, self.obstacles.surroundings);
        let standing = |index: u32| {
            let peer = &surroundings.peers[index as usize];
            peer.rank != own.rank && !peer.is(Flags::WALKING)
        };
        !surroundings.overlaps(&own.moved_to(point), 0.0, standing)
    }

    /// The trail to the nearest vacant point that is a refuge, over points that are open.
    pub fn nearest(
        &mut self,
        is_open: impl Fn(Vec3) -> bool,
        is_refuge: impl Fn(Vec3) -> bool,
    ) -> Option<Vec<Spot>> {
        let mut lattice = self.lattice();
        loop {
            let index = self.expand(&mut lattice, &is_open)?;
            let point = lattice.points[index].spot.position;
            if is_refuge(point) && self.is_vacant(point) {
                return Some(lattice.trail_to(index));
            }
        }
    }

    /// The trails to the nearest two points of which neither is on the way to the other: where a
    /// passage branches, or opens into a room.
    pub fn fork(&mut self, clearance: f32) -> Option<[Vec<Spot>; 2]> {
        let (mut lattice, mut vacant) = (self.lattice(), Vec::new());
        loop {
            let index = self.expand(&mut lattice, |_| true)?;
            let point = lattice.points[index];
            if !self.is_vacant(point.spot.position) {
                continue;
            }
            let is_off_way = |point: usize, to: usize| {
                let point = lattice.points[point].spot.position;
                lattice
                    .way_back(to)
                    .all(|spot| spot.position.distance(point) >= clearance)
            };
            let other = (vacant.iter().rev().copied())
                .take_while(|&other: &usize| lattice.points[other].cost > point.cost - clearance)
                .find(|&other| is_off_way(index, other) && is_off_way(other, index));
            if let Some(other) = other {
                return Some([index, other].map(|end| lattice.trail_to(end)));
            }
            vacant.push(index);
        }
    }

    /// A route from `from` to the start of a trail, and along it.
    pub fn route(&self, from: Vec3, trail: &[Spot]) -> Route {
        let mut route = Route::default();
        route.reset(from, trail[trail.len() - 1]);
        let first = Some(trail[0].position).filter(|&first| first != from);
        let corners = first.into_iter().chain(self.obstacles.pull_taut(trail));
        route
            .turns
            .extend(corners.map(Waypoint::corner).map(Turn::new));
        route.turns.pop();
        route.measure();
        route
    }
}
