//! Hashes the source, so that a snapshot can tell whether this very build wrote it.
//!
//! The exact form of a snapshot follows the layout of the live structs, and its fingerprints follow
//! their defaults. A version number would say that those are the same until someone raised it.

use std::io;
use std::path::{Path, PathBuf};

/// In a checkout these lie beside this crate. From a registry, versions stand for them.
const CRATES: [&str; 11] = [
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
];

fn main() -> io::Result<()> {
    let mut folders = vec![PathBuf::from("src")];
    if Path::new("../facade/build.rs").exists() {
        folders.extend(CRATES.map(|name| Path::new("..").join(name).join("src")));
    }
    let mut files = Vec::new();
    for folder in &folders {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_sources(folder, &mut files)?;
    }
    // Folders list their files in any order.
    files.sort_unstable();
    let bytes = files.into_iter().flat_map(u64::to_le_bytes);
    println!("cargo::rustc-env=SKIRMISH_SOURCE_HASH={:016x}", fnv(bytes));
    Ok(())
}

fn hash_sources(folder: &Path, hashes: &mut Vec<u64>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            hash_sources(&path, hashes)?;
        } else if path.is_file() && path.extension().is_some_and(|extension| extension == "rs") {
            // A checkout on Windows may have other line ends.
            let bytes = std::fs::read(path)?.into_iter();
            hashes.push(fnv(bytes.filter(|byte| *byte != b'\r')));
        }
    }
    Ok(())
}

fn fnv(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
