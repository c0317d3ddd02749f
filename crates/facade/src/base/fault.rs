//! What can be wrong with a definition, however it was written.

use std::fmt;

use crate::gas_lite::{NameKind, Problem};

/// The valid name most like `wrong`, if any is alike enough to have been meant.
pub(crate) fn nearest(wrong: &str, valid: impl IntoIterator<Item: AsRef<str>>) -> Option<String> {
    /// Below this, names share less than half their letters.
    const LEAST_LIKENESS: f64 = 0.4;
    /// Comparing two names takes memory for the product of their lengths, in bytes.
    const LONGEST: usize = 256;
    if wrong.len() > LONGEST {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let mut best: Option<(f64, String)> = None;
    for name in valid {
        let name = name.as_ref();
        if name.len() > LONGEST {
            continue;
        }
        let likeness = strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase());
        if likeness > best.as_ref().map_or(LEAST_LIKENESS, |(most, _)| *most) {
            best = Some((likeness, name.to_owned()));
        }
    }
    best.map(|(_, name)| name)
}

/// One thing wrong with a definition. Where it is about a name, the loader points at that name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub cause: String,
    /// The offending name or field.
    pub name: Option<String>,
    /// The nearest valid name.
    pub suggestion: Option<String>,
    /// Boxed, since most faults have none and every `Result` has room for one.
    pub(crate) origin: Option<Box<Origin>>,
}

/// What the loader needs to find a fault's place, where its name is not enough.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The way from the definition to the faulty value.
    Path(Vec<PathStep>),
    /// The ability library's own account.
    Abilities(Problem),
}

/// From a value to one of its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PathStep {
    Field(&'static str),
    /// Of a list or a tuple.
    Item(usize),
    /// Of a map.
    Key(String),
}

impl Fault {
    /// A fault of the definition as a whole.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self {
            cause: cause.to_string(),
            name: None,
            suggestion: None,
            origin: None,
        }
    }

    /// A fault of one field or name.
    pub fn about(name: &str, cause: impl fmt::Display) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::new(cause)
        }
    }

    /// `name` is not among the `valid` names of a `kind` of thing, such as `"key"`.
    pub fn unknown(kind: &str, name: &str, valid: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self {
            suggestion: nearest(name, valid),
            ..Self::about(name, format_args!("unknown {kind} `{name}`"))
        }
    }

    pub(crate) fn at(self, path: Vec<PathStep>) -> Self {
        let origin = Some(Box::new(Origin::Path(path)));
        Self { origin, ..self }
    }

    /// For `map_err`: says which field has the name, since several may have the same one.
    pub fn in_field(field: &'static str) -> impl Fn(Self) -> Self {
        move |fault| fault.at(vec![PathStep::Field(field)])
    }

    pub(crate) fn caused_by(self, problem: &Problem) -> Self {
        let origin = Some(Box::new(Origin::Abilities(problem.clone())));
        Self { origin, ..self }
    }

    /// The way from the definition to the faulty value. Empty if it is not known.
    pub(crate) fn path(&self) -> &[PathStep] {
        match self.origin.as_deref() {
            Some(Origin::Path(path)) => path,
            _ => &[],
        }
    }

    /// What the ability library found, if it found this fault.
    pub(crate) fn problem(&self) -> Option<&Problem> {
        match self.origin.as_deref() {
            Some(Origin::Abilities(problem)) => Some(problem),
            _ => None,
        }
    }

    /// Passes a `field` that is finite and at least 0.
    ///
    /// # Errors
    /// If it is not.
    pub fn unless_non_negative(field: &str, value: f32) -> Result<f32, Self> {
        Self::unless(field, value, value >= 0.0, "at least 0")
    }

    /// Passes a `field` that is finite and above 0.
    ///
    /// # Errors
    /// If it is not.
    pub fn unless_positive(field: &str, value: f32) -> Result<f32, Self> {
        Self::unless(field, value, value > 0.0, "above 0")
    }

    pub(crate) fn unless(field: &str, value: f32, fits: bool, range: &str) -> Result<f32, Self> {
        if fits && value.is_finite() {
            return Ok(value);
        }
        let cause = format!("`{field}` is {value}, but must be a finite number {range}");
        Err(Self::about(field, cause))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)?;
        match &self.suggestion {
            Some(name) => write!(formatter, "; did you mean `{name}`?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}

/// A kind of definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Section {
    /// An archetype.
    Archetype,
    /// A blackboard schema.
    Schema,
    /// A behaviour tree.
    Tree,
    /// An environment query.
    Query,
    /// A montage.
    Montage,
    /// A sound.
    Sound,
    /// The settings of a navmesh.
    Mesh,
    /// A navigation filter.
    Filter,
    /// A type of ground.
    Area,
    /// One of the game's channels.
    Channel,
    /// A named tag query.
    TagQuery,
    /// The names that a fight goes by.
    Combat,
    /// The limits of generated links.
    Jumps,
    /// A part of the ability library.
    Abilities(NameKind),
    /// A declared task.
    Task,
    /// A declared condition.
    Condition,
    /// A kind of smart object.
    Object,
    /// A kind of squad.
    Squad,
}

impl fmt::Display for Section {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Archetype => "archetype",
            Self::Schema => "schema",
            Self::Tree => "tree",
            Self::Object => "object",
            Self::Squad => "squad",
            Self::Query => "query",
            Self::Montage => "montage",
            Self::Sound => "sound",
            Self::Mesh => "mesh",
            Self::Filter => "filter",
            Self::Area => "area",
            Self::Channel => "channel",
            Self::TagQuery => "tag query",
            Self::Combat | Self::Jumps => "setting",
            Self::Task => "task",
            Self::Condition => "condition",
            Self::Abilities(kind) => return kind.fmt(formatter),
        })
    }
}

/// A fault, and the definition that has it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{section} `{definition}`: {fault}")]
#[non_exhaustive]
pub struct DefinitionError {
    /// The kind of definition.
    pub section: Section,
    /// Its name.
    pub definition: String,
    /// What is wrong with it.
    pub fault: Fault,
    /// The way to the faulty part, as the names of list fields with an index into each.
    pub(crate) path: Vec<(&'static str, usize)>,
}

impl DefinitionError {
    pub(crate) fn new(section: Section, definition: &str, fault: Fault) -> Self {
        Self {
            section,
            definition: definition.to_owned(),
            fault,
            path: Vec::new(),
        }
    }
}

/// Every fault found in a set of definitions. It prints one to a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DefinitionErrors(pub(crate) Vec<DefinitionError>);

impl DefinitionErrors {
    /// Checking stops at this many faults. Each costs a search for the nearest valid name, so
    /// without a limit the time would grow with the square of the definitions.
    pub const LIMIT: usize = 200;

    /// The faults.
    pub fn errors(&self) -> &[DefinitionError] {
        &self.0
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= Self::LIMIT
    }

    /// As [`note`](Self::note), but `check` is not called once the limit is reached.
    pub(crate) fn attempt<T>(
        &mut self,
        section: Section,
        name: &str,
        check: impl FnOnce() -> Result<T, Fault>,
    ) -> Option<T> {
        if self.is_full() {
            return None;
        }
        self.note(section, name, check())
    }

    /// The value of `result`, or else nothing, with the fault noted.
    pub(crate) fn note<T>(
        &mut self,
        section: Section,
        name: &str,
        result: Result<T, Fault>,
    ) -> Option<T> {
        let noted = |fault| self.0.push(DefinitionError::new(section, name, fault));
        result.map_err(noted).ok()
    }
}

impl fmt::Display for DefinitionErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.0.iter().map(DefinitionError::to_string).collect();
        if self.is_full() {
            lines.push(format!("checking stopped after {} faults", Self::LIMIT));
        }
        formatter.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for DefinitionErrors {}
