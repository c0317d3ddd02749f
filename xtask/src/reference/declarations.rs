//! Finds the documented types in formatted source, those that macros declare included.

/// The macros that declare a type as `Name { members }`.
const DECLARING_MACROS: [&str; 3] = ["node! {", "settings! {", "choice! {"];

#[derive(Debug, Default, PartialEq)]
pub struct Declaration {
    pub name: String,
    /// Its documentation, up to the first example or heading.
    pub summary: String,
    /// What a type alias stands for.
    pub alias: String,
    pub members: Vec<Member>,
}

/// A field or a variant.
#[derive(Debug, PartialEq)]
pub struct Member {
    /// As a file writes it.
    pub name: String,
    /// The type of a field, or those in a variant.
    pub holds: String,
    pub summary: String,
}

pub fn find(source: &str) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let (mut docs, mut renamed) = (Vec::new(), None);
    let (mut is_in_macro, mut is_in_body) = (false, false);
    for line in source.lines() {
        let text = line.trim();
        if let Some(doc) = text.strip_prefix("///") {
            docs.push(doc.trim());
        } else if text.starts_with('#') {
            renamed = renamed.or(text.split("rename = \"").nth(1).map(first_word));
        } else if line == "}" {
            (is_in_macro, is_in_body) = (false, false);
        } else if DECLARING_MACROS.contains(&line) {
            is_in_macro = true;
        } else if is_in_body {
            let member = member(text, renamed.take(), summary(&mut docs));
            if let Some(declaration) = found.last_mut() {
                declaration.members.extend(member);
            }
        } else if let Some(header) = header(line).or(is_in_macro.then_some(text)) {
            (is_in_body, renamed) = (text.ends_with('{'), None);
            let alias = line
                .strip_prefix("pub type ")
                .and_then(|rest| rest.rsplit_once(" = "));
            found.push(Declaration {
                name: first_word(header).into(),
                summary: summary(&mut docs),
                alias: alias.map_or("", |(_, target)| target).into(),
                members: Vec::new(),
            });
        } else if !text.starts_with([')', ']']) && !line.starts_with("    ") || text.contains("fn ")
        {
            docs.clear();
        }
    }
    found
}

fn header(line: &str) -> Option<&str> {
    let line = line.trim_start_matches("pub ");
    let line = line.trim_start_matches("pub(super) ");
    ["struct ", "enum ", "type "]
        .iter()
        .find_map(|keyword| line.strip_prefix(keyword))
}

/// What has no documentation is not for files to write.
fn member(text: &str, renamed: Option<&str>, summary: String) -> Option<Member> {
    let text = text.strip_prefix("pub ").unwrap_or(text);
    let name = first_word(text);
    let holds = text[name.len()..].split(" = ").next()?;
    (!summary.is_empty() && name != "pub").then(|| Member {
        name: renamed.unwrap_or(name).into(),
        holds: holds.trim_matches([':', ' ', ',', '{']).into(),
        summary,
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

fn first_word(text: &str) -> &str {
    words(text).next().unwrap_or_default()
}

/// Empties `docs` into one line, without rustdoc's links.
fn summary(docs: &mut Vec<&str>) -> String {
    let prose = docs
        .drain(..)
        .take_while(|line| !line.starts_with(['#', '|']) && !line.starts_with("```"));
    let text = prose
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let mut parts = text.split("](");
    let start = parts.next().unwrap_or_default().to_owned();
    let text = parts.fold(start, |mut text, part| {
        if let Some(opening) = text.rfind('[') {
            text.remove(opening);
        }
        text + part.split_once(')').map_or(part, |(_, rest)| rest)
    });
    text.replace("[`", "`").replace("`]", "`")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(source: &str) -> Vec<String> {
        let lines = find(source).into_iter().flat_map(|found| {
            let members = found.members.into_iter();
            let members = members
                .map(|member| format!("{}|{}|{}", member.name, member.holds, member.summary));
            [format!("{}: {}", found.name, found.summary)]
                .into_iter()
                .chain(members)
        });
        lines.collect()
    }

    #[test]
    fn a_macro_declares_fields_with_defaults() {
        let source = "node! {\n    /// Waits, as [`Idle`] and [a timer](super::Timer) do.\n    Wait {\n        /// How\n        /// long.\n        seconds: Param = 5.0,\n    }\n}\n";
        assert_eq!(
            outline(source),
            [
                "Wait: Waits, as `Idle` and a timer do.",
                "seconds|Param|How long."
            ]
        );
    }

    #[test]
    fn a_variant_has_the_name_that_files_use() {
        let source = "/// A function.\nfn other() {\n}\n/// Modes.\n#[derive(Clone)]\npub enum Mode {\n    /// Itself.\n    #[serde(rename = \"Self\")]\n    SelfOnly,\n    /// Later.\n    After(f32),\n    Hidden,\n}\n";
        assert_eq!(
            outline(source),
            ["Mode: Modes.", "Self||Itself.", "After|(f32)|Later."]
        );
    }
}
