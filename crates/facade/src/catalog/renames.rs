//! The former names of archetypes, attributes and keys, by which older saves know them.

use std::collections::BTreeMap;

use super::Catalog;
use crate::base::{DefinitionError, DefinitionErrors, Fault, Section};
use crate::blackboard::Schema;
use crate::gas_lite::NameKind;

/// The kind of thing that was renamed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Renamed {
    Archetype,
    Attribute,
    /// A key of the schema of this name.
    Key(String),
}

/// One former name, unchecked.
#[derive(Clone)]
pub(crate) struct Rename {
    pub kind: Renamed,
    pub former: String,
    pub current: String,
}

/// The current name for each former one.
#[derive(Clone, Default)]
pub(crate) struct Renames(BTreeMap<Renamed, BTreeMap<String, String>>);

impl Rename {
    /// Fails unless the catalog has something of this kind and name.
    fn find(&self, name: &str, catalog: &Catalog) -> Result<(), Fault> {
        match &self.kind {
            Renamed::Archetype => catalog.class(name).map(drop),
            Renamed::Attribute => catalog.attribute(name).map(drop),
            Renamed::Key(schema) => (catalog.schema(schema)?.find(name))
                .map(drop)
                .map_err(|error| Fault::about(name, error)),
        }
    }

    fn is_in_use(&self, catalog: &Catalog) -> bool {
        match &self.kind {
            Renamed::Archetype => catalog.classes.index(&self.former).is_some(),
            Renamed::Attribute => catalog.library.attribute(&self.former).is_some(),
            Renamed::Key(_) => self.find(&self.former, catalog).is_ok(),
        }
    }

    fn error(&self, fault: Fault) -> DefinitionError {
        let (section, definition) = match &self.kind {
            Renamed::Archetype => (Section::Archetype, &self.current),
            Renamed::Attribute => (Section::Abilities(NameKind::Attribute), &self.current),
            Renamed::Key(schema) => (Section::Schema, schema),
        };
        DefinitionError::new(section, definition, fault)
    }
}

impl Renames {
    pub(super) fn check(list: &[Rename], catalog: &Catalog, errors: &mut DefinitionErrors) -> Self {
        let mut renames = Self::default();
        for rename in list {
            if errors.is_full() {
                break;
            }
            let added = renames.add(rename, catalog);
            errors
                .0
                .extend(added.err().map(|fault| rename.error(fault)));
        }
        renames
    }

    fn add(&mut self, rename: &Rename, catalog: &Catalog) -> Result<(), Fault> {
        let (former, current) = (&rename.former, &rename.current);
        rename.find(current, catalog)?;
        let refuse = |why: &str| {
            let cause = format!("`{former}` cannot be a former name of `{current}`, since {why}");
            Err(Fault::about(former, cause))
        };
        if rename.is_in_use(catalog) {
            return refuse("it is still in use");
        }
        let names = self.0.entry(rename.kind.clone()).or_default();
        match names.insert(former.clone(), current.clone()) {
            Some(other) if other != *current => refuse(&format!("it is one of `{other}`")),
            _ => Ok(()),
        }
    }

    fn current(&self, kind: &Renamed, former: &str) -> Option<&str> {
        Some(self.0.get(kind)?.get(former)?)
    }

    /// The current name of an archetype that a save names.
    pub fn archetype<'a>(&'a self, saved: &'a str) -> &'a str {
        self.current(&Renamed::Archetype, saved).unwrap_or(saved)
    }

    /// Each former name of an attribute, with the current one.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        let names = self.0.get(&Renamed::Attribute).into_iter().flatten();
        names.map(|(former, current)| (&**former, &**current))
    }

    /// Each former name of any kind, with the current one.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        let names = self.0.values().flatten();
        names.map(|(former, current)| (&**former, &**current))
    }
}

impl Catalog {
    /// The current name of a key that `schema` or an ancestor had as `former`.
    pub(crate) fn renamed_key(&self, schema: &Schema, former: &str) -> Option<&str> {
        let mut renames = self.renames.0.iter();
        renames.find_map(|(kind, names)| {
            let (Renamed::Key(owner), current) = (kind, names.get(former)?) else {
                return None;
            };
            let applies = schema.extends(self.schema(owner).ok()?) && schema.find(former).is_err();
            applies.then_some(&**current)
        })
    }
}
