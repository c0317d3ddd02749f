//! Finds the place in the files of a fault that checking found.

use super::reading::Entry;
use super::{Mistake, Reading, Span};
use crate::base::{DefinitionError, PathStep, Section};
use crate::gas_lite::{NameKind, Problem};

pub(super) fn locate(reading: &Reading<'_>, error: &DefinitionError) -> Mistake {
    if let Some(place) = by_path(reading, error).or_else(|| in_curve_table(reading, error)) {
        return place
            .mistake(&error.fault.cause)
            .suggesting(error.fault.suggestion.clone());
    }
    let entries = reading.entries(field_of(error.section));
    let entry = entry(reading, error.section, &error.definition);
    let part = entry.map(|entry| part_of(entry, error));
    let mention = |span: &Span| span.mention(error.fault.name.as_ref()?);
    // What an archetype inherits, and what is in no named definition, may stand anywhere.
    let is_elsewhere = entry.is_none() || error.section == Section::Archetype;
    let elsewhere = || {
        let values = entries
            .iter()
            .map(|entry| &entry.value)
            .chain(&reading.documents);
        values.filter(|_| is_elsewhere).find_map(mention)
    };
    match (
        part.as_ref().and_then(mention).or_else(elsewhere),
        part,
        entry,
    ) {
        (Some(mention), ..) => mention.blame(&error.fault),
        (_, Some(part), _) if error.section == Section::Tree || !error.path.is_empty() => {
            part.blame(&error.fault)
        }
        (_, _, Some(entry)) => entry.key.blame(&error.fault),
        _ => reading.documents[reading.documents.len() - 1].mistake(error),
    }
}

fn entry<'r>(reading: &'r Reading<'_>, section: Section, name: &str) -> Option<&'r Entry> {
    let section = field_of(section);
    Some(&reading.entries(section)[reading.position(section, name)?])
}

/// The value at the end of the fault's path. An archetype may have it from an ancestor.
fn by_path(reading: &Reading<'_>, error: &DefinitionError) -> Option<Span> {
    let path = Some(error.fault.path()).filter(|path| !path.is_empty())?;
    if matches!(error.section, Section::Combat | Section::Jumps) {
        return reading.values(&error.definition).first()?.follow(path);
    }
    let parent = |heir: &&Entry| {
        let name = heir.value.follow(&[PathStep::Field("extends")])?;
        entry(reading, error.section, &name.parse::<String>().ok()?)
    };
    std::iter::successors(entry(reading, error.section, &error.definition), parent)
        // The line may be a circle.
        .take(reading.entries(field_of(error.section)).len())
        .find_map(|entry| entry.value.follow(path))
}

/// The cell that has the name, if the fault is a table's own and not of what reads the table.
fn in_curve_table(reading: &Reading<'_>, error: &DefinitionError) -> Option<Span> {
    let (Problem::Unsuitable {
        kind: NameKind::Curve,
        name,
        ..
    }
    | Problem::Duplicate {
        kind: NameKind::Curve,
        name,
    }) = error.fault.problem()?
    else {
        return None;
    };
    reading.curve_tables.iter().rev().find_map(|table| {
        let cells = table.text().split([',', ';', '|', '"', '\t', '\n']);
        let cell = cells.map(str::trim).find(|cell| cell == name)?;
        Some(table.of(cell))
    })
}

fn field_of(section: Section) -> &'static str {
    match section {
        Section::Archetype => "archetypes",
        Section::Schema => "schemas",
        Section::Tree => "trees",
        Section::Query => "queries",
        Section::Montage => "montages",
        Section::Sound => "sounds",
        Section::Task => "tasks",
        Section::Condition => "conditions",
        Section::Object => "objects",
        Section::Squad => "squads",
        Section::Mesh => "meshes",
        Section::Jumps => "jumps",
        Section::Filter => "filters",
        Section::TagQuery => "tag_queries",
        Section::Abilities(NameKind::Attribute) => "attributes",
        Section::Abilities(NameKind::Effect) => "effects",
        Section::Abilities(NameKind::Ability) => "abilities",
        Section::Abilities(NameKind::Set) => "sets",
        Section::Abilities(NameKind::SoundGroup) => "sound_groups",
        _ => "",
    }
}

/// Follows the error's path for as far as this definition's own text goes.
fn part_of(entry: &Entry, error: &DefinitionError) -> Span {
    let field = |span: &Span, name: &str| {
        let mut fields = span.fields().ok()?.into_iter();
        fields.find_map(|(key, value)| (key.text() == name).then_some(value))
    };
    // A fault with a name and no path is about the tree's schema.
    let is_in_nodes = error.section == Section::Tree && error.fault.name.is_none();
    let mut part = field(&entry.value, "top")
        .filter(|_| is_in_nodes)
        .unwrap_or(entry.value.clone());
    for (name, index) in &error.path {
        match field(&part, name).and_then(|list| list.items().ok()?.into_iter().nth(*index)) {
            Some(inner) => part = inner,
            None => break,
        }
    }
    part
}
