//! `cargo xtask test` and `lint`: the checks of everything that needs no engine.

use clap::ValueEnum;
use miette::{IntoDiagnostic, Result, ensure};

use crate::cargo::{self, PLAIN_RUST, cargo, clippy, rustdoc};
use crate::summary::Summary;
use crate::workspace::Workspace;
use crate::{layers, reference};

#[derive(clap::Args, Default)]
pub struct Args {
    /// The steps to run [default: all but clippy and docs, which `lint` runs]
    #[arg(value_name = "STEP")]
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Step {
    /// rustfmt
    Format,
    /// What each crate and each module of the facade may use, and that no modules form a circle
    Layers,
    /// Clippy, with all features and with none
    Clippy,
    /// rustdoc, and that the reference is up to date
    Docs,
    /// Each package's tests, the examples and the manual's samples; the released programs compile
    Tests,
}

pub fn run(args: &Args) -> Result<()> {
    match &args.steps[..] {
        [] => run_steps(&[Step::Format, Step::Layers, Step::Tests]),
        chosen => run_steps(chosen),
    }
}

/// These check every dependency over again, so they share nothing with the tests' build.
pub fn lint() -> Result<()> {
    run_steps(&[Step::Clippy, Step::Docs])
}

fn run_steps(steps: &[Step]) -> Result<()> {
    let workspace = Workspace::read()?;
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
                run("fmt --check --manifest-path crates/godot/Cargo.toml"),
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
                    clippy(&format!("{PLAIN_RUST} --all-targets")),
                    clippy(&format!("{libraries} --all-targets --no-default-features")),
                ]
            }
            Self::Docs => vec![rustdoc(PLAIN_RUST), reference::check()],
            Self::Tests => tests(),
        }
    }
}

/// rustdoc compiles doctests on one core, so they run beside the other tests, and print after them.
fn tests() -> Vec<Result<()>> {
    if let Err(error) = cargo::run(&mut cargo(&format!("test {PLAIN_RUST} --no-run"))) {
        return vec![Err(error)];
    }
    std::thread::scope(|scope| {
        let mut doctests = cargo(&format!("test {PLAIN_RUST} --doc --no-fail-fast"));
        let doctests = scope.spawn(move || doctests.output());
        let others = cargo::test(&format!("{PLAIN_RUST} --tests"));
        let output = doctests.join().expect("running a command does not panic");
        let doctests = output.into_diagnostic().and_then(|output| {
            eprint!("{}", String::from_utf8_lossy(&output.stderr));
            print!("{}", String::from_utf8_lossy(&output.stdout));
            ensure!(output.status.success(), "the doctests failed");
            Ok(())
        });
        vec![others, doctests]
    })
}
