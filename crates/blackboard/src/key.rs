//! Handles to keys, typed and untyped, and sets of them.

use std::{fmt, marker::PhantomData, sync::Arc};

use glam::Vec3;

use crate::{ClassId, Entity, KeyType, Rotator, TagId, Value};

/// The most keys a schema may have, `SelfActor` and inherited keys included.
pub const MAX_KEYS: usize = 256;

/// A key's position in its schema, and in every descendant of that schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId(pub(crate) u8);

impl KeyId {
    /// The position, below [`MAX_KEYS`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A key whose type has been checked. Get one from [`Schema::key`](crate::Schema::key).
#[doc(alias = "BlackboardKeySelector")]
pub struct Key<T>(KeyId, PhantomData<fn() -> T>);

impl<T> Key<T> {
    pub(crate) const fn new(id: KeyId) -> Self {
        Self(id, PhantomData)
    }

    /// The handle without its type.
    pub fn id(self) -> KeyId {
        self.0
    }
}

impl Key<Object> {
    /// `SelfActor`, the first key of every schema, which holds the agent itself.
    pub const SELF_ACTOR: Self = Self::new(KeyId(0));
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Key<T> {}
impl<T> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Eq for Key<T> {}
impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({})", self.0.0)
    }
}
impl<T> From<Key<T>> for KeyId {
    fn from(key: Key<T>) -> Self {
        key.0
    }
}

/// The `T` of a [`Key<T>`]: `bool`, `i32`, `f32`, [`Enum`], [`Name`], [`Text`], `Vec3`,
/// [`Rotator`], [`Object`], [`ClassId`], [`TagId`] or [`Struct`].
pub trait KeyKind: 'static {
    /// The type that the schema must declare.
    const TYPE: KeyType;
    /// The type returned by a read: an `Option` for keys that can be unset.
    type Read<'a, E: Entity>;
    /// The type taken by a write.
    type Write<'a, E: Entity>;
    /// Unwraps a value. One of another type reads as cleared.
    fn read<E: Entity>(value: &Value<E>) -> Self::Read<'_, E>;
    /// Wraps a value.
    fn write<E: Entity>(value: Self::Write<'_, E>) -> Value<E>;
}

/// Marks a key that holds the index of a variant, a `u32`.
pub enum Enum {}
/// Marks a key that holds an identifier, read and written as `&str`.
pub enum Name {}
/// Marks a String key, read and written as `&str`.
pub enum Text {}
/// Marks a key that holds an entity.
pub enum Object {}
/// Marks a key that holds bytes in the game's own encoding.
pub enum Struct {}

macro_rules! key_kinds {
    ($($kind:ty: $variant:ident, $write:ty => $read:ty, |$held:ident| $unwrap:expr;)*) => {$(
        impl KeyKind for $kind {
            const TYPE: KeyType = KeyType::$variant;
            type Read<'a, E: Entity> = $read;
            type Write<'a, E: Entity> = $write;

            #[inline]
            fn read<E: Entity>(value: &Value<E>) -> Self::Read<'_, E> {
                match value {
                    Value::$variant($held) => $unwrap,
                    _ => Default::default(),
                }
            }

            #[inline]
            fn write<E: Entity>(value: Self::Write<'_, E>) -> Value<E> {
                Value::$variant(value.into())
            }
        }
    )*};
}

key_kinds! {
    bool: Bool, bool => bool, |held| *held;
    i32: Int, i32 => i32, |held| *held;
    f32: Float, f32 => f32, |held| *held;
    Enum: Enum, u32 => u32, |held| *held;
    Name: Name, &'a str => &'a str, |held| held;
    Text: String, &'a str => &'a str, |held| held;
    Vec3: Vector, Vec3 => Option<Vec3>, |held| Some(*held);
    Rotator: Rotator, Rotator => Option<Rotator>, |held| Some(*held);
    Object: Object, E => Option<E>, |held| Some(*held);
    ClassId: Class, ClassId => Option<ClassId>, |held| Some(*held);
    TagId: Tag, TagId => Option<TagId>, |held| Some(*held);
    Struct: Struct, &'a [u8] => Option<&'a [u8]>, |held| Some(Arc::as_ref(held));
}

/// A set of keys. It iterates in the schema's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySet([u64; MAX_KEYS / 64]);

impl KeySet {
    /// Whether it holds no key.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Whether it holds this key.
    #[inline]
    pub fn contains(&self, key: impl Into<KeyId>) -> bool {
        let index = key.into().index();
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    /// Adds a key.
    #[inline]
    pub fn insert(&mut self, key: impl Into<KeyId>) {
        let index = key.into().index();
        self.0[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(KeyId)) {
        let mut at = 0;
        while !self.is_empty() {
            let mut word = std::mem::take(&mut self.0[at]);
            while word != 0 {
                visit(KeyId((at * 64) as u8 + word.trailing_zeros() as u8));
                word &= word - 1;
            }
            at += 1;
        }
    }

    /// The keys, lowest first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = KeyId> + use<> {
        let (mut words, mut at) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(at)? == 0 {
                at += 1;
            }
            let bit = words[at].trailing_zeros() as usize;
            words[at] &= words[at] - 1;
            Some(KeyId((at * 64 + bit) as u8))
        })
    }
}
