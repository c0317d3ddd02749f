//! Parameters that are a constant or a key.

use std::fmt;

use skirmish_blackboard::{Blackboard, Entity, KeyId, KeyType, Value};

/// What a [`Param`] can hold: `f32`, `i32`, `u32` or `bool`.
pub trait ParamValue: Copy + fmt::Display + Send + Sync + 'static {
    /// The types of key that can supply it.
    const KEY_TYPES: &'static [KeyType];

    /// Converts the value of such a key.
    fn from_value<E>(value: &Value<E>) -> Self;
}

macro_rules! numbers {
    ($($number:ty: $types:expr;)*) => {$(
        impl ParamValue for $number {
            const KEY_TYPES: &'static [KeyType] = $types;

            fn from_value<E>(value: &Value<E>) -> Self {
                value.number().unwrap_or(0.0) as Self
            }
        }
    )*};
}

numbers! {
    f32: &[KeyType::Float, KeyType::Int];
    i32: &[KeyType::Int];
    u32: &[KeyType::Int];
}

impl ParamValue for bool {
    const KEY_TYPES: &'static [KeyType] = &[KeyType::Bool];

    fn from_value<E>(value: &Value<E>) -> Self {
        value.is_set()
    }
}

/// A constant or a key. Data files write `1.5` or `Key("Patience")`.
#[derive(Clone, Debug, PartialEq)]
pub enum Param<T = f32> {
    /// The same for every agent.
    Constant(T),
    /// The name of the key to read.
    Key(String),
}

impl<T: ParamValue> Param<T> {
    /// Reads this key.
    pub fn key(name: impl Into<String>) -> Self {
        Self::Key(name.into())
    }
}

impl<T> From<T> for Param<T> {
    fn from(value: T) -> Self {
        Self::Constant(value)
    }
}

impl<T: Default> Default for Param<T> {
    fn default() -> Self {
        Self::Constant(T::default())
    }
}

impl<T: fmt::Display> fmt::Display for Param<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => value.fmt(f),
            Self::Key(name) => write!(f, "Key({name})"),
        }
    }
}

/// A [`Param`] whose key has been resolved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoundParam<T = f32> {
    /// The same for every agent.
    Constant(T),
    /// The key to read.
    Key(KeyId),
}

impl<T: ParamValue> BoundParam<T> {
    /// The value for this agent. A negative key read as `u32` gives 0.
    #[inline]
    pub fn read<E: Entity>(&self, board: &Blackboard<E>) -> T {
        match *self {
            Self::Constant(value) => value,
            Self::Key(key) => T::from_value(board.value(key)),
        }
    }
}

/// Text formats write a constant bare; binary ones, which are not self-describing, tag both forms.
#[cfg(feature = "serde")]
mod format {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::IntoDeserializer};

    use super::Param;

    #[derive(Deserialize)]
    enum Tagged<T> {
        Constant(T),
        Key(String),
    }

    impl<T: Serialize> Serialize for Param<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match self {
                Self::Constant(value) if serializer.is_human_readable() => {
                    value.serialize(serializer)
                }
                Self::Constant(value) => {
                    serializer.serialize_newtype_variant("Param", 0, "Constant", value)
                }
                Self::Key(name) => serializer.serialize_newtype_variant("Param", 1, "Key", name),
            }
        }
    }

    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Param<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if !deserializer.is_human_readable() {
                return Ok(match Tagged::deserialize(deserializer)? {
                    Tagged::Constant(value) => Self::Constant(value),
                    Tagged::Key(name) => Self::Key(name),
                });
            }
            let constant = match Bare::deserialize(deserializer)? {
                Bare::Flag(value) => T::deserialize(value.into_deserializer()),
                Bare::Whole(value) => T::deserialize(value.into_deserializer()),
                Bare::Number(value) => T::deserialize(value.into_deserializer()),
                Bare::Key(BareKey::Key(Argument::Alone(name) | Argument::InTuple((name,)))) => {
                    return Ok(Self::Key(name));
                }
            };
            constant.map(Self::Constant)
        }
    }

    /// Only for an `untagged` enum does RON keep the name before the brackets, so that a misspelt
    /// `Key` can be refused.
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a constant or `Key(\"Name\")`")]
    enum Bare {
        Flag(bool),
        Whole(i64),
        Number(f64),
        Key(BareKey),
    }

    #[derive(Deserialize)]
    enum BareKey {
        Key(Argument),
    }

    /// RON gives the argument as a string or as a tuple of one, depending on its options.
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Argument {
        Alone(String),
        InTuple((String,)),
    }
}
