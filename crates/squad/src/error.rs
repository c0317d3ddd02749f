//! What can be wrong with a call or a save.

use glam::Vec3;

/// How far from the origin a point may lie along each axis, in metres.
pub const MAX_COORDINATE: f32 = 1e6;

/// The latest version of this crate's saved states.
pub const STATE_VERSION: u32 = 1;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The squad has no member with this id.
    #[error("the squad has no such member")]
    UnknownMember,
    /// Two members have one id.
    #[error("two members have the same id")]
    DuplicateMember,
    /// A role was listed twice.
    #[error("a role is listed twice")]
    DuplicateRole,
    /// There are more than [`MAX_MEMBERS`](crate::MAX_MEMBERS).
    #[error("there are {count} members, but at most {limit} are allowed")]
    TooManyMembers {
        /// How many were given.
        count: usize,
        /// The most allowed.
        limit: usize,
    },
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
    /// A point has no walkable ground near it.
    #[error("there is no walkable ground near {0}")]
    OffGround(Vec3),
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
}

/// Why a saved state was refused. A refused state changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved by a later release.
    #[error("the state has version {0}, but this release reads {STATE_VERSION}")]
    Version(u32),
    /// It, or the settings given with it, hold a value that a call would have refused.
    #[error(transparent)]
    Invalid(#[from] Error),
    /// Its parts do not agree.
    #[error("the state is damaged: its {0} is invalid")]
    Damaged(&'static str),
}

pub(crate) fn check_point(field: &'static str, value: Vec3) -> Result<Vec3, Error> {
    let is_near = value.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    is_near
        .then_some(value)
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

/// A time step or another span of time, of up to a day.
pub(crate) fn check_seconds(field: &'static str, value: f32) -> Result<(), Error> {
    check_range(field, value, 0.0, 86_400.0)
}

pub(crate) fn check_version(version: u32) -> Result<(), RestoreError> {
    (version == STATE_VERSION)
        .then_some(())
        .ok_or(RestoreError::Version(version))
}

pub(crate) fn require(holds: bool, what: &'static str) -> Result<(), RestoreError> {
    holds.then_some(()).ok_or(RestoreError::Damaged(what))
}
