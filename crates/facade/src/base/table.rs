//! Named things, found by name at load and by index in a tick.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use super::Fault;

#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    /// What the entries are called in messages.
    kind: &'static str,
    entries: Vec<(Arc<str>, T)>,
    indices: BTreeMap<Arc<str>, u32>,
}

impl<T> Table<T> {
    pub fn new(kind: &'static str) -> Self {
        Self {
            kind,
            entries: Vec::new(),
            indices: BTreeMap::new(),
        }
    }

    /// Adds an entry, or replaces the one of that name, and returns its index.
    pub fn insert(&mut self, name: &str, value: T) -> u32 {
        if let Some(index) = self.index(name) {
            self.entries[index as usize].1 = value;
            return index;
        }
        let (name, index) = (Arc::<str>::from(name), self.entries.len() as u32);
        self.indices.insert(name.clone(), index);
        self.entries.push((name, value));
        index
    }

    pub fn with(mut self, name: &str, value: T) -> Self {
        self.insert(name, value);
        self
    }

    /// The same names, with each value converted.
    pub fn map<U>(&self, mut convert: impl FnMut(&str, &T) -> U) -> Table<U> {
        let entries = self.entries.iter();
        Table {
            kind: self.kind,
            entries: entries
                .map(|(name, value)| (name.clone(), convert(name, value)))
                .collect(),
            indices: self.indices.clone(),
        }
    }

    pub fn index(&self, name: &str) -> Option<u32> {
        self.indices.get(name).copied()
    }

    pub fn resolve(&self, name: &str) -> Result<u32, Fault> {
        let unknown = || Fault::unknown(self.kind, name, self.names());
        self.index(name).ok_or_else(unknown)
    }

    pub fn named(&self, name: &str) -> Result<&T, Fault> {
        Ok(&self[self.resolve(name)?])
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.entries.get(index as usize).map(|(_, value)| value)
    }

    pub fn name(&self, index: u32) -> &Arc<str> {
        &self.entries[index as usize].0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries.iter().map(|(name, value)| (&**name, value))
    }

    pub fn into_entries(self) -> Vec<(Arc<str>, T)> {
        self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.entries[index as usize].1
    }
}

impl<T> Table<Option<T>> {
    /// The entries that have a value.
    pub fn flatten(self) -> Table<T> {
        let entries = self.entries.into_iter();
        let entries = entries.filter_map(|(name, value)| Some((name, value?)));
        entries.fold(Table::new(self.kind), |table, (name, value)| {
            table.with(&name, value)
        })
    }
}
