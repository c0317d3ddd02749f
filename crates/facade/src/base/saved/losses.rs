//! Why a restore fails, and what one under changed definitions has to report.

use std::fmt;

use crate::base::ActorId;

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

pub(crate) fn damaged(cause: impl std::fmt::Display) -> SnapshotError {
    SnapshotError::Damaged(cause.to_string())
}

/// Something that did not carry over to changed definitions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Whose it was.
    pub actor: Option<ActorId>,
    /// What it was, and what became of it.
    pub what: String,
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.actor {
            Some(actor) => write!(formatter, "actor {actor}: {}", self.what),
            None => formatter.write_str(&self.what),
        }
    }
}

/// What a change of definitions cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migration {
    /// Everything that was dropped or started afresh.
    pub losses: Vec<Loss>,
}

/// A migration, with the error that its first loss is to a restore that allows none.
#[derive(Default)]
pub(crate) struct Losses {
    pub migration: Migration,
    first: Option<SnapshotError>,
}

impl Losses {
    /// Notes a loss that comes of a change to the definition of this `kind` and `name`.
    pub fn add(&mut self, actor: Option<ActorId>, (kind, name): (&str, &str), what: String) {
        self.first.get_or_insert_with(|| SnapshotError::Changed {
            kind: kind.into(),
            name: name.into(),
        });
        self.migration.losses.push(Loss { actor, what });
    }

    /// Notes a loss that comes of a change to the ground.
    pub fn add_ground(&mut self, what: String) {
        self.first
            .get_or_insert_with(|| SnapshotError::Ground(what.clone()));
        self.migration.losses.push(Loss { actor: None, what });
    }

    pub fn require_none(&self) -> Result<(), SnapshotError> {
        self.first.clone().map_or(Ok(()), Err)
    }
}
