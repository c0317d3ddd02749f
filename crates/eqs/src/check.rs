//! Checking a definition: validates settings, links names to indices, and takes the fingerprint.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};

use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    Context, Direction, Flag, Location, Name, Number, Problem, Value, item::check_count,
    macros::choice,
};

choice! {
    /// What a name in a query stands for.
    Category {
        /// A named context, which each request gives.
        Context,
        /// A parameter, which a request may override.
        Param,
        /// A kind of actor.
        ActorKind,
        /// A navigation filter.
        NavigationFilter,
        /// A collision channel.
        Channel,
        /// A tag or a tag query.
        TagQuery,
        /// A sense.
        Sense,
        /// A kind of volume.
        VolumeKind,
    }
}

impl Category {
    pub(crate) const ALL: [Self; 8] = [
        Self::Context,
        Self::Param,
        Self::ActorKind,
        Self::NavigationFilter,
        Self::Channel,
        Self::TagQuery,
        Self::Sense,
        Self::VolumeKind,
    ];
}

impl fmt::Display for Category {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Context => "context",
            Self::Param => "parameter",
            Self::ActorKind => "actor kind",
            Self::NavigationFilter => "navigation filter",
            Self::Channel => "channel",
            Self::TagQuery => "tag query",
            Self::Sense => "sense",
            Self::VolumeKind => "volume kind",
        })
    }
}

/// The longest length in a query, and the farthest that a context may be from the origin along an
/// axis, in metres. Out there an `f32` moves in steps of a metre.
pub const MAX_DISTANCE: f32 = 1e7;

/// The largest radius or half extent of a shape, in metres. Collision libraries multiply sizes
/// together several times over, and break down long before a size alone overflows.
pub const MAX_SIZE: f32 = 1e4;

choice! {
    /// The values that a numeric setting may take. NaN is never one.
    Domain {
        /// Any finite number.
        Finite,
        /// Any number, infinite ones too.
        Unbounded,
        /// Zero or more.
        NotNegative,
        /// More than zero.
        Positive,
        /// A whole number, 1 or more.
        Count,
        /// From 0 to 360.
        Degrees,
        /// A coordinate or an offset: up to 10,000 km either way.
        Coordinate,
        /// A length: from 0 to 10,000 km.
        Length,
        /// The radius or half extent of a shape: from 0 to 10 km.
        Size,
    }
}

impl Domain {
    pub(crate) fn admit(self, field: &str, value: f32) -> Result<(), Problem> {
        let finite = value.is_finite();
        let (admitted, expected) = match self {
            Self::Finite => (finite, "a finite number"),
            Self::Unbounded => (!value.is_nan(), "a number"),
            Self::NotNegative => (finite && value >= 0.0, "finite and at least 0"),
            Self::Positive => (finite && value > 0.0, "finite and more than 0"),
            Self::Count => (
                value >= 1.0 && value.fract() == 0.0,
                "a whole number from 1",
            ),
            Self::Degrees => ((0.0..=360.0).contains(&value), "from 0 to 360"),
            Self::Coordinate => (value.abs() <= MAX_DISTANCE, "from -1e7 to 1e7"),
            Self::Length => ((0.0..=MAX_DISTANCE).contains(&value), "from 0 to 1e7"),
            Self::Size => ((0.0..=MAX_SIZE).contains(&value), "from 0 to 10,000"),
        };
        if admitted {
            return Ok(());
        }
        // In full, the largest float has 39 digits.
        let reason = match value.abs() < 1e10 {
            true => format!("must be {expected}, not {value}"),
            false => format!("must be {expected}, not {value:e}"),
        };
        Err(Problem::setting(field, reason))
    }
}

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

/// A setting that reads a parameter, and so limits what a request may set it to.
#[derive(Debug)]
pub(crate) struct Constraint {
    pub param: usize,
    pub field: &'static str,
    pub domain: Domain,
    pub location: Location,
}

/// Everything that a query names.
#[derive(Debug, Default)]
pub(crate) struct Links {
    pub lists: [NameList; Category::ALL.len()],
    pub defaults: Vec<Value>,
    pub constraints: Vec<Constraint>,
}

impl Links {
    pub fn list(&self, category: Category) -> &NameList {
        &self.lists[category as usize]
    }
}

/// What a generator or test shows each of its settings to, once, when the query is built.
///
/// Every method adds to the query's fingerprint. Those that take a `field` return an error that
/// names it if the setting is not valid.
pub struct Checker {
    pub(crate) links: Links,
    pub(crate) location: Location,
    hasher: Xxh3Default,
    max_items: u32,
}

impl Checker {
    pub(crate) fn new(max_items: u32) -> Self {
        let (links, location, hasher) = Default::default();
        Self {
            links,
            location,
            hasher,
            max_items,
        }
    }

    pub(crate) fn declare(&mut self, name: &str, default: Value) -> Result<(), Problem> {
        let params = &mut self.links.lists[Category::Param as usize];
        if params.position(name).is_some() {
            return Err(Problem::setting(name, "is declared twice"));
        }
        params.intern(name, self.location);
        self.links.defaults.push(default);
        self.hash(name.as_bytes());
        match default {
            Value::Number(number) => {
                self.hash(&number.to_le_bytes());
                Domain::Unbounded.admit(name, number)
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

    /// Checks a number, and returns its value when no parameter is overridden. Requests that put
    /// a parameter outside `domain` are refused.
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
                self.links.constraints.push(Constraint {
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
        domain.admit(field, value).map(|()| value)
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
        let params = self.links.list(Category::Param);
        name.index = params
            .position(name.as_str())
            .ok_or_else(|| params.unknown(Category::Param, name.as_str()))?;
        Ok(self.links.defaults[name.index])
    }

    /// Lists names for the game to resolve: one `&mut Name`, or those in an `Option` or a `Vec`.
    /// Contexts and parameters have methods of their own.
    pub fn names<'n>(&mut self, category: Category, names: impl IntoIterator<Item = &'n mut Name>) {
        self.note(category);
        for name in names {
            self.hash(name.as_str().as_bytes());
            let list = &mut self.links.lists[category as usize];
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

    /// Refuses a pattern that has too many items even about a single centre.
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
