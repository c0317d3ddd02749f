//! Controllers: making them, possession, and reaching their brains and blackboards.

use super::{Sim, SimError};
use crate::base::{ActorId, ControllerId, Fault};
use crate::blackboard::{Blackboard, Key, Value};
use crate::brain::{Controller, Game, LastAbort, Mind, Record};
use crate::bt_core::{Brain, Journal};

/// One controller, as it is now.
#[non_exhaustive]
pub struct ControllerView<'a, G: Game = ()> {
    /// Its id.
    pub id: ControllerId,
    /// The name of the archetype that gives it its tree and its senses.
    pub archetype: &'a str,
    /// The actor that it possesses.
    pub actor: Option<ActorId>,
    /// Its brain, while it possesses an actor and has a tree.
    pub brain: Option<&'a Brain<Mind<G>>>,
    /// Its blackboard.
    pub board: &'a Blackboard<ActorId>,
    /// The latest time that a decorator interrupted it.
    pub last_abort: Option<&'a LastAbort>,
    /// Why its nodes are not running, while it is [watched](Sim::watch_trees).
    pub journal: Option<&'a Journal>,
}

impl<G: Game> Sim<G> {
    /// Adds a controller with the tree, blackboard and senses of an archetype. It does nothing
    /// until it [possesses](Self::possess) an actor.
    ///
    /// # Errors
    /// If the archetype is unknown.
    pub fn add_controller(&mut self, archetype: &str) -> Result<ControllerId, SimError> {
        let kind = self.definitions.kinds.resolve(archetype)?;
        let mut board = Blackboard::unowned(&self.definitions.kinds[kind].schema);
        self.brains.synced.publish(&mut board);
        let record = Record {
            kind,
            ..Record::default()
        };
        Ok(self.brains.controllers.insert(Controller {
            record,
            brain: None,
            board,
            journal: None,
        }))
    }

    /// Removes a controller, releasing its actor, and says whether it was there.
    pub fn remove_controller(&mut self, id: ControllerId) -> bool {
        self.controller(id)
            .and_then(|controller| controller.actor)
            .map(|actor| self.release(actor));
        self.brains.controllers.remove(id).is_some()
    }

    /// Has a controller take over an actor, once each has let go of any other. The blackboard
    /// carries over; the tree starts afresh, and the senses with no memory.
    ///
    /// # Errors
    /// If either is gone.
    pub fn possess(&mut self, controller: ControllerId, actor: ActorId) -> Result<(), SimError> {
        let former = self
            .controller(controller)
            .ok_or(SimError::UnknownController(controller))?
            .actor;
        self.actor_mut(actor)?;
        for actor in former.into_iter().chain([actor]) {
            self.release(actor);
        }
        let (body, possessor) = (
            &mut self.stores.actors[actor],
            &mut self.brains.controllers[controller],
        );
        body.controller = Some(controller);
        let record = &mut possessor.record;
        (record.actor, record.seen) = (Some(actor), body.changes);
        (record.waited, record.waypoints) = (0.0, 0);
        possessor.board.set(Key::SELF_ACTOR, actor);
        possessor.brain = self.definitions.new_brain(record.kind, &mut self.stores);
        self.systems().configure_senses(actor);
        Ok(())
    }

    /// Separates an actor from its controller, and returns that. The brain's moves, abilities,
    /// claims and tokens end at once; its nodes are not called again.
    pub fn release(&mut self, actor: ActorId) -> Option<ControllerId> {
        let controller = self.unpossess(actor);
        self.systems().handle_outputs();
        controller
    }

    pub(super) fn unpossess(&mut self, actor: ActorId) -> Option<ControllerId> {
        let id = self.stores.actors.get_mut(actor)?.controller.take()?;
        self.systems().release_brain(actor);
        let controller = &mut self.brains.controllers[id];
        (controller.record.actor, controller.brain) = (None, None);
        controller.journal = None;
        controller.board.clear(Key::SELF_ACTOR);
        self.systems().configure_senses(actor);
        Some(id)
    }

    /// One controller, unless it has been removed.
    pub fn controller(&self, id: ControllerId) -> Option<ControllerView<'_, G>> {
        let Controller {
            record,
            brain,
            board,
            journal,
        } = self.brains.controllers.get(id)?;
        Some(ControllerView {
            id,
            archetype: self.definitions.kinds.name(record.kind),
            actor: record.actor,
            brain: brain.as_ref(),
            board,
            last_abort: record.last_abort.as_ref(),
            journal: journal.as_deref(),
        })
    }

    /// The controller that possesses an actor.
    pub fn controller_of(&self, actor: ActorId) -> Option<ControllerView<'_, G>> {
        self.controller(self.stores.actors.get(actor)?.controller?)
    }

    /// Every controller.
    pub fn controllers(&self) -> impl Iterator<Item = ControllerView<'_, G>> {
        self.brains
            .controllers
            .iter()
            .filter_map(|(id, _)| self.controller(id))
    }

    /// Changes an actor's controller. If that is not refused, it will think in the next step
    /// whatever its level of detail.
    fn change_controller<'a, T>(
        &'a mut self,
        id: ActorId,
        change: impl FnOnce(&'a mut Controller<G>) -> Result<T, SimError>,
    ) -> Result<T, SimError> {
        let actor = self
            .stores
            .actors
            .get_mut(id)
            .ok_or(SimError::UnknownActor(id))?;
        let controller = actor
            .controller
            .and_then(|controller| self.brains.controllers.get_mut(controller));
        let changed = change(controller.ok_or(SimError::Unfit {
            actor: id,
            lack: "has no controller",
        })?)?;
        actor.changes.other += 1;
        Ok(changed)
    }

    /// The blackboard of an actor's controller, for writing. A synced key reaches the other
    /// blackboards in the next step.
    ///
    /// # Errors
    /// If the actor is gone or has no controller.
    pub fn board_mut(&mut self, actor: ActorId) -> Result<&mut Blackboard<ActorId>, SimError> {
        self.change_controller(actor, |controller| Ok(&mut controller.board))
    }

    /// Writes a key of an actor's blackboard by name.
    ///
    /// # Errors
    /// As [`board_mut`](Self::board_mut), or if there is no such key or the value does not fit it.
    pub fn set_key(
        &mut self,
        actor: ActorId,
        key: &str,
        value: Value<ActorId>,
    ) -> Result<(), SimError> {
        self.change_controller(actor, |Controller { board, .. }| {
            if board.schema().find(key).is_err() {
                let keys = board.schema().keys().iter().map(|key| key.name());
                return Err(Fault::unknown("key", key, keys).into());
            }
            Ok(board
                .set_by_name(key, value)
                .map_err(|error| Fault::about(key, error))?)
        })
    }

    /// The brain of an actor's controller, to stop, start, pause, resume or restart it.
    ///
    /// # Errors
    /// If the actor is gone, or has no controller with a tree.
    pub fn brain_mut(&mut self, actor: ActorId) -> Result<&mut Brain<Mind<G>>, SimError> {
        self.change_controller(actor, |controller| brain_of(controller, actor))
    }

    /// Puts a tree, by name, in a slot of [`RunBehaviorDynamic`](crate::nodes::RunBehaviorDynamic),
    /// or empties the slot.
    ///
    /// # Errors
    /// As [`brain_mut`](Self::brain_mut), or if the tree is unknown, needs keys that the actor
    /// lacks, or would come to run itself.
    pub fn set_subtree(
        &mut self,
        actor: ActorId,
        slot: &str,
        tree: Option<&str>,
    ) -> Result<(), SimError> {
        let definitions = self.definitions.clone();
        self.change_controller(actor, |controller| {
            if let Some(name) = tree
                && !definitions.fits(controller.board.schema(), definitions.trees.named(name)?)
            {
                return Err(SimError::Unfit {
                    actor,
                    lack: "lacks the keys of that tree's schema",
                });
            }
            let tree = tree.map(|name| definitions.tree(name)).transpose()?;
            Ok(brain_of(controller, actor)?
                .set_subtree(slot, tree)
                .map_err(|cycle| Fault::about(slot, cycle))?)
        })
    }
}

fn brain_of<G: Game>(
    controller: &mut Controller<G>,
    actor: ActorId,
) -> Result<&mut Brain<Mind<G>>, SimError> {
    let lack = "has no tree";
    controller
        .brain
        .as_mut()
        .ok_or(SimError::Unfit { actor, lack })
}
