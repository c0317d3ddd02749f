//! Finds circles of imports between sibling modules, at every level of a crate's module tree.
//!
//! An import from anywhere inside one sibling, of something defined anywhere inside another, is an
//! arrow between the two. A parent and its children may use each other.

mod modules;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use miette::Result;
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use self::modules::{ModulePath, ModuleTree};

/// The imports that lead from one module to a sibling.
struct Arrow {
    /// The file and line of the first.
    place: String,
    names: BTreeSet<String>,
}

type Arrows = BTreeMap<(ModulePath, ModulePath), Arrow>;

/// One fault for each circle in the crate whose `lib.rs` or `main.rs` is `top`, with the imports
/// that make it. `read` gives a file's text, or `None` if there is no such file.
pub fn find(top: &Path, read: &dyn Fn(&Path) -> Option<String>) -> Result<Vec<String>> {
    let arrows = arrows(&ModuleTree::read(top, read)?);
    let mut graph = DiGraph::<&ModulePath, ()>::new();
    let mut nodes = BTreeMap::new();
    for (from, to) in arrows.keys() {
        let [from, to] = [from, to].map(|module| {
            *nodes
                .entry(module)
                .or_insert_with(|| graph.add_node(module))
        });
        graph.add_edge(from, to, ());
    }
    let circles: BTreeSet<BTreeSet<_>> = tarjan_scc(&graph)
        .into_iter()
        .filter(|members| members.len() > 1)
        .map(|members| members.into_iter().map(|node| graph[node]).collect())
        .collect();
    Ok(circles
        .iter()
        .map(|members| describe(top, members, &arrows))
        .collect())
}

fn arrows(tree: &ModuleTree) -> Arrows {
    let mut arrows = Arrows::new();
    for (user, module) in tree.modules() {
        for path in &module.paths {
            let Some(owner) = tree.owner(user, &path.segments) else {
                continue;
            };
            // Where their paths part, they are inside two siblings.
            let Some(fork) = user.iter().zip(&owner).position(|(a, b)| a != b) else {
                continue;
            };
            let arrow = arrows
                .entry((user[..=fork].to_vec(), owner[..=fork].to_vec()))
                .or_insert_with(|| Arrow {
                    place: format!("{}:{}", module.file.display(), path.line),
                    names: BTreeSet::new(),
                });
            arrow.names.insert(path.segments.join("::"));
        }
    }
    arrows
}

fn describe(top: &Path, members: &BTreeSet<&ModulePath>, arrows: &Arrows) -> String {
    /// Enough to show what an arrow is for, on one line.
    const NAMES_SHOWN: usize = 5;

    let names: Vec<_> = members.iter().map(|module| module.join("::")).collect();
    let mut text = format!(
        "{}: these modules import each other in a circle: {}",
        top.display(),
        names.join(", ")
    );
    for ((from, to), arrow) in arrows {
        if members.contains(from) && members.contains(to) {
            let mut names: Vec<_> = arrow.names.iter().map(String::as_str).collect();
            if names.len() > NAMES_SHOWN {
                names.splice(NAMES_SHOWN.., ["..."]);
            }
            let _ = write!(
                text,
                "\n      {} -> {} at {}: {}",
                from.join("::"),
                to.join("::"),
                arrow.place,
                names.join(", ")
            );
        }
    }
    text
}
