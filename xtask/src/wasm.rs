//! `cargo xtask wasm`: the built-in scenarios give the same bits in WebAssembly as natively.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr, ensure, miette};

use crate::cargo::{self, cargo, root};

const TARGET: &str = "wasm32-unknown-unknown";

/// Where `.ci/run` puts a Rust that has the target, on a machine that lacks it.
const TOOLS: &str = "target/wasm-tools/bin";

/// Prints the digest of one scenario. The module is given no imports, so it can have no clock or
/// randomness of its host's.
const RUNNER: &str = "
    const [, file, scenario] = process.argv;
    const compiled = new WebAssembly.Module(fs.readFileSync(file));
    const digest = new WebAssembly.Instance(compiled).exports.skirmish_digest(Number(scenario));
    console.log(BigInt.asUintN(64, digest).toString(16).padStart(16, '0'));
";

pub fn run() -> Result<()> {
    let project = "--manifest-path xtask/wasm/Cargo.toml --target-dir xtask/wasm/target";
    let mut build = cargo(&format!("build {project} --lib --target {TARGET}"));
    cargo::run(with_tools(build.env("RUSTC", compiler()?))?)?;
    let module = root().join(format!("xtask/wasm/target/{TARGET}/debug/wasm_fight.wasm"));
    let native = cargo::output(&mut cargo(&format!("run {project}")))?;

    println!("{:<10}{:<18}WebAssembly", "scenario", "native");
    let mut differing = Vec::new();
    for (index, line) in native.lines().enumerate() {
        let (name, expected) = line
            .split_once(' ')
            .ok_or_else(|| miette!("`{line}` is not a name and a digest"))?;
        let found = digest_under_node(&module, index)
            .wrap_err_with(|| format!("cannot play `{name}` under Node"))?;
        println!("{name:<10}{expected:<18}{found}");
        differing.extend((found != expected).then_some(name));
    }
    ensure!(!native.is_empty(), "no scenario was played");
    ensure!(differing.is_empty(), "the digests of {differing:?} differ");
    Ok(())
}

/// The first `rustc` that has the target's standard library.
fn compiler() -> Result<PathBuf> {
    let has_target = |rustc: &PathBuf| {
        let mut print = Command::new(rustc);
        print.args(["--print", "target-libdir", "--target", TARGET]);
        cargo::quiet_output(&mut print).is_ok_and(|folder| Path::new(folder.trim()).is_dir())
    };
    let candidates = ["rustc".into(), root().join(TOOLS).join("rustc")];
    let found = candidates.into_iter().find(has_target);
    found.ok_or_else(|| miette!("Rust lacks the target; run `rustup target add {TARGET}`"))
}

/// The tools come last in the path, so that the machine's own win.
fn with_tools(command: &mut Command) -> Result<&mut Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([root().join(TOOLS)]));
    Ok(command.env("PATH", path.into_diagnostic()?))
}

fn digest_under_node(module: &Path, scenario: usize) -> Result<String> {
    let mut node = Command::new("node");
    node.args(["--eval", RUNNER]).arg(module);
    let digest = cargo::output(with_tools(node.arg(scenario.to_string()))?)?;
    Ok(digest.trim().to_owned())
}
