//! The rules themselves, as functions from text to faults.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use miette::Result;

use super::tokens::{self, NamedPath};
use crate::workspace::short_name;

/// A crate may depend only on those of lower floors.
const FLOORS: [&[&str]; 4] = [
    &[
        "blackboard",
        "bt-core",
        "crowd",
        "eqs",
        "gas-lite",
        "import",
        "motion-warp",
        "navmesh",
        "perception",
        "smart-objects",
        "squad",
    ],
    &["facade"],
    &["replay"],
    &["bevy", "cli", "ffi", "godot"],
];

/// A module of the facade may use only those before it.
const FACADE_ORDER: &[&str] = &[
    "adapters",
    "base",
    "terrain",
    "senses",
    "movement",
    "combat",
    "animation",
    "traversal",
    "queries",
    "tokens",
    "objects",
    "squads",
    "declared",
    "doors",
    "catalog",
    "world",
    "brain",
    "nodes",
    "save",
    "load",
    "sim",
    "scenario",
];

/// The first module of the facade that may touch files.
const LOADER: &str = "load";

/// For the importer, the facade from its loader up, and the command.
const FILES: &[&str] = &["std::fs", "tempfile"];

/// For the command alone: a library leaves the terminal, the clock and the process to its host.
const PROCESS: &[&str] = &[
    "std::env",
    "std::net",
    "std::process",
    "std::io::stdin",
    "std::io::stdout",
    "std::io::stderr",
    "std::time::Instant",
    "std::time::SystemTime",
    "std::thread::spawn",
    "std::thread::sleep",
    "std::thread::Builder",
    "tiny_http",
    "getrandom",
    "print::!",
    "println::!",
    "eprint::!",
    "eprintln::!",
    "dbg::!",
];

/// What of that the debugger's server may use as well. It is optional, and outside the simulation.
const SERVER: &[&str] = &[
    "std::net",
    "std::time::Instant",
    "std::thread::spawn",
    "std::thread::sleep",
    "std::thread::Builder",
    "tiny_http",
    "getrandom",
];

pub fn floor(folder: &str) -> Option<usize> {
    FLOORS
        .iter()
        .position(|crates| crates.contains(&folder))
        .map(|index| index + 1)
}

/// Faults in what a package depends on, its tests included.
pub fn edges<'a>(package: &str, dependencies: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let floor_of = |package| short_name(package).and_then(floor);
    let Some(own) = short_name(package).and_then(floor) else {
        return vec![format!(
            "{package} has no floor; give it one in xtask/src/layers/rules.rs"
        )];
    };
    // A package names itself to turn on a feature for its own tests.
    let others = dependencies
        .into_iter()
        .filter(|name| *name != package && short_name(name).is_some());
    others
        .filter(|name| floor_of(name).is_none_or(|other| other >= own))
        .map(|name| format!("{package}, on floor {own}, may not depend on {name}"))
        .collect()
}

/// A fault unless the output of `cargo tree` has exactly one version of glam.
pub fn one_glam(tree: &str) -> Option<String> {
    let versions: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| line.strip_prefix("glam ")?.split(' ').next())
        .collect();
    (versions.len() != 1).then(|| format!("the crates must share one glam, but use {versions:?}"))
}

pub fn forbids_unsafe(crate_root: &str) -> bool {
    crate_root
        .lines()
        .any(|line| line.trim_end() == "#![forbid(unsafe_code)]")
}

/// The C API is unsafe throughout. Godot's entry point is too, and `forbid` allows no exception.
pub fn may_be_unsafe(folder: &str, crate_root: &str) -> bool {
    folder == "ffi" || folder == "godot" && crate_root.contains("#![deny(unsafe_code)]")
}

/// The rules for the source files of one crate.
pub struct SourceRules<'a> {
    folder: &'a str,
    /// For each name that the facade's root exports, the place of its module in the order.
    exports: BTreeMap<String, usize>,
}

impl<'a> SourceRules<'a> {
    pub fn new(folder: &'a str, crate_root: &str) -> Result<Self> {
        let exports = tokens::paths(crate_root)?.into_iter().filter_map(|path| {
            let module = path
                .segments
                .iter()
                .find(|segment| !["crate", "self"].contains(&segment.as_str()))?;
            Some((path.segments.last()?.clone(), rank(module)?))
        });
        Ok(Self {
            folder,
            exports: exports.collect(),
        })
    }

    /// Faults as `line: text`, for the file at `file` under `src/`.
    pub fn check(&self, file: &Path, source: &str) -> Result<Vec<String>> {
        let file = file.with_extension("");
        let mut module: Vec<_> = file.iter().filter_map(|name| name.to_str()).collect();
        module.pop_if(|name| *name == "mod");
        if self.folder == "cli" || module.contains(&"tests") {
            return Ok(Vec::new());
        }
        let layered = self.folder == "facade" && module != ["lib"];
        let own = rank(module[0]).filter(|_| layered);
        if layered && own.is_none() {
            return Ok(vec![format!(
                "1: `{}` has no place in the facade's order of modules",
                module[0]
            )]);
        }
        let may_use_files = self.folder == "import" || own >= rank(LOADER);
        let is_server = self.folder == "replay" && module[0] == "live";
        // The add-on starts its own workers, since it must end them before Godot unloads it.
        let is_pool = self.folder == "godot" && module == ["threads"];
        let faults = tokens::paths(source)?.into_iter().filter_map(|path| {
            let is_allowed = (is_server && starts_with_any(&path, SERVER))
                || (is_pool && starts_with_any(&path, &["std::thread::Builder"]));
            let fault = if starts_with_any(&path, PROCESS) && !is_allowed {
                "is for the command alone".to_owned()
            } else if !may_use_files && starts_with_any(&path, FILES) {
                "is I/O below the loader".to_owned()
            } else {
                let used = self.facade_module_of(&path, module.len())?;
                (used > own?).then(|| {
                    format!(
                        "is in `{}`, which comes after `{}`",
                        FACADE_ORDER[used], module[0]
                    )
                })?
            };
            Some(format!(
                "{}: `{}` {fault}",
                path.line,
                path.segments.join("::").replace("::!", "!")
            ))
        });
        Ok(faults.collect())
    }

    /// The place in the order of what `path` names, if it goes through the root of the crate.
    fn facade_module_of(&self, path: &NamedPath, file_depth: usize) -> Option<usize> {
        let steps_up = path
            .segments
            .iter()
            .take_while(|segment| *segment == "super")
            .count();
        let name = match path.segments[0].as_str() {
            "crate" => path.segments.get(1)?,
            _ if steps_up == file_depth + path.inline_modules => path.segments.get(steps_up)?,
            _ => return None,
        };
        if name == "*" {
            return Some(FACADE_ORDER.len() - 1);
        }
        rank(name).or_else(|| self.exports.get(name).copied())
    }
}

fn rank(module: &str) -> Option<usize> {
    FACADE_ORDER.iter().position(|name| *name == module)
}

fn starts_with_any(path: &NamedPath, prefixes: &[&str]) -> bool {
    // After `use std::io`, a path goes on from `io`.
    let short = |prefix: &&'_ str| prefix.matches("::").count() > 1;
    let bare = prefixes
        .iter()
        .copied()
        .filter(short)
        .filter_map(|prefix| prefix.strip_prefix("std::"));
    prefixes.iter().copied().chain(bare).any(|prefix| {
        prefix
            .split("::")
            .enumerate()
            .all(|(at, segment)| path.segments.get(at).is_some_and(|own| own == segment))
    })
}
