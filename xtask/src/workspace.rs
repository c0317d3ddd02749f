//! What Cargo knows of the workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr};
use serde::Deserialize;

use crate::cargo::{cargo, output};

/// The facade's package.
pub const FACADE: &str = "skirmish";

#[derive(Deserialize)]
pub struct Workspace {
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub dependencies: Vec<Dependency>,
    pub features: BTreeMap<String, Vec<String>>,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
}

impl Workspace {
    pub fn read() -> Result<Self> {
        Self::read_at("Cargo.toml")
    }

    /// The workspace of a manifest, whose path is from the top folder.
    pub fn read_at(manifest: &str) -> Result<Self> {
        let arguments = format!("metadata --no-deps --format-version 1 --manifest-path {manifest}");
        serde_json::from_str(&output(&mut cargo(&arguments))?).into_diagnostic()
    }

    /// The packages under `crates/`: the product.
    pub fn crates(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| {
            package
                .folder()
                .parent()
                .is_some_and(|above| above.ends_with("crates"))
        })
    }

    /// Those of the [crates](Self::crates) that need no engine.
    pub fn plain_crates(&self) -> impl Iterator<Item = &Package> {
        self.crates()
            .filter(|package| package.name != "skirmish-bevy")
    }
}

impl Package {
    /// The Rust files under `src/`, in order.
    pub fn sources(&self) -> Result<Vec<PathBuf>> {
        rust_files(&self.folder().join("src"))
    }

    pub fn folder(&self) -> &Path {
        self.manifest_path
            .parent()
            .expect("a manifest is in a folder")
    }
}

/// The package `skirmish-crowd` as `crowd`, which is both its folder and its feature of the facade.
/// Other people's packages give `None`.
pub fn short_name(package: &str) -> Option<&str> {
    if package == FACADE {
        Some("facade")
    } else {
        package.strip_prefix("skirmish-")
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path)
        .into_diagnostic()
        .wrap_err_with(|| format!("cannot read {}", path.display()))
}

fn rust_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().into_diagnostic()? {
        let path = entry.into_diagnostic()?.path();
        if path.is_dir() {
            files.extend(rust_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
