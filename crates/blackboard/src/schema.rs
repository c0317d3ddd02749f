//! Schemas: the keys that a kind of agent has.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc};

use glam::Vec3;

use crate::{
    Key, KeyError, KeyId, KeyKind, KeySet, KeyType, Literal, MAX_KEYS, Names, Rotator, SchemaError,
    Value,
};

/// The declaration of one key.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "BlackboardEntry")]
pub struct KeyDef {
    /// Unique in the schema and its ancestors.
    pub name: String,
    /// What the key holds.
    pub kind: KeyType,
    /// The variants of an Enum key, in order.
    #[cfg_attr(feature = "serde", serde(default))]
    pub variants: Vec<String>,
    /// The initial value. Without one the key starts cleared.
    #[cfg_attr(feature = "serde", serde(default))]
    pub default: Option<Literal>,
    /// Whether all boards share one value, through [`SyncedKeys`](crate::SyncedKeys).
    #[cfg_attr(feature = "serde", serde(default))]
    pub synced: bool,
}

impl KeyDef {
    /// A key that starts cleared and belongs to one agent.
    pub fn new(name: impl Into<String>, kind: KeyType) -> Self {
        Self {
            name: name.into(),
            kind,
            ..Self::default()
        }
    }

    /// An Enum key, which starts at its first variant.
    pub fn enumeration(name: impl Into<String>, variants: &[&str]) -> Self {
        let variants = variants.iter().map(|&variant| variant.into()).collect();
        Self {
            variants,
            ..Self::new(name, KeyType::Enum)
        }
    }

    /// Sets the initial value.
    pub fn with_default(self, default: Literal) -> Self {
        Self {
            default: Some(default),
            ..self
        }
    }

    /// Shares the key's value between all boards.
    pub fn synced(self) -> Self {
        Self {
            synced: true,
            ..self
        }
    }
}

/// A schema as plain data.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct SchemaDef {
    /// Unique in the game.
    pub name: String,
    /// The name of the schema whose keys this one inherits.
    pub parent: Option<String>,
    /// The keys it adds.
    pub keys: Vec<KeyDef>,
}

impl SchemaDef {
    /// A schema with only `SelfActor`.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Adds a key that starts cleared.
    pub fn key(self, name: impl Into<String>, kind: KeyType) -> Self {
        self.with(KeyDef::new(name, kind))
    }

    /// Adds a key with all its options.
    pub fn with(mut self, key: KeyDef) -> Self {
        self.keys.push(key);
        self
    }

    /// Builds a schema that has no parent, and no class or tag among its defaults.
    ///
    /// # Errors
    /// As [`build_with`](Self::build_with).
    pub fn build(&self) -> Result<Schema, SchemaError> {
        self.build_with(None, &())
    }

    /// Builds the schema, inheriting from `parent` and looking up classes and tags in `names`.
    ///
    /// # Errors
    /// If a key is repeated or ill-formed, there are too many, or the definition names another
    /// parent than the one given.
    pub fn build_with(
        &self,
        parent: Option<&Schema>,
        names: &dyn Names,
    ) -> Result<Schema, SchemaError> {
        let schema = self.name.clone();
        if let Some(wanted) = &self.parent
            && parent.is_none_or(|parent| parent.name() != wanted)
        {
            return Err(SchemaError::UnknownParent {
                schema,
                parent: wanted.clone(),
            });
        }
        let count = parent.map_or(1, |parent| parent.keys().len()) + self.keys.len();
        if count > MAX_KEYS {
            return Err(SchemaError::TooManyKeys { schema, count });
        }
        let mut keys = match parent {
            Some(parent) => parent.keys().to_vec(),
            None => vec![self.declare(&KeyDef::new("SelfActor", KeyType::Object), 0, names)?],
        };
        for def in &self.keys {
            if keys.iter().any(|key| *key.name == def.name) {
                return Err(SchemaError::RepeatedKey {
                    schema,
                    key: def.name.clone(),
                });
            }
            keys.push(self.declare(def, keys.len(), names)?);
        }
        let mut synced = KeySet::default();
        keys.iter()
            .filter(|key| key.is_synced())
            .for_each(|key| synced.insert(key.id));
        Ok(Schema(Arc::new(Inner {
            name: schema,
            keys,
            synced,
        })))
    }

    fn declare(
        &self,
        def: &KeyDef,
        index: usize,
        names: &dyn Names,
    ) -> Result<KeyInfo, SchemaError> {
        let schema = self.name.clone();
        let mut sorted: Vec<&String> = def.variants.iter().collect();
        sorted.sort();
        if (def.kind == KeyType::Enum) == sorted.is_empty()
            || sorted.windows(2).any(|pair| pair[0] == pair[1])
        {
            return Err(SchemaError::BadVariants {
                schema,
                key: def.name.clone(),
            });
        }
        let mut key = KeyInfo {
            id: KeyId(index as u8),
            name: def.name.as_str().into(),
            declared_by: self.name.as_str().into(),
            kind: def.kind,
            variants: def.variants.clone(),
            default: def.kind.cleared(),
            synced: def.synced,
        };
        if let Some(literal) = &def.default {
            key.default = key
                .resolve(literal, names)
                .map_err(|error| SchemaError::BadDefault { schema, error })?;
        }
        Ok(key)
    }
}

/// A key of a built [`Schema`].
#[derive(Clone, Debug, PartialEq)]
pub struct KeyInfo {
    id: KeyId,
    pub(crate) name: Arc<str>,
    pub(crate) declared_by: Arc<str>,
    kind: KeyType,
    variants: Vec<String>,
    default: Value<Infallible>,
    synced: bool,
}

impl KeyInfo {
    /// The key's handle.
    pub fn id(&self) -> KeyId {
        self.id
    }

    /// The key's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the key holds.
    pub fn kind(&self) -> KeyType {
        self.kind
    }

    /// The variants of an Enum key; empty for other types.
    pub fn variants(&self) -> &[String] {
        &self.variants
    }

    /// Whether all boards share its value.
    pub fn is_synced(&self) -> bool {
        self.synced
    }

    /// Its value in a new board.
    pub fn default_value<E>(&self) -> Value<E> {
        self.default.clone().map_entity(|never| match never {})
    }

    /// Checks that the key has one of these types.
    ///
    /// # Errors
    /// [`KeyError::WrongType`] if not.
    pub fn expect(&self, types: &[KeyType]) -> Result<&Self, KeyError> {
        if types.contains(&self.kind) {
            return Ok(self);
        }
        Err(KeyError::WrongType {
            key: self.name().into(),
            found: self.kind,
            expected: types.to_vec(),
        })
    }

    /// The index of an Enum key's variant.
    ///
    /// # Errors
    /// If this is not an Enum key, or it has no such variant.
    pub fn variant(&self, name: &str) -> Result<u32, KeyError> {
        self.expect(&[KeyType::Enum])?;
        let index = self.variants.iter().position(|variant| variant == name);
        index
            .map(|index| index as u32)
            .ok_or_else(|| self.unknown_variant(name.into()))
    }

    /// Turns a literal into a value for this key.
    ///
    /// # Errors
    /// If it has another type, or names an unknown variant, class or tag.
    pub fn resolve<E>(&self, literal: &Literal, names: &dyn Names) -> Result<Value<E>, KeyError> {
        let unknown = |kind, name: &str| KeyError::UnknownName {
            key: self.name().into(),
            kind,
            name: name.into(),
        };
        let value = match literal {
            Literal::Bool(flag) => Value::Bool(*flag),
            Literal::Int(number) => Value::Int(*number),
            Literal::Float(number) => Value::Float(*number),
            Literal::Enum(name) => Value::Enum(self.variant(name)?),
            Literal::Name(text) => Value::Name(text.as_str().into()),
            Literal::String(text) => Value::String(text.as_str().into()),
            Literal::Vector(x, y, z) => Value::Vector(Vec3::new(*x, *y, *z)),
            Literal::Rotator {
                yaw_degrees,
                pitch_degrees,
                roll_degrees,
            } => Value::Rotator(Rotator {
                yaw: yaw_degrees.to_radians(),
                pitch: pitch_degrees.to_radians(),
                roll: roll_degrees.to_radians(),
            }),
            Literal::Class(name) => Value::Class(
                names
                    .class(name)
                    .ok_or_else(|| unknown(KeyType::Class, name))?,
            ),
            Literal::Tag(name) => {
                Value::Tag(names.tag(name).ok_or_else(|| unknown(KeyType::Tag, name))?)
            }
            Literal::Struct(bytes) => Value::Struct(bytes.as_slice().into()),
        };
        self.check(&value)?;
        Ok(value)
    }

    #[inline]
    pub(crate) fn accepts<E>(&self, value: &Value<E>) -> bool {
        match value {
            Value::Unset => self.kind.is_optional(),
            Value::Enum(index) => (*index as usize) < self.variants.len(),
            _ => value.key_type() == Some(self.kind),
        }
    }

    pub(crate) fn check<E>(&self, value: &Value<E>) -> Result<(), KeyError> {
        use KeyType::{Class, Object, Rotator, Struct, Tag, Vector};
        match value.key_type() {
            Some(kind) => self.expect(&[kind])?,
            None => self.expect(&[Vector, Rotator, Object, Class, Tag, Struct])?,
        };
        match value {
            Value::Enum(index) if !self.accepts(value) => {
                Err(self.unknown_variant(index.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn unknown_variant(&self, name: String) -> KeyError {
        KeyError::UnknownVariant {
            key: self.name().into(),
            name,
            valid: self.variants.clone(),
        }
    }
}

#[derive(Debug, PartialEq)]
struct Inner {
    name: String,
    keys: Vec<KeyInfo>,
    synced: KeySet,
}

/// A validated, immutable schema. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "BlackboardData", alias = "BlackboardAsset")]
pub struct Schema(Arc<Inner>);

impl Schema {
    /// Builds schemas that may inherit from each other, and returns them in the order given.
    ///
    /// # Errors
    /// As [`SchemaDef::build_with`], and for a repeated schema name or a parent cycle.
    pub fn build_all(defs: &[SchemaDef], names: &dyn Names) -> Result<Vec<Self>, SchemaError> {
        let mut by_name = BTreeMap::new();
        for def in defs {
            if by_name.insert(&def.name, def).is_some() {
                return Err(SchemaError::RepeatedSchema {
                    schema: def.name.clone(),
                });
            }
        }
        let mut built: BTreeMap<&String, Self> = BTreeMap::new();
        for def in defs {
            let mut unbuilt = Vec::new();
            let mut next = Some(def);
            while let Some(def) = next.filter(|def| !built.contains_key(&def.name)) {
                if unbuilt.len() == defs.len() {
                    return Err(SchemaError::ParentCycle {
                        schema: def.name.clone(),
                    });
                }
                unbuilt.push(def);
                next = def
                    .parent
                    .as_ref()
                    .and_then(|parent| by_name.get(parent).copied());
            }
            for def in unbuilt.into_iter().rev() {
                let parent = def.parent.as_ref().and_then(|parent| built.get(parent));
                built.insert(&def.name, def.build_with(parent, names)?);
            }
        }
        Ok(defs.iter().map(|def| built[&def.name].clone()).collect())
    }

    /// The schema's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// All keys, by [`KeyId::index`]: `SelfActor`, the inherited ones, then its own.
    #[inline]
    pub fn keys(&self) -> &[KeyInfo] {
        &self.0.keys
    }

    /// Finds a key by name.
    ///
    /// # Errors
    /// [`KeyError::UnknownKey`] if there is none.
    pub fn find(&self, name: &str) -> Result<&KeyInfo, KeyError> {
        let found = self.keys().iter().find(|key| key.name() == name);
        found.ok_or_else(|| KeyError::UnknownKey {
            key: name.into(),
            schema: self.name().into(),
        })
    }

    /// A typed handle, valid for boards of this schema and of its descendants.
    ///
    /// # Errors
    /// If there is no such key, or it has another type.
    pub fn key<T: KeyKind>(&self, name: &str) -> Result<Key<T>, KeyError> {
        Ok(Key::new(self.find(name)?.expect(&[T::TYPE])?.id))
    }

    /// Whether this schema is `ancestor` or inherits all its keys, so that its handles work here.
    pub fn extends(&self, ancestor: &Self) -> bool {
        // `SelfActor` is the same key whichever schema added it.
        Arc::ptr_eq(&self.0, &ancestor.0) || self.keys()[1..].starts_with(&ancestor.keys()[1..])
    }

    /// The keys whose value all boards share.
    pub fn synced_keys(&self) -> &KeySet {
        &self.0.synced
    }
}
