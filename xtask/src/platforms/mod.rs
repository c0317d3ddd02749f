//! `cargo xtask platforms`: the cases of `xtask/digests` give the same bits everywhere.

mod runners;
mod toolchain;

use clap::ValueEnum;
use miette::{IntoDiagnostic, Result, ensure, miette};

use self::toolchain::Toolchain;
use crate::cargo;

#[derive(clap::Args, Default)]
pub struct Args {
    /// The platforms to compare with this machine [default: all]
    #[arg(value_name = "PLATFORM")]
    platforms: Vec<Platform>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Platform {
    /// WebAssembly, under Node
    Wasm,
    /// glam's scalar back end
    Scalar,
    /// Every instruction that this processor has
    TargetCpu,
    /// ARM64 Linux, under QEMU
    Arm64,
    /// x86-64 Windows, under Wine
    Windows,
}

/// A case's digest, and its name.
type Line = (String, String);

const HOST: &str = "x86_64-unknown-linux-gnu";

pub fn wasm() -> Result<()> {
    compare(&[Platform::Wasm])
}

pub fn run(args: &Args) -> Result<()> {
    match &args.platforms[..] {
        [] => compare(Platform::value_variants()),
        chosen => compare(chosen),
    }
}

fn compare(platforms: &[Platform]) -> Result<()> {
    let native = lines(&runners::native(&cargo::debug_program("digests")?)?)?;
    ensure!(!native.is_empty(), "no case was played");
    let toolchain = Toolchain::find();
    let mut table: Vec<_> = native
        .iter()
        .map(|(digest, name)| format!("{name:<14}{digest}"))
        .collect();
    let mut failures = 0;
    for platform in platforms {
        let verdict = platform
            .play(&toolchain, &native)
            .and_then(|found| require_same(&native, &lines(&found)?));
        failures += usize::from(verdict.is_err());
        let name = format!("{platform:?}");
        table.push(match verdict {
            Ok(()) => format!("{name:<14}the same in all {} cases", native.len()),
            Err(error) => format!("{name:<14}FAILED: {error:#}"),
        });
    }
    println!("\n{}", table.join("\n"));
    ensure!(failures == 0, "{failures} of the platforms failed");
    Ok(())
}

impl Platform {
    /// What `xtask/digests` prints on this platform.
    fn play(self, toolchain: &Toolchain, cases: &[Line]) -> Result<String> {
        let program = |target, flags| toolchain.build(target, &format!("--bin digests {flags}"));
        match self {
            Self::Wasm => {
                let mut build =
                    toolchain.build("wasm32-unknown-unknown", "--lib --crate-type cdylib")?;
                let names = cases.iter().map(|(_, name)| name.as_str());
                runners::node(&cargo::artifact(&mut build, "digests")?, names)
            }
            Self::Scalar => {
                let mut build = program(HOST, "--features glam/scalar-math")?;
                runners::native(&cargo::artifact(&mut build, "digests")?)
            }
            Self::TargetCpu => {
                let mut build = program(HOST, "")?;
                build.env("RUSTFLAGS", "-C target-cpu=native");
                runners::native(&cargo::artifact(&mut build, "digests")?)
            }
            Self::Arm64 => {
                let mut build = program("aarch64-unknown-linux-gnu", "")?;
                let linker = "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER";
                build.env(linker, "aarch64-linux-gnu-gcc");
                runners::qemu(&cargo::artifact(&mut build, "digests")?)
            }
            Self::Windows => {
                let mut build = program("x86_64-pc-windows-gnu", "")?;
                let prefix = tempfile::tempdir().into_diagnostic()?;
                runners::wine(&cargo::artifact(&mut build, "digests")?, prefix.path())
            }
        }
    }
}

fn lines(output: &str) -> Result<Vec<Line>> {
    let split = |line: &str| {
        let (digest, name) = line
            .split_once(' ')
            .ok_or_else(|| miette!("`{line}` is not a digest and a name"))?;
        Ok((digest.to_owned(), name.to_owned()))
    };
    output.lines().map(split).collect()
}

fn require_same(expected: &[Line], found: &[Line]) -> Result<()> {
    let differing = expected.iter().filter(|line| !found.contains(line));
    let names: Vec<_> = differing.map(|(_, name)| name.as_str()).collect();
    ensure!(names.is_empty(), "these differ: {}", names.join(", "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_differs_or_is_missing_is_named() {
        let native = lines("01 bake\n02 imported rig\n03 battle\n").unwrap();
        let windows = lines("01 bake\r\n02 imported rig\r\n03 battle\r\n").unwrap();
        assert!(require_same(&native, &windows).is_ok());
        let error = require_same(&native, &lines("01 bake\nff imported rig").unwrap());
        assert_eq!(
            error.unwrap_err().to_string(),
            "these differ: imported rig, battle"
        );
    }
}
