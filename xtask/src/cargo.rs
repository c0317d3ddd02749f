//! Runs Cargo and other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use miette::{IntoDiagnostic, Result, WrapErr, ensure, miette};
use serde_json::Value;

/// The packages that need no engine. Cargo gives dependencies the features that the selected
/// packages ask for, so commands share their builds only if they all select the same.
pub const PLAIN_RUST: &str = "--workspace --exclude skirmish-bevy";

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

/// Lints the selected packages and targets, with warnings denied.
pub fn clippy(selection: &str) -> Result<()> {
    run(&mut cargo(&format!(
        "clippy {selection} --keep-going -- -D warnings"
    )))
}

/// Documents the selected packages, with warnings denied.
pub fn rustdoc(selection: &str) -> Result<()> {
    let mut docs = cargo(&format!("doc {selection} --no-deps --keep-going"));
    run(docs.env("RUSTDOCFLAGS", "-D warnings"))
}

/// Runs the tests of the selected packages and targets.
pub fn test(selection: &str) -> Result<()> {
    run(&mut cargo(&format!("test {selection} --no-fail-fast")))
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

/// Builds the release `skirmish` command, as the README's first command does, and gives its path.
pub fn build_command() -> Result<PathBuf> {
    artifact(&mut cargo("build --release"), "skirmish")
}

/// Builds one of the workspace's programs as `cargo xtask test` does, and gives its path.
pub fn debug_program(name: &str) -> Result<PathBuf> {
    // With a test among the targets, dependencies get the features that the tests turn on.
    let mut build = cargo(&format!("build {PLAIN_RUST} --bin {name} --test commands"));
    artifact(&mut build, name)
}

/// Runs a build, and gives the program or WebAssembly module that it made of the target `name`.
pub fn artifact(build: &mut Command, name: &str) -> Result<PathBuf> {
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    let messages = messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut named = messages.filter(|message| message["target"]["name"] == name);
    let file = named.find_map(|message| {
        let module = message["filenames"][0].as_str();
        let module = module.filter(|file| file.ends_with(".wasm"));
        message["executable"].as_str().or(module).map(PathBuf::from)
    });
    file.ok_or_else(|| miette!("Cargo did not build `{name}`"))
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
