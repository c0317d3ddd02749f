//! What can go wrong.

use crate::{KeyType, MAX_KEYS, STATE_VERSION};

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
    /// The key has another type than this use needs.
    #[error("key `{key}` has type {found}, but {} is needed", either(expected))]
    WrongType {
        /// The key's name.
        key: String,
        /// The type that the schema declares.
        found: KeyType,
        /// The types that would do.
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
    /// The name at fault, for pointing at it in a file.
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

/// A schema's definition was refused.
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
    /// An Enum key lists no variants or one twice, or a key of another type lists some.
    #[error("key `{key}` of schema `{schema}`: Enum keys, and only they, list distinct variants")]
    BadVariants {
        /// The schema at fault.
        schema: String,
        /// The key's name.
        key: String,
    },
    /// A default does not fit its key.
    #[error("bad default in schema `{schema}`: {error}")]
    BadDefault {
        /// The schema at fault.
        schema: String,
        /// Why it does not fit.
        error: KeyError,
    },
}

impl SchemaError {
    /// The name at fault, for pointing at it in a file.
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

/// Saved keys do not fit.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The save is in a format that this version does not know.
    #[error("the keys were saved in format {0}; this version reads format {STATE_VERSION}")]
    Version(u32),
    /// The schema has a key that the save lacks.
    #[error("the save has no value for key `{key}`")]
    MissingKey {
        /// The key's name.
        key: String,
    },
    /// A saved value has no key to go to.
    #[error(transparent)]
    Key(#[from] KeyError),
}
