//! Abilities, effects, tags and attributes, weapons and projectiles.

use std::ffi::c_char;

use skirmish::{SimError, gas_lite};

use super::{change_actor, find_actor, optional_actor, read};
use crate::arguments::{finite, optional, optional_text, text};
use crate::handles::Sim;
use crate::ids::{ActorId, Id};
use crate::results::{List, Out};
use crate::status::Status;
use crate::types::Vec3;

/// Where a weapon is, in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WeaponPose {
    /// One end.
    pub hilt: Vec3,
    /// The other.
    pub tip: Vec3,
}

/// A projectile in flight.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ProjectileState {
    /// Who launched it, and may since have gone.
    pub owner: ActorId,
    /// Its number, as in the events.
    pub number: u32,
    /// Its middle.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
}

/// Starts one of an actor's abilities, on a target if there is one. It is refused if the ability
/// cannot start now, and the last error then says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_try_activate(
    sim: Sim,
    actor: ActorId,
    ability: *const c_char,
    target_or_none: ActorId,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let ability = text(ability, "ability")?;
        match optional_actor(sim, target_or_none)? {
            Some(target) => sim.activate_on(id, ability, target)?,
            None => sim.activate(id, ability)?,
        };
        Ok(())
    })
}

/// Cancels an actor's running abilities that have a tag, or else all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_cancel_abilities(
    sim: Sim,
    actor: ActorId,
    tag_or_null: *const c_char,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let tag = optional_text(tag_or_null, "tag")?.map(|tag| sim.definitions().tag(tag));
        match tag.transpose()? {
            Some(tag) => sim.with_abilities(|system| system.cancel_by_tags(id, &[tag])),
            None => sim.with_abilities(|system| system.cancel_all(id)),
        };
        Ok(())
    })
}

/// Applies an effect to an actor at a level, from a source if there is one. With a tag, `number`
/// is what the effect reads as set by the caller. It is refused if the effect does not land, as on
/// one who is immune, and the last error then says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_try_apply_effect(
    sim: Sim,
    actor: ActorId,
    effect: *const c_char,
    level: f32,
    source_or_none: ActorId,
    tag_or_null: *const c_char,
    number: f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let (source, number) = (
            optional_actor(sim, source_or_none)?,
            finite(number, "number")?,
        );
        let mut spec = sim.effect(text(effect, "effect")?, source, finite(level, "level")?)?;
        if let Some(tag) = optional_text(tag_or_null, "tag")? {
            spec.set(sim.definitions().tag(tag)?, number);
        }
        sim.apply_effect(id, &spec)?;
        Ok(())
    })
}

/// Removes an actor's lasting effects that have a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_remove_effects(
    sim: Sim,
    actor: ActorId,
    tag: *const c_char,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let tag = sim.definitions().tag(text(tag, "tag")?)?;
        sim.with_abilities(|system| system.remove_effects_with_tags(id, &[tag]));
        Ok(())
    })
}

/// Sends an actor a gameplay event, which may trigger its abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_send_event(
    sim: Sim,
    actor: ActorId,
    tag: *const c_char,
    magnitude: f32,
    instigator_or_none: ActorId,
    target_or_none: ActorId,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let mut event = gas_lite::Event::new(sim.definitions().tag(text(tag, "tag")?)?);
        event.magnitude = finite(magnitude, "magnitude")?;
        event.instigator = optional_actor(sim, instigator_or_none)?;
        event.target = optional_actor(sim, target_or_none)?;
        Ok(sim.send_event(id, event)?)
    })
}

/// Adds one to an actor's count of a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_tag(
    sim: Sim,
    actor: ActorId,
    tag: *const c_char,
) -> Status {
    change_actor(
        sim,
        actor,
        |sim, id| Ok(sim.add_tag(id, text(tag, "tag")?)?),
    )
}

/// Takes one from an actor's count of a tag that was added, and says whether there was one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_remove_tag(
    sim: Sim,
    actor: ActorId,
    tag: *const c_char,
    had_tag: *mut bool,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Out::new(had_tag, "had_tag")?.set(sim.remove_tag(id, text(tag, "tag")?)?)
    })
}

/// Whether an actor has a tag, or one of the tag's descendants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_has_tag(
    sim: Sim,
    actor: ActorId,
    tag: *const c_char,
    has_tag: *mut bool,
) -> Status {
    read(sim, |sim| {
        let (actor, tag) = (
            find_actor(sim, actor)?,
            sim.definitions().tag(text(tag, "tag")?)?,
        );
        Out::new(has_tag, "has_tag")?.set(actor.has_tag(tag))
    })
}

/// The current value of an actor's attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_attribute(
    sim: Sim,
    actor: ActorId,
    name: *const c_char,
    value: *mut f32,
) -> Status {
    read(sim, |sim| {
        let actor = find_actor(sim, actor)?;
        let current = actor.attribute(sim.definitions().attribute(text(name, "name")?)?);
        Out::new(value, "value")?.set(current.ok_or(SimError::UnknownActor(actor.id()))?)
    })
}

/// Sets the base value of an actor's attribute, to which lasting effects are added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_attribute(
    sim: Sim,
    actor: ActorId,
    name: *const c_char,
    value: f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let attribute = sim.definitions().attribute(text(name, "name")?)?;
        let outcome = sim.with_abilities(|system| system.set_base(id, attribute, value));
        Ok(outcome.map_err(SimError::from)?)
    })
}

/// Says where an actor's weapon is, for a `Supplied` grip. Call it in each step; null goes back to
/// the montage's own keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_weapon(
    sim: Sim,
    actor: ActorId,
    pose_or_null: *const WeaponPose,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let ends = match optional(pose_or_null) {
            Some(pose) => Some([pose.hilt.finite("hilt")?, pose.tip.finite("tip")?]),
            None => None,
        };
        Ok(sim.set_weapon(id, ends)?)
    })
}

/// Says that the game's physics found a weapon touching a victim, and gives whether the attacker
/// has a weapon window open. Teams, blocks and the one hit for each swing still apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_report_hit(
    sim: Sim,
    attacker: ActorId,
    victim: ActorId,
    is_live: *mut bool,
) -> Status {
    change_actor(sim, attacker, |sim, attacker| {
        let victim = find_actor(sim, victim)?.id();
        Out::new(is_live, "is_live")?.set(sim.report_hit(attacker, victim))
    })
}

/// The projectiles in flight, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_projectiles(
    sim: Sim,
    projectiles: *mut ProjectileState,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        let list = List::sized(projectiles, capacity, item_size, count)?;
        list.fill(sim.world().projectiles().map(|projectile| ProjectileState {
            owner: projectile.owner.to_c(),
            number: projectile.number,
            position: projectile.position.into(),
            velocity: projectile.velocity.into(),
            radius: projectile.radius,
        }))
    })
}
