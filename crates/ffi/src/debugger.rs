//! The debugger: its recordings, and its overlays as lines.

use std::ffi::c_char;

use skirmish::navmesh::NavMesh;
use skirmish_replay::{self as replay, Terrain, draw_actor, draw_sim};

use crate::arguments::text;
use crate::crowd::CrowdData;
use crate::handles::{Crowd, Navmesh, Object, Recorder, Sim};
use crate::ids::ActorId;
use crate::results::{List, Out};
use crate::sim::{SimData, optional_actor};
use crate::status::{Status, call};
use crate::types::{Vec3, unless_zero};

impl Object for replay::Recorder {
    const KIND: &str = "recorder";
}

/// A set of the debugger's overlays.
pub type Overlays = u32;
/// Cones of sight, shadows and lights.
pub const OVERLAYS_SIGHT: Overlays = 1;
/// What each actor senses and remembers.
pub const OVERLAYS_STIMULI: Overlays = 2;
/// The rest of each route.
pub const OVERLAYS_PATHS: Overlays = 4;
/// The velocities that avoidance weighed. It is slow for more than a few actors.
pub const OVERLAYS_AVOIDANCE: Overlays = 8;
/// The items of the latest query, while the simulation is being recorded.
pub const OVERLAYS_QUERIES: Overlays = 16;
/// Claimed spots, slots and cover.
pub const OVERLAYS_CLAIMS: Overlays = 32;
/// Warp targets.
pub const OVERLAYS_WARPS: Overlays = 64;
/// Live weapons, projectiles and areas that are about to go off.
pub const OVERLAYS_WEAPONS: Overlays = 128;
/// Platforms, and the entrances at their stops.
pub const OVERLAYS_PLATFORMS: Overlays = 512;

const _: () = assert!(
    OVERLAYS_SIGHT == replay::Overlays::SIGHT.bits()
        && OVERLAYS_STIMULI == replay::Overlays::STIMULI.bits()
        && OVERLAYS_PATHS == replay::Overlays::PATHS.bits()
        && OVERLAYS_AVOIDANCE == replay::Overlays::AVOIDANCE.bits()
        && OVERLAYS_QUERIES == replay::Overlays::QUERIES.bits()
        && OVERLAYS_CLAIMS == replay::Overlays::CLAIMS.bits()
        && OVERLAYS_WARPS == replay::Overlays::WARPS.bits()
        && OVERLAYS_WEAPONS == replay::Overlays::WEAPONS.bits()
        && OVERLAYS_PLATFORMS == replay::Overlays::PLATFORMS.bits()
);

/// A line for the game to draw.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DebugLine {
    /// One end.
    pub start: Vec3,
    /// The other.
    pub end: Vec3,
    /// As 0xRRGGBB.
    pub color: u32,
}

impl From<replay::Line> for DebugLine {
    fn from(line: replay::Line) -> Self {
        let [red, green, blue] = line.color.0;
        Self {
            start: line.start.into(),
            end: line.end.into(),
            color: u32::from_be_bytes([0, red, green, blue]),
        }
    }
}

/// The lines of some overlays, for one actor or else for everyone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_draw(
    sim: Sim,
    overlays: Overlays,
    actor_or_none: ActorId,
    lines: *mut DebugLine,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(lines, capacity, count)?;
        let overlays = replay::Overlays::from_bits_truncate(overlays);
        SimData::read(sim, |data| {
            let sim = &data.run.sim;
            let actor = optional_actor(sim, actor_or_none)?;
            list.fill_by(|push| match actor {
                Some(actor) => draw_actor(sim, actor, overlays, |line| push(line.into())),
                None => draw_sim(sim, overlays, |line| push(line.into())),
            })
        })
    })
}

/// The lines of its navmeshes, links and obstacles. Keep them until the level changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_draw_navmeshes(
    sim: Sim,
    lines: *mut DebugLine,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(lines, capacity, count)?;
        let terrain = SimData::read(sim, |data| Ok(Terrain::from(data.run.sim.world())))?;
        list.fill_by(|push| terrain.draw(|line| push(line.into())))
    })
}

/// The lines of its polygons, links and obstacles. Keep them until it changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_draw(
    navmesh: Navmesh,
    lines: *mut DebugLine,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(lines, capacity, count)?;
        let terrain = NavMesh::read(navmesh, |mesh| Ok(Terrain::from(mesh)))?;
        list.fill_by(|push| terrain.draw(|line| push(line.into())))
    })
}

/// Starts a recording that keeps its last `seconds`, or for 0 everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_recorder_create(
    title: *const c_char,
    seconds: f32,
    recorder: *mut Recorder,
) -> Status {
    call(|| {
        let out = Out::new(recorder, "recorder")?;
        let mut settings = replay::Settings::titled(text(title, "title")?);
        let seconds = skirmish::Fault::unless_non_negative("seconds", seconds)?;
        settings.last_seconds = unless_zero(seconds, "seconds")?.map(f64::from);
        out.set(replay::Recorder::new(settings).into_handle())
    })
}

/// Adds a frame of a simulation that has just taken a step. It never changes the run.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_recorder_record(recorder: Recorder, sim: Sim) -> Status {
    call(|| {
        replay::Recorder::change(recorder, |recorder| {
            SimData::change(sim, |data| {
                recorder.record(&data.run.sim, &data.events);
                recorder.watch_queries(&mut data.run.sim);
                Ok(())
            })
        })
    })
}

/// Adds a frame of a crowd that has just taken a step.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_recorder_record_crowd(recorder: Recorder, crowd: Crowd) -> Status {
    call(|| {
        replay::Recorder::change(recorder, |recorder| {
            CrowdData::read(crowd, |data| {
                recorder.record_crowd(&data.crowd, data.dt);
                Ok(())
            })
        })
    })
}

/// Shows a navmesh under a crowd, from the next frame on. Call it again when the mesh changes.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_recorder_set_navmesh(recorder: Recorder, navmesh: Navmesh) -> Status {
    call(|| {
        let terrain = NavMesh::read(navmesh, |mesh| Ok(Terrain::from(mesh)))?;
        replay::Recorder::change(recorder, |recorder| {
            recorder.set_terrain(&terrain);
            Ok(())
        })
    })
}

/// The recording so far, as one HTML page that needs no other file. Recording can go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_recorder_to_html(
    recorder: Recorder,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(text, capacity, count)?;
        replay::Recorder::read(recorder, |recorder| list.fill_text(&recorder.to_html()))
    })
}
