//! Turning a world into its saved form.

use super::form::{self, LastingState, PerceptionState, Setup};
use crate::listener::Listener;
use crate::watch::Line;
use crate::{ActorId, Perception, STATE_VERSION};

/// Numbers settings by value, so that the bytes do not depend on which actors share an allocation.
fn intern<'a, T: PartialEq>(table: &mut Vec<&'a T>, value: &'a T) -> u32 {
    let known = table.iter().position(|&entry| std::ptr::eq(entry, value));
    let known = known.or_else(|| table.iter().position(|&entry| entry == value));
    known.unwrap_or_else(|| {
        table.push(value);
        table.len() - 1
    }) as u32
}

impl<Id: ActorId> Perception<Id> {
    /// Everything that can change a later answer, but for the attitude function.
    pub fn save(&self) -> PerceptionState<Id> {
        let by_id = self.actors.by_id.iter();
        let mut order: Vec<_> = by_id.map(|(&id, &slot)| (id, slot as usize)).collect();
        order.sort_unstable();
        let (mut senses, mut sources) = (Vec::new(), Vec::new());
        let setups = order.iter().map(|&(_, slot)| {
            let (actor, listener) = (&self.actors.slots[slot], self.listeners[slot].as_ref());
            Setup {
                team: actor.team,
                pose: actor.pose,
                source: actor
                    .source
                    .as_ref()
                    .map(|it| intern(&mut sources, it.settings())),
                senses: listener.map(|it| intern(&mut senses, it.config.senses.settings())),
            }
        });
        PerceptionState {
            version: STATE_VERSION,
            had_attitude_function: self.actors.attitude_function.is_some() || self.awaits_attitudes,
            ray_budget: self.ray_budget,
            attitudes: self.actors.attitudes.clone(),
            setups: setups.collect(),
            senses: senses.into_iter().cloned().collect(),
            sources: sources.into_iter().cloned().collect(),
            lasting: LastingState {
                now: self.now,
                updates: self.updates,
                next_phase: self.next_phase,
                actors: order
                    .iter()
                    .map(|&(_, slot)| self.save_actor(slot))
                    .collect(),
                reports: self.reports.iter().map(form::Report::of).collect(),
                latest_noise: self.latest_noise.map(form::Noise::of),
                noticeables: self.save_noticeables(),
                noticeables_issued: self.noticeables.issued,
            },
        }
    }

    fn save_actor(&self, slot: usize) -> form::Actor<Id> {
        let (actor, details) = (&self.actors.slots[slot], &self.actors.details[slot]);
        form::Actor {
            id: actor.id,
            visibility: details.visibility,
            listener: self.listeners[slot]
                .as_ref()
                .map(|it| self.save_listener(it)),
            light: details.light,
            camouflage: details.camouflage,
            crouched: actor.is_crouched,
        }
    }

    fn save_listener(&self, listener: &Listener<Id>) -> form::Listener<Id> {
        let Listener {
            config,
            schedule,
            watches,
            memory,
        } = listener;
        let is_live = |handle| self.actors.resolve(handle).is_some();
        let personal = config.personal.iter().filter(|entry| is_live(entry.1));
        let watches = watches.iter().filter(|watch| is_live(watch.handle));
        let watches = watches.map(|watch| {
            let progress = watch.progress;
            form::Watch {
                target: watch.target,
                seen: progress.seen,
                clear: (progress.line != Line::Untested).then_some(progress.line == Line::Clear),
                waited: progress.waited,
                awareness: progress.awareness,
                anchor: progress.anchor,
            }
        });
        let stimuli = memory.records.iter().map(|record| {
            let trace = listener.trace(record);
            form::Stimulus {
                target: record.target,
                sense: trace.sense,
                sensed: trace.sensed,
                expired: trace.expired,
                forgotten: !is_live(record.handle),
                strength: trace.strength,
                location: trace.location,
                receiver_location: trace.receiver_location,
                tag: trace.tag,
                time: trace.born,
                velocity: trace.velocity,
                forward: trace.forward,
            }
        });
        let places = listener.last_places_with(&self.actors, |record| !is_live(record.handle));
        let places = places
            .0
            .iter()
            .filter(|place| self.actors.still_exists(place.handle));
        let places = places.map(|place| form::LastPlace {
            target: place.target,
            location: place.pose.position,
            velocity: place.pose.velocity,
            forward: place.pose.forward,
            sense: place.sense,
            time: place.time,
        });
        form::Listener {
            switched: form::switched(config.senses.settings(), config.enabled),
            interval: schedule.interval,
            phase: schedule.phase,
            check_now: schedule.forced,
            last_check: schedule.last_check,
            attitudes: personal.map(|entry| (entry.0, entry.2)).collect(),
            watches: watches.collect(),
            stimuli: stimuli.collect(),
            last_places: places.collect(),
        }
    }

    fn save_noticeables(&self) -> Vec<form::Thing<Id>> {
        let things = self.noticeables.things.iter().map(|(&id, thing)| {
            let finds = thing.finds.iter().map(|find| form::Find {
                team: find.team,
                listener: find.listener,
                location: find.location,
                time: find.time,
            });
            form::Thing {
                id,
                tag: thing.what.tag,
                actor: thing.what.actor,
                location: thing.what.location,
                height: thing.what.height,
                finds: finds.collect(),
            }
        });
        things.collect()
    }
}
