//! What a key can hold.

use std::{fmt, hash::Hash, sync::Arc};

use glam::Vec3;

/// The game's id for the things that `Object` keys point at.
pub trait Entity: Copy + Ord + Hash + fmt::Debug + Send + Sync + 'static {}
impl<T: Copy + Ord + Hash + fmt::Debug + Send + Sync + 'static> Entity for T {}

/// The game's number for a class of entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClassId(pub u32);

/// The game's number for a gameplay tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TagId(pub u32);

/// An orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rotator {
    /// Radians about the up axis.
    pub yaw: f32,
    /// Radians about the right axis.
    pub pitch: f32,
    /// Radians about the forward axis.
    pub roll: f32,
}

/// The type of a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum KeyType {
    /// True or false; counts as set when true.
    #[default]
    Bool,
    /// An `i32`.
    Int,
    /// An `f32`.
    Float,
    /// One of the variants that the key declares.
    Enum,
    /// An identifier.
    Name,
    /// Free text.
    String,
    /// A position or direction, or unset.
    Vector,
    /// An orientation, or unset.
    Rotator,
    /// An entity, or unset.
    Object,
    /// A class, or unset.
    Class,
    /// A gameplay tag, or unset.
    Tag,
    /// Bytes in the game's own encoding, or unset.
    Struct,
}

impl KeyType {
    /// What a key of this type holds once it is cleared.
    pub fn cleared<E>(self) -> Value<E> {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Enum => Value::Enum(0),
            Self::Name => Value::Name(Arc::default()),
            Self::String => Value::String(Arc::default()),
            _ => Value::Unset,
        }
    }

    /// Whether a key of this type can be [`Value::Unset`].
    pub fn is_optional(self) -> bool {
        use KeyType::*;
        matches!(self, Vector | Rotator | Object | Class | Tag | Struct)
    }
}

impl fmt::Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The value of a key of any type. Floats compare by their bits.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Value<E> {
    /// An optional key that holds nothing.
    Unset,
    /// A flag.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A number.
    Float(f32),
    /// The index of a variant.
    Enum(u32),
    /// An identifier.
    Name(Arc<str>),
    /// Free text.
    String(Arc<str>),
    /// A position or direction.
    Vector(Vec3),
    /// An orientation.
    Rotator(Rotator),
    /// An entity.
    Object(E),
    /// A class.
    Class(ClassId),
    /// A gameplay tag.
    Tag(TagId),
    /// Bytes in the game's own encoding.
    Struct(Arc<[u8]>),
}

impl<E> Value<E> {
    /// The type of key that holds this value; `None` for [`Value::Unset`].
    pub fn key_type(&self) -> Option<KeyType> {
        Some(match self {
            Self::Unset => return None,
            Self::Bool(_) => KeyType::Bool,
            Self::Int(_) => KeyType::Int,
            Self::Float(_) => KeyType::Float,
            Self::Enum(_) => KeyType::Enum,
            Self::Name(_) => KeyType::Name,
            Self::String(_) => KeyType::String,
            Self::Vector(_) => KeyType::Vector,
            Self::Rotator(_) => KeyType::Rotator,
            Self::Object(_) => KeyType::Object,
            Self::Class(_) => KeyType::Class,
            Self::Tag(_) => KeyType::Tag,
            Self::Struct(_) => KeyType::Struct,
        })
    }

    /// False for unset, `false`, zero and empty text. A zero vector is set.
    pub fn is_set(&self) -> bool {
        match self {
            Self::Unset => false,
            Self::Bool(flag) => *flag,
            Self::Int(_) | Self::Float(_) | Self::Enum(_) => self.number() != Some(0.0),
            Self::Name(text) | Self::String(text) => !text.is_empty(),
            _ => true,
        }
    }

    /// The value of an Int, Float or Enum.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Float(number) => Some(number.into()),
            Self::Enum(index) => Some(index.into()),
            _ => None,
        }
    }

    /// The text of a Name or String.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Name(text) | Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The same value with another type of entity id.
    pub fn map_entity<F>(self, map: impl FnOnce(E) -> F) -> Value<F> {
        match self {
            Self::Unset => Value::Unset,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value),
            Self::Enum(value) => Value::Enum(value),
            Self::Name(value) => Value::Name(value),
            Self::String(value) => Value::String(value),
            Self::Vector(value) => Value::Vector(value),
            Self::Rotator(value) => Value::Rotator(value),
            Self::Object(entity) => Value::Object(map(entity)),
            Self::Class(value) => Value::Class(value),
            Self::Tag(value) => Value::Tag(value),
            Self::Struct(value) => Value::Struct(value),
        }
    }
}

impl<E: PartialEq> PartialEq for Value<E> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let bits = |floats: [f32; 3]| floats.map(f32::to_bits);
        match (self, other) {
            (Self::Unset, Self::Unset) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Enum(a), Self::Enum(b)) => a == b,
            (Self::Name(a), Self::Name(b)) | (Self::String(a), Self::String(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) => bits(a.to_array()) == bits(b.to_array()),
            (Self::Rotator(a), Self::Rotator(b)) => {
                bits([a.yaw, a.pitch, a.roll]) == bits([b.yaw, b.pitch, b.roll])
            }
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Class(a), Self::Class(b)) => a == b,
            (Self::Tag(a), Self::Tag(b)) => a == b,
            (Self::Struct(a), Self::Struct(b)) => a == b,
            _ => false,
        }
    }
}

impl<E: Eq> Eq for Value<E> {}

impl<E: fmt::Debug> fmt::Display for Value<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("unset"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Enum(index) => index.fmt(f),
            Self::Name(text) | Self::String(text) => write!(f, "{text:?}"),
            Self::Vector(vector) => vector.fmt(f),
            Self::Rotator(rotator) => write!(f, "{rotator:?}"),
            Self::Object(entity) => write!(f, "{entity:?}"),
            Self::Class(class) => write!(f, "class {}", class.0),
            Self::Tag(tag) => write!(f, "tag {}", tag.0),
            Self::Struct(bytes) => write!(f, "{} bytes", bytes.len()),
        }
    }
}

/// A value as it is written in a definition, with names in place of numbers.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Literal {
    /// A flag.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A number.
    Float(f32),
    /// The name of a variant.
    Enum(String),
    /// An identifier.
    Name(String),
    /// Free text.
    String(String),
    /// X, Y and Z.
    Vector(f32, f32, f32),
    /// An orientation.
    Rotator {
        /// Degrees about the up axis.
        #[cfg_attr(feature = "serde", serde(default))]
        yaw_degrees: f32,
        /// Degrees about the right axis.
        #[cfg_attr(feature = "serde", serde(default))]
        pitch_degrees: f32,
        /// Degrees about the forward axis.
        #[cfg_attr(feature = "serde", serde(default))]
        roll_degrees: f32,
    },
    /// The name of a class, looked up through [`Names`].
    Class(String),
    /// The name of a gameplay tag, looked up through [`Names`].
    Tag(String),
    /// Bytes in the game's own encoding.
    Struct(Vec<u8>),
}

/// Looks up the classes and tags that definitions name. `()` knows none.
pub trait Names {
    /// The class with this name.
    fn class(&self, _name: &str) -> Option<ClassId> {
        None
    }

    /// The gameplay tag with this name.
    fn tag(&self, _name: &str) -> Option<TagId> {
        None
    }
}

impl Names for () {}
