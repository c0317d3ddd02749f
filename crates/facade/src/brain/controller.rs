//! Controllers, and everything else whose type depends on the game's.

use super::{Game, Mind, PendingCommands, Queries, Record};
use crate::base::{Actor, ActorId, ControllerId, Slots, Table};
use crate::blackboard::{Blackboard, Schema, SyncedKeys};
use crate::bt_core::{Brain, Journal};
use crate::eqs::Scheduler;

pub(crate) struct Controller<G: Game> {
    pub record: Record,
    pub brain: Option<Brain<Mind<G>>>,
    pub board: Blackboard<ActorId>,
    /// Present while a debugger watches the brain. It is never saved.
    pub journal: Option<Box<Journal>>,
}

impl<G: Game> Clone for Controller<G> {
    fn clone(&self) -> Self {
        Self {
            record: self.record.clone(),
            brain: self.brain.clone(),
            board: self.board.clone(),
            journal: self.journal.clone(),
        }
    }
}

pub(crate) struct Brains<G: Game> {
    pub controllers: Slots<ControllerId, Controller<G>>,
    pub synced: SyncedKeys<ActorId>,
    pub queries: Scheduler<Queries<G>>,
    pub commands: PendingCommands<G>,
}

impl<G: Game> Default for Brains<G> {
    fn default() -> Self {
        Self {
            controllers: Slots::default(),
            synced: SyncedKeys::default(),
            queries: Scheduler::new(),
            commands: PendingCommands::default(),
        }
    }
}

impl<G: Game> Clone for Brains<G> {
    fn clone(&self) -> Self {
        Self {
            controllers: self.controllers.clone(),
            synced: self.synced.clone(),
            queries: self.queries.clone(),
            commands: self.commands.clone(),
        }
    }
}

/// The calls on controllers that do not depend on the game's types.
pub(crate) trait AnyControllers {
    /// The archetype of the controller that possesses an actor.
    fn kind_of(&self, actor: &Actor) -> Option<u32>;
}

impl<G: Game> AnyControllers for Slots<ControllerId, Controller<G>> {
    fn kind_of(&self, actor: &Actor) -> Option<u32> {
        Some(self.get(actor.controller?)?.record.kind)
    }
}

impl<G: Game> Brains<G> {
    /// The schema of the blackboard of an actor's controller.
    pub fn schema_of(&self, actor: &Actor) -> Option<&Schema> {
        Some(self.controllers.get(actor.controller?)?.board.schema())
    }

    /// Copies each write to a synced key to every blackboard. Of several, the highest actor's wins.
    pub fn sync_keys(&mut self, schemas: &Table<Schema>) {
        if (schemas.iter()).all(|(_, schema)| schema.synced_keys().is_empty()) {
            return;
        }
        let mut all: Vec<_> = self.controllers.iter_mut().map(|(_, one)| one).collect();
        all.sort_by_key(|controller| controller.record.actor);
        let writes = all.iter_mut().map(|one| self.synced.commit(&mut one.board));
        if writes.filter(|wrote| *wrote).count() > 0 {
            (all.into_iter()).for_each(|controller| self.synced.publish(&mut controller.board));
        }
    }
}
