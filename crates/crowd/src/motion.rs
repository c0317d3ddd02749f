//! Where each agent tries to go in a step, and what it makes of where it ended up.

use glam::{Vec2, Vec3};

use crate::agent::Agent;
use crate::avoidance::{self, Decision};
use crate::contacts::{clearance, separation};
use crate::grid::Found;
use crate::navigation::{self, Footing};
use crate::neighbors::{Neighbor, Neighbors, Surroundings};
use crate::peer::{Mobility, Peer, Traits};
use crate::plane::{flat, flat_distance, lift};
use crate::report::News;
use crate::step::Context;
use crate::{Control, Drive, Layer, MAX_COORDINATE, Spot, Surface};

/// The share of a push that an agent keeps as velocity. All of it would make bodies bounce, and
/// none would have them walk into the same contact on every step.
const PUSH_KEPT: f32 = 0.45;
/// An idle agent looks this far beyond contact for someone to make way for, in metres.
const IDLE_LOOKOUT: f32 = 1.5;
/// Under this share of its preferred speed an agent is being held up.
const SLOW_SHARE: f32 = 0.3;
/// After this many seconds of that it pushes past lower ranks, for `PUSH_SECONDS`.
const PUSH_AFTER_SECONDS: f32 = 0.06;
const PUSH_SECONDS: f32 = 0.3;
/// Going this far counts as headway, in metres.
const HEADWAY: f32 = 0.3;
/// A drive is taken in pieces of half a radius, or this many if that is fewer.
const MAX_DRIVE_PIECES: f32 = 256.0;

/// One agent's move, while contacts may still change it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub start: Spot,
    pub end: Spot,
    /// The velocity before any contact.
    pub velocity: Vec2,
    /// The furthest that `end` may be from `start`.
    pub reach: f32,
    /// The layer it keeps to, unless it is off the surface.
    pub layer: Option<Layer>,
}

impl Motion {
    #[inline]
    fn still(agent: &Agent, reach: f32) -> Self {
        let start = Spot {
            position: agent.origin(),
            ..agent.spot
        };
        Self {
            start,
            end: start,
            velocity: Vec2::ZERO,
            reach,
            layer: matches!(agent.footing, Footing::On).then_some(agent.settings.layer),
        }
    }

    /// Moves the end, as far as walls allow.
    pub fn shift<S: Surface + ?Sized>(&mut self, offset: Vec2, surface: &S) {
        let target = self.end.position + lift(offset);
        match self.layer {
            Some(layer) => self.end = surface.slide(layer, self.end, target),
            None => self.end.position = target,
        }
    }

    #[inline]
    pub fn travel(&self) -> Vec2 {
        flat(self.end.position - self.start.position)
    }
}

/// Lists that one batch of agents reuses.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    found: Found,
    /// The bodies that the last agent proposed for may touch.
    pub contacts: Vec<u32>,
    obstacles: Vec<u32>,
}

/// How far an agent looks for bodies to steer round.
#[inline]
pub(crate) fn lookout(agent: &Agent, own: &Peer, largest_radius: f32) -> f32 {
    if own.avoids == 0 {
        0.0
    } else if own.is(Traits::WALKING) {
        agent.settings.query_range
    } else {
        agent
            .settings
            .query_range
            .min(own.radius + largest_radius + IDLE_LOOKOUT)
    }
}

pub(crate) fn propose<S: Surface + ?Sized>(
    agent: &mut Agent,
    index: u32,
    surroundings: Surroundings<'_>,
    workspace: &mut Workspace,
    context: &Context<'_, S>,
) -> Motion {
    let own = &surroundings.peers[index as usize];
    let range = lookout(agent, own, surroundings.index.largest_radius);
    let mut neighbors = Neighbors::new();
    surroundings.scan(
        index,
        range,
        agent.neighborhood,
        &mut workspace.found,
        &mut workspace.contacts,
        &mut neighbors,
    );
    let furthest = neighbors.last().filter(|_| neighbors.is_full());
    agent.neighborhood = furthest.map_or(range, |furthest| furthest.distance + 2.0 * own.reach);
    let mut motion = Motion::still(agent, own.reach);
    match (own.mobility, agent.drive) {
        // Much of an attack's root motion is standing still.
        (Mobility::Driven, Some(Drive::OnSurface(Vec3::ZERO))) => {}
        (Mobility::Driven, Some(drive)) => {
            let keep = |peer: &Peer| own.is(Traits::SOLID) && peer.rank != own.rank;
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
            if own.is(Traits::WALKING) {
                navigation::react_to(agent, own, &neighbors, surroundings, context.tick);
            }
            motion.velocity = steer(agent, own, &neighbors, context);
            if motion.velocity != Vec2::ZERO {
                motion.shift(motion.velocity * context.dt, context.surface);
            }
        }
        _ => motion.end.position = navigation::link_position(agent, context.dt),
    }
    motion
}

fn steer<S: Surface + ?Sized>(
    agent: &mut Agent,
    own: &Peer,
    neighbors: &[Neighbor<'_>],
    context: &Context<'_, S>,
) -> Vec2 {
    agent.patience.in_traffic = neighbors
        .iter()
        .any(|neighbor| neighbor.peer.is(Traits::WALKING) && !neighbor.peer.is(Traits::RETURNING));
    agent.patience.crowded = neighbors
        .first()
        .is_some_and(|nearest| nearest.gap() < own.radius * 2.0);
    if !matches!(agent.footing, Footing::On) {
        agent.walls.forget();
    } else if !neighbors.is_empty() {
        agent
            .walls
            .refresh(agent.spot, &agent.settings, context.surface);
    }
    let Decision {
        velocity,
        leader,
        contested,
    } = avoidance::decide(agent, own, neighbors, context.dt, &mut ());
    (agent.patience.queueing, agent.patience.contested) = (leader.is_some(), contested);
    // Waiting in a queue is not being stuck, unless the queue itself is.
    if own.is(Traits::WALKING) && leader.is_none_or(|leader| leader.is(Traits::BLOCKED)) {
        agent.patience.stuck += context.dt;
    }
    velocity
}

/// Moves in pieces, so that no displacement is long enough to pass through a body.
fn apply_drive<'a, S: Surface + ?Sized>(
    motion: &mut Motion,
    drive: Drive,
    own: &Peer,
    obstacles: impl Iterator<Item = &'a Peer> + Clone,
    surface: &S,
) {
    /// Overlap that rounding may leave after sliding round a body, in metres.
    const TOLERANCE: f32 = 0.002;
    let displacement = drive.displacement();
    if let Drive::Free(_) = drive {
        motion.layer = None;
        motion.end.position.y += displacement.y;
    }
    let overlaps = |point: Vec2| {
        obstacles.clone().filter_map(move |other| {
            // One that starts inside another may stay as deep, and the contacts part them.
            let (toward, apart) = separation(own.position - other.position, 0);
            let allowed = clearance(own, other)?.min(apart);
            // Two who are driven at each other get half of the gap each.
            let closing = other.mobility == Mobility::Driven && other.velocity.dot(toward) > 0.0;
            let advance = if closing {
                other.reach.min((apart - allowed) / 2.0)
            } else {
                0.0
            };
            let (direction, distance) = separation(point - other.position - toward * advance, 0);
            (distance < allowed).then_some(direction * (allowed - distance))
        })
    };
    let pieces = (flat(displacement).length() / (own.radius / 2.0))
        .ceil()
        .min(MAX_DRIVE_PIECES);
    for _ in 0..pieces as u32 {
        let (mut moved, from) = (*motion, flat(motion.end.position));
        let piece = flat(displacement) / pieces;
        moved.shift(piece + overlaps(from + piece).sum::<Vec2>(), surface);
        if overlaps(flat(moved.end.position)).any(|push| push.length() > TOLERANCE) {
            // Wedged between two things: take what there is room for, by halving.
            for share in [0.5, 0.25, 0.125, 0.0625] {
                moved = *motion;
                moved.shift(piece * share, surface);
                if overlaps(flat(moved.end.position)).all(|push| push.length() <= TOLERANCE) {
                    *motion = moved;
                }
            }
            break;
        }
        *motion = moved;
    }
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
    navigation::advance_link(agent, context.dt);
    keep_patience(agent, context);
}

fn keep_patience<S: ?Sized>(agent: &mut Agent, context: &Context<'_, S>) {
    let trying = agent.is_walking() && !agent.was_driven && matches!(agent.footing, Footing::On);
    let (patience, position) = (&mut agent.patience, flat(agent.position));
    let headway = HEADWAY.min(agent.settings.max_speed * context.settings.blocked_seconds * 0.25);
    if !trying || position.distance_squared(patience.anchor) > headway * headway {
        (patience.anchor, patience.stuck, patience.blocked) = (position, 0.0, false);
    }
    let slow = agent.momentum.dot(agent.preferred) < SLOW_SHARE * agent.preferred.length_squared();
    patience.slow = if trying && slow {
        patience.slow + context.dt
    } else {
        0.0
    };
    patience.pushing = if patience.slow >= PUSH_AFTER_SECONDS && !patience.queueing {
        PUSH_SECONDS
    } else {
        (patience.pushing - context.dt).max(0.0)
    };
    if patience.stuck >= context.settings.blocked_seconds && !patience.blocked {
        patience.blocked = true;
        agent.news |= News::BLOCKED;
    }
}
