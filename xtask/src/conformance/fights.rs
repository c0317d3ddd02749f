//! The guardian fight on outside levels, at any thread count and in either build.

use std::process::Command;

use miette::{IntoDiagnostic, Result};
use serde::Deserialize;

use super::{Context, Table};
use crate::cargo;

#[derive(Deserialize)]
struct Summary {
    digest: String,
    hits: u32,
}

pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    let debug_build = cargo::debug_program("skirmish")?;
    for name in ["nav_test", "undulating"] {
        let level = context.data(&format!("levels/{name}.obj"));
        let fight = ["run", "--level", &level, "--enemies=8", "--seconds=60"];
        let run = |flag| context.skirmish_json::<Summary>(&fight, &[flag]);
        let Summary { digest, hits } = run("--threads=1")?;
        table.at_least(format!("{name}: hits"), hits.into(), 10.0);
        table.equal(
            format!("{name}: digest on two threads"),
            &run("--threads=2")?.digest,
            &digest,
        );

        let debug = cargo::output(Command::new(&debug_build).args(fight).arg("--json"))?;
        let debug: Summary = serde_json::from_str(&debug).into_diagnostic()?;
        table.equal(
            format!("{name}: digest of a debug build"),
            &debug.digest,
            &digest,
        );
        let differs = run("--seed=1")?.digest != digest;
        table.equal(format!("{name}: another seed differs"), differs, true);
    }
    Ok(())
}
