//! What can be wrong with a call or a save.

use glam::Vec3;

/// How far from the origin a point may lie along each axis, in metres.
pub const MAX_COORDINATE: f32 = 1e6;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The object was removed.
    #[error("the object no longer exists")]
    UnknownObject,
    /// A point is NaN, or beyond [`MAX_COORDINATE`].
    #[error("`{field}` is {value}, but must be within {MAX_COORDINATE} m of the origin")]
    InvalidPoint {
        /// The argument or field.
        field: &'static str,
        /// What was given.
        value: Vec3,
    },
    /// A facing is zero, vertical or not finite.
    #[error("`facing` is {0}, which is no direction along the ground")]
    InvalidFacing(Vec3),
    /// A number is NaN or outside its range.
    #[error("`{field}` is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The argument or field.
        field: &'static str,
        /// What was given.
        value: f32,
        /// The least allowed.
        min: f32,
        /// The most allowed.
        max: f32,
    },
    /// Cover was given for a region that it does not lie in.
    #[error("the cover at {0} is outside the region")]
    OutsideRegion(Vec3),
}

/// Why a slot cannot be claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClaimError {
    /// Its object was removed, or has no slot of that index.
    #[error("the slot does not exist")]
    UnknownSlot,
    /// Its object is disabled.
    #[error("the object is disabled")]
    Disabled,
    /// The user's tags do not meet the slot's conditions.
    #[error("the slot does not admit this user")]
    NotAdmitted,
    /// It is claimed or occupied.
    #[error("the slot is taken")]
    Taken,
    /// It is cover, and another user holds cover so near that their bodies would overlap.
    #[error("another user holds cover that overlaps the slot")]
    Overlapped,
}

/// Why a saved state was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved by a later release.
    #[error("the state has version {0}, which this release does not read")]
    Version(u32),
    /// It holds a value that a call would have refused.
    #[error("the state is damaged: {0}")]
    Invalid(#[from] Error),
    /// Its parts do not agree.
    #[error("the state is damaged: its {0} is invalid")]
    Damaged(&'static str),
}

pub(crate) fn check_point(field: &'static str, value: Vec3) -> Result<(), Error> {
    let is_near = value.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    is_near
        .then_some(())
        .ok_or(Error::InvalidPoint { field, value })
}

pub(crate) fn check_range(
    field: &'static str,
    value: f32,
    min: f32,
    max: f32,
) -> Result<(), Error> {
    (min..=max)
        .contains(&value)
        .then_some(())
        .ok_or(Error::OutOfRange {
            field,
            value,
            min,
            max,
        })
}
