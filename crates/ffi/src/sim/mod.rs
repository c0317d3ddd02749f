//! A simulation: making one, and stepping it. Its features are the modules below.

mod settings;

mod actors;

mod events;

mod orders;

mod values;

mod abilities;

mod animation;

mod senses;

mod level;

mod platforms;

mod tactics;

mod saves;

use std::ffi::c_void;

use skirmish::scenario::Run;
use skirmish::{ActorView, Event, Loss};

pub use self::{
    abilities::*, actors::*, animation::*, events::*, level::*, orders::*, platforms::*, saves::*,
    senses::*, settings::*, tactics::*, values::*,
};
use crate::arguments::Def;
use crate::files::{DefinitionsData, ScenarioData};
use crate::handles::{Definitions, Ground, Object, Scenario, Sim};
use crate::ids::{ActorId, Id};
use crate::physics::{CastCallback, Host, OverlapCallback};
use crate::results::Out;
use crate::status::{Result, Status, call};
use crate::threads::on_workers;

type HostSim = skirmish::Sim<Host>;

pub(crate) struct SimData {
    pub run: Run<Host>,
    /// Those of the last step.
    pub events: Vec<Event>,
    /// Those of the last reload or migration.
    losses: Vec<Loss>,
    host: Host,
}

impl Object for SimData {
    const KIND: &str = "sim";
}

impl From<Run<Host>> for SimData {
    fn from(run: Run<Host>) -> Self {
        Self {
            run,
            events: Vec::new(),
            losses: Vec::new(),
            host: Host::WITHOUT_PHYSICS,
        }
    }
}

fn read(sim: Sim, reader: impl FnOnce(&HostSim) -> Result) -> Status {
    call(|| SimData::read(sim, |data| reader(&data.run.sim)))
}

fn change(sim: Sim, changer: impl FnOnce(&mut HostSim) -> Result) -> Status {
    call(|| SimData::change(sim, |data| changer(&mut data.run.sim)))
}

fn read_actor(sim: Sim, actor: ActorId, reader: impl FnOnce(ActorView<'_>) -> Result) -> Status {
    read(sim, |sim| reader(find_actor(sim, actor)?))
}

fn change_actor(
    sim: Sim,
    actor: ActorId,
    changer: impl FnOnce(&mut HostSim, skirmish::ActorId) -> Result,
) -> Status {
    change(sim, |sim| changer(sim, find_actor(sim, actor)?.id()))
}

fn find_actor(sim: &HostSim, actor: ActorId) -> Result<ActorView<'_>> {
    let Some(id) = Id::from_c(actor) else {
        return Err(Status::Stale.because("an actor's id is 0, which names nobody"));
    };
    Ok(sim.actor(id).ok_or(skirmish::SimError::UnknownActor(id))?)
}

pub(crate) fn optional_actor(sim: &HostSim, actor: ActorId) -> Result<Option<skirmish::ActorId>> {
    (actor != 0)
        .then(|| Ok(find_actor(sim, actor)?.id()))
        .transpose()
}

/// Makes a simulation with no actors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_create(
    definitions: Definitions,
    ground: Ground,
    def_or_null: *const SimDef,
    sim: *mut Sim,
) -> Status {
    call(|| {
        let out = Out::new(sim, "sim")?;
        let settings = SimDef::read(def_or_null)?.over(skirmish::Settings::default());
        let sim = DefinitionsData::read(definitions, |definitions| {
            skirmish::Ground::read(ground, |ground| {
                Ok(HostSim::new(definitions, ground, settings)?)
            })
        })?;
        out.set(SimData::from(Run::from(sim)).into_handle())
    })
}

/// Bakes the level and puts everyone on it. The simulation's steps go on adding the scenario's
/// fixtures when they are due, and replacing the fallen if it says so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenario_start(scenario: Scenario, sim: *mut Sim) -> Status {
    call(|| {
        let out = Out::new(sim, "sim")?;
        let run = ScenarioData::read(scenario, |scenario| Ok(on_workers(|| scenario.start())?))?;
        out.set(SimData::from(run).into_handle())
    })
}

/// Advances by `dt` seconds, from 0.0001 to 1. Read the events and the poses afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_step(sim: Sim, dt: f32) -> Status {
    call(|| {
        SimData::change(
            sim,
            |SimData {
                 run, events, host, ..
             }| {
                on_workers(|| {
                    *events = run.step(dt, host)?.events;
                    Ok(())
                })
            },
        )
    })
}

/// Takes a step as far as the moves. The game then moves its own bodies by what each wants, sets
/// their poses, and finishes the step.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_begin_step(sim: Sim, dt: f32) -> Status {
    call(|| {
        SimData::change(sim, |SimData { run, host, .. }| {
            Ok(on_workers(|| run.sim.begin_step(dt, host))?)
        })
    })
}

/// Takes the rest of a step: weapons, projectiles and effects, and then the events.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_finish_step(sim: Sim) -> Status {
    call(|| {
        SimData::change(
            sim,
            |SimData {
                 run, events, host, ..
             }| {
                on_workers(|| {
                    *events = run.finish_step(host)?.events;
                    Ok(())
                })
            },
        )
    })
}

/// How many steps have been begun, and the seconds that they came to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_clock(sim: Sim, tick: *mut u64, seconds: *mut f64) -> Status {
    read(sim, |sim| {
        let (tick, seconds) = (Out::new(tick, "tick")?, Out::new(seconds, "seconds")?);
        tick.set(sim.world().tick())?;
        seconds.set(sim.world().time())
    })
}

/// Has the game's physics answer every ray, sweep and overlap, or with two nulls the level again.
/// The callbacks run inside a step, on the calling thread unless there are workers, and then on
/// several at once. They must return, not throw. A run repeats exactly only if their answers do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_physics(
    sim: Sim,
    cast: CastCallback,
    overlap: OverlapCallback,
    context: *mut c_void,
) -> Status {
    call(|| {
        if cast.is_some() != overlap.is_some() {
            return Err(Status::BadPointer.because("one of `cast` and `overlap` is null"));
        }
        SimData::change(sim, |data| {
            data.host = Host {
                cast,
                overlap,
                context,
            };
            Ok(())
        })
    })
}
