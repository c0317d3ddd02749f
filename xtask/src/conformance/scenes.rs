//! Crowds in generated buildings. The generator and its rules are in the facade's tests.

use std::process::Stdio;

use miette::{IntoDiagnostic, Result, miette};

use super::context::Context;
use super::table::Table;
use crate::cargo;

const SCENES: u32 = 2000;

pub fn rows(_: &Context, table: &mut Table) -> Result<()> {
    let mut command = cargo::cargo(
        "test --release -p skirmish --no-default-features --features crowd,navmesh \
         --test crowd_navmesh generated -- --nocapture",
    );
    command.env("SKIRMISH_SCENES", SCENES.to_string());
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .into_diagnostic()?;
    let text = String::from_utf8_lossy(&output.stdout);
    // Each failure has its seed, its cause and its replay.
    eprint!("{text}");
    let passed = text.split("scenes passed: ").nth(1);
    let passed = passed.and_then(|rest| rest.lines().next()?.parse().ok());
    let passed = passed.ok_or_else(|| miette!("the scenes did not run to their end"))?;
    table.equal("scenes that pass at 10, 30 and 120 Hz", passed, SCENES);
    Ok(())
}
