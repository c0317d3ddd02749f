//! A crowd without a simulation.

use std::mem::MaybeUninit;

use skirmish::Fault;
use skirmish::adapters::crowd_navmesh::{NavSurface, link_of};
use skirmish::crowd::{self, AgentSettings, AgentView, MoveRequest, OpenGround};
use skirmish::navmesh::NavMesh;

use crate::arguments::{Choice, Def, choice, finite, slice};
use crate::handles::{Crowd, Navmesh, Object};
use crate::ids::{AgentId, Id, LinkId};
use crate::results::{List, Out};
use crate::status::{Result, Status, call, each, found};
use crate::threads::on_workers;
use crate::types::{MoveStatus, Vec3};

pub(crate) struct CrowdData {
    pub crowd: crowd::Crowd,
    /// Fixed, since agents notice changes to a mesh but not one that is swapped for another.
    navmesh: Navmesh,
    /// The length of the last step.
    pub dt: f32,
}

impl Object for CrowdData {
    const KIND: &str = "crowd";
}

fn read(crowd: Crowd, reader: impl FnOnce(&crowd::Crowd) -> Result) -> Status {
    call(|| CrowdData::read(crowd, |data| reader(&data.crowd)))
}

fn change(crowd: Crowd, changer: impl FnOnce(&mut crowd::Crowd) -> Result) -> Status {
    call(|| CrowdData::change(crowd, |data| changer(&mut data.crowd)))
}

/// Who moves an agent.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentControl {
    /// The crowd steers and moves it.
    Crowd,
    /// The crowd steers it. The game applies its wanted velocity, and sets its pose.
    Steered,
    /// The game alone, as for a player. Others avoid it and cannot push it.
    Game,
}

unsafe impl Choice for AgentControl {
    const LAST: u32 = Self::Game as u32;
}

/// The body and steering of an agent.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AgentDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// Of its capsule. Default 0.5.
    pub radius: f32,
    /// Of its capsule. Default 2.
    pub height: f32,
    /// In metres a second. Default 3.5.
    pub max_speed: f32,
    /// In metres a second squared. Default 8.
    pub acceleration: f32,
    /// Who moves it. By default the crowd.
    pub control: MaybeUninit<AgentControl>,
    /// The game's own, such as the id of an entity.
    pub user_data: u64,
    /// Of two moving agents, the one with the lower priority gives way. Default 0.
    pub priority: u8,
}

unsafe impl Def for AgentDef {}

impl Default for AgentDef {
    fn default() -> Self {
        let settings = AgentSettings::default();
        Self {
            size: size_of::<Self>() as u32,
            radius: settings.radius,
            height: settings.height,
            max_speed: settings.max_speed,
            acceleration: settings.acceleration,
            control: MaybeUninit::new(AgentControl::Crowd),
            user_data: settings.user_data,
            priority: settings.priority,
        }
    }
}

impl AgentDef {
    unsafe fn settings(self) -> Result<AgentSettings> {
        let mut settings = AgentSettings::new(self.radius, self.height, self.max_speed);
        settings.acceleration = self.acceleration;
        settings.user_data = self.user_data;
        settings.priority = self.priority;
        settings.control = match choice(self.control, "control")? {
            AgentControl::Crowd => crowd::Control::Crowd,
            AgentControl::Steered => crowd::Control::Steered,
            AgentControl::Game => crowd::Control::Game,
        };
        Ok(settings)
    }
}

/// Where the game has moved an agent.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AgentPose {
    /// Which.
    pub agent: AgentId,
    /// Its feet.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
}

/// An agent as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AgentState {
    /// Which.
    pub agent: AgentId,
    /// As it was added with.
    pub user_data: u64,
    /// The link that it is on, or 0.
    pub link: LinkId,
    /// Its feet.
    pub position: Vec3,
    /// How it moved in the last step.
    pub velocity: Vec3,
    /// What the game should apply to a steered agent for the length of the last step.
    pub wanted_velocity: Vec3,
    /// What it is doing, or why it does not move.
    pub status: MoveStatus,
}

impl From<AgentView<'_>> for AgentState {
    fn from(agent: AgentView<'_>) -> Self {
        Self {
            agent: agent.id().to_c(),
            user_data: agent.settings().user_data,
            link: agent.crossing().map(link_of).to_c(),
            position: agent.position().into(),
            velocity: agent.velocity().into(),
            wanted_velocity: agent.wanted_velocity().into(),
            status: agent.status().into(),
        }
    }
}

/// What happened to an agent.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentEventKind {
    /// A kind that has no name here.
    Other,
    /// It came to its goal.
    Arrived,
    /// It stopped next to others who fill its goal.
    Gathered,
    /// It came to the end of a route that stops short of the goal.
    PartialRouteEnded,
    /// There is no route, and it has stopped trying.
    NoRoute,
    /// It has made no headway for a while.
    Blocked,
    /// It got a new route to the same goal.
    Replanned,
    /// It came to the start of a link.
    LinkReached,
    /// It came to the end of a link.
    LinkFinished,
}

/// Something that happened in a crowd's step.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AgentEvent {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: AgentEventKind,
}

impl From<&crowd::Event> for AgentEvent {
    fn from(event: &crowd::Event) -> Self {
        let kind = match event.kind {
            crowd::EventKind::Arrived => AgentEventKind::Arrived,
            crowd::EventKind::Gathered => AgentEventKind::Gathered,
            crowd::EventKind::PartialRouteEnded => AgentEventKind::PartialRouteEnded,
            crowd::EventKind::NoRoute => AgentEventKind::NoRoute,
            crowd::EventKind::Blocked => AgentEventKind::Blocked,
            crowd::EventKind::Replanned => AgentEventKind::Replanned,
            crowd::EventKind::LinkReached(_) => AgentEventKind::LinkReached,
            crowd::EventKind::LinkFinished => AgentEventKind::LinkFinished,
            _ => AgentEventKind::Other,
        };
        let agent = event.agent.to_c();
        Self { agent, kind }
    }
}

/// Writes the default settings of an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_agent_def(
    def: *mut AgentDef,
    item_size: usize,
) -> Status {
    call(|| AgentDef::default().write(def, item_size))
}

/// Makes an empty crowd on a navmesh, or else on an endless plane. Each step reads the navmesh,
/// so keep that for as long as the crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_crowd_create(
    navmesh_or_none: Navmesh,
    crowd: *mut Crowd,
) -> Status {
    call(|| {
        let out = Out::new(crowd, "crowd")?;
        if navmesh_or_none != 0 {
            NavMesh::read(navmesh_or_none, |_| Ok(()))?;
        }
        let data = CrowdData {
            crowd: crowd::Crowd::default(),
            navmesh: navmesh_or_none,
            dt: 0.0,
        };
        out.set(data.into_handle())
    })
}

/// Adds an idle agent with its feet at `position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_crowd_add(
    crowd: Crowd,
    position: Vec3,
    def_or_null: *const AgentDef,
    agent: *mut AgentId,
) -> Status {
    change(crowd, |crowd| {
        let (out, settings) = (
            Out::new(agent, "agent")?,
            AgentDef::read(def_or_null)?.settings()?,
        );
        out.set(crowd.add(position.finite("position")?, settings)?.to_c())
    })
}

/// Removes an agent.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_remove(crowd: Crowd, agent: AgentId) -> Status {
    change(crowd, |crowd| {
        found(crowd.remove(Id::from_c(agent)).is_some(), "agent")
    })
}

/// Sends an agent to within `radius` metres of a goal, in place of any earlier one.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_move_to(
    crowd: Crowd,
    agent: AgentId,
    goal: Vec3,
    radius: f32,
) -> Status {
    change(crowd, |crowd| {
        let request = MoveRequest::to(goal.finite("goal")?).within(finite(radius, "radius")?);
        Ok(crowd.move_to(Id::from_c(agent), request)?)
    })
}

/// Moves an agent's goal. This is cheap enough for every tick of a chase.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_update_goal(crowd: Crowd, agent: AgentId, goal: Vec3) -> Status {
    change(crowd, |crowd| {
        Ok(crowd.update_goal(Id::from_c(agent), goal.finite("goal")?)?)
    })
}

/// Drops an agent's goal, so that it brakes and idles.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_stop(crowd: Crowd, agent: AgentId) -> Status {
    change(crowd, |crowd| Ok(crowd.stop(Id::from_c(agent))?))
}

/// Changes an agent's top speed, in metres a second.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_set_max_speed(
    crowd: Crowd,
    agent: AgentId,
    max_speed: f32,
) -> Status {
    change(crowd, |crowd| {
        Ok(crowd.set_max_speed(Id::from_c(agent), max_speed)?)
    })
}

/// Puts an agent somewhere else, at rest. It keeps its goal and plans again.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_teleport(crowd: Crowd, agent: AgentId, position: Vec3) -> Status {
    change(crowd, |crowd| {
        Ok(crowd.teleport(Id::from_c(agent), position.finite("position")?)?)
    })
}

/// Says where the game has moved bodies. A bad pose does not keep the others from being set, and
/// the error is that of the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_crowd_set_poses(
    crowd: Crowd,
    poses: *const AgentPose,
    pose_count: usize,
) -> Status {
    change(crowd, |crowd| {
        each(slice(poses, pose_count, "poses")?, "poses", |pose| {
            let (position, velocity) = (
                pose.position.finite("position")?,
                pose.velocity.finite("velocity")?,
            );
            Ok(crowd.set_pose(Id::from_c(pose.agent), position, velocity)?)
        })
    })
}

/// Advances everyone by `dt` seconds, from 0.0001 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_crowd_step(crowd: Crowd, dt: f32) -> Status {
    call(|| {
        if !(1e-4..=1.0).contains(&dt) {
            return Err(
                Fault::new(format_args!("`dt` is {dt}, but must be from 0.0001 to 1")).into(),
            );
        }
        CrowdData::change(crowd, |data| {
            let crowd = &mut data.crowd;
            match data.navmesh {
                0 => on_workers(|| _ = crowd.step(&OpenGround, dt)),
                navmesh => NavMesh::read(navmesh, |mesh| {
                    on_workers(|| _ = crowd.step(&NavSurface::single(mesh), dt));
                    Ok(())
                })?,
            }
            data.dt = dt;
            Ok(())
        })
    })
}

/// Every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_crowd_agents(
    crowd: Crowd,
    agents: *mut AgentState,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(crowd, |crowd| {
        List::sized(agents, capacity, item_size, count)?.fill(crowd.agents().map(AgentState::from))
    })
}

/// What happened in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_crowd_events(
    crowd: Crowd,
    events: *mut AgentEvent,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(crowd, |crowd| {
        List::sized(events, capacity, item_size, count)?
            .fill(crowd.events().iter().map(AgentEvent::from))
    })
}
