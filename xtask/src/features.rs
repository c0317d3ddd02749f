//! `cargo xtask features`: each feature and each adapter of the facade builds alone, and brings no
//! other Skirmish crate.

use std::collections::BTreeSet;

use miette::{Result, ensure, miette};
use proc_macro2::TokenTree;

use crate::cargo::{self, cargo, clippy};
use crate::layers::{is_first_floor, tokens};
use crate::summary::Summary;
use crate::workspace::{FACADE, Workspace, read_text, short_name};

/// The features that stand for everything.
const WHOLE: [&str; 2] = ["default", "sim"];

pub fn run() -> Result<()> {
    let sets = feature_sets(&Workspace::read()?)?;
    let mut summary = Summary::default();
    summary.step("each feature", || {
        sets.iter().map(|features| check_alone(features))
    });
    summary.finish()
}

fn feature_sets(workspace: &Workspace) -> Result<BTreeSet<Vec<String>>> {
    let facade = workspace
        .crates()
        .find(|package| package.name == FACADE)
        .ok_or_else(|| miette!("there is no facade"))?;
    let mut sets = adapter_features(&read_text(&facade.folder().join("src/adapters/mod.rs"))?)?;
    let single = facade
        .features
        .keys()
        .filter(|feature| !WHOLE.contains(&feature.as_str()));
    sets.extend(single.map(|feature| vec![feature.clone()]));
    Ok(sets)
}

fn check_alone(features: &[String]) -> Result<()> {
    let selection = format!(
        "-p {FACADE} --no-default-features --features {}",
        features.join(",")
    );
    let tree = cargo::output(&mut cargo(&format!(
        "tree {selection} --edges normal,build --prefix none"
    )))?;
    let extra = unasked_crates(&tree, features);
    ensure!(
        extra.is_empty(),
        "the features {features:?} also bring in {extra:?}"
    );
    clippy(&selection)
}

/// The Skirmish crates in the output of `cargo tree` that are not among `features`.
fn unasked_crates<'a>(tree: &'a str, features: &[String]) -> BTreeSet<&'a str> {
    let crates = tree
        .lines()
        .filter_map(|line| short_name(line.split_whitespace().next()?));
    crates
        .filter(|name| *name != "facade" && !features.iter().any(|feature| feature == name))
        .collect()
}

/// The features that each `pub mod` of `adapters/mod.rs` is gated on, which must name one pair.
fn adapter_features(source: &str) -> Result<BTreeSet<Vec<String>>> {
    let tokens = tokens::parse(source)?;
    let mut sets = BTreeSet::new();
    for item in tokens.split(|token| tokens::is(token, ";")) {
        let [attributes @ .., public, keyword, name] = item else {
            continue;
        };
        if !(tokens::is(public, "pub") && tokens::is(keyword, "mod")) {
            continue;
        }
        let mut features = Vec::new();
        collect_features(attributes, &mut features);
        features.sort();
        let crates = features
            .iter()
            .filter(|feature| is_first_floor(feature))
            .count();
        ensure!(
            crates == 2,
            "the adapter `{name}` must need one pair of crates, not {features:?}"
        );
        sets.insert(features);
    }
    Ok(sets)
}

fn collect_features(tokens: &[TokenTree], features: &mut Vec<String>) {
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => collect_features(&tokens::inside(group), features),
            TokenTree::Literal(name) if at >= 2 && tokens::is(&tokens[at - 2], "feature") => {
                features.push(name.to_string().trim_matches('"').to_owned());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_is_built_with_the_features_it_is_gated_on() {
        let source = "//! Adapters.\n#[cfg(all(\nfeature = \"navmesh\",\nfeature = \"crowd\"))]\npub mod walk;\nmod private;";
        assert_eq!(
            adapter_features(source).unwrap(),
            [vec!["crowd".into(), "navmesh".into()]].into()
        );
    }

    #[test]
    fn an_adapter_that_needs_everything_is_refused() {
        let error = adapter_features("#[cfg(feature = \"sim\")] pub mod walk;").unwrap_err();
        assert!(error.to_string().contains("`walk`"));
    }

    #[test]
    fn a_crate_that_was_not_asked_for_is_found() {
        let tree = "skirmish v0.1.0 (/a)\nglam v0.33.0\nskirmish-crowd v0.1.0 (/b)\nskirmish-eqs v0.1.0 (/c)";
        assert_eq!(unasked_crates(tree, &["crowd".into()]), ["eqs"].into());
    }
}
