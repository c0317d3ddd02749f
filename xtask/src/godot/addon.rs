//! Builds the add-on, and packs it as users get it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::Path;
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr};

use super::MANIFEST;
use crate::cargo::{self, cargo, root};

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// Writes an archive that holds `addons/skirmish`.
pub fn pack(profile: Profile, archive: &Path) -> Result<()> {
    let (flag, profile) = match profile {
        Profile::Debug => ("", "debug"),
        Profile::Release => ("--release", "release"),
    };
    let target = "crates/godot/target";
    cargo::run(&mut cargo(&format!(
        "build --manifest-path {MANIFEST} --target-dir {target} {flag}"
    )))?;

    let scratch = tempfile::tempdir().into_diagnostic()?;
    let addon = scratch.path().join("addons/skirmish");
    copy_folder(&root().join("crates/godot/addon"), &addon)?;
    for license in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy_file(&root().join(license), &addon.join(license))?;
    }
    let library = format!("{DLL_PREFIX}skirmish_godot{DLL_SUFFIX}");
    let built = root().join(target).join(profile).join(&library);
    copy_file(&built, &addon.join(format!("bin/{OS}-{ARCH}/{library}")))?;
    create_folder_of(archive)?;
    let mut tar = Command::new("tar");
    cargo::run(
        tar.current_dir(scratch.path())
            .arg("-czf")
            .arg(archive)
            .arg("addons"),
    )
}

pub fn unpack(archive: &Path, project: &Path) -> Result<()> {
    cargo::run(
        Command::new("tar")
            .current_dir(project)
            .arg("-xzf")
            .arg(archive),
    )
}

fn create_folder_of(file: &Path) -> Result<()> {
    std::fs::create_dir_all(file.parent().unwrap_or(file)).into_diagnostic()
}

pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    create_folder_of(to)?;
    let copied = std::fs::copy(from, to).into_diagnostic();
    copied
        .map(drop)
        .wrap_err_with(|| format!("cannot copy {}", from.display()))
}

/// Leaves out what Godot and `cargo xtask godot example` have made.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir().into_diagnostic()? {
        let entry = entry.into_diagnostic()?;
        let (name, path) = (entry.file_name(), entry.path());
        if !path.is_dir() {
            copy_file(&path, &to.join(name))?;
        } else if ![".godot", "addons", "builtin"]
            .iter()
            .any(|made| name == *made)
        {
            copy_folder(&path, &to.join(name))?;
        }
    }
    Ok(())
}
