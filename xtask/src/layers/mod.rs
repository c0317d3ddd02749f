//! The layer rules: what each crate, and each module of the facade, may use. No modules may
//! import each other in a circle.

mod circles;
mod rules;
#[cfg(test)]
mod tests;
pub mod tokens;

use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr, ensure};

use crate::cargo::{cargo, output, root};
use crate::godot;
use crate::workspace::{Package, Workspace, read_text, short_name};

/// Whether the crate in this folder stands alone.
pub fn is_first_floor(folder: &str) -> bool {
    rules::floor(folder) == Some(1)
}

/// Whether this package is the facade or below it.
pub fn has_no_facade_below(package: &str) -> bool {
    short_name(package).and_then(rules::floor) <= rules::floor("facade")
}

pub fn check(workspace: &Workspace) -> Result<()> {
    // Not the lock file, which also lists the versions that parry3d could convert to but does not.
    let tree = output(&mut cargo(
        "tree --all-features --edges normal --prefix none",
    ))?;
    let mut faults = Vec::from_iter(rules::one_glam(&tree));
    let godot = Workspace::read_at(godot::MANIFEST)?;
    for package in workspace.crates().chain(godot.crates()) {
        let dependencies = package
            .dependencies
            .iter()
            .map(|dependency| dependency.name.as_str());
        faults.extend(rules::edges(&package.name, dependencies));
        faults.extend(check_sources(package)?);
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n    "));
    Ok(())
}

fn check_sources(package: &Package) -> Result<Vec<String>> {
    let folder = short_name(&package.name).unwrap_or(&package.name);
    let sources = package.folder().join("src");
    let top = sources.join(if sources.join("lib.rs").exists() {
        "lib.rs"
    } else {
        "main.rs"
    });
    let show = |path: &Path| {
        path.strip_prefix(root())
            .unwrap_or(path)
            .display()
            .to_string()
    };
    let top_text = read_text(&top)?;
    let rules = rules::SourceRules::new(folder, &top_text)?;
    let mut faults = Vec::new();
    if !rules::forbids_unsafe(&top_text) && !rules::may_be_unsafe(folder, &top_text) {
        faults.push(format!("{}: lacks #![forbid(unsafe_code)]", show(&top)));
    }
    let read = |path: &Path| std::fs::read_to_string(root().join(path)).ok();
    faults.extend(circles::find(
        top.strip_prefix(root()).unwrap_or(&top),
        &read,
    )?);
    for file in package.sources()? {
        let within = file.strip_prefix(&sources).into_diagnostic()?;
        let found = rules
            .check(within, &read_text(&file)?)
            .wrap_err_with(|| show(&file))?;
        faults.extend(
            found
                .into_iter()
                .map(|fault| format!("{}:{fault}", show(&file))),
        );
    }
    Ok(faults)
}
