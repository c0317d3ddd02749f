//! `skirmish check`: reports every mistake in data files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use miette::Result;
use skirmish::load::{Disk, Loader};
use skirmish::scenario::Scenario;

use crate::{scenario, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Data files, or folders with a scenario.ron; the files that they name are checked too
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let (loader, mut mistakes) = (Loader::<()>::new(), Vec::new());
    for file in args.files.iter().map(|path| scenario::entry_of(path)) {
        match Scenario::check(&loader, &Disk, &file) {
            Ok(_) => terminal::print(|out| writeln!(out, "{}: no mistakes", file.display()))?,
            Err(error) => mistakes.extend_from_slice(error.mistakes()),
        }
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
