//! What actors sense: noises, light, hiding places and things to find.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use skirmish::perception::{self, Broadcast, Noise, Noticeable};
use skirmish::{SimError, VisibilityVolume};

use super::orders::Place;
use super::{change, change_actor, find_actor, optional_actor, read};
use crate::arguments::{Choice, choice, finite, optional, optional_text, text};
use crate::handles::Sim;
use crate::ids::{ActorId, Id, NoticeableId, VisibilityVolumeId};
use crate::results::Out;
use crate::status::{Status, found};
use crate::types::{Shape, Vec3};

/// A way to learn of others.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sense {
    /// A cone and a ray.
    #[default]
    Sight,
    /// Noises.
    Hearing,
    /// Being hurt.
    Damage,
    /// Being bumped into.
    Touch,
    /// Being told by a teammate.
    Team,
    /// A guess at where an actor will be.
    Prediction,
}

unsafe impl Choice for Sense {
    const LAST: u32 = Self::Prediction as u32;
}

impl From<perception::Sense> for Sense {
    fn from(sense: perception::Sense) -> Self {
        match sense {
            perception::Sense::Sight => Self::Sight,
            perception::Sense::Hearing => Self::Hearing,
            perception::Sense::Damage => Self::Damage,
            perception::Sense::Touch => Self::Touch,
            perception::Sense::Team => Self::Team,
            _ => Self::Prediction,
        }
    }
}

impl From<Sense> for perception::Sense {
    fn from(sense: Sense) -> Self {
        match sense {
            Sense::Sight => Self::Sight,
            Sense::Hearing => Self::Hearing,
            Sense::Damage => Self::Damage,
            Sense::Touch => Self::Touch,
            Sense::Team => Self::Team,
            Sense::Prediction => Self::Prediction,
        }
    }
}

/// What one actor thinks of another.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attitude {
    /// Whatever their teams say.
    ByTeam,
    /// On the same side.
    Friendly,
    /// On no side.
    Neutral,
    /// An enemy.
    Hostile,
}

unsafe impl Choice for Attitude {
    const LAST: u32 = Self::Hostile as u32;
}

/// What one actor believes of another.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    /// Its feet.
    pub position: Vec3,
    /// In metres a second. Of the senses, only sight tells it.
    pub velocity: Vec3,
    /// Seconds since it was last sensed or glimpsed; infinite if it never was.
    pub age: f32,
    /// How far it has been noticed, from 0 to 1, for a detection meter.
    pub awareness: f32,
    /// Whether it is seen, or another sense told of it in this step.
    pub is_sensed: bool,
}

/// What one actor believes of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_belief(
    sim: Sim,
    actor: ActorId,
    other: ActorId,
    belief: *mut Belief,
    item_size: usize,
) -> Status {
    read(sim, |sim| {
        let out = Out::sized(belief, item_size, "belief")?;
        let (actor, other) = (find_actor(sim, actor)?, find_actor(sim, other)?.id());
        let belief = actor.belief(other).ok_or(SimError::UnknownActor(other))?;
        out.set(Belief {
            position: belief.position.into(),
            velocity: belief.velocity.into(),
            age: belief.age,
            awareness: sim.world().perception().awareness(actor.id(), other),
            is_sensed: belief.is_sensed,
        })
    })
}

/// Makes a noise, which listeners hear in the next step. `loudness` multiplies their range, so 1
/// is usual. One that nobody made is heard only by those who detect neutrals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_make_noise(
    sim: Sim,
    position: Vec3,
    loudness: f32,
    maker_or_none: ActorId,
    tag_or_null: *const c_char,
) -> Status {
    change(sim, |sim| {
        let (position, maker) = (
            position.finite("position")?,
            optional_actor(sim, maker_or_none)?,
        );
        let noise = maker.map_or(Noise::at(position), |maker| Noise::by_at(maker, position));
        let noise = optional_text(tag_or_null, "tag")?
            .into_iter()
            .fold(noise, Noise::tag);
        Ok(sim.make_noise(noise.loudness(finite(loudness, "loudness")?))?)
    })
}

/// Tells an actor's teammates within `range` metres where an enemy is, in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_tell_team(
    sim: Sim,
    actor: ActorId,
    enemy: ActorId,
    position: Vec3,
    range: f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let (enemy, position) = (find_actor(sim, enemy)?.id(), position.finite("position")?);
        Ok(sim.tell_team(Broadcast::new(id, enemy, position, finite(range, "range")?))?)
    })
}

/// Switches one of an actor's senses on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_sense_enabled(
    sim: Sim,
    actor: ActorId,
    sense: MaybeUninit<Sense>,
    is_enabled: bool,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let sense = choice(sense, "sense")?.into();
        Ok(match is_enabled {
            true => sim.enable_sense(id, sense),
            false => sim.disable_sense(id, sense),
        }?)
    })
}

/// Sets what one actor thinks of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_attitude(
    sim: Sim,
    actor: ActorId,
    other: ActorId,
    attitude: MaybeUninit<Attitude>,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let attitude = match choice(attitude, "attitude")? {
            Attitude::ByTeam => None,
            Attitude::Friendly => Some(perception::Attitude::Friendly),
            Attitude::Neutral => Some(perception::Attitude::Neutral),
            Attitude::Hostile => Some(perception::Attitude::Hostile),
        };
        Ok(sim.set_attitude(id, find_actor(sim, other)?.id(), attitude)?)
    })
}

/// Makes an actor forget one target, or else all.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_forget(sim: Sim, actor: ActorId, target_or_none: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.forget(id, optional_actor(sim, target_or_none)?)?)
    })
}

/// Sets the light on an actor: 0 in the dark, and 1 as usual. Null leaves it to the volumes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_light(
    sim: Sim,
    actor: ActorId,
    light_or_null: *const f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.set_light(id, optional(light_or_null))?)
    })
}

/// Sets how much an actor's camouflage slows its being noticed, from 0 to 1. Null leaves it to the
/// volumes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_camouflage(
    sim: Sim,
    actor: ActorId,
    camouflage_or_null: *const f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.set_camouflage(id, optional(camouflage_or_null))?)
    })
}

/// Adds a shadow, a light or a hiding place. It must set the light, the camouflage or both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_visibility_volume(
    sim: Sim,
    shape: Shape,
    is_for_crouched_only: bool,
    light_or_null: *const f32,
    camouflage_or_null: *const f32,
    volume: *mut VisibilityVolumeId,
) -> Status {
    change(sim, |sim| {
        let out = Out::new(volume, "volume")?;
        let mut volume = VisibilityVolume::light(shape.read()?, 1.0);
        (volume.light, volume.camouflage) = (optional(light_or_null), optional(camouflage_or_null));
        volume.crouched_only = is_for_crouched_only;
        out.set(sim.add_visibility_volume(volume)?.to_c())
    })
}

/// Removes a shadow, a light or a hiding place.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_visibility_volume(
    sim: Sim,
    volume: VisibilityVolumeId,
) -> Status {
    change(sim, |sim| {
        found(
            sim.remove_visibility_volume(Id::from_c(volume)).is_some(),
            "visibility volume",
        )
    })
}

/// Adds a thing, such as a dropped weapon, for those whose senses have its tag in `notices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_noticeable(
    sim: Sim,
    place: Place,
    tag: *const c_char,
    noticeable: *mut NoticeableId,
) -> Status {
    change(sim, |sim| {
        let (out, tag) = (Out::new(noticeable, "noticeable")?, text(tag, "tag")?);
        let thing = match place.read(sim)? {
            skirmish::Place::Point(point) => Noticeable::at(point, tag),
            skirmish::Place::Actor(actor) => Noticeable::on(actor, tag),
        };
        out.set(sim.add_noticeable(thing)?.to_c())
    })
}

/// Removes a noticeable thing.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_noticeable(sim: Sim, noticeable: NoticeableId) -> Status {
    change(sim, |sim| {
        found(
            sim.remove_noticeable(Id::from_c(noticeable)),
            "noticeable thing",
        )
    })
}
