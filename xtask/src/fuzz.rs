//! `cargo xtask fuzz`: mutation fuzzing of the OBJ, data file and curve readers.
//!
//! The fuzzer is a module of the facade's `sim` tests, so that it shares their build, with its
//! overflow checks and debug assertions, and this package need not depend on the facade.

use miette::{Result, WrapErr};

use crate::cargo::{self, PLAIN_RUST, cargo};

#[derive(clap::Parser)]
pub struct Args {
    /// How many mutated files to try, and how many extreme numbers
    #[arg(long, default_value_t = 400)]
    rounds: u64,
    /// Decides which; the same seed tries the same inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let mut tests = cargo(&format!(
        "test {PLAIN_RUST} --test sim -- fuzz:: --nocapture"
    ));
    tests
        .env("SKIRMISH_FUZZ_ROUNDS", args.rounds.to_string())
        .env("SKIRMISH_FUZZ_SEED", args.seed.to_string());
    cargo::run(&mut tests).wrap_err("if an input failed, it is saved under target/tmp/fuzz")
}
