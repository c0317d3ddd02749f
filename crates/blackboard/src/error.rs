//! Errors about keys and schemas.

use crate::{KeyType, MAX_KEYS};

/// A key was named or used wrongly.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The schema has no such key. [`Schema::keys`](crate::Schema::keys) lists those it has.
    #[error("schema `{schema}` has no key `{key}`")]
    UnknownKey {
        /// The name asked for.
        key: String,
        /// The schema that was searched.
        schema: String,
    },
    /// The key has the wrong type for this use.
    #[error("key `{key}` has type {found}, but {} is needed", either(expected))]
    WrongType {
        /// The key's name.
        key: String,
        /// The type that the schema declares.
        found: KeyType,
        /// The types that are accepted.
        expected: Vec<KeyType>,
    },
    /// An Enum key has no such variant.
    #[error("key `{key}` has no variant `{name}`; it has {}", valid.join(", "))]
    UnknownVariant {
        /// The key's name.
        key: String,
        /// The variant asked for.
        name: String,
        /// The key's variants.
        valid: Vec<String>,
    },
    /// Two Enum keys that are compared or copied list different variants.
    #[error("key `{key}` has other variants than key `{other}`")]
    OtherVariants {
        /// The key's name.
        key: String,
        /// The key that it must match.
        other: String,
    },
    /// [`Names`](crate::Names) does not know a class or a tag.
    #[error("unknown {kind} `{name}` for key `{key}`")]
    UnknownName {
        /// The key's name.
        key: String,
        /// Class or Tag.
        kind: KeyType,
        /// The name asked for.
        name: String,
    },
}

impl KeyError {
    /// The offending name, for locating the error in a file.
    pub fn name(&self) -> &str {
        match self {
            Self::UnknownKey { key, .. }
            | Self::WrongType { key, .. }
            | Self::OtherVariants { key, .. } => key,
            Self::UnknownVariant { name, .. } | Self::UnknownName { name, .. } => name,
        }
    }
}

fn either(types: &[KeyType]) -> String {
    let names: Vec<String> = types.iter().map(KeyType::to_string).collect();
    names.join(" or ")
}

/// Why a schema's definition is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// A key is declared twice, or again after a parent declared it.
    #[error("schema `{schema}` repeats key `{key}`")]
    RepeatedKey {
        /// The schema at fault.
        schema: String,
        /// The key's name.
        key: String,
    },
    /// Two schemas share a name.
    #[error("two schemas are called `{schema}`")]
    RepeatedSchema {
        /// The shared name.
        schema: String,
    },
    /// The parent is not among the schemas given.
    #[error("schema `{schema}` has an unknown parent `{parent}`")]
    UnknownParent {
        /// The schema at fault.
        schema: String,
        /// The parent's name.
        parent: String,
    },
    /// A schema is its own ancestor.
    #[error("schema `{schema}` inherits from itself")]
    ParentCycle {
        /// A schema on the cycle.
        schema: String,
    },
    /// There are more than [`MAX_KEYS`] keys, inherited ones included.
    #[error("schema `{schema}` has {count} keys; the limit is {MAX_KEYS}")]
    TooManyKeys {
        /// The schema at fault.
        schema: String,
        /// How many it has.
        count: usize,
    },
    /// An Enum key has no variants or a repeated one, or a key of another type has variants.
    #[error("key `{key}` of schema `{schema}`: Enum keys, and only they, list distinct variants")]
    BadVariants {
        /// The schema at fault.
        schema: String,
        /// The key's name.
        key: String,
    },
    /// A default is not a valid value for its key.
    #[error("bad default in schema `{schema}`: {error}")]
    BadDefault {
        /// The schema at fault.
        schema: String,
        /// Why it is not valid.
        error: KeyError,
    },
}

impl SchemaError {
    /// The offending name, for locating the error in a file.
    pub fn name(&self) -> &str {
        match self {
            Self::RepeatedKey { key, .. } | Self::BadVariants { key, .. } => key,
            Self::UnknownParent { parent, .. } => parent,
            Self::BadDefault { error, .. } => error.name(),
            Self::RepeatedSchema { schema }
            | Self::ParentCycle { schema }
            | Self::TooManyKeys { schema, .. } => schema,
        }
    }
}
