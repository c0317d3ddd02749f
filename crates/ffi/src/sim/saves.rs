//! Saves, rollback and hot reload.

use std::ffi::c_char;

use super::{SimData, read};
use crate::arguments::slice;
use crate::files::DefinitionsData;
use crate::handles::{Definitions, Object, Sim};
use crate::results::{List, Out};
use crate::status::{Status, call};
use crate::threads::on_workers;

/// Everything that can change what happens next, but for the definitions and the baked ground. It
/// opens exactly in this release, and whole in every later one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_save(
    sim: Sim,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        List::new(bytes, capacity, count)?.fill_bytes(&sim.save()?)
    })
}

/// A smaller and quicker save, for the network. It opens only in this release, under the same
/// definitions and on the same ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_save_exact(
    sim: Sim,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        List::new(bytes, capacity, count)?.fill_bytes(&sim.save_exact()?)
    })
}

/// Goes back to a saved state, with the ids that it had. This simulation needs the same
/// definitions and ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_restore(
    sim: Sim,
    bytes: *const u8,
    byte_count: usize,
) -> Status {
    call(|| {
        let bytes = slice(bytes, byte_count, "bytes")?;
        SimData::change(sim, |data| {
            on_workers(|| data.run.sim.restore(bytes))?;
            data.events.clear();
            Ok(())
        })
    })
}

/// Opens a save whose definitions or ground have changed since, as after a patch, and says how
/// many things were lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_restore_migrating(
    sim: Sim,
    bytes: *const u8,
    byte_count: usize,
    loss_count: *mut u32,
) -> Status {
    call(|| {
        let (bytes, out) = (
            slice(bytes, byte_count, "bytes")?,
            Out::new(loss_count, "loss_count")?,
        );
        SimData::change(sim, |data| {
            data.losses = on_workers(|| data.run.sim.restore_migrating(bytes))?.losses;
            data.events.clear();
            out.set(data.losses.len() as u32)
        })
    })
}

/// Puts changed definitions in place of the present ones while everyone carries on, and says how
/// many things were lost. The ground is not baked again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_reload(
    sim: Sim,
    definitions: Definitions,
    loss_count: *mut u32,
) -> Status {
    call(|| {
        let out = Out::new(loss_count, "loss_count")?;
        let definitions =
            DefinitionsData::read(definitions, |definitions| Ok(definitions.clone()))?;
        SimData::change(sim, |data| {
            data.losses = on_workers(|| data.run.sim.reload(&definitions))?.losses;
            out.set(data.losses.len() as u32)
        })
    })
}

/// What the last reload or migration dropped or started afresh, one to a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_losses(
    sim: Sim,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        SimData::read(sim, |data| {
            List::new(text, capacity, count)?.fill_lines(&data.losses)
        })
    })
}

/// A hash of the whole state and of every event so far. Equal runs have equal digests, in any
/// language. It costs about as much as an exact save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_digest(sim: Sim, digest: *mut u64) -> Status {
    read(sim, |sim| Out::new(digest, "digest")?.set(sim.digest()?))
}

/// Makes a copy that goes on exactly as this does, and shares its level: the quickest way to keep
/// a state for rollback. It has no physics callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_clone(sim: Sim, copy: *mut Sim) -> Status {
    call(|| {
        let out = Out::new(copy, "copy")?;
        SimData::read(sim, |data| {
            out.set(SimData::from(data.run.clone()).into_handle())
        })
    })
}

/// Takes the state of another simulation, such as a clone that was kept. It keeps its own physics
/// callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_copy_from(sim: Sim, source: Sim) -> Status {
    call(|| {
        let run = SimData::read(source, |source| Ok(source.run.clone()))?;
        SimData::change(sim, |data| {
            data.run = run;
            data.events.clear();
            Ok(())
        })
    })
}
