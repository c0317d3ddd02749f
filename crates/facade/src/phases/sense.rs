//! Phase 2: touch, sight and the noises and hits reported since the last step.

use crate::defs::Catalog;
use crate::geometry::{ActorId, Channels, Geometry, Probe};
use crate::perception::{Cause, Event, Perception, Ray};
use crate::state::{Actors, Bodies, EventKind, Stores};

/// Avoidance keeps bodies a few centimetres apart, so this many metres counts as touching.
const TOUCH_GAP: f32 = 0.05;

/// `events` is memory to reuse.
pub(crate) fn run(
    catalog: &Catalog,
    stores: &mut Stores,
    lent: Option<&dyn Geometry>,
    dt: f32,
    events: &mut Vec<Event<ActorId>>,
) {
    let Stores {
        terrain,
        actors,
        bodies,
        perception,
        journal,
        ..
    } = stores;
    report_touches(catalog, actors, bodies, perception);

    let geometry = lent.unwrap_or(terrain.colliders());
    let is_clear = |ray: &Ray<ActorId>| {
        let ignore = [ray.listener, ray.target];
        !geometry.is_blocked(ray.from, ray.to, Probe::new(Channels::SIGHT, &ignore))
    };
    // It refuses only a `dt` that the step has already checked.
    let _ = perception.update(dt, &is_clear, events);
    for event in events.drain(..) {
        if let Some(actor) = actors.get_mut(event.listener()) {
            actor.news.other.raise();
        }
        if let Some(kind) = translate(&event) {
            journal.record(event.listener(), kind);
        }
    }
}

/// Reports the start of each contact to those who can feel it.
fn report_touches(
    catalog: &Catalog,
    actors: &mut Actors,
    bodies: &Bodies,
    perception: &mut Perception<ActorId>,
) {
    let feels = |kind: &crate::defs::Kind| {
        kind.def
            .senses
            .as_ref()
            .is_some_and(|senses| senses.touch.is_some())
    };
    if !catalog.kinds.iter().any(|(_, kind)| feels(kind)) {
        return;
    }
    let mut touching = Vec::new();
    for (id, actor) in actors.iter_mut() {
        let can_feel = perception.is_enabled(id, crate::perception::Sense::Touch);
        let Some(agent) = actor.agent.filter(|_| can_feel) else {
            continue;
        };
        bodies.find(&mut touching, |crowd, found| {
            crowd.touching(agent, TOUCH_GAP, found)
        });
        for &other in touching
            .iter()
            .filter(|other| !actor.touching.contains(other))
        {
            let Some(theirs) = perception.pose(other) else {
                continue;
            };
            let towards = (theirs.position() - actor.pose.position).normalize_or_zero();
            let point = actor.pose.position + towards * catalog.kinds[actor.kind].def.radius;
            let _ = perception.report_touch(id, other, point);
        }
        actor.touching.clone_from(&touching);
    }
}

fn translate(event: &Event<ActorId>) -> Option<EventKind> {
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
        _ => return None,
    })
}
