use std::path::Path;

use super::find;

fn faults(files: &[(&str, &str)]) -> miette::Result<Vec<String>> {
    find(Path::new("lib.rs"), &|wanted| {
        let (_, text) = files.iter().find(|(name, _)| Path::new(name) == wanted)?;
        Some((*text).to_owned())
    })
}

/// The members of each circle in a crate of one file.
fn circles(source: &str) -> Vec<String> {
    let members = |fault: &String| {
        let (_, members) = fault.lines().next()?.rsplit_once(": ")?;
        Some(members.to_owned())
    };
    let faults = faults(&[("lib.rs", source)]).unwrap();
    faults.iter().filter_map(members).collect()
}

/// The circles when `b` uses `a`, and `a` holds `code`.
fn circles_with(root: &str, code: &str) -> Vec<String> {
    circles(&format!(
        "{root} mod a {{ pub struct A; {code} }} mod b {{ use crate::a::A; pub struct B; }}"
    ))
}

#[test]
fn a_circle_is_reported_with_the_imports_that_make_it() {
    let files = [
        ("lib.rs", "mod a; mod b; mod c; mod user;"),
        ("a.rs", "\nuse crate::b::B; pub struct A;"),
        ("b/mod.rs", "mod inner; pub struct B;"),
        ("b/inner.rs", "use crate::c::{C, D};"),
        ("c.rs", "use super::a::A;"),
        ("user.rs", "use crate::a::A;"),
    ];
    let inner = Path::new("b").join("inner.rs");
    assert_eq!(
        faults(&files).unwrap(),
        [format!(
            "lib.rs: these modules import each other in a circle: a, b, c
      a -> b at a.rs:2: crate::b::B
      b -> c at {}:1: crate::c::C, crate::c::D
      c -> a at c.rs:1: super::a::A",
            inner.display()
        )]
    );
}

#[test]
fn no_other_spelling_hides_a_circle() {
    assert!(circles_with("", "").is_empty());
    for (root, code) in [
        ("", "use super::b;"),
        ("", "use crate::b::*;"),
        ("", "use crate::b::{self as other};"),
        ("", "fn f() { use crate::b::B; }"),
        ("", "fn f() { g!(crate::b::B) }"),
        ("pub use b::B;", "use crate::B;"),
        ("pub use self::b::B as C;", "fn f(_: crate::C) {}"),
        ("pub use b::*;", "use crate::B;"),
        ("use b::B;", "use super::*; fn f(_: B) {}"),
        ("pub use b::FromMacro;", "use crate::FromMacro;"),
        ("mod all { pub use crate::b::B; }", "use crate::all::B;"),
    ] {
        assert_eq!(circles_with(root, code), ["a, b"], "{root} {code}");
    }
}

#[test]
fn docs_tests_and_variables_are_not_imports() {
    for code in [
        "/// [`crate::b::B`]\nstruct C;",
        "#[cfg(test)] mod tests { use crate::b::B; }",
        "#[cfg(test)] mod tests;",
        "#[cfg(test)] use crate::b::B;",
        "use super::*; fn f(b: u8) {}",
        "use other::b::B;",
    ] {
        assert!(circles_with("pub use a::*;", code).is_empty(), "{code}");
    }
}

#[test]
fn circles_are_found_at_every_level() {
    let source = "mod outer {
        pub use self::b::B;
        mod a { use super::B; pub struct A; }
        mod b { use crate::outer::a::A; pub struct B; }
    }";
    assert_eq!(circles(source), ["outer::a, outer::b"]);
}

#[test]
fn a_parent_and_its_child_may_use_each_other() {
    let source = "mod outer { use inner::I; struct O; mod inner { use super::O; pub struct I; } }";
    assert!(circles(source).is_empty());
}

#[test]
fn a_module_that_cannot_be_read_is_an_error() {
    assert!(faults(&[("lib.rs", "mod missing;")]).is_err());
    assert!(faults(&[("lib.rs", "mod a;"), ("a.rs", "fn")]).is_err());
}
