//! Crowds in generated buildings. The generator and its rules are in the facade's tests.

use miette::Result;

use super::context::Context;
use super::printout::Printout;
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
    let printout = Printout::of(&mut command)?;
    table.equal(
        "scenes that pass at 10, 30 and 120 Hz",
        printout.figure("scenes passed: ")?,
        SCENES,
    );
    table.equal(
        "with links, doors and a lift",
        printout.figure("crossings passed: ")?,
        CROSSINGS,
    );
    Ok(())
}
