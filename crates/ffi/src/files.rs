//! Data files, and the definitions and scenarios that they hold.

use std::ffi::c_char;

use skirmish::load::{self, Disk, Loader, MemoryFiles};

use crate::arguments::{slice, text};
use crate::handles::{Definitions, Files, Object, Scenario};
use crate::physics::Host;
use crate::results::{List, Out};
use crate::status::{Result, Status, call};
use crate::types::Channels;

pub(crate) type DefinitionsData = skirmish::Definitions<Host>;
pub(crate) type ScenarioData = skirmish::scenario::Scenario<Host>;

impl Object for MemoryFiles {
    const KIND: &str = "files";
}

impl Object for DefinitionsData {
    const KIND: &str = "definitions";
}

impl Object for ScenarioData {
    const KIND: &str = "scenario";
}

/// Reads from files in memory, or for 0 from the disk.
pub(crate) fn read_from<T>(
    files: Files,
    reader: impl FnOnce(&dyn load::Files) -> Result<T>,
) -> Result<T> {
    match files {
        0 => reader(&Disk),
        _ => MemoryFiles::read(files, |files| reader(files)),
    }
}

/// Makes an empty set of files, for a game that keeps its data in an archive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_files_create(files: *mut Files) -> Status {
    call(|| Out::new(files, "files")?.set(MemoryFiles::default().into_handle()))
}

/// Makes a set with the files of the built-in scenarios, such as `guardian.ron`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_files_builtin(files: *mut Files) -> Status {
    call(|| Out::new(files, "files")?.set(skirmish::scenario::builtin_files().into_handle()))
}

/// Adds a copy of a file, or replaces the one at that path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_files_add(
    files: Files,
    path: *const c_char,
    bytes: *const u8,
    byte_count: usize,
) -> Status {
    call(|| {
        let (path, bytes) = (text(path, "path")?, slice(bytes, byte_count, "bytes")?);
        MemoryFiles::change(files, |files| {
            files.insert(path, bytes.to_vec());
            Ok(())
        })
    })
}

/// Reads a data file and those that it names, from memory or else from the disk. The error lists
/// each mistake with its line and column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_definitions_load(
    path: *const c_char,
    files_or_none: Files,
    definitions: *mut Definitions,
) -> Status {
    call(|| {
        let (path, out) = (text(path, "path")?, Out::new(definitions, "definitions")?);
        let loaded = read_from(files_or_none, |files| {
            Ok(Loader::<Host>::new().load(files, path)?)
        })?;
        out.set(loaded.into_handle())
    })
}

/// What is allowed but is probably not what was meant, one to a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_definitions_warnings(
    definitions: Definitions,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(text, capacity, count)?;
        DefinitionsData::read(definitions, |definitions| {
            list.fill_lines(definitions.warnings())
        })
    })
}

/// The number of a type of ground. Plain ground is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_definitions_area(
    definitions: Definitions,
    name: *const c_char,
    area: *mut u8,
) -> Status {
    call(|| {
        let (name, out) = (text(name, "name")?, Out::new(area, "area")?);
        DefinitionsData::read(definitions, |definitions| {
            out.set(definitions.area(name)?.0)
        })
    })
}

/// The bit of a collision channel, such as one that the definitions add.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_definitions_channel(
    definitions: Definitions,
    name: *const c_char,
    channel: *mut Channels,
) -> Status {
    call(|| {
        let (name, out) = (text(name, "name")?, Out::new(channel, "channel")?);
        DefinitionsData::read(definitions, |definitions| {
            out.set(definitions.channel(name)?.bits())
        })
    })
}

/// Reads a data file that has a `scenario` field, from memory or else from the disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenario_load(
    path: *const c_char,
    files_or_none: Files,
    scenario: *mut Scenario,
) -> Status {
    call(|| {
        let (path, out) = (text(path, "path")?, Out::new(scenario, "scenario")?);
        let loaded = read_from(files_or_none, |files| {
            Ok(ScenarioData::load(&Loader::new(), files, path)?)
        })?;
        out.set(loaded.into_handle())
    })
}

/// What its level held that could not be used, and its definitions' warnings, one to a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenario_warnings(
    scenario: Scenario,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(text, capacity, count)?;
        ScenarioData::read(scenario, |scenario| {
            let skipped = scenario.skipped().iter();
            let skipped = skipped.map(|(path, skipped)| format!("{}: {skipped}", path.display()));
            list.fill_lines(skipped.chain(scenario.definitions().warnings()))
        })
    })
}

/// Sets where every random stream starts.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_scenario_set_seed(scenario: Scenario, seed: u64) -> Status {
    call(|| {
        ScenarioData::change(scenario, |scenario| {
            scenario.settings_mut().seed = seed;
            Ok(())
        })
    })
}

/// Sets how many enemies there are. Past those that the file places, its list starts again.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_scenario_set_enemies(scenario: Scenario, enemies: u32) -> Status {
    call(|| {
        ScenarioData::change(scenario, |scenario| {
            Ok(scenario.set_enemies(enemies as usize)?)
        })
    })
}
