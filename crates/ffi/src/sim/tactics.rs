//! Smart objects and squads.

use std::ffi::c_char;

use skirmish::smart_objects::SlotState;

use super::{HostSim, change, change_actor, read};
use crate::arguments::text;
use crate::handles::Sim;
use crate::ids::{ActorId, Id, ObjectId, SquadId};
use crate::results::{List, Out, intern};
use crate::status::{Result, Status, found, stale};
use crate::types::{Vec3, pose};

/// A place at a smart object, as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ObjectSlot {
    /// Its object.
    pub smart_object: ObjectId,
    /// Who has claimed it or is using it, or 0.
    pub user: ActorId,
    /// The name of its object's definition.
    pub name: *const c_char,
    /// Its place in that definition.
    pub index: u32,
    /// The feet of whoever uses it.
    pub position: Vec3,
    /// The yaw of whoever uses it.
    pub yaw: f32,
    /// Whether its user has taken the pose.
    pub is_occupied: bool,
    /// Whether its object can be used.
    pub is_enabled: bool,
}

fn find_object(sim: &HostSim, id: ObjectId) -> Result<skirmish::smart_objects::ObjectId> {
    let object = sim.world().object(Id::from_c(id));
    Ok(object.ok_or_else(|| stale("smart object"))?.id)
}

fn find_squad(sim: &HostSim, id: SquadId) -> Result<skirmish::SquadView<'_>> {
    sim.world()
        .squad(Id::from_c(id))
        .ok_or_else(|| stale("squad"))
}

/// Places a smart object of the definition with this name. It has no shape of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_object(
    sim: Sim,
    name: *const c_char,
    position: Vec3,
    yaw: f32,
    smart_object: *mut ObjectId,
) -> Status {
    change(sim, |sim| {
        let out = Out::new(smart_object, "smart_object")?;
        out.set(
            sim.add_object(text(name, "name")?, pose(position, yaw)?)?
                .to_c(),
        )
    })
}

/// Moves a smart object. Its occupants go with it, unless it jumps by several metres.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_move_object(
    sim: Sim,
    smart_object: ObjectId,
    position: Vec3,
    yaw: f32,
) -> Status {
    change(sim, |sim| {
        Ok(sim.move_object(find_object(sim, smart_object)?, pose(position, yaw)?)?)
    })
}

/// Takes a smart object out of use, which interrupts its users, or puts it back.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_object_enabled(
    sim: Sim,
    smart_object: ObjectId,
    is_enabled: bool,
) -> Status {
    change(sim, |sim| {
        Ok(sim.set_object_enabled(find_object(sim, smart_object)?, is_enabled)?)
    })
}

/// Removes a smart object, which interrupts its users.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_object(sim: Sim, smart_object: ObjectId) -> Status {
    change(sim, |sim| {
        found(sim.remove_object(Id::from_c(smart_object)), "smart object")
    })
}

/// The slots of every smart object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_slots(
    sim: Sim,
    slots: *mut ObjectSlot,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        let list = List::sized(slots, capacity, item_size, count)?;
        list.fill(sim.world().slots().map(|slot| ObjectSlot {
            smart_object: slot.id().object.to_c(),
            user: match slot.state() {
                SlotState::Claimed(user) | SlotState::Occupied(user) => user.to_c(),
                _ => 0,
            },
            name: intern(slot.name()),
            index: slot.id().index,
            position: slot.pose().position.into(),
            yaw: slot.pose().yaw,
            is_occupied: matches!(slot.state(), SlotState::Occupied(_)),
            is_enabled: slot.is_enabled(),
        }))
    })
}

/// Starts a squad of the definition with this name. Its leader, who may be a player, leaves any
/// other. The definition's `members` get squads without this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_squad(
    sim: Sim,
    name: *const c_char,
    leader: ActorId,
    squad: *mut SquadId,
) -> Status {
    change_actor(sim, leader, |sim, leader| {
        Out::new(squad, "squad")?.set(sim.add_squad(text(name, "name")?, leader)?.to_c())
    })
}

/// Moves an actor to the lowest rank of a squad.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_join_squad(sim: Sim, actor: ActorId, squad: SquadId) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.join_squad(id, find_squad(sim, squad)?.id())?)
    })
}

/// Takes an actor out of its squad, if it is in one.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_leave_squad(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| {
        sim.leave_squad(id);
        Ok(())
    })
}

/// Makes an actor the leader of its squad.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_promote(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| Ok(sim.promote(id)?))
}

/// The members of a squad, its leader first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_squad_members(
    sim: Sim,
    squad: SquadId,
    members: *mut ActorId,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        List::new(members, capacity, count)?.fill(find_squad(sim, squad)?.members().map(Id::to_c))
    })
}
