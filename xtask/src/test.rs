//! `cargo xtask test`: the lints and tests of everything that needs no engine, the quickest first.

use clap::ValueEnum;
use miette::Result;

use crate::cargo::{self, PLAIN_RUST, cargo, clippy, rustdoc};
use crate::summary::Summary;
use crate::workspace::Workspace;
use crate::{layers, reference};

#[derive(clap::Args, Default)]
pub struct Args {
    /// The steps to run [default: all]
    #[arg(value_name = "STEP")]
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Step {
    /// rustfmt
    Format,
    /// What each crate and each module of the facade may use
    Layers,
    /// Clippy, and that the released programs still compile
    Clippy,
    /// rustdoc, and that the reference is up to date
    Docs,
    /// Each package's tests, the examples and the manual's samples
    Tests,
}

pub fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::read()?;
    let steps = if args.steps.is_empty() {
        Step::value_variants()
    } else {
        &args.steps
    };
    let mut summary = Summary::default();
    for step in steps {
        summary.step(&format!("{step:?}").to_lowercase(), || step.run(&workspace));
    }
    summary.finish()
}

/// In one build, a crate's dependencies also get the features that the other crates ask for. This
/// runs each crate's tests as someone who has only that crate would, at the cost of a build each.
pub fn alone() -> Result<()> {
    let mut summary = Summary::default();
    for package in Workspace::read()?.plain_crates() {
        let selection = format!("-p {} --all-features", package.name);
        summary.step(&package.name, || [cargo::test(&selection)]);
    }
    summary.finish()
}

impl Step {
    fn run(self, workspace: &Workspace) -> Vec<Result<()>> {
        let run = |arguments: &str| cargo::run(&mut cargo(arguments));
        match self {
            Self::Format => vec![
                run("fmt --all --check"),
                run("fmt --check --manifest-path xtask/peers/Cargo.toml"),
                run("fmt --check --manifest-path examples/bevy-arena/Cargo.toml"),
            ],
            Self::Layers => vec![layers::check(workspace)],
            Self::Clippy => vec![clippy(&format!("{PLAIN_RUST} --all-targets"))],
            Self::Docs => vec![rustdoc(PLAIN_RUST), reference::check()],
            Self::Tests => vec![cargo::test(PLAIN_RUST)],
        }
    }
}
