//! Finds a way round bodies that will not move, which the surface knows nothing of.
//!
//! It is an A* search over a lattice, from the agent to the first clear point of its route beyond
//! the bodies. So it finds another door as readily as the end of a line of guards.

use glam::Vec3;

use super::lattice::{Lattice, Obstacles, POINT_WORK, STOREY};
use crate::agent::{Agent, Route, Turn};
use crate::neighbors::Surroundings;
use crate::peer::Peer;
use crate::plane::flat_distance;
use crate::{Spot, Surface, Waypoint};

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
/// Overstating the distance left makes the search head for the target, at little cost in length.
const HEURISTIC_WEIGHT: f32 = 1.3;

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
        also: None,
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
    route
        .turns
        .extend(obstacles.pull_taut(&points).map(|corner| Turn {
            bypass: true,
            ..Turn::new(Waypoint::corner(corner))
        }));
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

/// The lattice points from `start` to one in reach of `target`.
fn search<S: Surface + ?Sized>(
    start: Spot,
    target: Vec3,
    tolerance: f32,
    limit: usize,
    obstacles: &Obstacles<'_, S>,
    work: &mut u32,
) -> Option<Vec<Spot>> {
    let spacing = obstacles.own.radius.max(MIN_SPACING);
    let mut lattice = Lattice::new(obstacles.layer, start, spacing);
    let estimate = |point: Vec3| HEURISTIC_WEIGHT * point.distance(target);
    while lattice.points.len() < limit {
        let allow = |from, to| obstacles.allow(from, to);
        let index = lattice.expand(obstacles.surface, allow, estimate)?;
        *work += POINT_WORK;
        let spot = lattice.points[index].spot;
        let left = spot.position.distance(target);
        if left <= tolerance
            || left <= 2.0 * spacing + STOREY && obstacles.is_walkable(spot, target)
        {
            return Some(lattice.trail_to(index));
        }
    }
    None
}
