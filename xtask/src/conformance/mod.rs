//! `cargo xtask conformance`: compares the product with outside levels and reference answers.

mod bake;
mod context;
mod cover;
mod crowd;
mod dash;
mod fights;
mod files;
mod paths;
mod printout;
mod scenes;
mod table;
mod tactics;

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use miette::{IntoDiagnostic, Result, WrapErr, ensure};

use context::Context;
use table::Table;

/// Adds one part's rows to the table. An error becomes a missed row.
type Rows = fn(&Context, &mut Table) -> Result<()>;

/// Every part, in the order of the table.
const PARTS: &[(&str, Rows)] = &[
    // Levels and models as they are read.
    ("files", files::rows),
    // Real levels and hard ones, baked.
    ("bake", bake::rows),
    // Cover on real levels.
    ("cover", cover::rows),
    // Root motion from a real clip, warped.
    ("dash", dash::rows),
    // Whole fights on real levels.
    ("fights", fights::rows),
    // Cover, roles and searching, against their absence.
    ("tactics", tactics::rows),
    // Crowds in four scenes.
    ("crowd", crowd::rows),
    // Paths beside Detour's and the shortest.
    ("paths", paths::rows),
    // Crowds in generated buildings.
    ("scenes", scenes::rows),
];

#[derive(clap::Args, Default)]
pub struct Args {
    /// The parts to check [default: all]
    #[arg(value_name = "PART", value_parser = PossibleValuesParser::new(PARTS.iter().map(|part| part.0)))]
    parts: Vec<String>,
    /// The folder of outside levels and reference answers
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// A `skirmish` command to check [default: a release build, made now]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let context = Context::new(data_folder(args.data.as_deref())?, args.command.clone())?;
    let mut table = Table::default();
    for (name, rows) in PARTS {
        if args.parts.is_empty() || args.parts.iter().any(|part| part == name) {
            eprintln!("checking {name}");
            table.part(name, |table| rows(&context, table));
        }
    }
    print!("{table}");
    ensure!(table.missed() == 0, "{} of the rows missed", table.missed());
    Ok(())
}

/// The folder given, or else the one beside the workspace.
pub fn data_folder(given: Option<&Path>) -> Result<PathBuf> {
    let folder = given.map_or_else(
        || crate::cargo::root().join("../shared/data"),
        Path::to_owned,
    );
    folder.canonicalize().into_diagnostic().wrap_err_with(|| {
        format!(
            "no outside data at {}; name its folder with --data",
            folder.display()
        )
    })
}
