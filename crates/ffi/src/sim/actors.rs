//! Adding actors, and their poses and states.

use std::ffi::c_char;

use skirmish::{ActorView, Spawn};

use super::{change, change_actor, find_actor, read, read_actor};
use crate::arguments::{Def, finite, slice, text};
use crate::handles::Sim;
use crate::ids::{ActorId, ControllerId, Id, PlatformId, SquadId};
use crate::results::{List, Out, intern};
use crate::status::{Status, call, each, found};
use crate::types::{MoveStatus, Vec3, finite_points, pose};

/// What an actor starts with, besides its archetype and its place.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SpawnDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// In radians, anticlockwise seen from above. Default 0, which faces -Z.
    pub yaw: f32,
    /// From 0 to 254, or 255 for no team. By default -1, for the archetype's.
    pub team: i32,
}

unsafe impl Def for SpawnDef {}

impl Default for SpawnDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            yaw: 0.0,
            team: -1,
        }
    }
}

/// Where an actor is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ActorPose {
    /// Which.
    pub actor: ActorId,
    /// Its feet.
    pub position: Vec3,
    /// In radians, anticlockwise seen from above; 0 faces -Z.
    pub yaw: f32,
    /// In metres a second.
    pub velocity: Vec3,
}

/// An actor as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ActorState {
    /// Which.
    pub actor: ActorId,
    /// The controller that possesses it, or 0.
    pub controller: ControllerId,
    /// The squad that it is in, or 0.
    pub squad: SquadId,
    /// The platform that it is on, or 0.
    pub platform: PlatformId,
    /// The name of its archetype.
    pub archetype: *const c_char,
    /// The name of its role in its squad, or an empty one.
    pub role: *const c_char,
    /// How many were spawned before it. Messages and the debugger show this number.
    pub number: u32,
    /// Its feet.
    pub position: Vec3,
    /// In radians, anticlockwise seen from above; 0 faces -Z.
    pub yaw: f32,
    /// In metres a second.
    pub velocity: Vec3,
    /// How Skirmish would move it in the latest step, for a game that moves the body itself.
    pub wanted_velocity: Vec3,
    /// The yaw that it would have at the end of that step.
    pub wanted_yaw: f32,
    /// How the ground under it moved. Neither of the other velocities includes this.
    pub platform_velocity: Vec3,
    /// Of its capsule.
    pub radius: f32,
    /// Of its capsule, which is lower while it crouches.
    pub height: f32,
    /// Its health, or 0 if the definitions have no such attribute.
    pub health: f32,
    /// What its navigation is doing, or why it does not move.
    pub status: MoveStatus,
    /// Its team, or 255 for none.
    pub team: u8,
    /// Whether it is neither dead nor disabled.
    pub is_alive: bool,
    /// Whether it is in play.
    pub is_enabled: bool,
    /// Whether it crouches.
    pub is_crouched: bool,
    /// Whether a montage or a knock-back decides what it wants, and not steering.
    pub is_driven: bool,
}

impl From<ActorView<'_>> for ActorState {
    fn from(actor: ActorView<'_>) -> Self {
        let wanted = actor.wanted();
        Self {
            actor: actor.id().to_c(),
            controller: actor.controller().to_c(),
            squad: actor.squad().map(|squad| squad.id()).to_c(),
            platform: actor.platform().to_c(),
            archetype: intern(actor.archetype_name()),
            role: actor.role_name().map_or(c"".as_ptr(), intern),
            number: actor.id().number(),
            position: actor.position().into(),
            yaw: actor.pose().yaw,
            velocity: actor.velocity().into(),
            wanted_velocity: wanted.velocity.into(),
            wanted_yaw: wanted.yaw,
            platform_velocity: actor.platform_velocity().into(),
            radius: actor.radius(),
            height: actor.height(),
            health: actor.health().unwrap_or_default(),
            status: actor
                .status()
                .map_or(MoveStatus::Inactive, MoveStatus::from),
            team: actor.team(),
            is_alive: actor.is_alive(),
            is_enabled: actor.is_enabled(),
            is_crouched: actor.is_crouched(),
            is_driven: wanted.is_driven,
        }
    }
}

/// Writes the defaults of a spawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_spawn_def(
    def: *mut SpawnDef,
    item_size: usize,
) -> Status {
    call(|| SpawnDef::default().write(def, item_size))
}

/// Adds an actor with its feet at `position`, and a controller if its archetype has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_spawn(
    sim: Sim,
    archetype: *const c_char,
    position: Vec3,
    def_or_null: *const SpawnDef,
    actor: *mut ActorId,
) -> Status {
    change(sim, |sim| {
        let (out, def) = (Out::new(actor, "actor")?, SpawnDef::read(def_or_null)?);
        let mut spawn = Spawn::new(text(archetype, "archetype")?, position.finite("position")?);
        let team = (def.team != -1).then(|| u8::try_from(def.team)).transpose();
        let no_team = |_| {
            Status::Invalid.because(format_args!(
                "`team` is {}, but must be from -1 to 255",
                def.team
            ))
        };
        spawn.team = team.map_err(no_team)?;
        out.set(sim.spawn(spawn.yaw(def.yaw))?.to_c())
    })
}

/// Removes an actor, and the controller that possesses it.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_despawn(sim: Sim, actor: ActorId) -> Status {
    change_actor(sim, actor, |sim, id| found(sim.despawn(id), "actor"))
}

/// The pose of every actor, living or dead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_poses(
    sim: Sim,
    poses: *mut ActorPose,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        List::new(poses, capacity, count)?.fill(sim.world().actors().map(|actor| ActorPose {
            actor: actor.id().to_c(),
            position: actor.position().into(),
            yaw: actor.pose().yaw,
            velocity: actor.velocity().into(),
        }))
    })
}

/// Says where the game has moved bodies. They keep their routes. A bad pose does not keep the
/// others from being set, and the error is that of the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_poses(
    sim: Sim,
    poses: *const ActorPose,
    pose_count: usize,
) -> Status {
    change(sim, |sim| {
        each(slice(poses, pose_count, "poses")?, "poses", |given| {
            let (id, velocity) = (
                find_actor(sim, given.actor)?.id(),
                given.velocity.finite("velocity")?,
            );
            Ok(sim.set_pose(id, pose(given.position, given.yaw)?, velocity)?)
        })
    })
}

/// Says where the game has moved one body, such as the player's.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_pose(
    sim: Sim,
    actor: ActorId,
    position: Vec3,
    yaw: f32,
    velocity: Vec3,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.set_pose(id, pose(position, yaw)?, velocity.finite("velocity")?)?)
    })
}

/// The state of one actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_actor(
    sim: Sim,
    actor: ActorId,
    state: *mut ActorState,
    item_size: usize,
) -> Status {
    read_actor(sim, actor, |actor| {
        Out::sized(state, item_size, "state")?.set(actor.into())
    })
}

/// The state of every actor, living or dead, in the order of the poses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_actors(
    sim: Sim,
    states: *mut ActorState,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        List::sized(states, capacity, item_size, count)?
            .fill(sim.world().actors().map(ActorState::from))
    })
}

/// The living actors whose feet are within `radius` of `center`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_actors_near(
    sim: Sim,
    center: Vec3,
    radius: f32,
    actors: *mut ActorId,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        let near = sim
            .world()
            .actors_near(center.finite("center")?, finite(radius, "radius")?);
        List::new(actors, capacity, count)?.fill(near.into_iter().map(Id::to_c))
    })
}

/// Puts an actor somewhere else, at rest. It keeps its move and plans again.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_teleport(
    sim: Sim,
    actor: ActorId,
    position: Vec3,
    yaw: f32,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.teleport(id, pose(position, yaw)?)?)
    })
}

/// Takes a living actor out of play, or brings it back.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_enabled(sim: Sim, actor: ActorId, is_enabled: bool) -> Status {
    change_actor(sim, actor, |sim, id| Ok(sim.set_enabled(id, is_enabled)?))
}

/// Moves an actor to another team, or with 255 to none.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_team(sim: Sim, actor: ActorId, team: u8) -> Status {
    change_actor(sim, actor, |sim, id| Ok(sim.set_team(id, team)?))
}

/// Gives an actor the points that `NextWaypoint` hands out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_patrol(
    sim: Sim,
    actor: ActorId,
    points: *const Vec3,
    point_count: usize,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        Ok(sim.set_patrol(id, &finite_points(points, point_count, "points")?)?)
    })
}
