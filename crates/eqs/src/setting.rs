//! What a generator or test is configured with: numbers, flags, names, contexts and directions.

use std::fmt;

use glam::Vec3;

/// A name in a definition. Building the query resolves it to an index, so no run compares strings.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "String", into = "String"))]
pub struct Name {
    text: String,
    pub(crate) index: usize,
}

impl Name {
    /// The name as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        // Out of range until a checker resolves it.
        let index = usize::MAX;
        Self { text, index }
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.text
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

/// A parameter of the query, usable wherever a [`Number`] or a [`Flag`] is.
#[doc(alias("NamedParam", "AIDataProvider"))]
#[derive(Clone, Copy, Debug)]
pub struct Param<'a>(pub &'a str);

/// A numeric setting, written `1.5` or `Param("Radius")`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Number {
    /// The same in every run.
    Constant(f32),
    /// A parameter of the query, which a request may override.
    Param(Name),
}

/// A boolean setting, written `true` or `Param("Hidden")`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Flag {
    /// The same in every run.
    Constant(bool),
    /// A parameter of the query, which a request may override.
    Param(Name),
}

/// The value of a parameter, written `1.5` or `true`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// For a [`Number`].
    Number(f32),
    /// For a [`Flag`].
    Flag(bool),
}

macro_rules! from_numbers {
    ($($type:ty),*) => {$(
        impl From<$type> for Number {
            fn from(value: $type) -> Self {
                Self::Constant(value as f32)
            }
        }

        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::Number(value as f32)
            }
        }
    )*};
}
from_numbers!(f32, f64, i32, u32);

impl From<Param<'_>> for Number {
    fn from(param: Param<'_>) -> Self {
        Self::Param(param.0.into())
    }
}

impl From<Param<'_>> for Flag {
    fn from(param: Param<'_>) -> Self {
        Self::Param(param.0.into())
    }
}

impl From<bool> for Flag {
    fn from(value: bool) -> Self {
        Self::Constant(value)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Flag(value)
    }
}

/// A frame of reference, written `Querier`, `Item`, `(0.0, 0.0, 5.0)` or `"Target"`.
#[doc(alias = "EnvQueryContext")]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Context {
    /// The actor or point that runs the query.
    #[default]
    Querier,
    /// The candidate under test. Not allowed in a generator.
    Item,
    /// A fixed point, which faces -Z.
    Point(Vec3),
    /// Any number of actors or points, given with the request.
    Named(Name),
}

impl From<&str> for Context {
    /// `"Querier"` and `"Item"` mean those contexts; any other text is a named one.
    fn from(name: &str) -> Self {
        match name {
            "Querier" => Self::Querier,
            "Item" => Self::Item,
            _ => Self::Named(name.into()),
        }
    }
}

impl From<Vec3> for Context {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

/// A direction, written `Facing(Querier)` or `Line(from: Querier, to: "Target")`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Direction {
    /// The way a context faces.
    Facing(Context),
    /// The line from one context to another.
    Line {
        /// Where the line starts.
        from: Context,
        /// Where it ends.
        to: Context,
    },
}

impl Direction {
    /// The way `context` faces.
    pub fn facing(context: impl Into<Context>) -> Self {
        Self::Facing(context.into())
    }

    /// The line from one context to another.
    pub fn line(from: impl Into<Context>, to: impl Into<Context>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self::Line { from, to }
    }
}
