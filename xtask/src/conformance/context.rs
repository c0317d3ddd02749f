//! What rows work with: the outside data, a scratch folder and the `skirmish` command.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::process::Command;

use miette::{IntoDiagnostic, Result, miette};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::cargo;

/// The flags with which Recast's and Detour's reference answers were made.
pub const RECAST_SETTINGS: &[&str] = &[
    "--cell-size=0.3",
    "--cell-height=0.2",
    "--agent-height=2",
    "--agent-radius=0.6",
    "--max-climb=0.9",
    "--max-slope=45",
];

pub struct Context {
    data: PathBuf,
    scratch: TempDir,
    command: OnceCell<Result<PathBuf>>,
}

impl Context {
    pub fn new(data: PathBuf, command: Option<PathBuf>) -> Result<Self> {
        Ok(Self {
            data,
            scratch: TempDir::new().into_diagnostic()?,
            command: command.map_or_else(OnceCell::new, |path| Ok(path).into()),
        })
    }

    /// The path of an outside file, such as `levels/nav_test.obj`.
    pub fn data(&self, file: &str) -> String {
        self.data.join(file).display().to_string()
    }

    /// A path for an output, which is removed at the end.
    pub fn scratch(&self, file: &str) -> String {
        self.scratch.path().join(file).display().to_string()
    }

    /// The standard output of the `skirmish` command. Unless one was given, it is built on first use.
    pub fn skirmish(&self, arguments: &[&str], flags: &[&str]) -> Result<String> {
        let program = self
            .command
            .get_or_init(cargo::build_command)
            .as_ref()
            .map_err(|error| miette!("{error:#}"))?;
        cargo::quiet_output(Command::new(program).args(arguments).args(flags))
    }

    /// As [`Context::skirmish`], with `--json` added and its answer parsed.
    pub fn skirmish_json<T: DeserializeOwned>(
        &self,
        arguments: &[&str],
        flags: &[&str],
    ) -> Result<T> {
        serde_json::from_str(&self.skirmish(arguments, &[flags, &["--json"]].concat())?)
            .into_diagnostic()
    }
}

/// The rows of CSV text, by column name.
pub fn parse_csv<T: DeserializeOwned>(text: &str) -> Result<Vec<T>> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .collect::<Result<_, _>>()
        .into_diagnostic()
}

/// The rows of a CSV file, by column name.
pub fn read_csv<T: DeserializeOwned>(path: &str) -> Result<Vec<T>> {
    parse_csv(&crate::workspace::read_text(path.as_ref())?)
}
