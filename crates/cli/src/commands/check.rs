//! `skirmish check`: reports every mistake in data files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use miette::Result;
use skirmish::Ground;
use skirmish::load::{Disk, Loader, Mistake};
use skirmish::scenario::Contents;

use crate::{level, scenario, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Data files, or folders with a scenario.ron; the files that they name are checked too
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut mistakes = Vec::new();
    for file in args.files.iter().map(|path| scenario::entry_of(path)) {
        let found = check(&file);
        if found.is_empty() {
            terminal::print(|out| writeln!(out, "{}: no mistakes", file.display()))?;
        }
        mistakes.extend(found);
    }
    // Several of the files may include the same faulty one.
    let mut seen = BTreeSet::new();
    mistakes.retain(|mistake| seen.insert(mistake.to_string()));
    if mistakes.is_empty() {
        Ok(())
    } else {
        Err(scenario::report_all(mistakes))
    }
}

/// Prints the file's warnings, and returns its mistakes.
fn check(file: &Path) -> Vec<Mistake> {
    let warn = |warning: String| terminal::warn(format_args!("{}: {warning}", file.display()));
    let scenario = match Contents::load(&Loader::<()>::new(), &Disk, file) {
        Ok(Contents::Scenario(scenario)) => scenario,
        Ok(Contents::Definitions(definitions)) => {
            definitions.warnings().for_each(warn);
            return Vec::new();
        }
        Err(error) => return error.mistakes().to_vec(),
    };
    scenario::warn_of_skipped(&scenario);
    scenario.definitions().warnings().for_each(warn);
    // Finding actors that are placed off the navmesh needs a bake.
    let scenery = scenario.scenery().into_owned();
    let triangles = scenery.to_level();
    let bake = |settings: &mut _| level::try_bake(file, &triangles, settings);
    match Ground::bake_each(scenario.definitions(), scenery, bake) {
        Ok(ground) => scenario.misplaced(&ground),
        Err(error) => {
            // Only a warning, since the flags of `run` may still make it bake.
            warn(error.to_string());
            Vec::new()
        }
    }
}
