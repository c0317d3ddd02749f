//! Crowds in generated buildings. The generator and its rules are in the facade's tests.

use std::process::Stdio;

use miette::{IntoDiagnostic, Result, miette};

use super::context::Context;
use super::table::Table;
use crate::cargo::{self, PLAIN_RUST};

const SCENES: u32 = 2000;

/// The scenes with links, doors and a lift.
const CROSSINGS: u32 = 150;

pub fn rows(_: &Context, table: &mut Table) -> Result<()> {
    // The tests' build optimises the crowd and the navmesh, and is there already. A release build
    // of this test would share few dependencies with the command's, and cost more than it saves.
    let mut command = cargo::cargo(&format!(
        "test {PLAIN_RUST} --test crowd_navmesh generated -- --nocapture"
    ));
    command.env("SKIRMISH_SCENES", SCENES.to_string());
    command.env("SKIRMISH_CROSSINGS", CROSSINGS.to_string());
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .into_diagnostic()?;
    let text = String::from_utf8_lossy(&output.stdout);
    // Each failure has its seed, its cause and its replay.
    eprint!("{text}");
    let passed = |label: &str| {
        let rest = text.split(label).nth(1);
        let count = rest.and_then(|rest| rest.lines().next()?.parse::<u32>().ok());
        count.ok_or_else(|| miette!("the scenes did not run to their end"))
    };
    table.equal(
        "scenes that pass at 10, 30 and 120 Hz",
        passed("scenes passed: ")?,
        SCENES,
    );
    table.equal(
        "with links, doors and a lift",
        passed("crossings passed: ")?,
        CROSSINGS,
    );
    Ok(())
}
