//! `skirmish new`: writes an editable copy of a built-in scenario.

use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use miette::{IntoDiagnostic, Result, bail, miette};
use skirmish::scenario::{BUILTIN, Scenario, builtin_files};

use crate::output_file::OutputFile;
use crate::scenario::ENTRY_FILE;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write, which is created if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The scenario to copy
    #[arg(long, value_name = "NAME", default_value = "guardian", value_parser = PossibleValuesParser::new(BUILTIN))]
    from: String,
}

pub fn run(args: Args) -> Result<()> {
    let (scenario, files) = (
        Scenario::builtin(&args.from).into_diagnostic()?,
        builtin_files(),
    );
    let copies = files.iter().filter_map(|(path, bytes)| {
        let index = scenario.paths().iter().position(|used| used == path)?;
        Some((
            args.folder.join(if index == 0 {
                Path::new(ENTRY_FILE)
            } else {
                path
            }),
            bytes,
        ))
    });
    let copies: Vec<_> = copies.collect();
    if let Some((taken, _)) = copies
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        bail!("{} already exists, so nothing was written", taken.display());
    }
    for folder in copies.iter().filter_map(|(path, _)| path.parent()) {
        fs::create_dir_all(folder)
            .map_err(|error| miette!("{}: cannot make the folder: {error}", folder.display()))?;
    }
    for (path, bytes) in &copies {
        OutputFile::create(path)?.finish_with(bytes)?;
    }
    terminal::print(|out| {
        copies
            .iter()
            .try_for_each(|(path, _)| writeln!(out, "wrote {}", path.display()))?;
        writeln!(
            out,
            "play it with: skirmish run {}",
            args.folder.join(ENTRY_FILE).display()
        )
    })
}
