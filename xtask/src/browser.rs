//! `cargo xtask browser`: lints the debugger's page, checks its types, and drives it in a browser.

use std::path::PathBuf;
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr};

use crate::cargo;

#[derive(clap::Args, Default)]
pub struct Args {
    /// The `skirmish` command that writes the pages [default: a fresh release build]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
    /// The browser to drive [default: chromium]
    #[arg(long, value_parser = ["chromium", "firefox"])]
    browser: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    npm("ci --no-audit --no-fund").wrap_err("this job needs Node.js 20 or later, and Chromium")?;
    npm("run check")?;
    let program = match &args.command {
        Some(path) => std::path::absolute(path).into_diagnostic()?,
        None => cargo::build_command()?,
    };
    let browser = args.browser.as_deref().unwrap_or("chromium");
    let mut tests = npm_command("test");
    tests.env("SKIRMISH_BROWSER", browser);
    cargo::run(tests.env("SKIRMISH", program))
}

fn npm(arguments: &str) -> Result<()> {
    cargo::run(&mut npm_command(arguments))
}

fn npm_command(arguments: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command
        .current_dir(cargo::root().join("crates/replay"))
        .args(arguments.split_whitespace());
    command
}
