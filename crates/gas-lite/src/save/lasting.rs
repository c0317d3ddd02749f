//! A system's saved form for save games, which survives later releases. Its types are separate from
//! the live ones, so that those can change.

mod convert;

use super::{Manifest, compatibility, remap::rename};
use crate::{
    ActiveEffectId, ActorId, Dropped, GrantId, Library, NameKind, PlayId, RestoreError, RunId,
    STATE_VERSION, SavedState, SoundId, System, Tag, TaskId, Wait, time::Nanos,
};
use glam::Vec3;
use std::sync::Arc;

/// A system's state for save games. Write it in a format that names its fields, such as
/// MessagePack, and every later release can read it. It holds names and no fingerprints. Convert
/// the result of [`System::save`] with `into`.
#[doc(alias = "SaveGame")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LastingState<Id> {
    names: Names,
    now: Nanos,
    next_serial: u64,
    random: u64,
    reports_tag_counts: bool,
    actors: Vec<Actor<Id>>,
    /// One for each of `names.sound_groups`.
    sound_groups: Vec<SoundGroup<Id>>,
}

/// The names that the indices in the rest of the state refer to.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Names {
    tags: Vec<String>,
    attributes: Vec<String>,
    effects: Vec<String>,
    abilities: Vec<String>,
    sound_groups: Vec<String>,
}

/// The base and the current value of each attribute.
type Values = Vec<(f32, f32)>;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Actor<Id> {
    id: Id,
    values: Values,
    /// Its tags from every source, so that a restore can report the difference.
    tags: Vec<Tag>,
    loose_tags: Vec<(Tag, u32)>,
    effects: Vec<Effect<Id>>,
    grants: Vec<Grant>,
    runs: Vec<Run<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Effect<Id> {
    id: ActiveEffectId,
    effect: u16,
    level: f32,
    source: Option<Id>,
    source_object: Option<Id>,
    ability: Option<u16>,
    location: Option<Vec3>,
    numbers: Vec<(Tag, f32)>,
    source_tags: Vec<Tag>,
    source_values: Values,
    /// The source's last values, once it is gone.
    departed: Option<Values>,
    magnitudes: Vec<f32>,
    stacks: u32,
    on: bool,
    duration: Option<Nanos>,
    ends: Option<Nanos>,
    next_tick: Option<Nanos>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Grant {
    id: GrantId,
    ability: u16,
    level: f32,
    from_effect: Option<ActiveEffectId>,
    revoke_on_end: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Run<Id> {
    id: RunId,
    grant: GrantId,
    ability: u16,
    level: f32,
    held_by: Option<Tag>,
    montage: Option<Montage<Id>>,
    tasks: Vec<Task<Id>>,
    bound_effects: Vec<(Id, ActiveEffectId)>,
    memory: Option<Memory<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Montage<Id> {
    id: PlayId,
    stop_when_ability_ends: bool,
    blending_out: bool,
    replaced: bool,
    /// Lists of steps are numbered in the order in which they open in the ability's definition.
    then: Option<[u32; 3]>,
    event: Event<Id>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Task<Id> {
    id: TaskId,
    wait: Wait<Id>,
    once: bool,
    due: Option<Nanos>,
    then: Option<u32>,
    event: Event<Id>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Event<Id> {
    instigator: Option<Id>,
    target: Option<Id>,
    magnitude: f32,
    location: Option<Vec3>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Memory<Id> {
    numbers: Vec<f64>,
    actors: Vec<Id>,
    tasks: Vec<TaskId>,
    effects: Vec<ActiveEffectId>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SoundGroup<Id> {
    last_start: Option<Nanos>,
    voices: Vec<Voice<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Voice<Id> {
    id: SoundId,
    owner: Option<Id>,
    distance: f32,
    volume: f32,
    priority: f32,
    seconds: Option<f32>,
    ends: Option<Nanos>,
}

impl<Id: ActorId> From<SavedState<Id>> for LastingState<Id> {
    fn from(state: SavedState<Id>) -> Self {
        let manifest = &*state.manifest;
        let names = |list: &[(String, u64)]| list.iter().map(|(name, _)| name.clone()).collect();
        let actors = state.actors.into_iter();
        Self {
            names: Names {
                tags: manifest.tags.clone(),
                attributes: names(&manifest.attributes),
                effects: names(&manifest.effects),
                abilities: names(&manifest.abilities),
                sound_groups: names(&manifest.sound_groups),
            },
            now: state.now,
            next_serial: state.next_serial,
            random: state.random,
            reports_tag_counts: state.reports_tag_counts,
            actors: actors
                .map(|(actor, tags)| Actor::of(actor, tags.into_vec()))
                .collect(),
            sound_groups: state.sounds.into_iter().map(SoundGroup::of).collect(),
        }
    }
}

impl<Id> LastingState<Id> {
    /// Follows an attribute that has been renamed, and returns whether the state has it. A state
    /// that also has an attribute named `current` is left as it is.
    pub fn rename_attribute(&mut self, former: &str, current: &str) -> bool {
        rename(self.names.attributes.iter_mut(), former, current)
    }
}

impl<Id: ActorId> System<Id> {
    /// As [`restore_migrating`](Self::restore_migrating), for a state from this or any earlier
    /// release. An active effect takes its definition's new numbers if they differ. A run is
    /// cancelled only if its ability no longer has the steps that it is waiting in.
    ///
    /// # Errors
    /// The state is damaged.
    pub fn restore_lasting(
        library: Arc<Library<Id>>,
        saved: LastingState<Id>,
    ) -> Result<(Self, Vec<Dropped<Id>>), RestoreError> {
        let unchanged = |kind, names: Vec<String>| {
            let entry = |name: String| {
                let fingerprint = library.fingerprint(kind, &name).unwrap_or(0);
                (name, fingerprint)
            };
            names.into_iter().map(entry).collect()
        };
        let mut state = SavedState {
            version: STATE_VERSION,
            manifest: Arc::new(Manifest {
                tags: saved.names.tags,
                attributes: unchanged(NameKind::Attribute, saved.names.attributes),
                effects: unchanged(NameKind::Effect, saved.names.effects),
                abilities: unchanged(NameKind::Ability, saved.names.abilities),
                sound_groups: unchanged(NameKind::SoundGroup, saved.names.sound_groups),
            }),
            now: saved.now,
            next_serial: saved.next_serial,
            random: saved.random,
            reports_tag_counts: saved.reports_tag_counts,
            actors: saved.actors.into_iter().map(Actor::restore).collect(),
            sounds: saved
                .sound_groups
                .into_iter()
                .map(SoundGroup::restore)
                .collect(),
        };
        compatibility::mark_changed(&library, &mut state);
        Self::restore_migrating(library, &state)
    }
}
