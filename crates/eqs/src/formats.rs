//! The serde formats of settings: bare (`1.5`, `"Target"`) in text, and tagged in binary formats,
//! which are not self-describing.
//!
//! The bare forms are read through `untagged` enums. That is the only way in which RON keeps the
//! name of `Querier` or `Param(..)`, and for a single value it loses no position.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Context, Flag, Name, Number, Value};

#[derive(Serialize, Deserialize)]
enum Tagged<T> {
    Constant(T),
    Param(Name),
}

#[derive(Deserialize)]
enum BareParam {
    Param(Argument),
}

/// RON gives the argument of `Param("Radius")` as a string or as a tuple of one, depending on its
/// options.
#[derive(Deserialize)]
#[serde(untagged)]
enum Argument {
    Alone(Name),
    InTuple((Name,)),
}

macro_rules! constant_or_param {
    ($setting:ident, $constant:ty, $expecting:literal) => {
        impl Serialize for $setting {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    Self::Constant(value) if serializer.is_human_readable() => {
                        value.serialize(serializer)
                    }
                    Self::Constant(value) => Tagged::Constant(value).serialize(serializer),
                    Self::Param(name) => Tagged::<()>::Param(name.clone()).serialize(serializer),
                }
            }
        }

        impl<'de> Deserialize<'de> for $setting {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(Deserialize)]
                #[serde(untagged, expecting = $expecting)]
                enum Bare {
                    Constant($constant),
                    Param(BareParam),
                }

                if !deserializer.is_human_readable() {
                    return Ok(match Tagged::deserialize(deserializer)? {
                        Tagged::Constant(value) => Self::Constant(value),
                        Tagged::Param(name) => Self::Param(name),
                    });
                }
                Ok(match Bare::deserialize(deserializer)? {
                    Bare::Constant(value) => Self::Constant(value),
                    Bare::Param(BareParam::Param(
                        Argument::Alone(name) | Argument::InTuple((name,)),
                    )) => Self::Param(name),
                })
            }
        }
    };
}
constant_or_param!(Number, f32, "expected a number or `Param(\"Name\")`");
constant_or_param!(Flag, bool, "expected `true`, `false` or `Param(\"Name\")`");

#[derive(Serialize, Deserialize)]
#[serde(remote = "Value")]
enum TaggedValue {
    Number(f32),
    Flag(bool),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Value", untagged)]
#[serde(expecting = "expected a number, `true` or `false`")]
enum BareValue {
    Number(f32),
    Flag(bool),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            BareValue::serialize(self, serializer)
        } else {
            TaggedValue::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            BareValue::deserialize(deserializer)
        } else {
            TaggedValue::deserialize(deserializer)
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Context")]
enum TaggedContext {
    Querier,
    Item,
    Point(Vec3),
    Named(Name),
}

#[derive(Deserialize)]
#[serde(untagged)]
#[serde(expecting = "expected `Querier`, `Item`, a point `(x, y, z)` or a context's name")]
enum BareContext {
    Word(String),
    Point(Vec3),
}

impl Serialize for Context {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Point(point) if serializer.is_human_readable() => {
                point.to_array().serialize(serializer)
            }
            Self::Named(name) if serializer.is_human_readable() => name.serialize(serializer),
            _ => TaggedContext::serialize(self, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Context {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return TaggedContext::deserialize(deserializer);
        }
        Ok(match BareContext::deserialize(deserializer)? {
            BareContext::Word(word) => word.as_str().into(),
            BareContext::Point(point) => point.into(),
        })
    }
}
