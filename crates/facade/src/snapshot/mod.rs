//! Saving a whole simulation, in two forms.
//!
//! The exact form is the live structs, and only the build that wrote it reads it. The lasting form
//! has types of its own, and opens in every later release and under changed definitions.

mod envelope;
mod exact;
mod keys;
mod lasting;
mod manifest;
mod migration;
mod saved;
mod version_1;

pub(crate) use envelope::{open, seal};
pub(crate) use lasting::Lasting;
pub(crate) use manifest::Manifest;
pub use migration::{Loss, Migration};
pub(crate) use saved::Saved;

/// Why a snapshot could not be made or opened. The simulation is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not start as a snapshot does.
    #[error("this is not a Skirmish snapshot")]
    NotSnapshot,
    /// The snapshot is from a later release.
    #[error("the snapshot holds version {version} of {part}, which needs a later release")]
    Version {
        /// The format, or the crate whose state is too new.
        part: String,
        /// The version found.
        version: u32,
    },
    /// The snapshot has only the exact form, and another build of Skirmish wrote it.
    #[error("the snapshot was made by `save_exact` in another build of Skirmish")]
    OtherBuild,
    /// The bytes are not what was written, or contradict themselves.
    #[error("the snapshot is damaged: {0}")]
    Damaged(String),
    /// A definition was changed, added or removed, so the run cannot go on exactly.
    #[error("the snapshot was made with other definitions: {kind} `{name}` differs")]
    Changed {
        /// The kind of definition.
        kind: String,
        /// Its name.
        name: String,
    },
    /// The simulation does not stand on the ground that the snapshot needs.
    #[error("the snapshot does not fit this ground: {0}")]
    Ground(String),
    /// The memory of one of the game's nodes refused to be serialised.
    #[error("cannot save a brain: {0}")]
    Memory(String),
}

fn damaged(cause: impl std::fmt::Display) -> SnapshotError {
    SnapshotError::Damaged(cause.to_string())
}
