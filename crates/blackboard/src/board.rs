//! The blackboard itself.

use crate::{Entity, Key, KeyError, KeyId, KeyInfo, KeyKind, KeySet, Schema, Value};

/// One agent's key values, and which of them changed.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "BlackboardComponent")]
pub struct Blackboard<E> {
    pub(crate) changed: KeySet,
    pub(crate) schema: Schema,
    pub(crate) values: Box<[Value<E>]>,
    /// Synced keys written since the last commit; absent when the schema has none.
    pub(crate) uncommitted: Option<Box<KeySet>>,
}

impl<E: Entity> Blackboard<E> {
    /// A board with the schema's defaults, and `owner` in `SelfActor`.
    pub fn new(schema: &Schema, owner: E) -> Self {
        let mut board = Self::unowned(schema);
        board.values[0] = Value::Object(owner);
        board
    }

    /// A board with the schema's defaults, and `SelfActor` unset.
    pub fn unowned(schema: &Schema) -> Self {
        Self {
            changed: KeySet::default(),
            schema: schema.clone(),
            values: schema.keys().iter().map(KeyInfo::default_value).collect(),
            uncommitted: (!schema.synced_keys().is_empty()).then(Box::default),
        }
    }

    /// The board's schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Reads a key. If a handle from an unrelated schema has the wrong type or index, the result is
    /// the cleared value.
    #[inline]
    pub fn get<T: KeyKind>(&self, key: Key<T>) -> T::Read<'_, E> {
        T::read(self.value(key))
    }

    /// Writes a key. Returns false, and writes nothing, for an Enum index past the last variant or
    /// a handle from an unrelated schema with the wrong type or index.
    #[inline]
    pub fn set<T: KeyKind>(&mut self, key: Key<T>, value: T::Write<'_, E>) -> bool {
        self.set_value(key, T::write(value))
    }

    /// Writes a key, or clears it for `None`. Returns as [`set`](Self::set) does.
    pub fn set_or_clear<T: KeyKind>(
        &mut self,
        key: Key<T>,
        value: Option<T::Write<'_, E>>,
    ) -> bool {
        match value {
            Some(value) => self.set(key, value),
            None => self.clear(key),
        }
    }

    /// Makes a key unset, false, zero or empty, whatever its default. Returns whether the board
    /// has the key.
    pub fn clear(&mut self, key: impl Into<KeyId>) -> bool {
        let key = key.into();
        let cleared = self
            .schema
            .keys()
            .get(key.index())
            .map(|info| info.kind().cleared());
        cleared.is_some_and(|value| self.set_value(key, value))
    }

    /// Whether a key is set; see [`Value::is_set`].
    #[inline]
    pub fn is_set(&self, key: impl Into<KeyId>) -> bool {
        self.value(key).is_set()
    }

    /// Reads a key of any type; unset if the board has no such key.
    #[inline]
    pub fn value(&self, key: impl Into<KeyId>) -> &Value<E> {
        self.values.get(key.into().index()).unwrap_or(&Value::Unset)
    }

    /// Writes a key of any type. Returns false, and writes nothing, if the value has the wrong
    /// type.
    #[inline(always)]
    pub fn set_value(&mut self, key: impl Into<KeyId>, value: Value<E>) -> bool {
        let key = key.into();
        let Some(info) = self
            .schema
            .keys()
            .get(key.index())
            .filter(|info| info.accepts(&value))
        else {
            return false;
        };
        // Even an unchanged value is committed, since it must override an earlier agent's write.
        if let Some(uncommitted) = &mut self.uncommitted
            && info.is_synced()
        {
            uncommitted.insert(key);
        }
        self.store(key, value);
        true
    }

    /// Reads a key by name.
    ///
    /// # Errors
    /// If there is no such key.
    pub fn value_by_name(&self, name: &str) -> Result<&Value<E>, KeyError> {
        Ok(self.value(self.schema.find(name)?.id()))
    }

    /// Writes a key by name.
    ///
    /// # Errors
    /// If there is no such key, or the value has the wrong type.
    pub fn set_by_name(&mut self, name: &str, value: Value<E>) -> Result<(), KeyError> {
        let info = self.schema.find(name)?;
        info.check(&value)?;
        self.set_value(info.id(), value);
        Ok(())
    }

    /// Every key with its value, in the schema's order.
    pub fn iter(&self) -> impl Iterator<Item = (&KeyInfo, &Value<E>)> {
        self.schema.keys().iter().zip(&self.values)
    }

    /// Unsets every key that holds a destroyed entity, which counts as a change.
    pub fn forget(&mut self, entity: E) {
        self.forget_where(|held| held == entity);
    }

    /// As [`forget`](Self::forget), for every entity for which `is_gone` returns true.
    pub fn forget_where(&mut self, mut is_gone: impl FnMut(E) -> bool) {
        for index in 0..self.values.len() {
            if matches!(self.values[index], Value::Object(held) if is_gone(held)) {
                self.store(KeyId(index as u8), Value::Unset);
            }
        }
    }

    /// The keys that changed since [`take_changes`](Self::take_changes).
    #[inline]
    pub fn changes(&self) -> &KeySet {
        &self.changed
    }

    /// Returns and clears the set of changed keys. Writing an equal value is not a change.
    #[inline]
    #[doc(alias = "dirty")]
    pub fn take_changes(&mut self) -> KeySet {
        std::mem::take(&mut self.changed)
    }

    /// As [`take_changes`](Self::take_changes), but calls `visit` with each key, which is quicker.
    #[inline]
    pub fn drain_changes(&mut self, visit: impl FnMut(KeyId)) {
        self.changed.drain(visit);
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, key: KeyId, value: Value<E>) {
        let held = &mut self.values[key.index()];
        if *held != value {
            *held = value;
            self.changed.insert(key);
        }
    }
}
