//! Lifts, ferries and ships.

use std::mem::MaybeUninit;

use skirmish::{Platform, PlatformRoute, Service};

use super::{change, read};
use crate::arguments::{Choice, Def, choice, finite, slice};
use crate::handles::{Scenery, Sim};
use crate::ids::{Id, PlatformId};
use crate::results::{List, Out};
use crate::scenery::copy_of_scenery;
use crate::status::{Result, Status, call, found};
use crate::threads::on_workers;
use crate::types::{Vec3, pose};

/// What makes a platform move.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlatformService {
    /// Like a lift, it goes to the stops at which it is called.
    OnCall,
    /// Like a ferry, it goes from the first waypoint to the last and back.
    BackAndForth,
    /// It goes on from the last waypoint to the first.
    Loop,
    /// The game moves it, and the waypoints are only its stops.
    Game,
}

unsafe impl Choice for PlatformService {
    const LAST: u32 = Self::Game as u32;
}

/// The settings of a platform.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PlatformDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// What makes it move. By default it is on call.
    pub service: MaybeUninit<PlatformService>,
    /// In metres a second. Default 2.
    pub speed: f32,
    /// The fastest that it turns, in degrees a second. Default 45.
    pub turn_rate_degrees: f32,
    /// The seconds that it waits after the last actor has stepped on or off. Default 1.5.
    pub wait: f32,
    /// How many may be on it at once. By default 0, for as many as have room.
    pub capacity: u16,
}

unsafe impl Def for PlatformDef {}

impl Default for PlatformDef {
    fn default() -> Self {
        let route = PlatformRoute::default();
        Self {
            size: size_of::<Self>() as u32,
            service: MaybeUninit::new(PlatformService::OnCall),
            speed: route.speed,
            turn_rate_degrees: route.turn_rate_degrees,
            wait: route.wait,
            capacity: 0,
        }
    }
}

/// A pose that a platform passes through.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PlatformWaypoint {
    /// The origin of the platform's own frame.
    pub position: Vec3,
    /// In radians, anticlockwise seen from above.
    pub yaw: f32,
    /// Whether it goes by without stopping.
    pub is_passed_through: bool,
}

impl PlatformWaypoint {
    fn read(&self) -> Result<skirmish::PlatformWaypoint> {
        let mut waypoint = skirmish::PlatformWaypoint::stop_at(self.position.finite("position")?);
        waypoint.stop = !self.is_passed_through;
        Ok(waypoint.yaw_degrees(finite(self.yaw, "yaw")?.to_degrees()))
    }
}

/// A platform as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PlatformState {
    /// Which.
    pub platform: PlatformId,
    /// The origin of its own frame.
    pub position: Vec3,
    /// In radians, anticlockwise seen from above.
    pub yaw: f32,
    /// The stop at which actors may step on and off, or -1.
    pub open_stop: i32,
    /// A bit for each stop at which it is wanted, the first stop's lowest.
    pub called_stops: u32,
    /// Whether someone is stepping on or off, so that it must not leave.
    pub is_held: bool,
}

/// Writes the default settings of a platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_platform_def(
    def: *mut PlatformDef,
    item_size: usize,
) -> Status {
    call(|| PlatformDef::default().write(def, item_size))
}

/// Bakes scenery, which is in the platform's own frame, and puts it at its first waypoint. Its
/// stops join the ground that they meet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_platform(
    sim: Sim,
    scenery: Scenery,
    waypoints: *const PlatformWaypoint,
    waypoint_count: usize,
    def_or_null: *const PlatformDef,
    platform: *mut PlatformId,
) -> Status {
    change(sim, |sim| {
        let (out, def) = (
            Out::new(platform, "platform")?,
            PlatformDef::read(def_or_null)?,
        );
        let waypoints = slice(waypoints, waypoint_count, "waypoints")?.iter();
        let waypoints = waypoints
            .map(PlatformWaypoint::read)
            .collect::<Result<Vec<_>>>()?;
        let mut route = PlatformRoute::new(waypoints);
        (route.speed, route.turn_rate_degrees, route.wait) =
            (def.speed, def.turn_rate_degrees, def.wait);
        route.service = match choice(def.service, "service")? {
            PlatformService::OnCall => Service::OnCall,
            PlatformService::BackAndForth => Service::BackAndForth,
            PlatformService::Loop => Service::Loop,
            PlatformService::Game => Service::Game,
        };
        let mut platform = Platform::new(copy_of_scenery(scenery)?, route);
        platform.capacity = Some(def.capacity).filter(|&capacity| capacity > 0);
        out.set(on_workers(|| sim.add_platform(platform))?.to_c())
    })
}

/// Says where a platform that the game moves is in the next step. Actors step on and off while it
/// rests within 15 cm of a stop.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_move_platform(
    sim: Sim,
    platform: PlatformId,
    position: Vec3,
    yaw: f32,
) -> Status {
    change(sim, |sim| {
        Ok(sim.move_platform(Id::from_c(platform), pose(position, yaw)?)?)
    })
}

/// Takes a platform out of the level. Its riders walk to the nearest ground.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_platform(sim: Sim, platform: PlatformId) -> Status {
    change(sim, |sim| {
        found(sim.remove_platform(Id::from_c(platform)), "platform")
    })
}

/// Every platform, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_platforms(
    sim: Sim,
    platforms: *mut PlatformState,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        let list = List::sized(platforms, capacity, item_size, count)?;
        list.fill(sim.world().platforms().map(|platform| {
            PlatformState {
                platform: platform.id().to_c(),
                position: platform.pose().position.into(),
                yaw: platform.pose().yaw,
                open_stop: platform.open_stop().map_or(-1, i32::from),
                called_stops: platform
                    .calls()
                    .fold(0, |stops, call| stops | 1 << call.stop),
                is_held: platform.calls().any(|call| call.is_crossing),
            }
        }))
    })
}
