//! Records a `Sim`.

use std::collections::BTreeMap;

use glam::Vec3;
use skirmish::crowd::Status;
use skirmish::{ActorId, ActorView, Event, EventKind, Game, Sim, World};

use super::Recorder;
use crate::crowd::LIVE_STEP;
use crate::sim::activity::Activity;
use crate::sim::{brains, marks, notes, platforms, tables, terrain, why_not};
use crate::{Action, Body, Detail, Frame, Mark, Overlay, Overlays, Shape, Terrain};

/// How long a blast, or a body that was removed as it died, stays in the picture, in seconds.
const LINGER_SECONDS: f64 = 0.7;

/// How long the line of a hitscan shot stays, in seconds.
const TRACER_SECONDS: f64 = 0.15;

/// A trail is the tip of a weapon over this many steps.
const TRAIL_STEPS: usize = 8;

/// What the recorder tracks across frames, since a simulation keeps no history.
#[derive(Clone, Debug, Default)]
pub(super) struct SimHistory {
    time: f64,
    terrain: Option<terrain::Revision>,
    trees: brains::Trees,
    actors: BTreeMap<ActorId, LastRecorded>,
    activities: BTreeMap<ActorId, Activity>,
    /// Actors that were removed as they died, each with the time of its death.
    corpses: Vec<(f64, Body)>,
    blasts: Vec<(f64, Mark)>,
    tracers: Vec<(f64, Mark)>,
}

/// One actor, as it was last recorded.
#[derive(Clone, Debug)]
struct LastRecorded {
    body: Body,
    peak_health: f32,
    trail: Vec<Vec3>,
}

impl Recorder {
    /// Has `sim` keep what the recorded agents' queries, trees and avoidance do, so that the page
    /// can say why they chose as they did. Call it before each step. It replaces the game's own
    /// lists of [watched](Sim::watch_trees) actors, and does not change the run.
    #[doc(alias("watch", "watch_trees", "why_not"))]
    pub fn watch_queries<G: Game>(&self, sim: &mut Sim<G>) {
        let ids = sim.world().actors().map(ActorView::id);
        let ids: Vec<_> = ids
            .filter(|id| self.settings.includes(id.number()))
            .collect();
        let wanted = |overlay| {
            let is_wanted = self.settings.overlays.contains(overlay);
            ids.iter().copied().filter(move |_| is_wanted)
        };
        sim.watch_queries(wanted(Overlays::QUERIES));
        sim.watch_avoidance(wanted(Overlays::AVOIDANCE));
        sim.watch_trees(ids);
    }

    /// Adds a frame of a simulation, with the events of the step that it has just taken. Actors are
    /// identified by their [numbers](ActorId::number), and the terrain is kept up to date.
    pub fn record<G: Game>(&mut self, sim: &Sim<G>, events: &[Event]) {
        let frame = self.frame(sim, events);
        self.push(&frame);
    }

    /// The frame that [`record`](Self::record) would add, for a game that adds to it and then
    /// calls [`push`](Self::push).
    pub fn frame<G: Game>(&mut self, sim: &Sim<G>, events: &[Event]) -> Frame {
        let (world, overlays) = (sim.world(), self.settings.overlays);
        if let Some(terrain) = self.changed_terrain(world) {
            self.set_terrain(&terrain);
        }
        let mut frame = Frame::new(world.time());
        let dt = frame.time - self.sim.time;
        let actors = world.actors();
        let actors = actors.filter(|actor| self.settings.includes(actor.id().number()));
        let actors: Vec<_> = actors.collect();
        self.sim.update_activities(sim, &actors, events);
        for (index, &actor) in actors.iter().enumerate() {
            let mut body = self.sim.body(world, actor, overlays);
            brains::describe(sim, actor, &mut self.sim.trees, &mut body);
            body.detail = self
                .gets_detail(index, actors.len())
                .then(|| self.detail(sim, actor, dt));
            frame.bodies.push(body);
        }
        let name = |id| self.sim.name(world, id);
        frame.notes = events
            .iter()
            .filter_map(|event| notes::of(sim, event, name))
            .collect();
        self.sim.advance(world, events);
        frame
            .bodies
            .extend(self.sim.corpses.iter().map(|(_, body)| body.clone()));
        frame.marks.extend(marks::of_level(world, overlays));
        if overlays.contains(Overlays::PLATFORMS) {
            frame
                .marks
                .extend(world.platforms().flat_map(platforms::marks));
        }
        if overlays.contains(Overlays::WEAPONS) {
            frame.marks.extend(marks::attacks(world));
            frame.marks.extend(
                (self.sim.blasts.iter().chain(&self.sim.tracers)).map(|(_, mark)| mark.clone()),
            );
        }
        frame
    }

    /// The terrain, if it has changed since the last call.
    pub(crate) fn changed_terrain(&mut self, world: World<'_>) -> Option<Terrain> {
        let before = self.sim.terrain.replace(terrain::Revision::of(world));
        (before != self.sim.terrain).then(|| world.into())
    }

    /// An actor's detail, `dt` seconds after the frame before.
    pub(super) fn detail<G: Game>(&self, sim: &Sim<G>, actor: ActorView<'_>, dt: f64) -> Detail {
        let dt = if dt > 0.0 { dt as f32 } else { LIVE_STEP };
        let activity = &self.sim.activities[&actor.id()];
        Detail {
            sections: tables::of(sim, actor, activity),
            marks: marks::of(sim, actor, dt, self.settings.overlays),
            why_not: why_not::of(sim, actor.id()),
            scoring: activity.scoring(),
        }
    }
}

impl SimHistory {
    /// Afterwards, each of `actors` has an activity.
    fn update_activities<G: Game>(
        &mut self,
        sim: &Sim<G>,
        actors: &[ActorView<'_>],
        events: &[Event],
    ) {
        self.activities.retain(|id, _| sim.actor(*id).is_some());
        for actor in actors {
            let activity = self.activities.entry(actor.id()).or_default();
            activity.set_query(sim.world(), sim.last_query(actor.id()));
        }
        for event in events {
            if let Some(activity) = self.activities.get_mut(&event.actor) {
                activity.note(event);
            }
        }
    }

    /// An actor's body, without its brain and its detail.
    fn body(&mut self, world: World<'_>, actor: ActorView<'_>, overlays: Overlays) -> Body {
        let mut body = Body {
            name: actor.archetype_name().to_owned(),
            team: actor.team().into(),
            yaw: actor.pose().yaw,
            action: action(actor),
            ..Body::new(actor.id().number(), actor.position(), actor.radius())
        };
        let last = self.actors.remove(&actor.id());
        let (peak, mut trail) =
            last.map_or((0.0, Vec::new()), |last| (last.peak_health, last.trail));
        let peak_health = peak.max(actor.health().unwrap_or(0.0));
        let full = max_health(world, actor).unwrap_or(peak_health);
        body.health = actor.health().map(|health| health / full);
        match actor.live_weapons().next() {
            Some(([_, tip], _)) => trail.push(tip),
            None => trail.clear(),
        }
        trail.drain(..trail.len().saturating_sub(TRAIL_STEPS));
        let last = LastRecorded {
            body: body.clone(),
            peak_health,
            trail,
        };
        if overlays.contains(Overlays::WEAPONS) {
            let trail = (last.trail.len() > 1).then(|| Shape::Lines(last.trail.clone()));
            body.marks
                .extend(trail.map(|shape| Mark::new(Overlay::Weapons, shape)));
            body.marks.extend(marks::weapons(actor));
        }
        self.actors.insert(actor.id(), last);
        body
    }

    fn name(&self, world: World<'_>, id: ActorId) -> String {
        match self.actors.get(&id) {
            Some(last) => format!("{} {id}", last.body.name),
            None => world.show_actor(id),
        }
    }

    fn advance(&mut self, world: World<'_>, events: &[Event]) {
        let now = world.time();
        self.time = now;
        // After a rollback, these times can be in the future.
        let lingers = |time: f64| (0.0..LINGER_SECONDS).contains(&(now - time));
        self.corpses.retain(|(time, _)| lingers(*time));
        self.blasts.retain(|(time, _)| lingers(*time));
        (self.tracers).retain(|(time, _)| (0.0..TRACER_SECONDS).contains(&(now - time)));
        (self.tracers).extend(marks::tracers(world, events).map(|mark| (now, mark)));
        for event in events {
            match event.kind {
                EventKind::Blast {
                    position: center,
                    radius,
                    ..
                } => {
                    let circle = Shape::Circle { center, radius };
                    self.blasts.push((now, Mark::new(Overlay::Weapons, circle)));
                }
                EventKind::Died if world.actor(event.actor).is_none() => {
                    let last = self.actors.remove(&event.actor);
                    let dead = |last: LastRecorded| Body {
                        action: Action::Dead,
                        ..last.body
                    };
                    self.corpses.extend(last.map(|last| (now, dead(last))));
                }
                _ => {}
            }
        }
        self.actors.retain(|id, _| world.actor(*id).is_some());
    }
}

/// The maximum health: the attribute with `Max` before the health attribute's name.
fn max_health(world: World<'_>, actor: ActorView<'_>) -> Option<f32> {
    let library = world.catalog().abilities();
    let health = library.attribute_name(world.catalog().health()?);
    actor.attribute(library.attribute(&format!("Max{health}"))?)
}

fn action(actor: ActorView<'_>) -> Action {
    if !actor.is_alive() {
        Action::Dead
    } else if actor.live_weapons().next().is_some() {
        Action::Strike
    } else if let Some(progress) = actor.wind_up() {
        Action::WindUp(progress)
    } else if actor.is_blocking() {
        Action::Block
    } else if matches!(actor.status(), Some(Status::Blocked | Status::NoRoute)) {
        Action::Stuck
    } else {
        Action::None
    }
}
