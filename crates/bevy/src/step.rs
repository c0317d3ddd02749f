//! Runs the two halves of a step, and sends its events as messages.

use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_time::Time;
use skirmish::{ActorId, Event, EventKind};

use crate::actor_sync::spawn_summoned;
use crate::messages::Problems;
use crate::{ActorMessage, BevyGame, Died, GameCommand, Hit, Problem, Skirmish};

pub(crate) fn begin<G: BevyGame>(
    mut skirmish: ResMut<Skirmish<G>>,
    time: Res<Time>,
    param: StaticSystemParam<G::Param>,
    mut problems: Problems,
    mut was_refused: Local<bool>,
) {
    let Some(sim) = skirmish.sim_mut() else {
        return;
    };
    let failure = sim.begin_step(time.delta_secs(), &G::view(&param)).err();
    if let Some(error) = failure.as_ref().filter(|_| !*was_refused) {
        problems.report(Problem::new(None, format!("cannot step: {error}")));
    }
    *was_refused = failure.is_some();
}

pub(crate) fn finish<G: BevyGame>(
    mut skirmish: ResMut<Skirmish<G>>,
    param: StaticSystemParam<G::Param>,
    mut writers: EventWriters,
    mut commands: MessageWriter<GameCommand<G>>,
    mut entities: Commands,
    #[cfg(feature = "live")] debugger: Option<ResMut<crate::LiveDebugger>>,
) {
    // This fails only if `begin` failed, which has reported the cause.
    let finished = skirmish
        .sim_mut()
        .map(|sim| sim.finish_step(&G::view(&param)));
    let Some(Ok(report)) = finished else {
        return;
    };
    #[cfg(feature = "live")]
    if let (Some(mut debugger), Some(sim)) = (debugger, skirmish.sim_mut()) {
        debugger.live.record(sim, &report.events);
    }
    // First, so that no event of a summoned actor lacks its entity.
    for event in &report.events {
        if let EventKind::Summoned { target, .. } = event.kind {
            spawn_summoned(&mut *skirmish, target, &mut entities);
        }
    }
    for event in report.events {
        writers.send(event, |id| skirmish.entity(id));
    }
    for (id, command) in report.commands {
        if let Some(entity) = skirmish.entity(id) {
            commands.write(GameCommand { entity, command });
        }
    }
    skirmish.bindings.forget_departed();
}

#[derive(SystemParam)]
pub(crate) struct EventWriters<'w> {
    all: MessageWriter<'w, ActorMessage>,
    hits: MessageWriter<'w, Hit>,
    deaths: MessageWriter<'w, Died>,
}

impl EventWriters<'_> {
    fn send(&mut self, event: Event, entity_of: impl Fn(ActorId) -> Option<Entity>) {
        let Some(entity) = entity_of(event.actor) else {
            return;
        };
        let killer = event.killer.and_then(&entity_of);
        let (target, kind) = (target_of(&event.kind).and_then(entity_of), event.kind);
        match (&kind, target) {
            (&EventKind::Hit { damage, .. }, Some(victim)) => {
                self.hits.write(Hit {
                    attacker: entity,
                    victim,
                    damage,
                });
            }
            (EventKind::Died, _) => drop(self.deaths.write(Died { entity, killer })),
            (EventKind::Warning { message, .. }, _) => log::warn!("entity {entity}: {message}"),
            _ => {}
        }
        self.all.write(ActorMessage {
            entity,
            target,
            kind,
        });
    }
}

fn target_of(kind: &EventKind) -> Option<ActorId> {
    match *kind {
        EventKind::Sensed { target, .. }
        | EventKind::Noticed { target, .. }
        | EventKind::Fired { target, .. }
        | EventKind::Impact { target, .. } => target,
        EventKind::Suspected { target, .. }
        | EventKind::Lost { target, .. }
        | EventKind::Forgot { target, .. }
        | EventKind::TokenTaken { target, .. }
        | EventKind::TokenReturned { target, .. }
        | EventKind::Hit { target, .. }
        | EventKind::NearMiss { target, .. }
        | EventKind::Summoned { target, .. }
        | EventKind::Blocked { target, .. } => Some(target),
        _ => None,
    }
}
