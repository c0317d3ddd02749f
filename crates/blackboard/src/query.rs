//! Conditions on one key.

use crate::{Blackboard, Entity, KeyError, KeyId, KeyInfo, KeyType, Value};

/// A condition on one key. The numeric ones apply to Int, Float and Enum keys, and the text ones to
/// Name and String keys.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "KeyQuery", alias = "condition")]
pub enum Query {
    /// See [`Value::is_set`]. Applies to every type.
    #[default]
    IsSet,
    /// The opposite of `IsSet`.
    IsNotSet,
    /// `==`
    Equal(f64),
    /// `!=`
    NotEqual(f64),
    /// `<`
    Below(f64),
    /// `<=`
    AtMost(f64),
    /// `>`
    Above(f64),
    /// `>=`
    AtLeast(f64),
    /// The text is this, or an Enum key holds the variant of this name.
    Is(String),
    /// The opposite of `Is`.
    IsNot(String),
    /// The text contains this.
    Contains(String),
    /// The opposite of `Contains`.
    NotContains(String),
}

impl Query {
    /// Binds the query to a key, and checks that their types match.
    ///
    /// # Errors
    /// If it does not apply to the key's type, or names an unknown variant.
    pub fn bind(&self, key: &KeyInfo) -> Result<BoundQuery, KeyError> {
        use KeyType::{Enum, Float, Int, Name, String};
        let mut query = self.clone();
        match &mut query {
            Self::IsSet | Self::IsNotSet => {}
            Self::Is(name) if key.kind() == Enum => query = Self::Equal(key.variant(name)?.into()),
            Self::IsNot(name) if key.kind() == Enum => {
                query = Self::NotEqual(key.variant(name)?.into())
            }
            Self::Is(_) | Self::IsNot(_) => _ = key.expect(&[Name, String, Enum])?,
            Self::Contains(_) | Self::NotContains(_) => _ = key.expect(&[Name, String])?,
            Self::Equal(limit)
            | Self::NotEqual(limit)
            | Self::Below(limit)
            | Self::AtMost(limit)
            | Self::Above(limit)
            | Self::AtLeast(limit) => {
                // Rounded to `f32`, so that a key set to 0.1 equals 0.1.
                if key.expect(&[Int, Float, Enum])?.kind() == Float {
                    *limit = f64::from(*limit as f32);
                }
            }
        }
        Ok(BoundQuery {
            key: key.id(),
            query,
        })
    }
}

/// A [`Query`] that has been checked against its key.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundQuery {
    key: KeyId,
    query: Query,
}

impl BoundQuery {
    /// The key that it reads.
    pub fn key(&self) -> KeyId {
        self.key
    }

    /// Whether the board passes.
    #[inline]
    pub fn passes<E: Entity>(&self, board: &Blackboard<E>) -> bool {
        let value: &Value<E> = board.value(self.key);
        let number = || value.number().unwrap_or(0.0);
        let text = || value.text().unwrap_or("");
        match &self.query {
            Query::IsSet => value.is_set(),
            Query::IsNotSet => !value.is_set(),
            Query::Equal(limit) => number() == *limit,
            Query::NotEqual(limit) => number() != *limit,
            Query::Below(limit) => number() < *limit,
            Query::AtMost(limit) => number() <= *limit,
            Query::Above(limit) => number() > *limit,
            Query::AtLeast(limit) => number() >= *limit,
            Query::Is(wanted) => text() == wanted,
            Query::IsNot(wanted) => text() != wanted,
            Query::Contains(part) => text().contains(part),
            Query::NotContains(part) => !text().contains(part),
        }
    }
}
