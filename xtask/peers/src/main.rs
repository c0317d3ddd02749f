//! Times Skirmish beside its peers on the same input. Started by `cargo xtask bench`.

mod crowding;
#[expect(unsafe_code, reason = "the peers are C++")]
mod ffi;
mod field;
mod harness;
mod level;
mod report;
mod rows;
mod rvo;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use miette::{IntoDiagnostic, Result, WrapErr, ensure};

use harness::Bench;
use report::Outcome;
use rows::ROWS;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Args {
    /// The folder of outside levels and reference answers
    data: PathBuf,
    /// The rows to measure [default: all]
    #[arg(value_name = "ROW", value_parser = PossibleValuesParser::new(ROWS.iter().map(|row| row.key)))]
    rows: Vec<String>,
    /// Prints only an object of the ratios, the peer's time over ours
    #[arg(long)]
    json: bool,
    /// How many times each side runs on each input
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result<()> {
    ensure!(
        !cfg!(debug_assertions),
        "build with --release, or neither side is optimised"
    );
    let bench = Bench::new(args.data, args.rounds);
    let (mut outcomes, mut failed) = (Vec::new(), Vec::new());
    for row in ROWS
        .iter()
        .filter(|row| args.rows.is_empty() || args.rows.iter().any(|key| key == row.key))
    {
        eprintln!("measuring {}", row.key);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(row.threads)
            .build()
            .into_diagnostic()?;
        match pool.install(|| (row.measure)(&bench)).wrap_err(row.key) {
            Ok(comparisons) => outcomes.push(Outcome {
                key: row.key,
                target: row.target,
                comparisons,
            }),
            // The other rows take minutes, and are still worth having.
            Err(error) => {
                eprintln!("error: {error:#}");
                failed.push(row.key);
            }
        }
    }
    if args.json {
        println!("{}", report::json(&outcomes));
    } else {
        print!("{}", report::table(&outcomes));
    }
    ensure!(failed.is_empty(), "not measured: {}", failed.join(", "));
    if args.json {
        // The ratios are the answer, and whoever reads them is the judge.
        return Ok(());
    }
    let missed: Vec<_> = outcomes
        .iter()
        .filter(|outcome| !outcome.is_met())
        .map(|outcome| outcome.key)
        .collect();
    ensure!(missed.is_empty(), "below target: {}", missed.join(", "));
    Ok(())
}
