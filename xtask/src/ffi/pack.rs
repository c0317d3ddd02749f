//! The folder that a user of C or C# gets.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr, ensure};
use serde_json::Value;

use super::source;
use crate::cargo::{self, cargo, output, root};

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir().into_diagnostic()?;
    let mut build = cargo("build --release -p skirmish-cli -p skirmish-ffi");
    lay_out(&mut build, &scratch.path().join("skirmish"))?;
    let version = env!("CARGO_PKG_VERSION");
    let archive = root().join(format!("target/skirmish-c-{version}-{OS}-{ARCH}.tar.gz"));
    std::fs::create_dir_all(root().join("target")).into_diagnostic()?;
    let mut tar = Command::new("tar");
    tar.current_dir(scratch.path()).arg("-czf").arg(&archive);
    cargo::run(tar.arg("skirmish"))?;
    println!("{}", archive.display());
    Ok(())
}

/// Runs a build of the library and the command, and puts them in `folder` with all else.
pub fn lay_out(build: &mut Command, folder: &Path) -> Result<()> {
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    for message in messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
    {
        let into = match message["target"]["name"].as_str() {
            Some("skirmish_ffi") => "lib",
            Some("skirmish") if message["executable"].is_string() => "bin",
            _ => continue,
        };
        let files = message["filenames"].as_array().into_iter().flatten();
        for file in files.filter_map(Value::as_str).map(PathBuf::from) {
            let is_for_rust = file
                .extension()
                .is_some_and(|it| it == "rlib" || it == "rmeta");
            if file.is_file() && !is_for_rust {
                copy_into(&file, &folder.join(into))?;
            }
        }
    }
    ensure!(
        folder.join("lib").exists(),
        "Cargo did not build the library"
    );
    for part in ["cmake", "csharp", "examples", "include"] {
        copy_folder(&source().join(part), &folder.join(part))?;
    }
    let mut files = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"].iter();
    files.try_for_each(|file| copy_into(&source().join(file), folder))
}

/// Leaves out what .NET and CMake may have built there.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir().into_diagnostic()? {
        let entry = entry.into_diagnostic()?;
        let (path, name) = (entry.path(), entry.file_name());
        if path.is_file() {
            copy_into(&path, to)?;
        } else if ["bin", "obj", "build"].iter().all(|built| name != *built) {
            copy_folder(&path, &to.join(name))?;
        }
    }
    Ok(())
}

pub fn copy_into(file: &Path, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::copy(file, folder.join(file.file_name().unwrap_or_default())))
        .into_diagnostic()
        .wrap_err_with(|| format!("cannot copy {}", file.display()))
        .map(drop)
}
