//! Reads archetypes, each of which may take the fields that it lacks from another.

use super::reading::Entry;
use super::{Element, Mistake, Reading, Span};
use crate::base::{Archetype, Fault};
use crate::brain::{Blueprint, Game};

/// An archetype as its file gives it.
struct Written {
    /// Its own fields, and once it has been added, those that its heirs take.
    element: Element,
    /// The index of the one that it extends, and where it says so.
    parent: Option<(usize, Span)>,
}

pub(super) fn read<G: Game>(reading: &Reading<'_>, blueprint: &mut Blueprint<G>) {
    let (entries, mistakes) = (reading.entries("archetypes"), &reading.mistakes);
    let read = |entry| mistakes.attempt(|| written(entry, reading));
    let mut all: Vec<_> = entries.iter().map(read).collect();
    let depths = depths(&mut all, reading);
    // A parent has fewer ancestors than its heirs, and so is added before them.
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by_key(|index| depths[*index]);
    for index in order {
        let name = &entries[index].name;
        let Some(Written {
            mut element,
            parent,
        }) = all[index].take()
        else {
            blueprint.archetype(name, |_| {});
            continue;
        };
        for former in mistakes.note(element.former_names()).unwrap_or_default() {
            blueprint.archetype_was(name, &former);
        }
        let parent = parent.map(|(parent, _)| parent);
        if let Some(inherited) = parent.and_then(|parent| all[parent].as_ref()) {
            element.inherit(&inherited.element);
        }
        all[index] = Some(Written {
            element: element.narrowed_to::<Archetype>(),
            parent: None,
        });
        let def = mistakes.note(element.take_rest::<Archetype>());
        let describe = |archetype: &mut Archetype| *archetype = def.unwrap_or_default();
        match parent {
            Some(parent) => blueprint.extend(name, &entries[parent].name, describe),
            None => blueprint.archetype(name, describe),
        };
    }
}

fn written(entry: &Entry, reading: &Reading<'_>) -> Result<Written, Mistake> {
    let mut element = Element::new(&entry.value)?;
    let find = |mention: Span| {
        let name: String = mention.parse()?;
        let names = reading
            .entries("archetypes")
            .iter()
            .map(|entry| &entry.name);
        match reading.position("archetypes", &name) {
            Some(index) => Ok((index, mention)),
            None => Err(mention.blame(&Fault::unknown("archetype", &name, names))),
        }
    };
    let parent = element.field("extends").map(find).transpose()?;
    Ok(Written { element, parent })
}

/// How many ancestors each has. A circle of them is reported, and cut where it closes.
fn depths(all: &mut [Option<Written>], reading: &Reading<'_>) -> Vec<usize> {
    let (mut depths, mut is_met) = (vec![None; all.len()], vec![false; all.len()]);
    for first in 0..all.len() {
        // Climb to an archetype whose depth is known, then count back down.
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(index) = next.filter(|index| depths[*index].is_none()) {
            is_met[index] = true;
            line.push(index);
            next = all[index].as_mut().and_then(|own| {
                let closes_circle = |parent: usize| is_met[parent] && depths[parent].is_none();
                if let Some((_, mention)) = own.parent.take_if(|(parent, _)| closes_circle(*parent))
                {
                    let name = mention.text().trim_end().trim_matches('"');
                    let cause = format!("`{name}` would come to extend itself");
                    reading.mistakes.add(mention.mistake(cause));
                }
                own.parent.as_ref().map(|(parent, _)| *parent)
            });
        }
        let top = next
            .and_then(|known| depths[known])
            .map_or(0, |depth| depth + 1);
        for (index, depth) in line.into_iter().rev().zip(top..) {
            depths[index] = Some(depth);
        }
    }
    depths.into_iter().flatten().collect()
}
