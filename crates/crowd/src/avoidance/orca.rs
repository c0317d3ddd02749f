//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! Each neighbour rules out a half-plane of velocities, and the agent takes the velocity nearest
//! its preferred one among those that are left.

use glam::Vec2;

use super::problem::{HalfPlane, HalfPlanes, Observer, Problem, Threat};

/// Bodies that are too close aim to part within this many seconds. Contacts do the urgent part.
const PARTING_SECONDS: f32 = 0.15;
/// Edges at an angle with a smaller sine than this are parallel.
const PARALLEL: f32 = 1.0e-5;

/// `planes` comes with the walls, which are never given up.
pub(super) fn solve(
    problem: &Problem<'_>,
    planes: &mut HalfPlanes,
    observer: &mut impl Observer,
) -> Vec2 {
    let walls = planes.len();
    for threat in problem.threats {
        let plane = half_plane(problem, threat);
        observer.constraint(plane, Some(threat.index));
        planes.push(plane);
    }
    match optimise(planes, problem.max_speed, Aim::Near(problem.preferred)) {
        Ok(velocity) => velocity,
        Err((failed, velocity)) => {
            least_violation(planes, walls, failed, problem.max_speed, velocity)
        }
    }
}

#[inline]
fn half_plane(problem: &Problem<'_>, threat: &Threat) -> HalfPlane {
    let velocity = problem.velocity;
    let &Threat {
        offset,
        distance,
        clearance,
        ..
    } = threat;
    let relative = velocity - threat.velocity;
    // The relative velocities that collide form a cone, cut off by a circle at the horizon. Find
    // the outward normal at the nearest point of its outline, and how deep inside `relative` is.
    let seconds = if distance > clearance {
        problem.horizon
    } else {
        PARTING_SECONDS.max(problem.dt)
    };
    let from_circle = relative - offset / seconds;
    let toward = from_circle.dot(offset);
    let nearest_circle =
        toward < 0.0 && toward * toward > clearance * clearance * from_circle.length_squared();
    let (normal, depth) = if distance <= clearance || nearest_circle {
        let length = from_circle.length();
        (
            if length > 0.0 {
                from_circle / length
            } else {
                Vec2::ZERO
            },
            clearance / seconds - length,
        )
    } else {
        let leg = (distance * distance - clearance * clearance).sqrt();
        let side = if offset.perp_dot(from_circle) >= 0.0 {
            leg
        } else {
            -leg
        };
        let normal = (offset.perp() * side - offset * clearance) / (distance * distance);
        (normal, -relative.dot(normal))
    };
    // Bodies on one spot have no side to part to; the contacts choose one.
    let depth = if normal == Vec2::ZERO { 0.0 } else { depth };
    HalfPlane {
        normal,
        offset: velocity.dot(normal) + depth * threat.fraction,
    }
}

#[derive(Clone, Copy)]
enum Aim {
    Near(Vec2),
    /// As far as possible in this direction.
    Along(Vec2),
}

/// The best velocity in all the planes, or else the first plane that cannot be met and the best
/// velocity in those before it.
fn optimise(planes: &[HalfPlane], max_speed: f32, aim: Aim) -> Result<Vec2, (usize, Vec2)> {
    let mut best = match aim {
        Aim::Near(velocity) => velocity,
        Aim::Along(direction) => direction * max_speed,
    };
    for (index, plane) in planes.iter().enumerate() {
        if plane.violation(best) > 0.0 {
            best =
                optimise_on_edge(plane, &planes[..index], max_speed, aim).ok_or((index, best))?;
        }
    }
    Ok(best)
}

fn optimise_on_edge(
    edge: &HalfPlane,
    others: &[HalfPlane],
    max_speed: f32,
    aim: Aim,
) -> Option<Vec2> {
    let (middle, direction) = (edge.normal * edge.offset, edge.normal.perp());
    let half_chord_squared = max_speed * max_speed - edge.offset * edge.offset;
    if half_chord_squared < 0.0 {
        return None;
    }
    let mut high = half_chord_squared.sqrt();
    let mut low = -high;
    for other in others {
        let (slope, violation) = (direction.dot(other.normal), other.violation(middle));
        if slope > PARALLEL {
            low = low.max(violation / slope);
        } else if slope < -PARALLEL {
            high = high.min(violation / slope);
        } else if violation > 0.0 {
            return None;
        }
    }
    let along = match aim {
        Aim::Near(velocity) => velocity.dot(direction).max(low).min(high),
        Aim::Along(wanted) if wanted.dot(direction) > 0.0 => high,
        Aim::Along(_) => low,
    };
    (low <= high).then(|| middle + direction * along)
}

/// With no safe velocity, takes the one whose worst violation of a neighbour's plane is least.
fn least_violation(
    planes: &[HalfPlane],
    walls: usize,
    failed: usize,
    max_speed: f32,
    mut best: Vec2,
) -> Vec2 {
    let mut worst = 0.0;
    for (index, plane) in planes.iter().enumerate().skip(failed.max(walls)) {
        if plane.violation(best) <= worst {
            continue;
        }
        // Keep to where no earlier plane is violated more than this one.
        let mut bounds: HalfPlanes = planes[..walls].iter().copied().collect();
        for earlier in &planes[walls..index] {
            let difference = earlier.normal - plane.normal;
            let length = difference.length();
            if length > PARALLEL {
                bounds.push(HalfPlane {
                    normal: difference / length,
                    offset: (earlier.offset - plane.offset) / length,
                });
            }
        }
        best = optimise(&bounds, max_speed, Aim::Along(plane.normal)).unwrap_or(best);
        worst = plane.violation(best);
    }
    best
}
