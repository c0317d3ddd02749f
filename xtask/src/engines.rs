//! `cargo xtask engines` and `arena`: the checks that have to build Bevy or rapier.

use miette::Result;

use crate::cargo::{self, cargo, clippy, rustdoc};
use crate::summary::Summary;

const PACKAGES: &str = "-p skirmish-bevy -p skirmish-examples --all-features";

const ARENA: &str = "--manifest-path examples/bevy-arena/Cargo.toml";

pub fn run() -> Result<()> {
    let linted = format!("{PACKAGES} -p released");
    let mut summary = Summary::default();
    summary.step("clippy", || [clippy(&format!("{linted} --all-targets"))]);
    summary.step("docs", || [rustdoc(&linted)]);
    summary.step("tests", || {
        ["--lib --test app --example own_physics", "--doc"]
            .map(|targets| cargo::test(&format!("{PACKAGES} {targets}")))
    });
    summary.finish()
}

/// Building the renderer would take too long, so the arena is only linted.
pub fn arena() -> Result<()> {
    clippy(ARENA)?;
    cargo::run(&mut cargo(&format!("check {ARENA} --example released")))
}
