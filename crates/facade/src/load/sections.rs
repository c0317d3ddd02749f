//! Reads the definitions that are plain data.
//!
//! One that cannot be read is added with its defaults, so that what names it is not blamed too.

use std::collections::BTreeMap;
use std::sync::Arc;

use miette::NamedSource;
use serde::de::DeserializeOwned;

use super::invisible::is_invisible;
use super::montages::montage;
use super::reading::{Entry, path_in};
use super::{Element, Mistake, Reading, Span};
use crate::base::check_ranges;
use crate::blackboard::{KeyDef, SchemaDef};
use crate::brain::{Blueprint, Game};
use crate::gas_lite::{AttributeDef, CurveTable, CurveTableDef};
use crate::import::{ImportSettings, Rig};

pub(super) fn read<G: Game>(reading: &mut Reading<'_>, blueprint: &mut Blueprint<G>) {
    read_attributes(reading, blueprint);
    read_abilities(reading, blueprint);
    for name in strings(reading, "areas") {
        blueprint.area(&name);
    }
    for name in strings(reading, "channels") {
        blueprint.channel(&name);
    }
    for value in reading.values("combat") {
        *blueprint.combat() = record(reading, &value);
    }
    for value in reading.values("attitudes") {
        *blueprint.attitudes() = record(reading, &value);
    }
    for (name, sound) in records(reading, "sounds") {
        blueprint.sound(&name, sound);
    }
    for (name, task) in records(reading, "tasks") {
        blueprint.declare_task(&name, task);
    }
    for (name, condition) in records(reading, "conditions") {
        blueprint.declare_condition(&name, condition);
    }
    for (name, object) in records(reading, "objects") {
        blueprint.object(&name, object);
    }
    for (name, squad) in records(reading, "squads") {
        blueprint.squad(&name, squad);
    }
    for (name, settings) in records(reading, "meshes") {
        blueprint.mesh(&name, settings);
    }
    for value in reading.values("jumps") {
        blueprint.jumps(record(reading, &value));
    }
    for (name, filter) in records(reading, "filters") {
        blueprint.filter(&name, filter);
    }
    for Entry { name, value, .. } in reading.entries("tag_queries") {
        blueprint.tag_query(
            name,
            reading.mistakes.note(value.parse()).unwrap_or_default(),
        );
    }
    for Entry { name, value, .. } in reading.entries("schemas") {
        let schema = schema(reading, name, value, blueprint);
        blueprint.schema(
            reading
                .mistakes
                .note(schema)
                .unwrap_or(SchemaDef::new(name)),
        );
    }
    let mut rigs = BTreeMap::new();
    for Entry { name, value, .. } in reading.entries("rigs").to_vec() {
        let rig = rig(reading, &value);
        if let Some(rig) = reading.mistakes.note(rig) {
            blueprint.rig(&name, rig.clone());
            rigs.insert(name, rig);
        }
    }
    for Entry { name, value, .. } in reading.entries("montages") {
        let (clip, timeline) = reading
            .mistakes
            .note(montage(value, &rigs))
            .unwrap_or_default();
        blueprint.montage(name, timeline, clip);
    }
}

fn read_attributes<G: Game>(reading: &Reading<'_>, blueprint: &mut Blueprint<G>) {
    for Entry { name, value, .. } in reading.entries("attributes") {
        let read = reading.mistakes.note(with_former_names(value));
        let (mut def, formers): (AttributeDef, _) = read.unwrap_or_default();
        def.name.clone_from(name);
        blueprint.abilities().attributes.push(def);
        for former in formers {
            blueprint.attribute_was(name, &former);
        }
    }
}

fn with_former_names<T: DeserializeOwned>(value: &Span) -> Result<(T, Vec<String>), Vec<Mistake>> {
    let mut element = Element::new(value)?;
    let formers = element.former_names()?;
    Ok((element.take_rest()?, formers))
}

fn read_abilities<G: Game>(reading: &mut Reading<'_>, blueprint: &mut Blueprint<G>) {
    let library = blueprint.abilities();
    library.require_declared_tags = true;
    library.tags = strings(reading, "tags");
    library.disabling_tags = strings(reading, "disabling_tags");
    // They are part of every ability's fingerprint, which their order in a file must not change.
    library.disabling_tags.sort();
    macro_rules! named {
        ($($section:ident),*) => {$(
            let (names, defs): (Vec<_>, _) = records(reading, stringify!($section)).into_iter().unzip();
            library.$section = defs;
            library.$section.iter_mut().zip(names).for_each(|(def, name)| def.name = name);
        )*};
    }
    named!(effects, abilities, sets, sound_groups);
    for value in reading.values("curves") {
        let table = curve_table(reading, &value);
        reading.lacks_curves |= table.is_err();
        library.curve_tables.extend(reading.mistakes.note(table));
    }
}

fn strings(reading: &Reading<'_>, section: &str) -> Vec<String> {
    let values = reading.values(section).into_iter();
    values
        .filter_map(|value| reading.mistakes.note(value.parse()))
        .collect()
}

fn record<T: DeserializeOwned + Default>(reading: &Reading<'_>, value: &Span) -> T {
    let read = || Element::new(value)?.take_rest();
    reading.mistakes.note(read()).unwrap_or_default()
}

fn records<T: DeserializeOwned + Default>(
    reading: &Reading<'_>,
    section: &str,
) -> Vec<(String, T)> {
    let entries = reading.entries(section).iter();
    entries
        .map(|entry| (entry.name.clone(), record(reading, &entry.value)))
        .collect()
}

fn schema<G: Game>(
    reading: &Reading<'_>,
    name: &str,
    value: &Span,
    blueprint: &mut Blueprint<G>,
) -> Result<SchemaDef, Vec<Mistake>> {
    let (mut element, mut schema) = (Element::new(value)?, SchemaDef::new(name));
    schema.parent = element.parse("parent")?;
    let keys = element.items("keys")?;
    // A key with a mistake keeps its name and kind if it can, and spoils no other key.
    let bare = |span: &Span| {
        let mut key = Element::new(span).ok()?;
        Some(KeyDef::new(
            key.parse::<String>("name").ok()??,
            key.parse("kind").ok()??,
        ))
    };
    let key = |span: &Span| {
        let Some((key, formers)) = reading.mistakes.note(with_former_names::<KeyDef>(span)) else {
            return bare(span);
        };
        for former in formers {
            blueprint.key_was(name, &key.name, &former);
        }
        Some(key)
    };
    schema.keys = keys.iter().filter_map(key).collect();
    reading.mistakes.note(element.finish());
    Ok(schema)
}

fn rig(reading: &mut Reading<'_>, value: &Span) -> Result<Rig, Vec<Mistake>> {
    let mut element = Element::new(value)?;
    let file = element.required("file");
    let settings: ImportSettings = element.take_rest()?;
    check_ranges(&settings).map_err(|fault| value.blame(&fault))?;
    Ok(reading.import(&file?, |path, bytes, buffers| {
        Rig::from_files(path, bytes, &settings, buffers)
    })?)
}

fn curve_table(reading: &mut Reading<'_>, value: &Span) -> Result<CurveTableDef, Vec<Mistake>> {
    let mut element = Element::new(value)?;
    let (file, interpolation) = (
        element.required("file"),
        element.parse("interpolation")?.unwrap_or_default(),
    );
    element.finish()?;
    let file = file?;
    let (name, csv) = (
        path_in(&file)?.to_string_lossy().into_owned(),
        reading.text(&file)?,
    );
    let table = CurveTable::parse(&csv, interpolation)
        .map_err(|error| Mistake::at_line(&name, csv.clone(), error.line as usize, error.cause))?;
    let text = Span::unparsed(Arc::new(NamedSource::new(&name, csv.clone())));
    // The names come in the order of the text, so one pass finds them all.
    let mut rest = text.text();
    for (curve, _) in table
        .iter()
        .filter(|(curve, _)| curve.contains(is_invisible))
    {
        if let Some(start) = rest.find(curve) {
            rest = &rest[start..];
            reading
                .unusual_curve_names
                .push(text.of(&rest[..curve.len()]));
        }
    }
    reading.curve_tables.push(text);
    Ok(CurveTableDef::default()
        .name(name)
        .csv(csv)
        .interpolation(interpolation))
}
