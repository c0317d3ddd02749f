//! Where each agent tries to go in a step, and what it makes of where it ended up.

use glam::{Vec2, Vec3};

use crate::agent::{Agent, Course, Footing, MoveState};
use crate::avoidance::{self, Choice, Observed, accelerate};
use crate::context::Context;
use crate::drive::apply_drive;
use crate::grid::Found;
use crate::motion::Motion;
use crate::navigation;
use crate::neighbors::{Neighbor, Neighbors, Surroundings};
use crate::peer::{Flags, Mobility, Peer};
use crate::plane::{flat, flat_distance};
use crate::proximity::Touches;
use crate::report::PendingEvents;
use crate::schedule::{Schedule, Sleep};
use crate::traversal;
use crate::{Control, Drive, MAX_COORDINATE, Surface};

/// The fraction of a push that an agent keeps as velocity. All of it would make bodies bounce, and
/// none would have them walk into the same contact on every step.
const PUSH_KEPT: f32 = 0.45;
/// An idle agent looks this far beyond contact for someone to make way for, in metres, or
/// three radii if that is more.
const IDLE_RANGE: f32 = 1.5;
/// Under this fraction of its preferred speed an agent is being held up.
const SLOW_FRACTION: f32 = 0.3;
/// After this many seconds of that it pushes past lower ranks, for `PUSH_SECONDS`.
const PUSH_AFTER_SECONDS: f32 = 0.06;
const PUSH_SECONDS: f32 = 0.3;
/// Going this far counts as headway, in metres.
const HEADWAY: f32 = 0.3;
/// After this many seconds without that, an agent moves on every step whatever its interval.
const FULL_RATE_SECONDS: f32 = 1.0;

/// Lists that one batch of agents reuses.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    found: Found,
    pub touches: Touches,
    /// Agents of the batch, each with one that it cannot get past.
    pub conflicts: Vec<[u32; 2]>,
    obstacles: Vec<u32>,
    /// The watched agents of the batch that steered.
    pub observed: Vec<(u32, Observed)>,
}

/// How far an agent looks for bodies to steer round, from its surface to theirs.
#[inline]
fn neighbor_range(agent: &Agent, own: &Peer) -> f32 {
    if own.avoids == 0 {
        0.0
    } else if own.is(Flags::WALKING) {
        agent.settings.query_range
    } else {
        agent.settings.query_range.min(idle_range(own))
    }
}

#[inline]
fn idle_range(own: &Peer) -> f32 {
    IDLE_RANGE.max(3.0 * own.radius)
}

pub(crate) fn propose<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    schedule: &Schedule,
    surroundings: Surroundings<'_>,
    workspace: &mut Workspace,
    context: &Context<'_, S>,
) -> Motion {
    let own = &surroundings.peers[index as usize];
    let wakes = is_at_full_rate(agent, schedule);
    let proximity = (workspace.touches).add(index, surroundings, wakes, context.dt);
    let course = agent.course.take();
    let is_fixed = own.mobility == Mobility::Fixed;
    let mut motion = Motion::still(agent, if is_fixed { 0.0 } else { own.reach });
    motion.is_disturbed = proximity.is_disturbed;
    match (own.mobility, agent.drive) {
        // Much of an attack's root motion is standing still.
        (Mobility::Driven, Some(Drive::OnSurface(Vec3::ZERO))) => {}
        (Mobility::Driven, Some(drive)) => {
            let keep = |peer: &Peer| own.is(Flags::SOLID) && peer.rank != own.rank;
            surroundings.solid_near(
                own.position,
                own.radius + 2.0 * own.reach,
                keep,
                &mut workspace.obstacles,
            );
            let obstacles = workspace
                .obstacles
                .iter()
                .map(|&index| &surroundings.peers[index as usize]);
            apply_drive(&mut motion, drive, own, obstacles, context.surface);
        }
        (Mobility::Free | Mobility::Holding, _) => {
            if agent.is_on_surface() {
                agent
                    .walls
                    .refresh(agent.spot, &agent.settings, context.surface);
            }
            let may_keep = !proximity.is_close
                && !context.is_turn_of(index, context.avoidance_period)
                && agent.is_on_surface()
                && agent.passage.is_none()
                && agent.retreat.is_none();
            let kept = course.filter(|_| may_keep);
            let kept = kept.and_then(|course| keep_course(agent, own, course, context.dt));
            if let Some(velocity) = kept.filter(|_| context.is_watched(index)) {
                let mut observed = observe(agent, index, surroundings, context.dt);
                observed.chosen = velocity;
                workspace.observed.push((index, observed));
            }
            motion.velocity =
                kept.unwrap_or_else(|| look_round(agent, index, surroundings, workspace, context));
            if motion.velocity != Vec2::ZERO {
                motion.shift(motion.velocity * context.dt, context.surface);
            }
            if context.dt > context.step_seconds {
                stop_before_doors(&mut motion, agent, context);
            }
            if !agent.is_on_surface() && !agent.walls.segments.is_empty() {
                stop_at_walls(&mut motion, agent, context);
            }
        }
        _ => motion.end.position = traversal::link_position(agent),
    }
    motion
}

/// Goes on as it last chose to, if that choice still holds.
#[inline]
fn keep_course(agent: &mut Agent, own: &Peer, course: Course, dt: f32) -> Option<Vec2> {
    let chosen = course.adapted_to(agent.preferred)?;
    // A detour that slows it, as into a wall, may have been a poor choice.
    if agent.progress.slow > 0.0 && course.is_detour() {
        return None;
    }
    agent.course = Some(course);
    if own.is(Flags::WALKING) {
        agent.progress.stuck += dt;
    }
    let (chosen, most) = (
        chosen.clamp_length_max(own.max_speed),
        agent.settings.acceleration * dt,
    );
    Some(accelerate(own.velocity, chosen, course.is_clear, most))
}

/// Finds an agent's neighbours, reacts to them, and returns its velocity.
#[inline(never)]
fn look_round<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    surroundings: Surroundings<'_>,
    workspace: &mut Workspace,
    context: &Context<'_, S>,
) -> Vec2 {
    let own = &surroundings.peers[index as usize];
    let mut neighbors = Neighbors::new();
    if own.avoids != 0 {
        let (range, guess) = (neighbor_range(agent, own), agent.neighborhood);
        surroundings.scan(index, range, guess, &mut workspace.found, &mut neighbors);
        let furthest = neighbors.last().filter(|_| neighbors.is_full());
        let drift = own.max_speed * context.dt.max(context.settings.avoidance_seconds);
        agent.neighborhood = furthest.map_or(f32::MAX, |furthest| furthest.gap() + drift);
    }
    if own.is(Flags::WALKING) && agent.is_on_surface() {
        if agent.retreat.is_none() {
            navigation::react_to(agent, own, &neighbors, surroundings, context);
        }
        let other = navigation::find_conflict(agent, index, own, &neighbors, context);
        workspace
            .conflicts
            .extend(other.map(|other| [index, other]));
    } else if agent.state() == Some(MoveState::Gathered)
        && context.is_turn_of(index, context.check_period)
    {
        navigation::reclaim_goal(agent, own, &neighbors, surroundings);
    }
    let mut observed = None;
    if context.is_watched(index) {
        workspace.observed.push((index, Observed::default()));
        observed = workspace.observed.last_mut().map(|(_, it)| it);
    }
    steer(agent, own, &neighbors, observed, context)
}

/// Works through an agent's avoidance for a debugger, changing nothing.
#[cold]
pub(crate) fn observe(
    agent: &Agent,
    index: u32,
    surroundings: Surroundings<'_>,
    dt: f32,
) -> Observed {
    let own = &surroundings.peers[index as usize];
    let (range, mut neighbors) = (neighbor_range(agent, own), Neighbors::new());
    surroundings.scan(index, range, range, &mut Found::default(), &mut neighbors);
    let mut observed = Observed::default();
    observed.decide(agent, own, &neighbors, dt);
    observed
}

/// Shortens a stride of several steps that leads through a shut door. The surface lets an agent
/// through one that it may open, and the game needs to find it on this side to have it do so.
fn stop_before_doors<S: Surface + ?Sized>(
    motion: &mut Motion,
    agent: &Agent,
    context: &Context<'_, S>,
) {
    let (surface, mut seconds) = (context.surface, context.dt);
    while seconds > context.step_seconds
        && surface.is_door_between(agent.settings.layer, motion.start, motion.end.position)
    {
        seconds = (seconds / 2.0).max(context.step_seconds);
        motion.end = motion.start;
        motion.shift(motion.velocity * seconds, surface);
    }
}

/// Keeps an agent that is off the surface from going through a wall. If it has steered into one,
/// it takes the straight way back, which is known to be open.
fn stop_at_walls<S: Surface + ?Sized>(
    motion: &mut Motion,
    agent: &Agent,
    context: &Context<'_, S>,
) {
    motion.pinned = true;
    let straight = agent.preferred.clamp_length_max(motion.velocity.length());
    for velocity in [straight, Vec2::ZERO] {
        if navigation::goes_through_wall(agent, motion.end.position) {
            (motion.end, motion.velocity) = (motion.start, velocity);
            motion.shift(velocity * context.dt, context.surface);
        }
    }
}

fn steer<S: Surface + ?Sized>(
    agent: &mut Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    observed: Option<&mut Observed>,
    context: &Context<'_, S>,
) -> Vec2 {
    agent.progress.in_traffic = neighbors
        .iter()
        .take_while(|neighbor| neighbor.gap() <= idle_range(own))
        .any(|neighbor| {
            neighbor.peer.is(Flags::WALKING)
                && !neighbor
                    .peer
                    .flags
                    .intersects(Flags::RETURNING | Flags::RETREATING)
        });
    agent.progress.crowded = neighbors
        .first()
        .is_some_and(|nearest| nearest.gap() < own.radius * 2.0);
    // Most of a level's agents stand among others who stand, and have nothing to decide.
    let is_still = |peer: &Peer| !peer.is(Flags::WALKING) && peer.velocity == Vec2::ZERO;
    if is_still(own)
        && agent.preferred == Vec2::ZERO
        && (neighbors.iter()).all(|neighbor| is_still(neighbor.peer) && neighbor.gap() >= 0.0)
    {
        (agent.progress.queueing, agent.progress.contested) = (false, false);
        return Vec2::ZERO;
    }
    let Choice {
        course,
        leader,
        contested,
        is_urgent,
    } = match observed {
        None => avoidance::decide(agent, own, neighbors, context.dt, &mut ()),
        Some(observed) => observed.decide(agent, own, neighbors, context.dt),
    };
    let most = agent.settings.acceleration * context.dt;
    let velocity = accelerate(own.velocity, course.chosen, course.is_clear, most);
    agent.course = (!is_urgent).then_some(course);
    (agent.progress.queueing, agent.progress.contested) = (leader.is_some(), contested);
    if agent.journey.is_none() && own.velocity == Vec2::ZERO && agent.is_on_surface() {
        let disturbs = |neighbor: &Neighbor<'_>| {
            !neighbor.peer.is_at_rest()
                && (velocity != Vec2::ZERO || neighbor.gap() < neighbor.peer.reach)
        };
        if neighbors.iter().any(disturbs) {
            agent.remember_home();
        }
    }
    // Waiting in a queue is not being stuck, unless the queue itself is.
    if own.is(Flags::WALKING) && leader.is_none_or(|leader| leader.is(Flags::BLOCKED)) {
        agent.progress.stuck += context.dt;
    }
    velocity
}

pub(crate) fn commit<S: Surface + ?Sized>(
    agent: &mut Agent,
    motion: &Motion,
    context: &Context<'_, S>,
) {
    if agent.settings.control == Control::Game {
        return;
    }
    let drive = agent.drive.take();
    let mut end = motion.end.position;
    if !end.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return agent.sideline();
    }
    if let (Footing::Returning, None) = (agent.footing, drive) {
        // It climbs or drops evenly over the way back.
        let left = flat_distance(motion.start.position, agent.spot.position).max(f32::MIN_POSITIVE);
        end.y += (agent.spot.position.y - end.y) * (motion.travel().length() / left).min(1.0);
    }
    let limit = Vec3::splat(MAX_COORDINATE);
    agent.wanted_velocity = ((end - motion.start.position) / context.dt).clamp(-limit, limit);
    agent.was_driven = drive.is_some() && agent.footing.crossing().is_none();
    agent.momentum = match agent.footing {
        Footing::Link { .. } => {
            flat(agent.wanted_velocity).clamp_length_max(agent.settings.max_speed)
        }
        // Root motion and knock-backs carry their own slowing down.
        _ if agent.was_driven => Vec2::ZERO,
        _ => motion.velocity.lerp(flat(agent.wanted_velocity), PUSH_KEPT),
    };
    if agent.settings.control == Control::Crowd {
        if motion.layer.is_some() {
            agent.spot = motion.end;
        } else {
            agent.displaced |= end != agent.position;
        }
        agent.position = end;
        agent.velocity = agent.wanted_velocity;
    }
    traversal::finish_crossing(agent);
    track_progress(agent, context);
    if agent
        .journey
        .as_ref()
        .is_some_and(|journey| journey.is_home)
    {
        if agent.progress.blocked {
            agent.set_journey(None);
        }
        agent.pending &=
            PendingEvents::SIDELINED | PendingEvents::LINK_REACHED | PendingEvents::LINK_FINISHED;
    }
}

#[inline]
fn is_at_full_rate(agent: &Agent, schedule: &Schedule) -> bool {
    schedule.is_full_rate() || agent.progress.stuck >= FULL_RATE_SECONDS
}

/// Whether the steps until its next turn can leave out an agent that has just moved.
#[inline]
pub(crate) fn choose_sleep(agent: &Agent, motion: &Motion, schedule: &Schedule) -> Sleep {
    if !motion.is_disturbed && agent.can_rest() {
        Sleep::Resting
    } else if !is_at_full_rate(agent, schedule) && agent.can_be_deferred() {
        Sleep::Deferred
    } else {
        Sleep::Awake
    }
}

fn track_progress<S: ?Sized>(agent: &mut Agent, context: &Context<'_, S>) {
    let is_stuck_in_line = agent.passage.as_ref().is_some_and(|it| it.is_stuck());
    let trying = (agent.is_walking() || is_stuck_in_line)
        && !agent.was_driven
        && matches!(agent.footing, Footing::On);
    let (progress, position) = (&mut agent.progress, flat(agent.position));
    let headway = HEADWAY.min(agent.settings.max_speed * context.settings.blocked_seconds * 0.25);
    if !trying || position.distance_squared(progress.anchor) > headway * headway {
        (progress.anchor, progress.stuck, progress.blocked) = (position, 0.0, false);
    }
    let slow =
        agent.momentum.dot(agent.preferred) < SLOW_FRACTION * agent.preferred.length_squared();
    progress.slow = if trying && slow {
        progress.slow + context.dt
    } else {
        0.0
    };
    progress.pushing = if progress.slow >= PUSH_AFTER_SECONDS && !progress.queueing {
        PUSH_SECONDS
    } else {
        (progress.pushing - context.dt).max(0.0)
    };
    if progress.stuck >= context.settings.blocked_seconds
        && !progress.blocked
        && agent.retreat.is_none()
    {
        progress.blocked = true;
        agent.pending |= PendingEvents::BLOCKED;
    }
}
