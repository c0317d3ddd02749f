//! `cargo xtask bench`: builds `xtask/peers` and hands over to it. `cargo xtask peers` tests it.

use std::path::PathBuf;
use std::process::Command;

use miette::{Result, WrapErr, ensure};

use crate::cargo::{self, cargo};
use crate::conformance::data_folder;

const INSTALL: &str = "the peers are C++, and need cmake, a C++ compiler and libclang \
    (on Debian: apt-get install cmake g++ libclang-dev)";

#[derive(clap::Args)]
pub struct Args {
    /// The rows to measure, such as bake, path, crowd or battle [default: all]
    #[arg(value_name = "ROW")]
    rows: Vec<String>,
    /// Prints only an object of the ratios, the peer's time over ours
    #[arg(long)]
    json: bool,
    /// How many times each side runs on each input
    #[arg(long, value_name = "N", default_value_t = 7)]
    rounds: u32,
    /// The folder of outside levels and reference answers
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
}

/// The row that stands for the facade's own benchmark, which has no peer.
const BATTLE: &str = "battle";

pub fn run(args: &Args) -> Result<()> {
    let (battle, rows): (Vec<_>, Vec<_>) = args.rows.iter().partition(|row| *row == BATTLE);
    ensure!(
        battle.is_empty() || !args.json,
        "`{BATTLE}` has no peer, and so no ratio for --json"
    );
    // A row that falls short does not keep the battle from being measured.
    let compared = match rows.is_empty() && !battle.is_empty() {
        true => Ok(()),
        false => compare(args, &rows),
    };
    if !battle.is_empty() || (rows.is_empty() && !args.json) {
        cargo::run(&mut cargo(
            "bench --quiet --package skirmish --bench battle",
        ))?;
    }
    compared
}

fn compare(args: &Args, rows: &[&String]) -> Result<()> {
    let data = data_folder(args.data.as_deref())?;
    ensure!(
        Command::new("cmake").arg("--version").output().is_ok(),
        "cmake is missing: {INSTALL}"
    );
    cargo::run(&mut peers("build --release")).wrap_err(format!(
        "the build failed; unless Rust reported an error, note that {INSTALL}"
    ))?;
    let mut command = peers("run --release --quiet");
    command
        .arg("--")
        .arg(data)
        .args(rows)
        .arg(format!("--rounds={}", args.rounds));
    cargo::run(command.args(args.json.then_some("--json")))
}

/// Timings are too noisy to gate on, but the comparison must keep building and its harness correct.
pub fn check() -> Result<()> {
    cargo::run(peers("clippy --all-targets").args(["--", "-D", "warnings"]))?;
    cargo::run(&mut peers("test"))
}

fn peers(arguments: &str) -> Command {
    let mut command = cargo(&format!(
        "{arguments} --manifest-path xtask/peers/Cargo.toml"
    ));
    // A copy of Recast that the system happens to have could be of any version or build.
    command.env("RECAST_VENDOR", "true");
    command
}
