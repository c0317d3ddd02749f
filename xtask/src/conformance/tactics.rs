//! Cover, roles and searching against their absence. The fights and hunts are `xtask/comparisons`.

use std::process::Command;

use miette::Result;

use super::printout::Printout;
use super::{Context, Table};
use crate::cargo;

const SEEDS: u32 = 200;

pub fn rows(_: &Context, table: &mut Table) -> Result<()> {
    // With the command selected too, dependencies get the features of its release build.
    let mut build =
        cargo::cargo("build --release -p skirmish-cli -p comparisons --bin comparisons");
    let program = cargo::artifact(&mut build, "comparisons")?;
    let printout = Printout::of(Command::new(program).arg(SEEDS.to_string()))?;
    table.at_least(
        format!("fights won with cover and roles, of {SEEDS} from each side"),
        printout.figure("fights won: ")?,
        0.75,
    );
    table.at_most(
        format!("searchers' time over the best wanderers', in {SEEDS} hunts"),
        printout.figure("time of searchers over wanderers: ")?,
        0.5,
    );
    Ok(())
}
