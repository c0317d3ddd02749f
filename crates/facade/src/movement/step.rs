//! Movement's part of a step: root motion and knock-backs drive, the crowd steers the rest, and
//! everyone turns.

use std::num::NonZeroU8;

use glam::Vec3;

use super::{MovementSystem, Mover, RootMotion, Wanted};
use crate::adapters::crowd_navmesh::NavSurface;
use crate::base::{Actor, ActorId, Body, EventKind, Kind, MoveOutcome, Place, Poses};
use crate::crowd::{self, AgentId, AgentView, Drive, LinkRules};
use crate::motion_warp::{Pose, look_at_yaw, orient_to_movement};
use crate::navmesh::LinkKind;
use crate::senses::Knowledge;

/// What a batch of actors wants of the crowd.
#[derive(Default)]
struct Intents {
    drives: Vec<(AgentId, Drive)>,
    knocked_back: Vec<AgentId>,
    goals: Vec<(AgentId, Vec3)>,
    /// Bodies that start or stop holding their ground.
    holds: Vec<(AgentId, bool)>,
    /// Bodies whose level of detail has changed.
    intervals: Vec<(AgentId, NonZeroU8)>,
    /// Those who follow an actor that has been removed.
    goal_gone: Vec<ActorId>,
    /// Those who have just lost the actor that they follow, or found it again.
    goal_lost_or_found: Vec<ActorId>,
}

#[derive(Default)]
pub(crate) struct MovementScratch {
    intents: Vec<Intents>,
    events: Vec<crowd::Event>,
}

/// Below this many metres a second, a body is only being jostled, and does not turn.
const MIN_TURN_SPEED: f32 = 0.25;

impl MovementSystem<'_> {
    pub fn step(&mut self, dt: f32, poses: &Poses, scratch: &mut MovementScratch) {
        let (kinds, crowd, intents) = (self.kinds, &self.bodies.crowd, &mut scratch.intents);
        let perception = &*self.perception;
        (self.movers).visit_active(self.actors, intents, |id, mover, actor, intents| {
            let kind = &kinds[actor.kind];
            let is_deferred = match_interval(actor, kind, crowd, intents);
            hold(actor, mover, kind, crowd, intents);
            if !(is_deferred && stay(actor, mover)) {
                drive(actor, mover, kind, dt, intents);
                let knowledge = Knowledge::new(id, perception, actor);
                follow(id, actor, mover, knowledge, poses, intents);
            }
            mover.is_busy() || !actor.is_alive() || kind.def.body != Body::Simulated
        });
        intents.iter_mut().for_each(|batch| self.submit(batch));

        let actors = &*self.actors;
        let adjust = |actor, link, rules: &mut LinkRules| {
            if let Some(actor) = actors.get(ActorId::from_bits(actor)) {
                adjust_rules(&kinds[actor.kind], link, rules);
            }
        };
        let surface = NavSurface::new(self.meshes, &self.terrain.filters)
            .with_platforms(self.platforms)
            .with_link_rules(&adjust);
        let events = self.bodies.crowd.step(&surface, dt);
        scratch.events.extend_from_slice(events);
        for event in scratch.events.drain(..) {
            self.handle(event);
        }

        let (crowd, perception) = (&self.bodies.crowd, &*self.perception);
        let movers = self.movers.without_activating();
        self.actors.visit_in_parallel(movers, |id, actor, mover| {
            let body = actor.agent.and_then(|it| Some((it, crowd.pace(it)?)));
            let Some((agent, pace)) = body else { return };
            let turn_steps = if pace.interval == NonZeroU8::MIN {
                1
            } else {
                pace.steps
            };
            if let Some(mover) = mover.filter(|_| turn_steps > 0) {
                let (kind, knowledge) = (&kinds[actor.kind], Knowledge::new(id, perception, actor));
                let locate = |place| knowledge.recall(place).or_else(|| poses.locate(place));
                // One that rests costs no wait for the crowd's record of it.
                let agent = (pace.steps > 0).then(|| crowd.agent(agent)).flatten();
                take_step(actor, mover, kind, agent, pace.seconds);
                face(
                    actor,
                    mover,
                    kind,
                    agent,
                    locate,
                    f32::from(turn_steps) * dt,
                );
            }
        });
    }

    /// The crowd sidelines an agent that it must refuse, and its events say so.
    fn submit(&mut self, intents: &mut Intents) {
        let crowd = &mut self.bodies.crowd;
        for (agent, drive) in intents.drives.drain(..) {
            let _ = crowd.drive(agent, drive);
        }
        for agent in intents.knocked_back.drain(..) {
            // Most are on no link.
            let _ = crowd.knock_off_link(agent);
        }
        for (agent, holds) in intents.holds.drain(..) {
            let _ = match holds {
                true => crowd.hold(agent),
                false => crowd.release(agent),
            };
        }
        for (agent, interval) in intents.intervals.drain(..) {
            let _ = crowd.set_interval(agent, interval);
        }
        for (agent, goal) in intents.goals.drain(..) {
            let _ = crowd.update_goal(agent, goal);
        }
        for id in intents.goal_gone.drain(..) {
            self.end_move(id, MoveOutcome::GoalGone);
        }
        for id in intents.goal_lost_or_found.drain(..) {
            self.switch_between_chase_and_search(id);
        }
    }

    /// The crowd plans again only if the move must now end at another distance.
    fn switch_between_chase_and_search(&mut self, id: ActorId) {
        let Some((_, walk)) = self.movers[id].walk else {
            return;
        };
        let before = self.acceptance(id, &walk);
        self.movers[id].is_goal_lost ^= true;
        if self.acceptance(id, &walk) != before {
            self.start_move(id);
        }
    }

    /// Arriving where an actor was last sensed is not arriving at the actor.
    fn arrival(&self, id: ActorId, outcome: MoveOutcome) -> MoveOutcome {
        let mover = &self.movers[id];
        match mover.walk.filter(|_| mover.is_goal_lost) {
            Some((_, walk)) if !walk.finds_goal(id, self.actors, self.kinds) => {
                MoveOutcome::GoalLost
            }
            _ => outcome,
        }
    }

    fn handle(&mut self, event: crowd::Event) {
        use crowd::EventKind as Crowd;
        let Some(id) = self.bodies.actor(event.agent) else {
            return;
        };
        let outcome = match event.kind {
            Crowd::Arrived => self.arrival(id, MoveOutcome::Arrived),
            Crowd::Gathered => self.arrival(id, MoveOutcome::Gathered),
            Crowd::PartialRouteEnded => self.arrival(id, MoveOutcome::Partial),
            Crowd::NoRoute => MoveOutcome::NoRoute,
            Crowd::Blocked => MoveOutcome::Blocked,
            Crowd::Sidelined => {
                let cause = "it was driven by a vector that is not finite, and waits for a pose";
                self.events.warn(id, cause);
                MoveOutcome::Unable
            }
            Crowd::Replanned => return self.events.record(id, EventKind::Replanned),
            _ => return,
        };
        self.end_move(id, outcome);
    }
}

fn adjust_rules(kind: &Kind, link: LinkKind, rules: &mut LinkRules) {
    rules.speed = kind.def.links.get(&link).and_then(|it| it.speed);
    rules.is_carried_by_game = kind
        .link_montages
        .get(&link)
        .is_some_and(|it| it.has_root_motion);
}

/// Gives a body its actor's level of detail, and says whether that leaves it out of this step.
fn match_interval(actor: &Actor, kind: &Kind, crowd: &crowd::Crowd, intents: &mut Intents) -> bool {
    let Some((agent, pace)) = actor.agent.and_then(|it| Some((it, crowd.pace(it)?))) else {
        return false;
    };
    let interval = match kind.def.body {
        Body::Simulated => u8::try_from(actor.interval).ok().and_then(NonZeroU8::new),
        // The game moves these, in every step.
        Body::Steered | Body::External => Some(NonZeroU8::MIN),
    };
    let interval = interval.unwrap_or(NonZeroU8::MAX);
    if interval != pace.interval {
        intents.intervals.push((agent, interval));
    }
    pace.is_deferred && interval == pace.interval
}

/// An actor that plays a montage, uses a slot or is in cover is not nudged aside.
fn hold(
    actor: &Actor,
    mover: &mut Mover,
    kind: &Kind,
    crowd: &crowd::Crowd,
    intents: &mut Intents,
) {
    let holds =
        !kind.def.gives_way || mover.root_motion != RootMotion::NoMontage || mover.pin.is_some();
    let hold = actor.agent.map(|agent| (agent, holds));
    if std::mem::replace(&mut mover.last_hold, hold) != hold {
        let agent = actor.agent.and_then(|agent| crowd.agent(agent));
        let is_news = agent.is_some_and(|agent| agent.is_holding() != holds);
        intents.holds.extend(hold.filter(|_| is_news));
    }
}

/// Leaves an actor whose body is left out of this step where it is, unless something drives it.
fn stay(actor: &mut Actor, mover: &mut Mover) -> bool {
    if mover.pin.is_some() || mover.knock_back.is_some() {
        return false;
    }
    match mover.root_motion {
        RootMotion::Moving { translation, yaw } => {
            let stays =
                translation == Vec3::ZERO && mover.wanted.is_driven && actor.velocity == Vec3::ZERO;
            if stays {
                (actor.pose.yaw, mover.wanted.yaw) = (yaw, yaw);
            }
            stays
        }
        _ => !mover.wanted.is_driven,
    }
}

fn drive(actor: &Actor, mover: &mut Mover, kind: &Kind, dt: f32, intents: &mut Intents) {
    let (mut driven, was_driven) = (None, mover.wanted.is_driven);
    mover.wanted = Wanted::default();
    mover.wanted.yaw = actor.pose.yaw;
    if let RootMotion::Moving { translation, yaw } = mover.root_motion {
        (mover.wanted.yaw, driven) = (yaw, Some((translation, false)));
    }
    if let Some(pin) = mover.pin {
        mover.wanted.yaw = pin.yaw.unwrap_or(actor.pose.yaw);
        driven = Some((pin.translation, pin.may_leave_mesh));
    }
    if let Some(push) = &mut mover.knock_back {
        let translation = push.velocity * push.seconds_left.min(dt);
        driven = Some((translation, push.may_leave_mesh));
        intents.knocked_back.extend(actor.agent);
        push.seconds_left -= dt;
        mover.knock_back.take_if(|push| push.seconds_left <= 0.0);
    }
    let (Some((translation, is_free)), Some(agent)) = (driven, actor.agent) else {
        return;
    };
    (mover.wanted.velocity, mover.wanted.is_driven) = (translation / dt, true);
    let drive = match is_free {
        true => Drive::Free(translation),
        false => Drive::OnSurface(translation),
    };
    // Much of an attack's root motion is standing still, for which holding its ground is enough.
    let stands = translation == Vec3::ZERO
        && !is_free
        && was_driven
        && actor.velocity == Vec3::ZERO
        && mover.walk.is_none()
        && mover.root_motion != RootMotion::NoMontage;
    if kind.def.body != Body::External && !stands {
        intents.drives.push((agent, drive));
    }
}

fn follow(
    id: ActorId,
    actor: &Actor,
    mover: &Mover,
    knowledge: Knowledge<'_>,
    poses: &Poses,
    intents: &mut Intents,
) {
    let (Some((_, walk)), Some(agent)) = (&mover.walk, actor.agent) else {
        return;
    };
    let is_tracking = walk.track_goal && walk.goal.actor().is_some();
    match poses.locate(walk.goal) {
        None => intents.goal_gone.push(id),
        Some(point) if is_tracking => {
            let recalled = knowledge.recall(walk.goal);
            intents.goals.push((agent, recalled.unwrap_or(point)));
            if recalled.is_some() != mover.is_goal_lost {
                intents.goal_lost_or_found.push(id);
            }
        }
        Some(_) => {}
    }
}

/// Takes the crowd's result. There is no `agent` if it was at rest, and so left out.
fn take_step(
    actor: &mut Actor,
    mover: &mut Mover,
    kind: &Kind,
    agent: Option<AgentView<'_>>,
    seconds: f32,
) {
    match (kind.def.body, agent) {
        (Body::Steered, Some(agent)) => mover.wanted.velocity = agent.wanted_velocity(),
        (Body::Simulated, Some(agent)) => {
            actor.acceleration = (agent.velocity() - actor.velocity) / seconds;
            (actor.pose.position, actor.velocity) = (agent.position(), agent.velocity());
            mover.wanted.velocity = agent.velocity();
        }
        (Body::Simulated, None) => {
            actor.acceleration = Vec3::ZERO;
            if !mover.wanted.is_driven {
                mover.wanted.velocity = Vec3::ZERO;
            }
        }
        _ => {}
    }
}

fn face(
    actor: &mut Actor,
    mover: &mut Mover,
    kind: &Kind,
    agent: Option<AgentView<'_>>,
    locate: impl Fn(Place) -> Option<Vec3>,
    dt: f32,
) {
    if (mover.pin.take()).map_or(!mover.wanted.is_driven, |pin| pin.yaw.is_none()) {
        let rate = kind.def.facing.turn_rate_degrees.to_radians();
        let link = agent.map(|agent| (agent.link_facing(), agent.crossing()));
        mover.wanted.yaw = match link.unwrap_or_default() {
            // In a queue it may still watch its target, but on a ladder it may not.
            (Some(way), on_link) if on_link.is_some() || mover.focus().is_none() => {
                orient_to_movement(actor.pose.yaw, way, dt, rate)
            }
            (None, Some(_)) => actor.pose.yaw,
            _ => turn(actor, mover, kind, locate, dt),
        };
    }
    if kind.def.body != Body::External {
        actor.pose.yaw = mover.wanted.yaw;
    }
}

fn turn(
    actor: &Actor,
    mover: &Mover,
    kind: &Kind,
    locate: impl Fn(Place) -> Option<Vec3>,
    dt: f32,
) -> f32 {
    let (facing, Pose { position, yaw }) = (&kind.def.facing, actor.pose);
    if let Some(focus) = mover.focus()
        && let Some(target) = locate(focus.place)
    {
        let speed = focus.speed.unwrap_or(facing.orient_speed);
        let wanted = look_at_yaw(position, target).unwrap_or(yaw);
        return facing.interpolation.turn(yaw, wanted, dt, speed);
    }
    let heading = mover.wanted.velocity.with_y(0.0);
    // Whoever only steps aside for another keeps facing the same way.
    let is_walking =
        mover.walk.is_some() && heading.length_squared() >= MIN_TURN_SPEED * MIN_TURN_SPEED;
    if mover.is_strafing() || !is_walking {
        return yaw;
    }
    orient_to_movement(yaw, heading, dt, facing.turn_rate_degrees.to_radians())
}
