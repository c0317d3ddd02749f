//! Reads archetypes, each of which may take the fields that it lacks from another.

use super::reading::Entry;
use super::{Element, Mistake, Reading};
use crate::defs::{Archetype, Fault, Game};
use crate::nodes::Blueprint;

pub(super) fn read<G: Game>(reading: &Reading<'_>, blueprint: &mut Blueprint<G>) {
    let entries = reading.entries("archetypes");
    let mut lines: Vec<_> = entries
        .iter()
        .map(|entry| (entry, reading.mistakes.note(lineage(entry, &entries))))
        .collect();
    // A parent has fewer ancestors than its heirs, and so is added before them.
    lines.sort_by_key(|(_, line)| line.as_ref().map_or(0, |(ancestors, _)| ancestors.len()));
    for (entry, line) in lines {
        let (ancestors, element) = line.unzip();
        let def =
            element.and_then(|mut element| reading.mistakes.note(element.take_rest::<Archetype>()));
        let describe = |archetype: &mut Archetype| *archetype = def.unwrap_or_default();
        match ancestors.unwrap_or_default().first() {
            Some(parent) => blueprint.extend(&entry.name, parent, describe),
            None => blueprint.archetype(&entry.name, describe),
        };
    }
}

/// The names of an archetype's ancestors, nearest first, and its fields with theirs.
fn lineage<'a>(entry: &'a Entry, entries: &'a [Entry]) -> Result<(Vec<&'a str>, Element), Mistake> {
    let mut element = Element::new(&entry.value)?;
    let (mut ancestors, mut extends) = (Vec::new(), element.field("extends"));
    while let Some(mention) = extends {
        let name: String = mention.parse()?;
        let unknown = || {
            mention.blame(&Fault::unknown(
                "archetype",
                &name,
                entries.iter().map(|entry| &entry.name),
            ))
        };
        let parent = entries
            .iter()
            .find(|entry| entry.name == name)
            .ok_or_else(unknown)?;
        if name == entry.name || ancestors.contains(&&*name) {
            return Err(mention.mistake(format!("`{name}` would come to extend itself")));
        }
        let mut inherited = Element::new(&parent.value)?;
        extends = inherited.field("extends");
        element.inherit(&inherited);
        ancestors.push(&*parent.name);
    }
    Ok((ancestors, element))
}
