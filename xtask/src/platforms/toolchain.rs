//! A Rust that can build for other platforms.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{Result, ensure};

use crate::cargo::{self, root};

/// Where `.ci/run all` puts a second Rust, on a machine whose own lacks the targets.
const TOOLS: &str = "target/platform-tools/bin";

pub struct Toolchain {
    /// Empty for the machine's own, which is found through the path.
    folder: PathBuf,
}

impl Toolchain {
    pub fn find() -> Self {
        let tools = Some(root().join(TOOLS)).filter(|folder| folder.join("rustc").exists());
        Self {
            folder: tools.unwrap_or_default(),
        }
    }

    /// The command that builds part of `xtask/digests`. Without the target's standard library, it
    /// builds that too.
    pub fn build(&self, target: &str, selection: &str) -> Result<Command> {
        let mut build = Command::new(self.folder.join("cargo"));
        build
            .current_dir(root())
            .env("RUSTC", self.folder.join("rustc"))
            .env("CARGO_INCREMENTAL", "0")
            .args(["rustc", "--package=digests", "--target", target])
            .args(["--target-dir", "target/platforms"])
            .args(selection.split_whitespace());
        if !self.path(&["target-libdir", "--target", target])?.is_dir() {
            ensure!(
                self.path(&["sysroot"])?.join("lib/rustlib/src").is_dir(),
                "Rust lacks the target; run `rustup target add {target}`"
            );
            build.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
        }
        Ok(build)
    }

    fn path(&self, request: &[&str]) -> Result<PathBuf> {
        let mut rustc = Command::new(self.folder.join("rustc"));
        let answer = cargo::output(rustc.arg("--print").args(request))?;
        Ok(Path::new(answer.trim()).to_owned())
    }
}
