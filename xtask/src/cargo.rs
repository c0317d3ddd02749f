//! Runs Cargo and other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use miette::{IntoDiagnostic, Result, WrapErr, ensure, miette};
use serde_json::Value;

/// The top folder of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is inside the workspace")
}

/// Cargo in the top folder, with arguments that are separated by spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command
        .current_dir(root())
        .args(arguments.split_whitespace());
    command
}

/// Runs a command where the user can see it, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let line = describe(command);
    eprintln!("$ {line}");
    let status = command
        .status()
        .into_diagnostic()
        .wrap_err_with(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}

/// A command's standard output. Its standard error goes to the user.
pub fn output(command: &mut Command) -> Result<String> {
    quiet_output(command.stderr(Stdio::inherit()))
}

/// A command's standard output. Its standard error is shown only if it fails.
pub fn quiet_output(command: &mut Command) -> Result<String> {
    let line = describe(command);
    let output = command
        .output()
        .into_diagnostic()
        .wrap_err_with(|| format!("cannot start `{line}`"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "`{line}` failed ({}) {}",
        output.status,
        errors.trim()
    );
    String::from_utf8(output.stdout).into_diagnostic()
}

/// Builds the release `skirmish` command, and gives its path.
pub fn build_command() -> Result<PathBuf> {
    let messages = output(&mut cargo(
        "build --release -p skirmish-cli --message-format json-render-diagnostics",
    ))?;
    let mut messages = messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let program = messages.find_map(|message| message["executable"].as_str().map(PathBuf::from));
    program.ok_or_else(|| miette!("Cargo built no command"))
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program())
        .file_stem()
        .unwrap_or_default();
    let words: Vec<_> = [program]
        .into_iter()
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect();
    words.join(" ")
}
