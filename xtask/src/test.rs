//! `cargo xtask test`: every check that needs nothing but Rust, the quickest first.

use std::time::Instant;

use clap::ValueEnum;
use miette::{Result, ensure};

use crate::cargo::{self, cargo};
use crate::workspace::{Package, Workspace};
use crate::{features, layers, reference};

#[derive(clap::Args)]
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
    /// Clippy, with all features and with none
    Clippy,
    /// rustdoc, and that the reference is up to date
    Docs,
    /// Each feature and each adapter of the facade, built alone
    Features,
    /// Each package's tests on their own, and the examples
    Tests,
}

/// Goes on past a failure, so that one run shows everything that needs mending.
pub fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::read()?;
    let steps = if args.steps.is_empty() {
        Step::value_variants()
    } else {
        &args.steps
    };
    let mut summary = Vec::new();
    let mut failures = 0;
    for step in steps {
        let start = Instant::now();
        let errors: Vec<_> = step
            .run(&workspace)
            .into_iter()
            .filter_map(Result::err)
            .collect();
        let verdict = if errors.is_empty() { "ok" } else { "FAILED" };
        let name = format!("{step:?}").to_lowercase();
        summary.push(format!(
            "{name:<9}{verdict:<7}{:>4} s",
            start.elapsed().as_secs()
        ));
        summary.extend(errors.iter().map(|error| format!("    {error:#}")));
        failures += errors.len();
    }
    println!("\n{}", summary.join("\n"));
    ensure!(failures == 0, "{failures} of the checks failed");
    Ok(())
}

impl Step {
    fn run(self, workspace: &Workspace) -> Vec<Result<()>> {
        let run = |arguments: &str| cargo::run(&mut cargo(arguments));
        match self {
            Self::Format => vec![
                run("fmt --all --check"),
                run("fmt --check --manifest-path xtask/peers/Cargo.toml"),
                run("fmt --check --manifest-path xtask/wasm/Cargo.toml"),
                run("fmt --check --manifest-path examples/bevy-arena/Cargo.toml"),
            ],
            Self::Layers => vec![layers::check(workspace)],
            Self::Clippy => {
                // The crates above the facade are left out, since they would turn its features on.
                let libraries = workspace
                    .crates()
                    .filter(|package| layers::has_no_facade_below(&package.name));
                let libraries: String = libraries
                    .map(|package| format!("-p {} ", package.name))
                    .collect();
                vec![
                    run(
                        "clippy --workspace --all-targets --all-features --keep-going -- -D warnings",
                    ),
                    run(&format!(
                        "clippy {libraries} --all-targets --no-default-features --keep-going -- -D warnings"
                    )),
                ]
            }
            Self::Docs => {
                let mut docs = cargo("doc --workspace --no-deps --all-features --keep-going");
                vec![
                    cargo::run(docs.env("RUSTDOCFLAGS", "-D warnings")),
                    reference::check(),
                ]
            }
            Self::Features => features::check(workspace),
            Self::Tests => workspace.packages.iter().map(test_alone).collect(),
        }
    }
}

fn test_alone(package: &Package) -> Result<()> {
    let mut test = cargo(&format!(
        "test -p {} --all-features --no-fail-fast",
        package.name
    ));
    if package.name == "skirmish-bevy" {
        // Optimising Bevy takes many minutes, and these tests run for seconds without it.
        test.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    }
    cargo::run(&mut test)
}
