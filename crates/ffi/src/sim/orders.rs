//! The game's orders to bodies and brains.

use std::ffi::c_char;

use skirmish::Move;
use skirmish::bt_core::Restart;

use super::{HostSim, change, change_actor, optional_actor, read_actor};
use crate::arguments::{Def, finite, optional, optional_text, text};
use crate::handles::Sim;
use crate::ids::{ActorId, ControllerId, Id, TicketId};
use crate::results::{List, Out};
use crate::status::{Result, Status, call, found};
use crate::types::{Vec3, unless_zero};

/// An actor wherever it is, or else a point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// The actor, or 0.
    pub actor: ActorId,
    /// The point, if there is no actor.
    pub point: Vec3,
}

impl Place {
    pub(super) fn read(self, sim: &HostSim) -> Result<skirmish::Place> {
        let point = self.point.finite("point")?;
        Ok(optional_actor(sim, self.actor)?.map_or(point.into(), Into::into))
    }
}

/// How to walk to a place.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MoveDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// How near is near enough, besides the bodies' radii. Default 0.05.
    pub radius: f32,
    /// The top speed in metres a second. By default 0, for the archetype's.
    pub speed: f32,
    /// Whether it walks as near as it can to a goal that cannot be reached. Default true.
    pub accepts_partial: bool,
    /// Whether it walks in a straight line, with no route. Default false.
    pub is_straight: bool,
    /// Whether it faces the goal and not the way that it walks. Default false.
    pub strafes: bool,
    /// Whether it gives way to every other walker. Default false.
    pub yields: bool,
}

unsafe impl Def for MoveDef {}

impl Default for MoveDef {
    fn default() -> Self {
        let walk = Move::to(skirmish::glam::Vec3::ZERO);
        Self {
            size: size_of::<Self>() as u32,
            radius: walk.radius,
            speed: 0.0,
            accepts_partial: walk.partial,
            is_straight: walk.straight,
            strafes: walk.strafe,
            yields: walk.yields,
        }
    }
}

/// Writes the default settings of a move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_move_def(def: *mut MoveDef, item_size: usize) -> Status {
    call(|| MoveDef::default().write(def, item_size))
}

/// Sends an actor somewhere, in place of any other move. An event with the ticket tells how it
/// went. Pause the actor's brain if its tree moves it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_order_move(
    sim: Sim,
    actor: ActorId,
    goal: Place,
    def_or_null: *const MoveDef,
    ticket: *mut TicketId,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let (out, def) = (Out::new(ticket, "ticket")?, MoveDef::read(def_or_null)?);
        let mut walk = Move::to(goal.read(sim)?).within(finite(def.radius, "radius")?);
        walk.speed = unless_zero(def.speed, "speed")?;
        (walk.partial, walk.straight) = (def.accepts_partial, def.is_straight);
        (walk.strafe, walk.yields) = (def.strafes, def.yields);
        out.set(sim.order_move(id, walk)?.to_c())
    })
}

/// Ends an actor's move, whoever asked for it.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_stop_move(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| {
        sim.stop_move(id);
        Ok(())
    })
}

/// The turns ahead of an actor and the end of its route; none unless it is on its way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_route(
    sim: Sim,
    actor: ActorId,
    points: *mut Vec3,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read_actor(sim, actor, |actor| {
        let route = actor.agent().into_iter().flat_map(|agent| agent.route());
        List::new(points, capacity, count)?.fill(route.map(|waypoint| waypoint.position.into()))
    })
}

/// Turns an actor towards a place, unless its tree has a focus too. Null ends that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_focus(
    sim: Sim,
    actor: ActorId,
    place_or_null: *const Place,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let place = optional(place_or_null)
            .map(|place| place.read(sim))
            .transpose()?;
        Ok(sim.set_focus(id, place)?)
    })
}

/// Makes an actor crouch, or lets it stand.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_crouched(sim: Sim, actor: ActorId, is_crouched: bool) -> Status {
    change_actor(sim, actor, |sim, id| Ok(sim.set_crouched(id, is_crouched)?))
}

/// Pushes an actor by `way` over `seconds`, sliding along the edges of its navmesh.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_knock_back(
    sim: Sim,
    actor: ActorId,
    way: Vec3,
    seconds: f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.knock_back(id, way.finite("way")?, seconds)?)
    })
}

/// Pushes an actor regardless of the navmesh, as off a ledge. It adds no gravity.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_throw(sim: Sim, actor: ActorId, way: Vec3, seconds: f32) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.throw(id, way.finite("way")?, seconds)?)
    })
}

/// Says that the game has carried an actor over its link.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_finish_link(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| Ok(sim.finish_link(id)?))
}

/// Pauses an actor's tree where it is, or lets it go on.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_brain_paused(
    sim: Sim,
    actor: ActorId,
    is_paused: bool,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let brain = sim.brain_mut(id)?;
        match is_paused {
            true => brain.pause(),
            false => brain.resume(),
        }
        Ok(())
    })
}

/// Aborts what an actor's tree is doing, and starts it afresh.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_restart_brain(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| {
        sim.brain_mut(id)?.restart(Restart::Full);
        Ok(())
    })
}

/// Puts a tree in a slot of `RunBehaviorDynamic`. Null empties the slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_subtree(
    sim: Sim,
    actor: ActorId,
    slot: *const c_char,
    tree_or_null: *const c_char,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.set_subtree(
            id,
            text(slot, "slot")?,
            optional_text(tree_or_null, "tree")?,
        )?)
    })
}

/// Adds a controller with the tree, blackboard and senses of an archetype, and no actor yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_controller(
    sim: Sim,
    archetype: *const c_char,
    controller: *mut ControllerId,
) -> Status {
    change(sim, |sim| {
        let out = Out::new(controller, "controller")?;
        out.set(sim.add_controller(text(archetype, "archetype")?)?.to_c())
    })
}

/// Removes a controller, which lets go of its actor.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_controller(sim: Sim, controller: ControllerId) -> Status {
    change(sim, |sim| {
        found(sim.remove_controller(Id::from_c(controller)), "controller")
    })
}

/// Has a controller take over an actor, once each has let go of any other.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_possess(
    sim: Sim,
    controller: ControllerId,
    actor: ActorId,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.possess(Id::from_c(controller), id)?)
    })
}

/// Separates an actor from its controller, and gives that, or 0 if it had none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_release(
    sim: Sim,
    actor: ActorId,
    controller: *mut ControllerId,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Out::new(controller, "controller")?.set(sim.release(id).to_c())
    })
}
