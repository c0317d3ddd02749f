//! Doors: ground that can be shut with no rebuild.

use super::shape::Shape;

/// Whether a door is open, and if not, who may open it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum DoorState {
    /// It is ground like any other.
    Open,
    /// Paths lead through it, unless their filter excludes [`Flags::DOOR`](crate::Flags::DOOR).
    #[default]
    Shut,
    /// As when shut, but only for a filter that [has its key](crate::Filter::with_key).
    Locked,
}

/// A door, gate or force field.
///
/// Unless it is open, nobody can stand in it: [`nearest`](crate::NavMesh::nearest),
/// [`slide`](crate::NavMesh::slide) and [`walls_near`](crate::NavMesh::walls_near) take it for a
/// wall. Paths and rays lead through it for those who may open it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Door {
    /// What it fills when it is shut.
    pub shape: Shape,
    /// How it stands.
    pub state: DoorState,
    /// The key that opens it when it is locked. With none, nobody can.
    pub key: Option<u64>,
}

impl Door {
    /// A door that has no key.
    pub fn new(shape: Shape, state: DoorState) -> Self {
        Self {
            shape,
            state,
            key: None,
        }
    }

    /// The same door, with a key.
    #[must_use]
    pub fn with_key(self, key: u64) -> Self {
        Self {
            key: Some(key),
            ..self
        }
    }
}
