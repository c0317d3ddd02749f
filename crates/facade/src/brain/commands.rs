//! The game's commands, from when its nodes give them until the step is reported.

use super::{Game, RequestBatch};
use crate::base::{ActorId, EventQueue, SnapshotError};

/// A command that could not be encoded has no bytes.
pub(crate) type SavedCommands = Vec<(ActorId, Option<Vec<u8>>)>;

/// In order of actor. A command that could not be copied is `None`.
pub(crate) struct PendingCommands<G: Game>(Vec<(ActorId, Option<G::Command>)>);

const UNCOPIED: &str = "a command of the game is waiting for `finish_step`, and \
    `Game::command_codec` cannot copy it";

impl<G: Game> PendingCommands<G> {
    pub fn collect(&mut self, batches: &mut [RequestBatch<G>]) {
        let given = batches.iter_mut().flat_map(|batch| batch.of_game.drain(..));
        self.0
            .extend(given.map(|(actor, command)| (actor, Some(command))));
        self.0.sort_by_key(|(actor, _)| *actor);
    }

    pub fn take(&mut self, events: &mut EventQueue) -> Vec<(ActorId, G::Command)> {
        let kept = self.0.drain(..).filter_map(|(actor, command)| {
            Some((
                actor,
                events.unless_refused(actor, command.ok_or(UNCOPIED))?,
            ))
        });
        kept.collect()
    }

    pub fn save(&self) -> SavedCommands {
        let encode = |command: &Option<_>| (G::command_codec()?.encode)(command.as_ref()?);
        self.0
            .iter()
            .map(|(actor, command)| (*actor, encode(command)))
            .collect()
    }

    pub fn check_savable(&self) -> Result<(), SnapshotError> {
        if self.save().iter().any(|(_, bytes)| bytes.is_none()) {
            return Err(SnapshotError::Memory(UNCOPIED.into()));
        }
        Ok(())
    }

    pub fn restore(saved: &SavedCommands) -> Self {
        let decode = |bytes: &Option<Vec<u8>>| (G::command_codec()?.decode)(bytes.as_ref()?);
        Self(
            saved
                .iter()
                .map(|(actor, bytes)| (*actor, decode(bytes)))
                .collect(),
        )
    }
}

impl<G: Game> Default for PendingCommands<G> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<G: Game> Clone for PendingCommands<G> {
    fn clone(&self) -> Self {
        Self::restore(&self.save())
    }
}
