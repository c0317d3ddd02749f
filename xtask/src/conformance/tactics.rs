//! Cover, roles and searching against their absence. The fights and hunts are in the facade's tests.

use std::process::Stdio;

use miette::{IntoDiagnostic, Result, miette};

use super::{Context, Table};
use crate::cargo;

const SEEDS: u32 = 200;

pub fn rows(_: &Context, table: &mut Table) -> Result<()> {
    let mut command =
        cargo::cargo("test --release -p skirmish --test tactics comparisons -- --nocapture");
    command.env("SKIRMISH_SEEDS", SEEDS.to_string());
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .into_diagnostic()?;
    let text = String::from_utf8_lossy(&output.stdout);
    eprint!("{text}");
    let figure = |label: &str| {
        let rest = text.split(label).nth(1);
        let figure = rest.and_then(|rest| rest.lines().next()?.parse::<f64>().ok());
        figure.ok_or_else(|| miette!("the comparisons did not run to their end"))
    };
    table.at_least(
        format!("fights won with cover and roles, of {SEEDS} from each side"),
        figure("fights won: ")?,
        0.75,
    );
    table.at_most(
        format!("searchers' time over the best wanderers', in {SEEDS} hunts"),
        figure("time of searchers over wanderers: ")?,
        0.5,
    );
    Ok(())
}
