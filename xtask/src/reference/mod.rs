//! `cargo xtask reference`: writes the manual's list of every node and field, from the
//! documentation of the types that data files are read into.

mod declarations;
mod index;

use std::fmt::Write;

use miette::{IntoDiagnostic, Result, ensure};

use self::declarations::words;
use self::index::{Entry, Index};
use crate::cargo::root;
use crate::workspace::read_text;

const PAGE: &str = "docs/reference.md";

const OPENING: &str = "# Reference

Every node and field of the [data files](data-files.md), with the Rust type that it is read into. \
Where a section is a map, its key is the `name`. An archetype, key or attribute also takes \
[`was`](data-files.md#renaming). `cargo xtask reference` writes this page from the code.
";

/// Each place in a file, with the crate and the type that it is read into.
const SECTIONS: &[(&str, &str, &str)] = &[
    ("archetypes", "facade", "Archetype"),
    ("schemas: keys", "blackboard", "KeyDef"),
    ("tasks", "facade", "TaskDef"),
    ("conditions", "facade", "ConditionDef"),
    ("objects", "facade", "ObjectDef"),
    ("squads", "facade", "SquadDef"),
    ("attributes", "gas-lite", "AttributeDef"),
    ("effects", "gas-lite", "EffectDef"),
    ("abilities", "gas-lite", "AbilityDef"),
    ("sets", "gas-lite", "SetDef"),
    ("tag_queries", "gas-lite", "QueryDef"),
    ("montages", "facade", "MontageDef"),
    ("montages: clip", "facade", "Clip"),
    ("rigs, and a level's file", "import", "ImportSettings"),
    ("sounds", "facade", "SoundDef"),
    ("sound_groups", "gas-lite", "SoundGroupDef"),
    ("meshes", "navmesh", "BakeSettings"),
    ("jumps", "navmesh", "JumpLimits"),
    ("filters", "facade", "FilterDef"),
    ("combat", "facade", "CombatDef"),
    ("attitudes", "perception", "Attitudes"),
    ("scenario: heroes, enemies", "facade", "Placement"),
    ("scenario: objects", "facade", "ObjectPlacement"),
    ("scenario: surfaces", "facade", "SurfaceDef"),
    ("scenario: settings", "facade", "Settings"),
    ("scenario: the shape of a fixture", "navmesh", "Shape"),
    ("scenario: a link", "navmesh", "Link"),
    ("scenario: a door", "facade", "DoorDef"),
    (
        "scenario: a visibility volume",
        "facade",
        "VisibilityVolume",
    ),
    ("scenario: a noticeable thing", "facade", "NoticeableDef"),
    ("scenario: a platform", "facade", "PlatformRoute"),
    ("every node", "facade", "NodeOptions"),
    ("every decorator", "facade", "DecoratorOptions"),
    ("every service", "facade", "ServiceOptions"),
    ("every query", "facade", "QueryOptions"),
    ("every generator", "eqs", "Projection"),
    ("every test", "eqs", "Rules"),
];

pub fn run() -> Result<()> {
    std::fs::write(root().join(PAGE), page()?).into_diagnostic()
}

pub fn check() -> Result<()> {
    let is_fresh = read_text(&root().join(PAGE))?.lines().eq(page()?.lines());
    ensure!(is_fresh, "{PAGE} is stale; run `cargo xtask reference`");
    Ok(())
}

fn page() -> Result<String> {
    let index = Index::read()?;
    let mut page = Page {
        index: &index,
        text: OPENING.into(),
        mentioned: Vec::new(),
    };
    page.chapter("Sections");
    for (place, folder, name) in SECTIONS {
        page.describe(place, index.find(folder, name)?);
    }
    let mut terms = terms()?;
    terms.sort_by_key(|term| {
        (
            KINDS.iter().position(|kind| *kind == term.kind),
            term.name.clone(),
        )
    });
    for alike in terms.chunk_by(|one, other| one.kind == other.kind) {
        page.chapter(&format!(
            "{}{}s",
            alike[0].kind[..1].to_uppercase(),
            &alike[0].kind[1..]
        ));
        for term in alike {
            page.describe(&term.name, index.find(term.folder, &term.declared_as)?);
        }
    }
    page.chapter("Types");
    // Describing one type can mention more.
    let mut next = 0;
    while let Some(&entry) = page.mentioned.get(next) {
        page.describe(&index.title(entry), entry);
        next += 1;
    }
    Ok(page.text)
}

const KINDS: [&str; 6] = [
    "task",
    "condition",
    "decorator",
    "service",
    "generator",
    "test",
];

struct Term {
    kind: String,
    name: String,
    folder: &'static str,
    declared_as: String,
}

/// The names in each `register!(loader.kind: Name, Other = Type; in module)` of the loader.
fn terms() -> Result<Vec<Term>> {
    let source = read_text(&root().join("crates/facade/src/load/registry.rs"))?;
    let calls = source
        .split("register!(loader.")
        .skip(1)
        .filter_map(|call| {
            let (kind, rest) = call.split_once(':')?;
            let (items, module) = rest.split_once("; in ")?;
            let folder = if module.starts_with("eqs") {
                "eqs"
            } else {
                "facade"
            };
            Some(items.split(',').filter_map(move |item| {
                Some(Term {
                    kind: kind.into(),
                    name: words(item.trim()).next()?.into(),
                    declared_as: words(item.trim()).last()?.into(),
                    folder,
                })
            }))
        });
    let terms: Vec<_> = calls.flatten().collect();
    ensure!(!terms.is_empty(), "the loader seems to register nothing");
    Ok(terms)
}

struct Page<'a> {
    index: &'a Index,
    text: String,
    mentioned: Vec<&'a Entry>,
}

impl<'a> Page<'a> {
    fn chapter(&mut self, title: &str) {
        let _ = writeln!(self.text, "\n## {title}");
    }

    fn describe(&mut self, title: &str, entry: &'a Entry) {
        let declaration = &entry.declaration;
        let _ = writeln!(self.text, "\n### {title}\n\n{}", declaration.summary);
        if !declaration.alias.is_empty() {
            let target = self.linked(declaration.alias.trim_end_matches(';'), entry);
            let _ = writeln!(self.text, "\nThe same as {target}.");
        }
        if !declaration.members.is_empty() {
            self.text += "\n| Name | Holds | Meaning |\n|---|---|---|\n";
        }
        for member in &declaration.members {
            let holds = self.linked(&member.holds, entry);
            let summary = member.summary.replace('|', "\\|");
            let _ = writeln!(self.text, "| `{}` | {holds} | {summary} |", member.name);
        }
    }

    /// A type as written in `entry`, with a link for each of ours.
    fn linked(&mut self, written: &str, entry: &Entry) -> String {
        let (mut text, mut module) = (String::new(), None);
        let mut rest = written;
        while let Some(word) = words(rest).next().filter(|_| !rest.is_empty()) {
            let (piece, after) = rest.split_at(word.len().max(1));
            if let Some(after) = after.strip_prefix("::") {
                (module, rest) = (Some(word), after);
                continue;
            }
            match self.index.resolve(entry, module.take(), word) {
                Some(target) => {
                    let anchor = self.index.title(target).to_lowercase().replace(' ', "-");
                    let _ = write!(text, "[{word}](#{})", anchor.replace(['(', ')'], ""));
                    if !self
                        .mentioned
                        .iter()
                        .any(|known| std::ptr::eq(*known, target))
                    {
                        self.mentioned.push(target);
                    }
                }
                None => text += &piece.replace('<', "&lt;"),
            }
            rest = after;
        }
        text
    }
}
