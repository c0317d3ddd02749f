//! What the game's animation system needs, and montages that the game plays.

use std::ffi::c_char;

use skirmish::motion_warp::{Play, Pose, Target};

use super::orders::Place;
use super::{change_actor, read_actor};
use crate::arguments::{optional, optional_text, text};
use crate::handles::Sim;
use crate::ids::ActorId;
use crate::results::{List, Out, intern};
use crate::status::Status;

/// How an actor moves, for an animation graph.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Locomotion {
    /// In metres a second.
    pub ground_speed: f32,
    /// The angle between its facing and its travel, in radians; positive is to its right.
    pub direction: f32,
    /// Whether it is speeding up, slowing or turning.
    pub has_acceleration: bool,
    /// Whether it faces a focus and not the way that it walks.
    pub is_strafing: bool,
}

/// A clip to show. Play a montage in place: its root motion is already in the actor's pose.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimationLayer {
    /// The name of a clip of the blend space, or of a montage.
    pub name: *const c_char,
    /// A montage's seconds into its clip.
    pub time: f32,
    /// From 0 to 1. Those of the blend space sum to 1.
    pub weight: f32,
    /// Whether it is a montage.
    pub is_montage: bool,
}

/// How an actor moves, for an animation graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_locomotion(
    sim: Sim,
    actor: ActorId,
    locomotion: *mut Locomotion,
    item_size: usize,
) -> Status {
    read_actor(sim, actor, |actor| {
        let animation = actor.animation();
        Out::sized(locomotion, item_size, "locomotion")?.set(Locomotion {
            ground_speed: animation.locomotion.ground_speed,
            direction: animation.locomotion.direction,
            has_acceleration: animation.locomotion.has_acceleration,
            is_strafing: animation.is_strafing,
        })
    })
}

/// An actor's clips from the bottom up: its blend space, the montages that are fading, and the
/// one that is playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_animation_layers(
    sim: Sim,
    actor: ActorId,
    layers: *mut AnimationLayer,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read_actor(sim, actor, |actor| {
        let animation = actor.animation();
        let layer = |name, time, weight, is_montage| AnimationLayer {
            name: intern(name),
            time,
            weight,
            is_montage,
        };
        let clips = animation
            .clips
            .iter()
            .map(|&(name, weight)| layer(name, 0.0, weight, false));
        let montages = animation.fading.iter().chain(&animation.montage);
        let montages =
            montages.map(|montage| layer(montage.name, montage.time, montage.weight, true));
        List::sized(layers, capacity, item_size, count)?.fill(clips.chain(montages))
    })
}

/// Plays a montage, from a section or else its start, in place of any that is playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_play_montage(
    sim: Sim,
    actor: ActorId,
    montage: *const c_char,
    section_or_null: *const c_char,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let section = optional_text(section_or_null, "section")?;
        let play = section
            .into_iter()
            .fold(Play::default(), Play::from_section);
        Ok(sim.play_montage(id, text(montage, "montage")?, play)?)
    })
}

/// Stops an actor's montage, whoever asked for it.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_stop_montage(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| {
        sim.stop_montage(id);
        Ok(())
    })
}

/// Gives an actor's montages a place to warp to, under a name that they use. Null removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_warp_target(
    sim: Sim,
    actor: ActorId,
    name: *const c_char,
    place_or_null: *const Place,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let name = sim.definitions().warp_target(text(name, "name")?)?;
        let place = optional(place_or_null)
            .map(|place| place.read(sim))
            .transpose()?;
        let player = sim.player_mut(id)?;
        match place {
            Some(skirmish::Place::Point(point)) => {
                player.set_target(name, Target::Location(point))?
            }
            Some(skirmish::Place::Actor(object)) => {
                let offset = Pose::default();
                player.set_target(name, Target::Follow { object, offset })?;
            }
            None => _ = player.remove_target(name),
        }
        Ok(())
    })
}
