use std::path::Path;

use super::rules::{SourceRules, edges, forbids_unsafe, one_glam};

fn faults(folder: &str, file: &str, source: &str) -> Vec<String> {
    let root = "pub mod sim; pub use sim::{Sim, Step}; pub use crate::catalog::Archetype;";
    SourceRules::new(folder, root)
        .unwrap()
        .check(Path::new(file), source)
        .unwrap()
}

#[test]
fn a_crate_depends_only_on_lower_floors() {
    assert!(edges("skirmish", ["skirmish-crowd", "glam"]).is_empty());
    assert!(edges("skirmish-cli", ["skirmish", "skirmish-replay"]).is_empty());
    assert_eq!(
        edges("skirmish-crowd", ["skirmish-navmesh"]),
        ["skirmish-crowd, on floor 1, may not depend on skirmish-navmesh"]
    );
    assert_eq!(edges("skirmish", ["skirmish-replay"]).len(), 1);
    assert_eq!(edges("skirmish-replay", ["skirmish-bevy"]).len(), 1);
}

#[test]
fn a_crate_with_no_floor_is_refused() {
    assert_eq!(edges("skirmish-utils", []).len(), 1);
    assert_eq!(edges("skirmish-cli", ["skirmish-utils"]).len(), 1);
}

#[test]
fn two_versions_of_glam_are_refused() {
    assert_eq!(
        one_glam("glam v0.33.1\nglamx v0.2.0\nglam v0.33.1 (*)"),
        None
    );
    assert!(one_glam("glam v0.33.1\nglam v0.34.0").is_some());
}

#[test]
fn unsafe_code_must_be_forbidden_in_earnest() {
    assert!(forbids_unsafe("//! Docs.\n#![forbid(unsafe_code)]\n"));
    assert!(!forbids_unsafe("// #![forbid(unsafe_code)]\n"));
}

#[test]
fn files_are_read_only_by_the_importer_and_from_the_loader_up() {
    let source = "\nuse std::{fmt, fs::File};";
    assert_eq!(
        faults("navmesh", "file.rs", source),
        ["2: `std::fs::File` is I/O below the loader"]
    );
    assert_eq!(faults("facade", "save/mod.rs", source).len(), 1);
    for (folder, file) in [
        ("import", "obj.rs"),
        ("facade", "load/ron.rs"),
        ("cli", "main.rs"),
    ] {
        assert!(faults(folder, file, source).is_empty(), "{folder}");
    }
}

#[test]
fn only_the_command_prints_or_reads_the_clock() {
    for source in [
        "fn f() { println!(\"x\"); }",
        "use std::time::Instant;",
        "fn f() { io::stdout(); }",
    ] {
        assert_eq!(faults("import", "obj.rs", source).len(), 1, "{source}");
        assert!(faults("cli", "main.rs", source).is_empty());
    }
}

#[test]
fn the_live_server_may_listen_and_read_the_clock_but_not_print() {
    let source = "use std::net::TcpListener;\nuse std::time::Instant;";
    assert!(faults("replay", "live/http.rs", source).is_empty());
    assert_eq!(faults("replay", "recorder/live.rs", source).len(), 2);
    assert_eq!(faults("bevy", "live.rs", source).len(), 2);
    let printing = "fn f() { println!(); }";
    assert_eq!(faults("replay", "live/mod.rs", printing).len(), 1);
}

#[test]
fn comments_strings_and_tests_are_not_code() {
    let source =
        "/// std::fs\nconst A: &str = \"std::fs\";\n#[cfg(test)]\nmod checks { use std::fs; }";
    assert!(faults("eqs", "lib.rs", source).is_empty());
    assert_eq!(
        faults("eqs", "lib.rs", &format!("{source}\nuse std::fs;")).len(),
        1
    );
}

#[test]
fn a_module_of_the_facade_uses_only_those_before_it() {
    assert!(
        faults(
            "facade",
            "nodes/mod.rs",
            "use crate::{catalog::A, nodes::B, Archetype, glam};"
        )
        .is_empty()
    );
    assert_eq!(
        faults(
            "facade",
            "world/actor.rs",
            "use crate::{catalog::A, brain::{B}};"
        ),
        ["1: `crate::brain::B` is in `brain`, which comes after `world`"]
    );
}

#[test]
fn no_other_spelling_gets_round_the_order() {
    for source in [
        "use crate::Sim;",
        "use crate::*;",
        "use super::super::sim;",
        "fn f() { g!(crate::load::h()) }",
    ] {
        assert_eq!(
            faults("facade", "world/actor.rs", source).len(),
            1,
            "{source}"
        );
    }
    assert_eq!(faults("facade", "world/mod.rs", "use super::sim;").len(), 1);
    assert!(faults("facade", "world/mod.rs", "mod inner { use super::sim; }").is_empty());
}

#[test]
fn a_module_outside_the_order_is_refused() {
    assert_eq!(faults("facade", "utils.rs", "").len(), 1);
}
