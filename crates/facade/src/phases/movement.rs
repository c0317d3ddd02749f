//! Phase 5: montages and knock-backs drive, the crowd steers the rest, and everyone turns.

use glam::Vec3;

use super::legs;
use super::poses::Poses;
use crate::adapters::crowd_navmesh::{NavSurface, link_of};
use crate::crowd::{self, AgentId, AgentView, Drive};
use crate::defs::{Body, Catalog, Kind};
use crate::geometry::ActorId;
use crate::motion_warp::{Pose, look_at_yaw, orient_to_movement};
use crate::state::{Actor, EventKind, MoveOutcome, Stores, Wanted};

/// What a run of actors wants of the crowd.
#[derive(Default)]
pub(crate) struct Intents {
    drives: Vec<(AgentId, Drive)>,
    goals: Vec<(AgentId, Vec3)>,
    /// Bodies that start or stop holding their ground.
    holds: Vec<(AgentId, bool)>,
    bereft: Vec<ActorId>,
    performers: Vec<ActorId>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    intents: Vec<Intents>,
    events: Vec<crowd::Event>,
    batches: Vec<()>,
}

/// Below this many metres a second, a body's heading is only jostling and is not turned to.
const SHUFFLE: f32 = 0.25;

/// Appends the actors whose montages passed something to `performers`.
pub(crate) fn run(
    catalog: &Catalog,
    stores: &mut Stores,
    poses: &Poses,
    dt: f32,
    scratch: &mut Scratch,
    performers: &mut Vec<ActorId>,
) {
    let crowd = &stores.bodies.crowd;
    stores
        .actors
        .visit_in_parallel(&mut scratch.intents, |id, actor, intents| {
            hold(actor, &catalog.kinds[actor.kind], crowd, intents);
            drive(id, actor, &catalog.kinds[actor.kind], poses, dt, intents);
            follow(id, actor, poses, intents);
        });
    for intents in &mut scratch.intents {
        // The crowd sidelines an agent that it must refuse, and its events say so.
        for (agent, drive) in intents.drives.drain(..) {
            let _ = stores.bodies.crowd.drive(agent, drive);
        }
        for (agent, holds) in intents.holds.drain(..) {
            let crowd = &mut stores.bodies.crowd;
            let _ = if holds {
                crowd.hold(agent)
            } else {
                crowd.release(agent)
            };
        }
        for (agent, goal) in intents.goals.drain(..) {
            let _ = stores.bodies.crowd.update_goal(agent, goal);
        }
        for id in intents.bereft.drain(..) {
            legs::end(catalog, stores, id, MoveOutcome::GoalGone);
        }
        performers.append(&mut intents.performers);
    }

    let surface = NavSurface::new(stores.terrain.meshes(), &catalog.filters);
    scratch
        .events
        .extend_from_slice(stores.bodies.crowd.step(&surface, dt));
    for event in scratch.events.drain(..) {
        hear(catalog, stores, event);
    }

    let crowd = &stores.bodies.crowd;
    stores
        .actors
        .visit_in_parallel(&mut scratch.batches, |_, actor, ()| {
            if let Some(agent) = actor.agent.and_then(|agent| crowd.agent(agent)) {
                take_step(actor, &catalog.kinds[actor.kind], agent, poses, dt);
            }
        });
}

/// An actor that stands in a montage is not nudged out of its seat.
fn hold(actor: &Actor, kind: &Kind, crowd: &crowd::Crowd, intents: &mut Intents) {
    let holds = !kind.def.gives_way || !actor.player.is_idle();
    let agent = actor.agent.and_then(|agent| crowd.agent(agent));
    if let Some(agent) = agent.filter(|agent| agent.is_holding() != holds) {
        intents.holds.push((agent.id(), holds));
    }
}

fn drive(
    id: ActorId,
    actor: &mut Actor,
    kind: &Kind,
    poses: &Poses,
    dt: f32,
    intents: &mut Intents,
) {
    let mut driven = None;
    actor.wanted = Wanted {
        yaw: actor.pose.yaw,
        ..Wanted::default()
    };
    if !actor.player.is_idle() {
        let passed = match &mut actor.performance {
            Some(performance) => {
                performance.from = actor.pose;
                &mut performance.passed
            }
            None => &mut actor.spare_events,
        };
        let motion = actor
            .player
            .update_following(dt, actor.pose, |other| poses.of(other), passed);
        intents
            .performers
            .extend((!passed.is_empty()).then_some(id));
        if let Some(motion) = motion.ok().filter(|motion| motion.has_root_motion) {
            actor.wanted.yaw = motion.yaw;
            driven = Some((motion.translation, false));
        }
    }
    if let Some(shove) = &mut actor.knock_back {
        driven = Some((
            shove.velocity * shove.seconds_left.min(dt),
            shove.may_leave_mesh,
        ));
        shove.seconds_left -= dt;
        actor.knock_back.take_if(|shove| shove.seconds_left <= 0.0);
    }
    let (Some((way, is_free)), Some(agent)) = (driven, actor.agent) else {
        return;
    };
    (actor.wanted.velocity, actor.wanted.is_driven) = (way / dt, true);
    if kind.def.body != Body::External {
        intents.drives.push((
            agent,
            if is_free {
                Drive::Free(way)
            } else {
                Drive::OnSurface(way)
            },
        ));
    }
}

fn follow(id: ActorId, actor: &Actor, poses: &Poses, intents: &mut Intents) {
    let gist = actor.holds.gist();
    let (Some(goal), Some(agent)) = (gist.goal, actor.agent) else {
        return;
    };
    match poses.locate(goal) {
        None => intents.bereft.push(id),
        Some(point) if gist.tracks_goal && goal.actor().is_some() => {
            intents.goals.push((agent, point))
        }
        Some(_) => {}
    }
}

fn hear(catalog: &Catalog, stores: &mut Stores, event: crowd::Event) {
    use crowd::EventKind as Heard;
    let Some(id) = stores.bodies.actor(event.agent) else {
        return;
    };
    let outcome = match event.kind {
        Heard::Arrived => MoveOutcome::Arrived,
        Heard::Gathered | Heard::PartialRouteEnded => MoveOutcome::Partial,
        Heard::NoRoute => MoveOutcome::NoRoute,
        Heard::Blocked => MoveOutcome::Blocked,
        Heard::Sidelined => {
            stores.journal.warn(
                id,
                "it was driven by a vector that is not finite, and waits for a pose",
            );
            MoveOutcome::Unable
        }
        Heard::Replanned => return stores.journal.record(id, EventKind::Replanned),
        Heard::LinkReached(crossing) => {
            let mesh = stores
                .bodies
                .crowd
                .agent(event.agent)
                .map(|agent| agent.settings().layer.mesh);
            let mesh = &stores.terrain.meshes()[usize::from(mesh.unwrap_or(0))];
            let link = mesh.link(link_of(crossing));
            let link = link.map(|status| status.link.kind).unwrap_or_default();
            let (start, end) = (crossing.start, crossing.end);
            return stores
                .journal
                .record(id, EventKind::Link { link, start, end });
        }
        _ => return,
    };
    legs::end(catalog, stores, id, outcome);
}

/// Takes the crowd's result, and turns.
fn take_step(actor: &mut Actor, kind: &Kind, agent: AgentView<'_>, poses: &Poses, dt: f32) {
    match kind.def.body {
        Body::External => {}
        Body::Steered => actor.wanted.velocity = agent.wanted_velocity(),
        Body::Simulated => {
            actor.acceleration = (agent.velocity() - actor.velocity) / dt;
            (actor.pose.position, actor.velocity) = (agent.position(), agent.velocity());
            actor.wanted.velocity = agent.velocity();
        }
    }
    if !actor.wanted.is_driven {
        actor.wanted.yaw = turn(actor, kind, poses, dt);
    }
    if kind.def.body != Body::External {
        actor.pose.yaw = actor.wanted.yaw;
    }
}

fn turn(actor: &Actor, kind: &Kind, poses: &Poses, dt: f32) -> f32 {
    let (facing, Pose { position, yaw }) = (&kind.def.facing, actor.pose);
    let gist = actor.holds.gist();
    if let Some(focus) = gist.focus
        && let Some(target) = poses.locate(focus.place)
    {
        let speed = focus.speed.unwrap_or(facing.orient_speed);
        let wanted = look_at_yaw(position, target).unwrap_or(yaw);
        return facing.interpolation.turn(yaw, wanted, dt, speed);
    }
    let heading = actor.wanted.velocity.with_y(0.0);
    // Whoever only steps aside for another keeps facing the same way.
    let is_walking = gist.goal.is_some() && heading.length_squared() >= SHUFFLE * SHUFFLE;
    if gist.is_strafing || !is_walking {
        return yaw;
    }
    orient_to_movement(yaw, heading, dt, facing.turn_rate_degrees.to_radians())
}
