//! Cover, roles and searching against their absence. The fights and hunts are in the facade's tests.

use miette::Result;

use super::printout::Printout;
use super::{Context, Table};
use crate::cargo;

const SEEDS: u32 = 200;

pub fn rows(_: &Context, table: &mut Table) -> Result<()> {
    let mut command =
        cargo::cargo("test --release -p skirmish --test tactics comparisons -- --nocapture");
    command.env("SKIRMISH_SEEDS", SEEDS.to_string());
    let printout = Printout::of(&mut command)?;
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
