//! Errors in a query, and their locations.

use std::fmt;

use crate::Category;

/// A [`Problem`] and the part of the query that has it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[error("query `{query}`{location}: {problem}")]
#[non_exhaustive]
pub struct Error {
    /// The name of the query.
    pub query: String,
    /// Which option and test.
    pub location: Location,
    /// What is wrong.
    pub problem: Problem,
}

/// A part of a query. Indices count from 0 in the order written; messages count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Location {
    /// The option, or `None` for the query or request as a whole.
    pub option: Option<u32>,
    /// The test within the option, or `None` for its generator.
    pub test: Option<u32>,
}

impl Location {
    pub(crate) fn at(option: usize, test: Option<usize>) -> Self {
        let (option, test) = (Some(option as u32), test.map(|test| test as u32));
        Self { option, test }
    }

    pub(crate) fn error(self, query: &str, problem: Problem) -> Error {
        Error {
            query: query.to_owned(),
            location: self,
            problem,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ordinal = |index: u32| u64::from(index) + 1;
        match (self.option.map(ordinal), self.test.map(ordinal)) {
            (Some(option), Some(test)) => write!(formatter, ", option {option}, test {test}"),
            (Some(option), None) => write!(formatter, ", option {option}, generator"),
            (None, _) => Ok(()),
        }
    }
}

/// What is wrong with a definition, a request or a run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Problem {
    /// A setting is outside its range, or conflicts with another.
    #[error("`{field}` {reason}")]
    Setting {
        /// The setting.
        field: String,
        /// The rest of a sentence that starts with the setting.
        reason: String,
    },
    /// A name that the query does not have, or that the game does not know.
    #[error("unknown {category} `{name}`")]
    UnknownName {
        /// What kind of name it is.
        category: Category,
        /// The name.
        name: String,
        /// The valid names, if the query knows them.
        known: Vec<String>,
    },
    /// A parameter is a number where a flag is needed, or the reverse.
    #[error("parameter `{name}` must be {expected}")]
    WrongType {
        /// The parameter.
        name: String,
        /// The type that is needed.
        expected: String,
    },
    /// The request does not supply a context that the query names.
    #[error("the request does not give context `{name}` (give an empty list if it has no members)")]
    MissingContext {
        /// The context.
        name: String,
    },
    /// A generator makes more items than the query allows.
    #[error("{count} items are more than `max_items`, which is {limit}")]
    TooManyItems {
        /// How many it would make, at least.
        count: u64,
        /// The query's limit.
        limit: u32,
    },
    /// The world lacks a service that a generator or test needs.
    #[error("the world gives no {service}")]
    MissingService {
        /// The service.
        service: String,
    },
    /// A position or a measurement is not a number.
    #[error("{what} is not finite")]
    NotFinite {
        /// Which one.
        what: String,
    },
    /// Anything else, such as a failure in a game's own test.
    #[error("{0}")]
    Other(String),
}

impl Problem {
    /// A bad setting. `reason` completes a sentence that starts with the field's name.
    pub fn setting(field: &str, reason: impl Into<String>) -> Self {
        Self::Setting {
            field: field.to_owned(),
            reason: reason.into(),
        }
    }

    pub(crate) fn not_finite(what: impl Into<String>) -> Self {
        Self::NotFinite { what: what.into() }
    }
}

/// Why a saved scheduler cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// A saved run belongs to a query that is no longer there.
    #[error("the saved state runs query `{name}`, which is unknown")]
    UnknownQuery {
        /// The query.
        name: String,
    },
    /// A saved run belongs to a query whose fingerprint has changed.
    #[error("query `{name}` has changed since the state was saved")]
    ChangedQuery {
        /// The query.
        name: String,
    },
    /// The state contradicts itself.
    #[error("the saved state is damaged: {what}")]
    Damaged {
        /// The part that is inconsistent.
        what: &'static str,
    },
}
