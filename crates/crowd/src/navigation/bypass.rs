//! Finds a way round bodies that will not move, which the surface knows nothing of.
//!
//! It is an A* search over a lattice that is laid on the surface as it goes, from the agent to
//! the first clear point of its route beyond the bodies. So it works on any surface, and finds
//! another door as readily as the end of a line of guards.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{IVec2, Vec3};

use crate::agent::{Agent, Route, Turn};
use crate::neighbors::Surroundings;
use crate::peer::Peer;
use crate::plane::{flat, flat_distance, lift, to_segment};
use crate::{Layer, Spot, Surface, Waypoint};

/// The search gives up after this many lattice points: about 1,500 m² for a person.
const MAX_POINTS: usize = 4000;
/// Or after this many, when the bodies stand round the goal itself. In a melee that is common,
/// and the way in is either near or shut.
const MAX_POINTS_AT_GOAL: usize = 250;
/// The least spacing of the lattice, in metres. It is otherwise the agent's radius.
const MIN_SPACING: f32 = 0.4;
/// Bodies are looked for over this many radii of the route.
const LOOK_RADII: f32 = 16.0;
/// The route is rejoined when it has been clear for this many radii, or after `MAX_RADII`.
const CLEAR_RADII: f32 = 4.0;
const MAX_RADII: f32 = 200.0;
/// Lattice points of one column are on different floors when this many metres apart.
const STOREY: f32 = 1.5;
/// Charged to the budget for each lattice point.
const POINT_WORK: u32 = 3;
/// Overstating the distance left makes the search head for the target, at little cost in length.
const HEURISTIC_WEIGHT: f32 = 1.3;

/// From a lattice point to those next to it.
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

struct Obstacles<'a, S: ?Sized> {
    own: &'a Peer,
    surroundings: Surroundings<'a>,
    surface: &'a S,
    layer: Layer,
}

impl<S: Surface + ?Sized> Obstacles<'_, S> {
    /// Whether a straight walk keeps clear of bodies, or at least gets no nearer to them.
    fn allow(&self, from: Vec3, to: Vec3) -> bool {
        let (start, end, height) = (flat(from), flat(to), self.own.top - self.own.bottom);
        let Surroundings { peers, index } = self.surroundings;
        let range = start.distance(end) / 2.0 + self.own.radius + index.largest_radius;
        let mut clear = true;
        index.grid.visit(start.midpoint(end), range, |index| {
            let peer = &peers[index as usize];
            let level = peer.bottom < from.y.max(to.y) + height && from.y.min(to.y) < peer.top;
            if peer.stands_firm() && self.own.avoids(peer) && level {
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

    fn is_walkable(&self, from: Spot, to: Vec3) -> bool {
        self.allow(from.position, to) && self.surface.cast(self.layer, from, to).reaches(to)
    }
}

/// Writes the agent's route, with a bypass in place of its start, to `route`.
pub(super) fn find<S: Surface + ?Sized>(
    agent: &Agent,
    own: &Peer,
    surroundings: Surroundings<'_>,
    surface: &S,
    route: &mut Route,
    work: &mut u32,
) -> Option<()> {
    let journey = agent.journey.as_ref()?;
    let obstacles = Obstacles {
        own,
        surroundings,
        surface,
        layer: agent.settings.layer,
    };
    let (target, kept) = rejoin(&journey.route, agent.spot.position, &obstacles)?;
    let at_end = kept == journey.route.turns.len() && target == journey.route.end.position;
    let (tolerance, limit) = if at_end {
        (journey.request.acceptance_radius, MAX_POINTS_AT_GOAL)
    } else {
        (0.0, MAX_POINTS)
    };
    let mut points = search(agent.spot, target, tolerance, limit, &obstacles, work)?;
    if !at_end {
        points.push(Spot::at(target));
    }
    route.reset(agent.spot.position, journey.route.end);
    route.partial = journey.route.partial;
    let mut anchor = agent.spot;
    for (index, point) in points.iter().enumerate() {
        if points
            .get(index + 1)
            .is_none_or(|next| !obstacles.is_walkable(anchor, next.position))
        {
            route.turns.push(Turn {
                bypass: true,
                ..Turn::new(Waypoint::corner(point.position))
            });
            anchor = *point;
        }
    }
    route.turns.extend_from_slice(&journey.route.turns[kept..]);
    Some(())
}

/// The first clear point of the route beyond the bodies on its next stretch, and the index of the
/// turn after it. Nothing if that stretch is clear.
fn rejoin<S: Surface + ?Sized>(
    route: &Route,
    position: Vec3,
    obstacles: &Obstacles<'_, S>,
) -> Option<(Vec3, usize)> {
    let radius = obstacles.own.radius;
    let (mut from, mut walked, mut blocked_at) = (position, 0.0, None);
    for (index, waypoint) in (route.next as usize..).zip(route.ahead()) {
        let leg = flat_distance(from, waypoint.position);
        let (mut done, mut previous) = (0.0, from);
        while done < leg {
            done = (done + radius).min(leg);
            let (point, along) = (from.lerp(waypoint.position, done / leg), walked + done);
            if !obstacles.allow(previous, point) || !obstacles.allow(point, point) {
                blocked_at = Some(along);
            }
            match blocked_at {
                None if along > LOOK_RADII * radius => return None,
                Some(at) if along > (at + CLEAR_RADII * radius).min(MAX_RADII * radius) => {
                    return Some((point, index));
                }
                _ => previous = point,
            }
        }
        if waypoint.link.is_some() {
            return blocked_at.map(|_| (waypoint.position, index));
        }
        (from, walked) = (waypoint.position, walked + leg);
    }
    blocked_at.map(|_| (route.end.position, route.turns.len()))
}

struct Point {
    spot: Spot,
    cell: IVec2,
    parent: usize,
    cost: f32,
}

/// The lattice points from `start` to one in reach of `target`, without `start`.
fn search<S: Surface + ?Sized>(
    start: Spot,
    target: Vec3,
    tolerance: f32,
    limit: usize,
    obstacles: &Obstacles<'_, S>,
    work: &mut u32,
) -> Option<Vec<Spot>> {
    let spacing = obstacles.own.radius.max(MIN_SPACING);
    let storey = |spot: Spot| libm::roundf((spot.position.y - start.position.y) / STOREY) as i32;
    let key = |cell: IVec2, spot: Spot| (cell.x, cell.y, storey(spot));
    let mut points = vec![Point {
        spot: start,
        cell: IVec2::ZERO,
        parent: 0,
        cost: 0.0,
    }];
    let mut seen = BTreeSet::from([key(IVec2::ZERO, start)]);
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((_, index))) = open.pop().filter(|_| points.len() < limit) {
        *work += POINT_WORK;
        let Point {
            spot, cell, cost, ..
        } = points[index];
        let left = spot.position.distance(target);
        if left <= tolerance
            || left <= 2.0 * spacing + STOREY && obstacles.is_walkable(spot, target)
        {
            return Some(trail_to(index, &points));
        }
        for cell in STEPS.map(|step| cell + IVec2::from(step)) {
            if seen.contains(&key(cell, spot)) {
                continue;
            }
            // Sliding lets the lattice into doors that are narrower than its spacing.
            let aim = start.position + lift(cell.as_vec2() * spacing);
            let next = obstacles.surface.slide(obstacles.layer, spot, aim);
            let in_cell = flat(next.position - aim).abs().max_element() <= spacing / 2.0;
            if in_cell
                && obstacles.allow(spot.position, next.position)
                && seen.insert(key(cell, next))
            {
                let cost = cost + spot.position.distance(next.position);
                let estimate = cost + HEURISTIC_WEIGHT * next.position.distance(target);
                open.push(Reverse((estimate.to_bits(), points.len())));
                points.push(Point {
                    spot: next,
                    cell,
                    parent: index,
                    cost,
                });
            }
        }
    }
    None
}

fn trail_to(last: usize, points: &[Point]) -> Vec<Spot> {
    let back = std::iter::successors(Some(last), |&index| Some(points[index].parent));
    let mut trail: Vec<Spot> = back
        .take_while(|&index| index != 0)
        .map(|index| points[index].spot)
        .collect();
    trail.reverse();
    trail
}
