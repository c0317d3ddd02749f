//! The project's own chores, run as `cargo xtask JOB`. Each job is a module.

#![forbid(unsafe_code)]

mod bench;
mod browser;
mod cargo;
mod conformance;
mod features;
mod fuzz;
mod layers;
mod reference;
mod test;
mod wasm;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Checks and measures Skirmish")]
enum Job {
    /// Runs every check that needs nothing but Rust
    Test(test::Args),
    /// Compares the product with outside levels and reference answers
    Conformance(conformance::Args),
    /// Feeds mutated OBJ files, data files and curve tables to their readers, and plays what loads
    Fuzz(fuzz::Args),
    /// Checks the debugger's page, and drives it in Chromium; needs Node.js
    Browser(browser::Args),
    /// Times the product beside Recast, Detour, DetourCrowd and bonsai-bt
    Bench(bench::Args),
    /// Checks that WebAssembly under Node plays the same fights as this machine, bit for bit
    Wasm,
    /// Writes docs/reference.md from the code
    Reference,
}

fn main() -> ExitCode {
    let outcome = match Job::parse() {
        Job::Test(args) => test::run(&args),
        Job::Conformance(args) => conformance::run(&args),
        Job::Fuzz(args) => fuzz::run(&args),
        Job::Browser(args) => browser::run(&args),
        Job::Bench(args) => bench::run(&args),
        Job::Wasm => wasm::run(),
        Job::Reference => reference::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
