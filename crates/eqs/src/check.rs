//! Checks a definition: validates its settings, resolves names to indices, and computes its
//! fingerprint.

use std::collections::BTreeMap;
use std::fmt::Debug;

use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    Category, Context, Direction, Domain, Flag, Location, Name, Number, Problem, Value,
    item::check_count,
};

/// The names of one category, with parallel lists of their keys and first uses.
#[derive(Debug, Default)]
pub(crate) struct NameList {
    pub names: Vec<String>,
    pub keys: Vec<u64>,
    pub uses: Vec<Location>,
    positions: BTreeMap<String, usize>,
}

impl NameList {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    fn intern(&mut self, name: &str, location: Location) -> usize {
        self.position(name).unwrap_or_else(|| {
            self.positions.insert(name.to_owned(), self.names.len());
            self.keys.push(self.names.len() as u64);
            self.names.push(name.to_owned());
            self.uses.push(location);
            self.names.len() - 1
        })
    }

    pub fn unknown(&self, category: Category, name: &str) -> Problem {
        Problem::UnknownName {
            category,
            name: name.to_owned(),
            known: self.names.clone(),
        }
    }
}

/// A setting that reads a parameter, and so limits the values that a request may give it.
#[derive(Debug)]
pub(crate) struct Constraint {
    pub param: usize,
    pub field: &'static str,
    pub domain: Domain,
    pub location: Location,
}

/// All the names in a query, with its parameters' defaults and constraints.
#[derive(Debug, Default)]
pub(crate) struct NameTable {
    pub lists: [NameList; Category::ALL.len()],
    pub defaults: Vec<Value>,
    pub constraints: Vec<Constraint>,
}

impl NameTable {
    pub fn list(&self, category: Category) -> &NameList {
        &self.lists[category as usize]
    }
}

/// Validates settings when a query is built. A generator or test must pass each of its settings to
/// it.
///
/// Every method adds to the query's fingerprint. Those that take a `field` return an error that
/// names it if the setting is not valid.
pub struct Checker {
    pub(crate) name_table: NameTable,
    pub(crate) location: Location,
    hasher: Xxh3Default,
    max_items: u32,
}

impl Checker {
    pub(crate) fn new(max_items: u32) -> Self {
        let (name_table, location, hasher) = Default::default();
        Self {
            name_table,
            location,
            hasher,
            max_items,
        }
    }

    pub(crate) fn declare(&mut self, name: &str, default: Value) -> Result<(), Problem> {
        let params = &mut self.name_table.lists[Category::Param as usize];
        if params.position(name).is_some() {
            return Err(Problem::setting(name, "is declared twice"));
        }
        params.intern(name, self.location);
        self.name_table.defaults.push(default);
        self.hash(name.as_bytes());
        match default {
            Value::Number(number) => {
                self.hash(&number.to_le_bytes());
                Domain::Unbounded.check(name, number)
            }
            Value::Flag(flag) => {
                self.note(flag);
                Ok(())
            }
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.hasher.digest()
    }

    fn hash(&mut self, bytes: &[u8]) {
        self.hasher.update(&(bytes.len() as u64).to_le_bytes());
        self.hasher.update(bytes);
    }

    /// Adds a plain setting, such as a mode, to the fingerprint.
    pub fn note(&mut self, setting: impl Debug) {
        self.hash(format!("{setting:?}").as_bytes());
    }

    /// Checks a number, and returns its value when no parameter is overridden. A request that sets
    /// the parameter outside `domain` is an error.
    pub fn number(
        &mut self,
        field: &'static str,
        number: &mut Number,
        domain: Domain,
    ) -> Result<f32, Problem> {
        let value = match number {
            Number::Constant(value) => *value,
            Number::Param(name) => {
                let Value::Number(value) = self.param(name)? else {
                    return Err(wrong_type(name.as_str(), Value::Number(0.0)));
                };
                let (param, location) = (name.index, self.location);
                self.name_table.constraints.push(Constraint {
                    param,
                    field,
                    domain,
                    location,
                });
                value
            }
        };
        self.hash(field.as_bytes());
        self.hash(&value.to_le_bytes());
        domain.check(field, value).map(|()| value)
    }

    /// Checks a flag, and returns its value when no parameter is overridden.
    pub fn flag(&mut self, flag: &mut Flag) -> Result<bool, Problem> {
        let value = match flag {
            Flag::Constant(value) => *value,
            Flag::Param(name) => match self.param(name)? {
                Value::Flag(value) => value,
                Value::Number(_) => return Err(wrong_type(name.as_str(), Value::Flag(true))),
            },
        };
        self.note(value);
        Ok(value)
    }

    fn param(&mut self, name: &mut Name) -> Result<Value, Problem> {
        self.hash(name.as_str().as_bytes());
        let params = self.name_table.list(Category::Param);
        name.index = params
            .position(name.as_str())
            .ok_or_else(|| params.unknown(Category::Param, name.as_str()))?;
        Ok(self.name_table.defaults[name.index])
    }

    /// Registers names for the game to resolve: one `&mut Name`, or those in an `Option` or a
    /// `Vec`. Contexts and parameters have their own methods.
    pub fn names<'n>(&mut self, category: Category, names: impl IntoIterator<Item = &'n mut Name>) {
        self.note(category);
        for name in names {
            self.hash(name.as_str().as_bytes());
            let list = &mut self.name_table.lists[category as usize];
            // Only the query declares parameters, since each needs a default.
            if category != Category::Param {
                name.index = list.intern(name.as_str(), self.location);
            }
        }
    }

    /// Checks a context that may not be `Item`.
    pub fn context(&mut self, field: &'static str, context: &mut Context) -> Result<(), Problem> {
        if *context == Context::Item {
            return Err(Problem::setting(field, "cannot be `Item`"));
        }
        self.context_or_item(field, context)
    }

    /// Checks a context that may be `Item`, unless it belongs to a generator.
    pub fn context_or_item(
        &mut self,
        field: &'static str,
        context: &mut Context,
    ) -> Result<(), Problem> {
        match context {
            Context::Item if self.location.test.is_none() => {
                return Err(Problem::setting(field, "cannot be `Item` in a generator"));
            }
            Context::Querier | Context::Item => self.note(context),
            Context::Point(point) => self.vector(field, *point, Domain::Coordinate)?,
            Context::Named(name) => self.names(Category::Context, [name]),
        }
        Ok(())
    }

    /// Checks each coordinate of a constant vector.
    pub fn vector(
        &mut self,
        field: &'static str,
        vector: glam::Vec3,
        domain: Domain,
    ) -> Result<(), Problem> {
        (vector.to_array().into_iter())
            .try_for_each(|value| self.number(field, &mut value.into(), domain).map(drop))
    }

    /// Checks the contexts of a direction.
    pub fn direction(
        &mut self,
        field: &'static str,
        direction: &mut Direction,
    ) -> Result<(), Problem> {
        self.note(matches!(direction, Direction::Facing(_)));
        match direction {
            Direction::Facing(context) => self.context_or_item(field, context),
            Direction::Line { from, to } => {
                self.context_or_item(field, from)?;
                self.context_or_item(field, to)
            }
        }
    }

    /// Fails if a pattern has too many items, even about a single centre.
    pub fn item_count(&self, count: u64) -> Result<(), Problem> {
        check_count(count, self.max_items)
    }
}

pub(crate) fn wrong_type(name: &str, like: Value) -> Problem {
    let expected = match like {
        Value::Number(_) => "a number",
        Value::Flag(_) => "true or false",
    };
    Problem::WrongType {
        name: name.to_owned(),
        expected: expected.to_owned(),
    }
}
