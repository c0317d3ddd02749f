//! Saving values by the names of their keys.

use std::sync::Arc;

use crate::{Blackboard, Entity, KeyError, KeyInfo, KeySet, Schema, Value};

/// The version of [`SavedKeys`] that this release writes.
pub const STATE_VERSION: u32 = 1;

/// Why saved keys could not be restored.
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
    /// A saved value has no matching key in the schema.
    #[error(transparent)]
    Key(#[from] KeyError),
}

/// One key in a save.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SavedValue<E> {
    /// The key's name.
    pub key: Arc<str>,
    /// Its value.
    pub value: Value<E>,
    /// The name of an Enum's variant, which stays valid if the variants are reordered.
    variant: Option<String>,
    /// For a shared value, the schema that declares the key.
    pub(crate) declared_by: Option<Arc<str>>,
    changed: bool,
    uncommitted: bool,
}

impl<E: Entity> SavedValue<E> {
    /// For a value of [`SyncedKeys`](crate::SyncedKeys), the schema that declares its key.
    pub fn declared_by(&self) -> Option<&str> {
        self.declared_by.as_deref()
    }

    pub(crate) fn new(info: &KeyInfo, value: &Value<E>) -> Self {
        let variant = match value {
            Value::Enum(index) => info.variants().get(*index as usize).cloned(),
            _ => None,
        };
        Self {
            key: info.name.clone(),
            value: value.clone(),
            variant,
            declared_by: None,
            changed: false,
            uncommitted: false,
        }
    }

    /// Finds this value's key in `schema`, and renumbers an Enum's variant to match.
    pub(crate) fn resolve<'s>(
        &self,
        schema: &'s Schema,
    ) -> Result<(&'s KeyInfo, Value<E>), KeyError> {
        let info = schema.find(&self.key)?;
        let value = match &self.variant {
            Some(name) => Value::Enum(info.variant(name)?),
            None => self.value.clone(),
        };
        info.check(&value)?;
        Ok((info, value))
    }
}

/// The values of a [`Blackboard`] or of [`SyncedKeys`](crate::SyncedKeys), as plain data.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedKeys<E> {
    version: u32,
    values: Vec<SavedValue<E>>,
}

impl<E> SavedKeys<E> {
    pub(crate) fn new(values: Vec<SavedValue<E>>) -> Self {
        Self {
            version: STATE_VERSION,
            values,
        }
    }

    pub(crate) fn checked(&self) -> Result<&[SavedValue<E>], RestoreError> {
        match self.version {
            STATE_VERSION => Ok(&self.values),
            other => Err(RestoreError::Version(other)),
        }
    }

    /// The saved keys.
    pub fn values(&self) -> &[SavedValue<E>] {
        &self.values
    }

    /// The saved keys, for renumbering entities, classes and tags or renaming keys before a restore.
    pub fn values_mut(&mut self) -> &mut [SavedValue<E>] {
        &mut self.values
    }
}

/// A saved value that a migration could not keep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dropped {
    /// The key's name in the save.
    pub key: String,
    /// Why it was dropped.
    pub reason: KeyError,
}

impl Dropped {
    /// An exact restore is a migration that dropped nothing.
    pub(crate) fn require_none(dropped: Vec<Self>) -> Result<(), RestoreError> {
        dropped
            .into_iter()
            .next()
            .map_or(Ok(()), |first| Err(first.reason.into()))
    }
}

impl<E: Entity> Blackboard<E> {
    /// Saves all values by name, with the pending changes.
    pub fn save(&self) -> SavedKeys<E> {
        let uncommitted = self.uncommitted.as_deref().copied().unwrap_or_default();
        let save = |(info, value)| SavedValue {
            changed: self.changed.contains(KeyInfo::id(info)),
            uncommitted: uncommitted.contains(info.id()),
            ..SavedValue::new(info, value)
        };
        SavedKeys::new(self.iter().map(save).collect())
    }

    /// Restores a board exactly as it was saved.
    ///
    /// # Errors
    /// Unless the save and the schema have the same keys with the same types.
    pub fn restore(schema: &Schema, saved: &SavedKeys<E>) -> Result<Self, RestoreError> {
        let (board, dropped, filled) = Self::fill(schema, saved)?;
        Dropped::require_none(dropped)?;
        match schema.keys().iter().find(|key| !filled.contains(key.id())) {
            Some(key) => Err(RestoreError::MissingKey {
                key: key.name().into(),
            }),
            None => Ok(board),
        }
    }

    /// Restores into a schema that has changed: keeps the values whose keys still match, gives new
    /// keys their defaults, and lists what it dropped.
    ///
    /// # Errors
    /// Only if the save's format is unknown.
    pub fn migrate(
        schema: &Schema,
        saved: &SavedKeys<E>,
    ) -> Result<(Self, Vec<Dropped>), RestoreError> {
        Self::fill(schema, saved).map(|(board, dropped, _)| (board, dropped))
    }

    fn fill(
        schema: &Schema,
        saved: &SavedKeys<E>,
    ) -> Result<(Self, Vec<Dropped>, KeySet), RestoreError> {
        let (mut board, mut dropped, mut filled) =
            (Self::unowned(schema), Vec::new(), KeySet::default());
        for entry in saved.checked()? {
            let (info, value) = match entry.resolve(schema) {
                Ok(resolve) => resolve,
                Err(reason) => {
                    dropped.push(Dropped {
                        key: entry.key.to_string(),
                        reason,
                    });
                    continue;
                }
            };
            board.values[info.id().index()] = value;
            filled.insert(info.id());
            if entry.changed {
                board.changed.insert(info.id());
            }
            if let Some(uncommitted) = &mut board.uncommitted
                && entry.uncommitted
                && info.is_synced()
            {
                uncommitted.insert(info.id());
            }
        }
        Ok((board, dropped, filled))
    }
}
