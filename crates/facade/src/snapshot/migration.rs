//! What a restore under changed definitions has to report.

use std::fmt;

use super::SnapshotError;
use crate::geometry::ActorId;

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

    pub fn require_none(self) -> Result<(), SnapshotError> {
        self.first.map_or(Ok(()), Err)
    }
}
