//! Carries agents, their routes and their goals with the platforms that they are on.
//!
//! Everything is kept in the world's frame, and moved when a platform does. So the rest of a step
//! needs to know nothing of platforms, and a rider's velocity is that of its own walk.

use glam::Vec3;

use crate::agent::{Agent, Anchor, Footing, MoveState, Ride, Route};
use crate::platform::PlatformMove;
use crate::{Control, Surface};

/// A goal, or a body that has no spot, is on a platform that is within this many metres.
const NEAR_RANGE: f32 = 0.5;

/// Brings an agent up to date with the platforms' poses. Doing it again changes nothing.
pub(crate) fn carry<S: Surface + ?Sized>(agent: &mut Agent, surface: &S) {
    if let Some(mut ride) = agent.ride.take() {
        if let Some((platform, shift)) = follow(&mut ride.goal, surface) {
            carry_goal(agent, platform, &shift, surface);
        }
        let was_aboard = ride.body.is_some();
        if let Some((platform, shift)) = follow(&mut ride.body, surface) {
            ride.shift += shift.point(agent.position) - agent.position;
            let has_goal_aboard = ride.goal.is_some_and(|goal| goal.platform == platform);
            carry_body(agent, &shift);
            if let Some(journey) = &mut agent.journey
                && !has_goal_aboard
                && surface.platform_of(journey.route.end) == Some(platform)
            {
                journey.route.end.position = shift.point(journey.route.end.position);
            }
        }
        if was_aboard && ride.body.is_none() && agent.is_on_surface() {
            agent.reset_footing();
        }
        agent.ride = Some(ride);
    }
    anchor_goal(agent, surface);
    if agent.ride.as_ref().is_none_or(|ride| ride.body.is_none())
        && matches!(agent.footing, Footing::Unknown)
    {
        anchor(agent, surface);
    }
}

/// Returns how an anchor's platform has moved, if it has. The anchor is dropped if it is gone.
fn follow<S: Surface + ?Sized>(
    anchor: &mut Option<Anchor>,
    surface: &S,
) -> Option<(u32, PlatformMove)> {
    let Anchor { platform, pose } = anchor.take()?;
    let now = surface.platform_pose(platform)?;
    *anchor = Some(Anchor {
        platform,
        pose: now,
    });
    (now != pose).then(|| (platform, PlatformMove::new(pose, now)))
}

fn carry_goal<S: Surface + ?Sized>(
    agent: &mut Agent,
    platform: u32,
    shift: &PlatformMove,
    surface: &S,
) -> Option<()> {
    let journey = agent.journey.as_mut()?;
    // A goal that the game has just updated is already where it should be.
    let is_updated = journey.request.goal != journey.last_goal;
    journey.last_goal = shift.point(journey.last_goal);
    if !is_updated {
        journey.request.goal = journey.last_goal;
    }
    // A goal that is out of reach is tried again as it moves.
    let is_reached = surface.platform_of(journey.route.end) == Some(platform);
    if is_reached {
        journey.planned_goal = shift.point(journey.planned_goal);
        journey.route.end.position = shift.point(journey.route.end.position);
    }
    Some(())
}

fn carry_body(agent: &mut Agent, shift: &PlatformMove) {
    let is_boarding = agent.passage.as_ref().is_some_and(|it| it.is_boarding());
    if let Footing::Link { crossing, .. } = &mut agent.footing {
        let on_deck = match is_boarding {
            true => &mut crossing.end,
            false => &mut crossing.start,
        };
        *on_deck = shift.point(*on_deck);
        return;
    }
    // A body that the game moves is carried by the game.
    if agent.settings.control == Control::Crowd {
        agent.position = shift.point(agent.position);
        agent.velocity = shift.vector(agent.velocity);
    }
    agent.spot.position = shift.point(agent.spot.position);
    agent.momentum = shift.flat_vector(agent.momentum);
    if let Some(course) = &mut agent.course {
        course.preferred = shift.flat_vector(course.preferred);
        course.chosen = shift.flat_vector(course.chosen);
    }
    agent.progress.anchor = shift.flat_point(agent.progress.anchor);
    agent.walls.center = shift.flat_point(agent.walls.center);
    for end in agent.walls.segments.iter_mut().flatten() {
        *end = shift.flat_point(*end);
    }
    if let Some(journey) = &mut agent.journey {
        carry_turns(&mut journey.route, shift);
    }
    if let Some(retreat) = &mut agent.retreat {
        carry_turns(&mut retreat.route, shift);
        retreat.route.end.position = shift.point(retreat.route.end.position);
    }
}

/// A rider's route is on the deck as far as the link that leads off it.
fn carry_turns(route: &mut Route, shift: &PlatformMove) {
    route.start = shift.point(route.start);
    let next = route.next as usize;
    for (index, turn) in route.turns.iter_mut().enumerate() {
        turn.waypoint.position = shift.point(turn.waypoint.position);
        if index >= next && turn.waypoint.link.is_some() {
            break;
        }
    }
}

/// Notes which platform a new or updated goal is on.
fn anchor_goal<S: Surface + ?Sized>(agent: &mut Agent, surface: &S) {
    let Some(journey) = &mut agent.journey else {
        return set_anchor(agent, |ride| &mut ride.goal, None, surface);
    };
    let is_anchored = agent.ride.as_ref().is_some_and(|ride| ride.goal.is_some());
    let platform = if journey.is_home {
        surface.platform_of(journey.route.end)
    } else if journey.request.goal != journey.last_goal
        || journey.state == MoveState::New && !is_anchored
    {
        let goal = journey.request.goal;
        if journey.state == MoveState::New {
            // It has no velocity yet, and is to be carried from here.
            journey.last_goal = goal;
        }
        platform_at(agent, goal, surface)
    } else {
        return;
    };
    set_anchor(agent, |ride| &mut ride.goal, platform, surface);
}

/// Notes which platform an agent is on, once it has moved.
pub(crate) fn anchor<S: Surface + ?Sized>(agent: &mut Agent, surface: &S) {
    let stop = agent.passage.as_ref().and_then(|it| it.rules.stop);
    let platform = match agent.footing {
        Footing::Sidelined => None,
        _ if agent.settings.control == Control::Game => platform_at(agent, agent.position, surface),
        Footing::On | Footing::Returning => surface.platform_of(agent.spot),
        Footing::Link { .. } => stop.map(|stop| stop.platform),
        Footing::Unknown if agent.platform().is_none() => {
            platform_at(agent, agent.position, surface)
        }
        _ => agent.platform(),
    };
    set_anchor(agent, |ride| &mut ride.body, platform, surface);
    if agent.journey.as_ref().is_some_and(|it| it.is_home) {
        anchor_goal(agent, surface);
    }
}

fn platform_at<S: Surface + ?Sized>(agent: &Agent, point: Vec3, surface: &S) -> Option<u32> {
    // A body may stand nearer to the rail than the surface comes.
    let range = NEAR_RANGE + agent.settings.radius;
    surface.platform_of(surface.locate(agent.settings.layer, point, range)?)
}

fn set_anchor<S: Surface + ?Sized>(
    agent: &mut Agent,
    field: impl Fn(&mut Ride) -> &mut Option<Anchor>,
    platform: Option<u32>,
    surface: &S,
) {
    let anchor = platform.and_then(|platform| {
        let pose = surface.platform_pose(platform)?;
        Some(Anchor { platform, pose })
    });
    if anchor.is_some() || agent.ride.is_some() {
        *field(agent.ride.get_or_insert_default()) = anchor;
        (agent.ride).take_if(|ride| ride.body.is_none() && ride.goal.is_none());
    }
}

/// Once in each step, after the agent has been carried.
pub(crate) fn measure_ground_velocity(agent: &mut Agent, dt: f32) {
    if let Some(ride) = &mut agent.ride {
        ride.velocity = std::mem::take(&mut ride.shift) / dt;
    }
}
