//! Errors about montages and calls to a player.

use crate::TrackError;
use std::fmt;

/// Why a [`MontageDef`](crate::MontageDef) is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MontageError {
    /// A number is NaN or outside its range.
    #[error("`{field}` is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The path to it, such as `warps[1].end`.
        field: String,
        /// What was given.
        value: f32,
        /// The least allowed.
        min: f32,
        /// The most allowed.
        max: f32,
    },
    /// A window does not end after it starts.
    #[error("`{field}` starts at {start} and ends at {end}, but must end after it starts")]
    EmptyWindow {
        /// The path to it, such as `windows[0]`.
        field: String,
        /// Its start.
        start: f32,
        /// Its end.
        end: f32,
    },
    /// A list is longer than [`MAX_ITEMS`](crate::MAX_ITEMS).
    #[error("`{field}` has {count} entries, but the limit is {}", crate::MAX_ITEMS)]
    TooMany {
        /// The list.
        field: &'static str,
        /// Its length.
        count: usize,
    },
    /// The root keys are invalid.
    #[error("`root`: {0}")]
    Root(#[from] TrackError),
    /// Two sections share a name.
    #[error("two sections are called `{name}`")]
    DuplicateSection {
        /// The name.
        name: String,
    },
    /// A section's successor does not exist.
    #[error("there is no section `{name}`; the sections are {known:?}")]
    UnknownSection {
        /// The name asked for.
        name: String,
        /// The montage's sections.
        known: Vec<String>,
    },
    /// A warp window needs a target and names none.
    #[error("`warps[{index}]` names no target")]
    NoTarget {
        /// Its index in `warps`.
        index: usize,
    },
    /// Two warp windows change the same thing at the same time.
    #[error(
        "`warps[{first}]` and `warps[{second}]` overlap, which is allowed only if one warps just translation and the other just rotation"
    )]
    OverlappingWarps {
        /// The earlier in `warps`.
        first: usize,
        /// The later in `warps`.
        second: usize,
    },
}

/// Why a call to a [`Player`](crate::Player) failed. A failed call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// A number is NaN or outside its range.
    #[error("`{field}` is {value}, but must be from 0 to {max}")]
    OutOfRange {
        /// The argument.
        field: &'static str,
        /// What was given.
        value: f32,
        /// The most allowed.
        max: f32,
    },
    /// A pose or target holds NaN or infinity.
    #[error("the {0} is not finite")]
    NonFinite(&'static str),
    /// The montage has no such section.
    #[error("there is no section `{name}`; the sections are {known:?}")]
    UnknownSection {
        /// The name asked for.
        name: String,
        /// The montage's sections.
        known: Vec<String>,
    },
    /// The call needs a playing montage.
    #[error("no montage is playing")]
    NotPlaying,
}

pub(crate) fn in_range(field: &'static str, value: f32, max: f32) -> Result<(), PlayError> {
    if (0.0..=max).contains(&value) {
        Ok(())
    } else {
        Err(PlayError::OutOfRange { field, value, max })
    }
}

pub(crate) fn check(
    field: impl fmt::Display,
    value: f32,
    min: f32,
    max: f32,
) -> Result<(), MontageError> {
    if value >= min && value <= max {
        return Ok(());
    }
    Err(MontageError::OutOfRange {
        field: field.to_string(),
        value,
        min,
        max,
    })
}
