//! Keys whose value all agents of a world share.

use crate::{
    Blackboard, Dropped, Entity, KeyError, KeyId, KeyInfo, RestoreError, SavedKeys, SavedValue,
    Schema, Value,
};

#[derive(Clone, Debug)]
struct Shared<E> {
    schema: Schema,
    key: KeyId,
    value: Value<E>,
}

impl<E> Shared<E> {
    fn info(&self) -> &KeyInfo {
        &self.schema.keys()[self.key.index()]
    }
}

/// One world's values for its synced keys.
///
/// An agent writes only its own board, so agents can think in parallel. Afterwards the game calls
/// [`commit`](Self::commit) on each board in a fixed order, in which the last write wins, and then
/// [`publish`](Self::publish) on each. Both return at once for a schema without synced keys.
#[derive(Clone, Debug)]
#[doc(alias = "InstanceSynced", alias = "shared", alias = "global")]
pub struct SyncedKeys<E> {
    /// Sorted by declaration, so that equal worlds save equal bytes.
    shared: Vec<Shared<E>>,
}

impl<E> Default for SyncedKeys<E> {
    fn default() -> Self {
        Self { shared: Vec::new() }
    }
}

impl<E: Entity> SyncedKeys<E> {
    /// Whether no synced key has been written yet.
    pub fn is_empty(&self) -> bool {
        self.shared.is_empty()
    }

    /// Collects the board's writes to synced keys. Returns whether there were any. If no board had
    /// any, there is nothing to publish.
    #[inline]
    pub fn commit(&mut self, board: &mut Blackboard<E>) -> bool {
        let Some(uncommitted) = &mut board.uncommitted else {
            return false;
        };
        let written = std::mem::take(&mut **uncommitted);
        for key in written.iter() {
            self.insert(&board.schema, key, board.value(key).clone());
        }
        !written.is_empty()
    }

    /// Copies the shared values to the board, except for keys with an uncommitted write. Call it on
    /// a new agent's board too.
    #[inline]
    pub fn publish(&self, board: &mut Blackboard<E>) {
        let Some(&uncommitted) = board.uncommitted.as_deref() else {
            return;
        };
        for key in board
            .schema
            .synced_keys()
            .iter()
            .filter(|&key| !uncommitted.contains(key))
        {
            let info = &board.schema.keys()[key.index()];
            if let Ok(at) = self.position(info)
                && info.accepts(&self.shared[at].value)
            {
                board.store(key, self.shared[at].value.clone());
            }
        }
    }

    /// Unsets the shared values that hold a destroyed entity.
    pub fn forget(&mut self, entity: E) {
        for shared in &mut self.shared {
            if shared.value == Value::Object(entity) {
                shared.value = Value::Unset;
            }
        }
    }

    /// The shared values, by the names of their schemas and keys.
    pub fn save(&self) -> SavedKeys<E> {
        let save = |shared: &Shared<E>| {
            let mut saved = SavedValue::new(shared.info(), &shared.value);
            saved.declared_by = Some(shared.info().declared_by.clone());
            saved
        };
        SavedKeys::new(self.shared.iter().map(save).collect())
    }

    /// Restores the values exactly as they were saved. `schemas` are those in use.
    ///
    /// # Errors
    /// If a saved value has no matching synced key.
    pub fn restore(schemas: &[Schema], saved: &SavedKeys<E>) -> Result<Self, RestoreError> {
        let (synced, dropped) = Self::migrate(schemas, saved)?;
        Dropped::require_none(dropped).map(|()| synced)
    }

    /// Keeps the values that still have a synced key, and lists the rest.
    ///
    /// # Errors
    /// Only if the save's format is unknown.
    pub fn migrate(
        schemas: &[Schema],
        saved: &SavedKeys<E>,
    ) -> Result<(Self, Vec<Dropped>), RestoreError> {
        let (mut synced, mut dropped) = (Self::default(), Vec::new());
        for entry in saved.checked()? {
            let (key, owner) = (&*entry.key, entry.declared_by.as_deref().unwrap_or(""));
            let declares = |schema: &&Schema| {
                schema
                    .find(key)
                    .is_ok_and(|info| info.is_synced() && &*info.declared_by == owner)
            };
            let unknown = || KeyError::UnknownKey {
                key: key.into(),
                schema: owner.into(),
            };
            let kept = schemas
                .iter()
                .find(declares)
                .ok_or_else(unknown)
                .and_then(|schema| {
                    entry
                        .resolve(schema)
                        .map(|(info, value)| synced.insert(schema, info.id(), value))
                });
            if let Err(reason) = kept {
                dropped.push(Dropped {
                    key: key.into(),
                    reason,
                });
            }
        }
        Ok((synced, dropped))
    }

    fn insert(&mut self, schema: &Schema, key: KeyId, value: Value<E>) {
        match self.position(&schema.keys()[key.index()]) {
            Ok(at) => self.shared[at].value = value,
            Err(at) => self.shared.insert(
                at,
                Shared {
                    schema: schema.clone(),
                    key,
                    value,
                },
            ),
        }
    }

    fn position(&self, info: &KeyInfo) -> Result<usize, usize> {
        // The index nearly always differs, which avoids comparing the schemas' names.
        self.shared.binary_search_by(|shared| {
            shared
                .key
                .cmp(&info.id())
                .then_with(|| shared.info().declared_by.cmp(&info.declared_by))
        })
    }
}
