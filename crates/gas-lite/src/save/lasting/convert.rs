//! Converts between the lasting types and the live ones.

use super::{Actor, Effect, Event, Grant, Memory, Montage, Run, SoundGroup, Task, Values, Voice};
use crate::{AbilityId, EffectId, Sound, Spec, Tag, TagTable, sound, spec, system::state};
use smallvec::SmallVec;

fn save_values(values: &spec::Values) -> Values {
    values
        .iter()
        .map(|value| (value.base, value.current))
        .collect()
}

fn restore_values(values: Values) -> spec::Values {
    values
        .into_iter()
        .map(|(base, current)| spec::Value { base, current })
        .collect()
}

impl<Id> Actor<Id> {
    pub(super) fn of(actor: state::Actor<Id>, tags: Vec<Tag>) -> Self {
        Self {
            id: actor.id,
            values: save_values(&actor.values),
            tags,
            loose_tags: actor.loose,
            effects: actor.effects.into_iter().map(Effect::of).collect(),
            grants: actor.grants.into_iter().map(Grant::of).collect(),
            runs: actor.runs.into_iter().map(Run::of).collect(),
        }
    }

    pub(super) fn restore(self) -> (state::Actor<Id>, SmallVec<[Tag; 8]>) {
        let actor = state::Actor {
            loose: self.loose_tags,
            effects: self.effects.into_iter().map(Effect::restore).collect(),
            grants: self.grants.into_iter().map(Grant::restore).collect(),
            runs: self.runs.into_iter().map(Run::restore).collect(),
            ..state::Actor::new(self.id, restore_values(self.values))
        };
        (actor, self.tags.into())
    }
}

impl<Id> Effect<Id> {
    fn of(active: state::Active<Id>) -> Self {
        let spec = active.spec;
        Self {
            id: active.id,
            effect: spec.effect.0,
            level: spec.level,
            source: spec.source,
            source_object: spec.source_object,
            ability: spec.ability.map(|ability| ability.0),
            location: spec.location,
            numbers: spec.numbers.into_vec(),
            source_tags: spec.source_tags.iter().collect(),
            source_values: save_values(&spec.source_values),
            departed: active.departed.as_deref().map(save_values),
            magnitudes: active.magnitudes.into_vec(),
            stacks: active.stacks,
            on: active.on,
            duration: active.duration,
            ends: active.ends,
            next_tick: active.next_tick,
        }
    }

    fn restore(self) -> state::Active<Id> {
        state::Active {
            id: self.id,
            spec: Spec {
                effect: EffectId(self.effect),
                level: self.level,
                source_object: self.source_object,
                ability: self.ability.map(AbilityId),
                location: self.location,
                source: self.source,
                numbers: self.numbers.into(),
                // Their ancestors are added after they are remapped to the new library.
                source_tags: TagTable::default().set(self.source_tags),
                source_values: restore_values(self.source_values),
                actors_added: Default::default(),
            },
            magnitudes: self.magnitudes.into(),
            stacks: self.stacks,
            on: self.on,
            duration: self.duration,
            ends: self.ends,
            next_tick: self.next_tick,
            departed: self.departed.map(restore_values).map(Box::new),
        }
    }
}

impl Grant {
    fn of(grant: state::Grant) -> Self {
        Self {
            id: grant.id,
            ability: grant.ability.0,
            level: grant.level,
            from_effect: grant.from_effect,
            revoke_on_end: grant.revoke_on_end,
        }
    }

    fn restore(self) -> state::Grant {
        state::Grant {
            id: self.id,
            ability: AbilityId(self.ability),
            level: self.level,
            from_effect: self.from_effect,
            revoke_on_end: self.revoke_on_end,
        }
    }
}

impl<Id> Run<Id> {
    fn of(run: state::Running<Id>) -> Self {
        let tasks = run.tasks.into_iter().map(|task| Task {
            id: task.id,
            wait: task.wait,
            once: task.once,
            due: task.due,
            then: task.then,
            event: Event::of(task.payload),
        });
        Self {
            id: run.id,
            grant: run.grant,
            ability: run.ability.0,
            level: run.level,
            held_by: run.held_by,
            montage: run.montage.map(|playing| Montage {
                id: playing.id,
                stop_when_ability_ends: playing.stop_when_ability_ends,
                blending_out: playing.blending_out,
                replaced: playing.replaced,
                then: playing.then,
                event: Event::of(playing.payload),
            }),
            tasks: tasks.collect(),
            bound_effects: run.bound_effects,
            memory: run.memory.map(|memory| Memory {
                numbers: memory.numbers,
                actors: memory.actors,
                tasks: memory.tasks,
                effects: memory.effects,
            }),
        }
    }

    fn restore(self) -> state::Running<Id> {
        let tasks = self.tasks.into_iter().map(|task| state::Task {
            id: task.id,
            wait: task.wait,
            once: task.once,
            due: task.due,
            then: task.then,
            payload: task.event.restore(),
        });
        let memory = self.memory.map(|memory| crate::Memory {
            numbers: memory.numbers,
            actors: memory.actors,
            tasks: memory.tasks,
            effects: memory.effects,
        });
        state::Running {
            id: self.id,
            grant: self.grant,
            ability: AbilityId(self.ability),
            level: self.level,
            held_by: self.held_by,
            montage: self.montage.map(|montage| state::Playing {
                id: montage.id,
                stop_when_ability_ends: montage.stop_when_ability_ends,
                blending_out: montage.blending_out,
                replaced: montage.replaced,
                then: montage.then,
                payload: montage.event.restore(),
            }),
            tasks: tasks.collect(),
            bound_effects: self.bound_effects,
            memory: memory.map(Box::new),
        }
    }
}

impl<Id> Event<Id> {
    fn of(payload: state::Payload<Id>) -> Self {
        Self {
            instigator: payload.instigator,
            target: payload.target,
            magnitude: payload.magnitude,
            location: payload.location,
        }
    }

    fn restore(self) -> state::Payload<Id> {
        state::Payload {
            instigator: self.instigator,
            target: self.target,
            magnitude: self.magnitude,
            location: self.location,
        }
    }
}

impl<Id> SoundGroup<Id> {
    pub(super) fn of(group: sound::GroupState<Id>) -> Self {
        let voices = group.voices.into_iter().map(|voice| Voice {
            id: voice.id,
            owner: voice.sound.owner,
            distance: voice.sound.distance,
            volume: voice.sound.volume,
            priority: voice.sound.priority,
            seconds: voice.sound.seconds,
            ends: voice.ends,
        });
        Self {
            last_start: group.last_start,
            voices: voices.collect(),
        }
    }

    pub(super) fn restore(self) -> sound::GroupState<Id> {
        let voices = self.voices.into_iter().map(|voice| sound::Voice {
            id: voice.id,
            sound: Sound {
                owner: voice.owner,
                distance: voice.distance,
                volume: voice.volume,
                priority: voice.priority,
                seconds: voice.seconds,
            },
            ends: voice.ends,
        });
        sound::GroupState {
            last_start: self.last_start,
            voices: voices.collect(),
        }
    }
}
