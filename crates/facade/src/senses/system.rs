//! Touch, sight, and the noises and hits that were reported since the last step.

use std::collections::BTreeMap;

use super::acoustics::LevelAcoustics;
use super::knowledge::update_in_sight;
use super::{Knowledge, Visibility};
use crate::base::{ActorId, Actors, Bodies, EventKind, EventQueue, Kind, Poses, Table};
use crate::navmesh::NavMesh;
use crate::perception::{Broadcast, Cause, Event, Noise, Noticeable, Perception, Ray, Sense, Tag};
use crate::terrain::{Channels, Geometry, Probe, TerrainDefs};

/// The tag by which listeners [notice](crate::perception::ListenerSettings::notices) the dead.
pub const BODY_TAG: &str = "Body";

/// Avoidance keeps bodies a few centimetres apart, so this many metres counts as touching.
const TOUCH_GAP: f32 = 0.05;

#[derive(Clone)]
pub(crate) struct SenseState {
    pub perception: Perception<ActorId>,
    /// Whom each actor with that sense touched on the last step.
    pub touching: BTreeMap<ActorId, Vec<ActorId>>,
    pub visibility: Visibility,
}

#[derive(Clone, Debug)]
pub(crate) enum SenseRequest {
    Noise(Noise<ActorId>),
    Tell(Broadcast<ActorId>),
    Predict { target: ActorId, seconds: f32 },
}

pub(crate) struct SenseSystem<'a> {
    pub kinds: &'a Table<Kind>,
    pub geometry: &'a dyn Geometry,
    pub terrain: &'a TerrainDefs,
    pub meshes: &'a [NavMesh],
    pub bodies: &'a Bodies,
    pub actors: &'a mut Actors,
    pub state: &'a mut SenseState,
    pub events: &'a mut EventQueue,
}

impl SenseSystem<'_> {
    pub fn apply(&mut self, id: ActorId, request: SenseRequest) {
        let perception = &mut self.state.perception;
        let result = match request {
            SenseRequest::Noise(noise) => perception.report_noise(noise),
            SenseRequest::Tell(message) => perception.broadcast(message),
            SenseRequest::Predict { target, seconds } => {
                match Knowledge::of(id, perception, self.actors).memory_of(target) {
                    Some(last) => {
                        let location = last.position + last.velocity * seconds;
                        perception.report_prediction(id, target, location)
                    }
                    None => perception.request_prediction(id, target, seconds),
                }
            }
        };
        self.events.unless_refused(id, result);
    }

    /// Makes a living actor perceivable, with the senses of its controller's archetype. A dead
    /// one neither senses nor is sensed.
    pub fn configure(&mut self, id: ActorId, controller_kind: Option<u32>) {
        // A listener that is removed loses its targets without events.
        if let Some(actor) = self.actors.get_mut(id) {
            actor.in_sight = Default::default();
        }
        let perception = &mut self.state.perception;
        let Some(actor) = self.actors.get_mut(id).filter(|actor| actor.is_alive()) else {
            perception.remove_source(id);
            perception.remove_listener(id);
            self.state.touching.remove(&id);
            return;
        };
        let senses = controller_kind.and_then(|kind| self.kinds[kind].senses.as_ref());
        actor.is_omniscient = controller_kind.is_some_and(|kind| self.kinds[kind].def.omniscient);
        let source = perception.set_source(id, &self.kinds[actor.kind].source);
        let result = source.and_then(|()| {
            perception.set_crouched(id, actor.is_crouched)?;
            let Some(senses) = senses else {
                perception.remove_listener(id);
                return Ok(());
            };
            perception.set_listener(id, senses)?;
            perception.set_sight_interval(id, actor.interval)
        });
        self.events.unless_refused(id, result);
    }

    /// Makes a dead actor's body noticeable, or a revived one's no longer.
    pub fn update_body(&mut self, id: ActorId, is_dead: bool) {
        let perception = &mut self.state.perception;
        // Bodies cost time in each step, so there are none in a game where nobody looks for them.
        let is_sought = || {
            let mut senses = (self.kinds.iter()).filter_map(|(_, kind)| kind.def.senses.as_ref());
            senses.any(|senses| senses.notices.iter().any(|tag| tag == BODY_TAG))
        };
        match perception.noticeable_on(id, BODY_TAG) {
            None if is_dead && is_sought() => {
                let added = perception.add_noticeable(Noticeable::on(id, BODY_TAG));
                self.events.unless_refused(id, added);
            }
            Some(body) if !is_dead => _ = perception.remove_noticeable(body),
            _ => {}
        }
    }

    /// `sensed` is memory to reuse.
    pub fn step(&mut self, dt: f32, poses: &Poses, sensed: &mut Vec<Event<ActorId>>) {
        // Poses were checked as they came in.
        let _ = self.state.perception.set_poses(|id| poses.of(id));
        (self.state.visibility).update(self.actors, &mut self.state.perception);
        self.report_touches();
        let geometry = self.geometry;
        let is_clear = |ray: &Ray<ActorId>| {
            let ignore = [ray.listener, ray.target];
            !geometry.is_blocked(ray.from, ray.to, Probe::new(Channels::SIGHT, &ignore))
        };
        let radii = (self.terrain.meshes.iter()).map(|(_, settings)| settings.agent_radius);
        let slimmest = radii.zip(self.meshes).min_by(|a, b| a.0.total_cmp(&b.0));
        let acoustics = LevelAcoustics {
            geometry,
            mesh: slimmest.map(|(_, mesh)| mesh),
            actors: self.actors,
        };
        // It refuses only a `dt` that the step has already checked.
        let _ = (self.state.perception).update_with(dt, &is_clear, &acoustics, sensed);
        for event in sensed.drain(..) {
            if let Some(actor) = self.actors.get_mut(event.listener()) {
                actor.changes.other += 1;
                update_in_sight(actor, &event);
            }
            if let Some(kind) = translate(&event, &self.state.perception) {
                self.events.record(event.listener(), kind);
            }
        }
    }

    /// Reports the start of each contact to those who can feel it.
    fn report_touches(&mut self) {
        let mut senses = (self.kinds.iter()).filter_map(|(_, kind)| kind.def.senses.as_ref());
        if !senses.any(|senses| senses.touch.is_some()) {
            return;
        }
        let (perception, mut touching) = (&mut self.state.perception, Vec::new());
        for (id, actor) in self.actors.iter() {
            let can_feel = perception.is_enabled(id, Sense::Touch);
            let Some(agent) = actor.agent.filter(|_| can_feel) else {
                continue;
            };
            self.bodies.find(&mut touching, |crowd, found| {
                crowd.touching(agent, TOUCH_GAP, found)
            });
            let before = self.state.touching.entry(id).or_default();
            for &other in touching.iter().filter(|other| !before.contains(other)) {
                let Some(theirs) = perception.pose(other) else {
                    continue;
                };
                let towards = (theirs.position() - actor.pose.position).normalize_or_zero();
                let point = actor.pose.position + towards * self.kinds[actor.kind].def.radius;
                let _ = perception.report_touch(id, other, point);
            }
            before.clone_from(&touching);
        }
    }
}

fn translate(event: &Event<ActorId>, perception: &Perception<ActorId>) -> Option<EventKind> {
    Some(match *event {
        Event::TargetUpdated {
            target,
            stimulus,
            cause: Cause::Gained | Cause::Reported,
            ..
        } => EventKind::Sensed {
            target,
            sense: stimulus.sense,
            location: stimulus.location,
        },
        Event::TargetUpdated {
            target,
            cause: Cause::Lost,
            ..
        } => EventKind::Lost { target: target? },
        Event::Suspected {
            target, location, ..
        } => EventKind::Suspected { target, location },
        Event::Forgotten { target, .. } => EventKind::Forgot { target },
        Event::Noticed {
            listener,
            discovery,
        } => {
            // A tag is a hash, and the listener's settings have its name.
            let mut names = perception.senses(listener)?.settings().notices.iter();
            let name = names.find(|name| Tag::new(name) == discovery.tag)?;
            EventKind::Noticed {
                tag: name.as_str().into(),
                target: discovery.actor,
                location: discovery.location,
            }
        }
        _ => return None,
    })
}
