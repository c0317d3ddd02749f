//! The project's own chores, run as `cargo xtask JOB`. Each job is a module.

#![forbid(unsafe_code)]

mod all;
mod bench;
mod browser;
mod cargo;
mod conformance;
mod engines;
mod features;
mod ffi;
mod fuzz;
mod godot;
mod layers;
mod platforms;
mod reference;
mod summary;
mod test;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Checks and measures Skirmish")]
enum Job {
    /// Runs rustfmt, the layer rules and the tests of everything that needs no engine
    Test(test::Args),
    /// Runs Clippy and rustdoc on everything that needs no engine
    Lint,
    /// Checks that each feature and adapter of the facade builds alone
    Features,
    /// Lints and tests the Bevy plugin and the rapier example
    Engines,
    /// Checks the C library and the C# layer, which needs CMake and .NET; or packs them
    Ffi(ffi::Args),
    /// Lints the Godot add-on and checks it in Godot; also packs it
    Godot(godot::Args),
    /// Compares the product with outside levels and reference answers
    Conformance(conformance::Args),
    /// Feeds mutated OBJ files, data files and curve tables to their readers, and plays what loads
    Fuzz(fuzz::Args),
    /// Checks the debugger's page, and drives it in Chromium; needs Node.js
    Browser(browser::Args),
    /// Times the product beside Recast, Detour, DetourCrowd and bonsai-bt
    Bench(bench::Args),
    /// Checks that other platforms give the same bits as this machine
    Platforms(platforms::Args),
    /// Checks that WebAssembly under Node gives the same bits as this machine
    Wasm,
    /// Lints the Bevy arena, which needs the renderer
    Arena,
    /// Lints and tests the harness of `bench`
    Peers,
    /// Runs each crate's tests with only its own dependencies' features
    Alone,
    /// Runs every check
    All,
    /// Writes docs/reference.md from the code
    Reference,
}

fn main() -> ExitCode {
    let outcome = match Job::parse() {
        Job::Test(args) => test::run(&args),
        Job::Conformance(args) => conformance::run(&args),
        Job::Godot(args) => godot::run(&args),
        Job::Fuzz(args) => fuzz::run(&args),
        Job::Browser(args) => browser::run(&args),
        Job::Bench(args) => bench::run(&args),
        Job::Lint => test::lint(),
        Job::Features => features::run(),
        Job::Engines => engines::run(),
        Job::Ffi(args) => ffi::run(&args),
        Job::Platforms(args) => platforms::run(&args),
        Job::Wasm => platforms::wasm(),
        Job::Arena => engines::arena(),
        Job::Peers => bench::check(),
        Job::Alone => test::alone(),
        Job::All => all::run(),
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
