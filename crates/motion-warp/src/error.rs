//! What can be wrong with a montage, a call or a save.

use crate::TrackError;

/// Why a [`MontageDef`](crate::MontageDef) was refused.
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
    /// The root keys are not a track.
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
        /// Its place in `warps`.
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

/// Why a [`Player`](crate::Player) refused a call. A refused call changes nothing.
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

/// Why a [`PlayerState`](crate::PlayerState) was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved by a later release.
    #[error("the state has version {0}, but this release reads {known}", known = crate::STATE_VERSION)]
    Version(u32),
    /// A montage was playing and none was given.
    #[error("the state was playing the montage with key {0}, which was not given")]
    MissingMontage(u64),
    /// The montage's timing or motion differs from when the state was saved.
    #[error("the montage with key {0} has changed since the state was saved")]
    ChangedMontage(u64),
    /// It holds a value that no player can reach.
    #[error("the state is damaged: its {0} is invalid")]
    Damaged(&'static str),
}

pub(crate) fn in_range(field: &'static str, value: f32, max: f32) -> Result<(), PlayError> {
    if (0.0..=max).contains(&value) {
        Ok(())
    } else {
        Err(PlayError::OutOfRange { field, value, max })
    }
}
