//! The `skirmish` command. Exits with 0, with 1 for bad input, or with 2 for bad usage.

#![forbid(unsafe_code)]
// `println!` panics on a closed pipe; the functions of `terminal` do not.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod cover;
mod declared;
mod flags;
mod image;
mod input_file;
mod level;
mod output_file;
mod replay;
mod scenario;
mod table;
mod terminal;
mod trace;

use std::process::ExitCode;

use clap::Parser;
use miette::{IntoDiagnostic, Result, WrapErr};

/// The stack size of a main thread. Commands run on the pool, and deeply nested data files need it.
const STACK_BYTES: usize = 8 << 20;

/// Enemy AI for games: runs fights, bakes navmeshes, finds paths and checks data files.
#[derive(Parser)]
#[command(name = "skirmish", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Worker threads; results are the same with any number [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=flags::MAX_THREADS))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::report(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    let threads = cli.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES);
    let pool = pool
        .build()
        .into_diagnostic()
        .wrap_err("cannot start the threads; try a lower --threads")?;
    // Running on the pool lets parallel work start without waking another thread first.
    pool.install(|| cli.command.run())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_flags_clash() {
        super::Cli::command().debug_assert();
    }
}
