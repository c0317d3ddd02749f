//! A tree as text, as a picture and as a fingerprint.

use std::fmt;

use xxhash_rust::xxh3::Xxh3;

use crate::{Host, NodeInfo, NodeKind, Tree, model::flat::Flat};

/// Saves carry this hash, so the wording of captions must not change.
pub(crate) fn fingerprint<H: Host>(tree: &Flat<H>) -> u64 {
    let mut hash = Xxh3::new();
    for node in tree.infos() {
        let flat = tree.node(node.index);
        for number in [flat.end, flat.decorators.end, flat.services.end] {
            hash.update(&number.to_le_bytes());
        }
        let services = usize::from(flat.services.start)..usize::from(flat.services.end);
        let services = tree.service_signatures[services].iter();
        for line in lines_with(node, services.map(String::as_str)) {
            hash.update(&(line.len() as u64).to_le_bytes());
            hash.update(line.as_bytes());
        }
    }
    for (_, default) in &tree.dynamic {
        hash.update(&default.as_ref().map_or(0, Tree::fingerprint).to_le_bytes());
    }
    hash.digest()
}

pub(crate) fn source_fingerprint<H: Host>(tree: &Flat<H>) -> u64 {
    let mut hash = Xxh3::new();
    for node in tree.infos() {
        hash.update(node.source().unwrap_or_default().as_bytes());
        hash.update(b"\n");
    }
    hash.digest()
}

/// The node's heading, then a line for each attachment.
fn lines<H: Host>(node: NodeInfo<'_, H>) -> impl Iterator<Item = String> {
    lines_with(node, node.services())
}

fn lines_with<'a, H: Host>(
    node: NodeInfo<'a, H>,
    services: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let heading = match node.name() {
        Some(name) => format!("{name}: {}", node.description()),
        None => node.description().into(),
    };
    let decorators = node.decorators().map(|(_, text)| format!("[{text}]"));
    [heading]
        .into_iter()
        .chain(decorators)
        .chain(services.map(|text| format!("<{text}>")))
}

/// An outline: a line for each node, with its `[decorators]` and `<services>`.
impl<H: Host> fmt::Display for Tree<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for node in self.nodes() {
            let depth = std::iter::successors(node.parent(), |above| above.parent()).count();
            writeln!(
                f,
                "{}{}",
                "  ".repeat(depth),
                lines(node).collect::<Vec<_>>().join(" ")
            )?;
        }
        Ok(())
    }
}

impl<H: Host> fmt::Debug for Tree<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<H: Host> Tree<H> {
    /// The tree as a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let escape = |character: char| match character {
            '"' | '#' | '&' | '<' | '>' | '`' | '%' | '$' | '*' | '\\' => {
                format!("#{};", u32::from(character))
            }
            _ if character.is_control() => " ".into(),
            _ => character.into(),
        };
        let mut text = String::from("flowchart TD\n");
        for node in self.nodes() {
            let (id, label) = (node.index, label(node, escape, "<br/>"));
            let (open, close) = if node.kind() == NodeKind::Task {
                ('(', ')')
            } else {
                ('[', ']')
            };
            text += &format!("  n{id}{open}\"{label}\"{close}\n");
            text.extend(
                node.parent()
                    .map(|parent| format!("  n{} --> n{id}\n", parent.index)),
            );
        }
        text
    }

    /// The tree in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let escape = |character: char| match character {
            '"' | '\\' => format!("\\{character}"),
            '&' => "&amp;".into(),
            _ if character.is_control() => " ".into(),
            _ => character.into(),
        };
        let mut text = String::from("digraph tree {\n  ordering=out;\n  node [shape=box];\n");
        for node in self.nodes() {
            let (id, label) = (node.index, label(node, escape, "\\n"));
            let style = if node.kind() == NodeKind::Task {
                ", style=rounded"
            } else {
                ""
            };
            text += &format!("  n{id} [label=\"{label}\"{style}];\n");
            text.extend(
                node.parent()
                    .map(|parent| format!("  n{} -> n{id};\n", parent.index)),
            );
        }
        text + "}\n"
    }
}

fn label<H: Host>(
    node: NodeInfo<'_, H>,
    escape: impl Fn(char) -> String,
    line_break: &str,
) -> String {
    let lines: Vec<String> = lines(node)
        .map(|line| line.chars().map(&escape).collect())
        .collect();
    lines.join(line_break)
}
