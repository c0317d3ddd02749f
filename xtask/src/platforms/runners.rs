//! Runs a program of each platform on x86-64 Linux, and gives what it prints.

use std::path::Path;
use std::process::Command;

use miette::{IntoDiagnostic, Result};

use crate::cargo;

/// The module is given no imports, so it can have no clock or randomness of its host's.
const NODE_SCRIPT: &str = "
    const [, file, ...names] = process.argv;
    const compiled = new WebAssembly.Module(fs.readFileSync(file));
    for (const [index, name] of names.entries()) {
        const digest = new WebAssembly.Instance(compiled).exports.skirmish_digest(index);
        console.log(BigInt.asUintN(64, digest).toString(16).padStart(16, '0'), name);
    }
";

/// Rust's standard library seeds its hash maps from a library that Wine 8 lacks. This one
/// forwards the call to its older equal.
const RANDOM_LIBRARY: &str = "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n";

pub fn native(program: &Path) -> Result<String> {
    cargo::output(&mut Command::new(program))
}

pub fn node<'a>(module: &Path, names: impl Iterator<Item = &'a str>) -> Result<String> {
    let mut node = Command::new("node");
    cargo::output(node.args(["--eval", NODE_SCRIPT]).arg(module).args(names))
}

pub fn qemu(program: &Path) -> Result<String> {
    let mut qemu = Command::new("qemu-aarch64");
    cargo::output(qemu.args(["-L", "/usr/aarch64-linux-gnu"]).arg(program))
}

/// Wine keeps its Windows in `prefix`, an empty folder.
pub fn wine(program: &Path, prefix: &Path) -> Result<String> {
    let definition = prefix.join("bcryptprimitives.def");
    std::fs::write(&definition, RANDOM_LIBRARY).into_diagnostic()?;
    let library = program.with_file_name("bcryptprimitives.dll");
    let mut link = Command::new("x86_64-w64-mingw32-gcc");
    cargo::run(link.args(["-shared", "-o"]).arg(library).arg(definition))?;

    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", prefix)
        .env("WINEDEBUG", "-all")
        // Otherwise a new prefix offers to download .NET and a browser.
        .env("WINEDLLOVERRIDES", "mscoree,mshtml=");
    cargo::quiet_output(wine.arg(program))
}
