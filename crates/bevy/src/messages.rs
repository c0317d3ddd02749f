//! The messages that the plugin sends to the game.

use std::fmt::Display;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish::{EventKind, Game, Loss};

/// An actor's event. They arrive in order. Either entity may have been despawned since.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorMessage {
    /// The entity that the event is about.
    pub entity: Entity,
    /// The entity of the event's `target`, if it has one.
    pub target: Option<Entity>,
    /// What happened.
    pub kind: EventKind,
}

/// One actor damaged another. It is also sent as an [`ActorMessage`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity that dealt the damage.
    pub attacker: Entity,
    /// The entity that took it.
    pub victim: Entity,
    /// The health that was lost.
    pub damage: f32,
}

/// An actor died. It stays until the game despawns it. It is also sent as an [`ActorMessage`].
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Died {
    /// The entity that died.
    pub entity: Entity,
    /// The entity that killed it, if another did and is still an actor.
    pub killer: Option<Entity>,
}

/// A command from one of the game's own nodes.
#[derive(Message)]
#[non_exhaustive]
pub struct GameCommand<G: Game> {
    /// The entity whose tree ran the node.
    pub entity: Entity,
    /// The command.
    pub command: G::Command,
}

/// Changed data files have taken effect. Look up again any tag, attribute or key id that the game
/// has cached. It is also sent, with no losses, once the navmeshes reflect a change of level
/// geometry.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// The state that was dropped or restarted.
    pub losses: Vec<Loss>,
}

/// Something was rejected, and the simulation continues without it. It is also logged as an error.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The actor, obstacle or piece of the level at fault.
    pub entity: Option<Entity>,
    /// The error message. Mistakes in data files take a line each, starting with
    /// `file:line:column`.
    pub text: String,
}

impl Problem {
    pub(crate) fn new(entity: Option<Entity>, cause: impl Display) -> Self {
        let text = cause.to_string();
        Self { entity, text }
    }
}

/// The cause of a [`Problem`].
pub(crate) type Cause = Box<dyn std::error::Error>;

/// How one system reports its problems.
#[derive(SystemParam)]
pub(crate) struct Problems<'w, 's> {
    writer: MessageWriter<'w, Problem>,
    failing: Local<'s, EntityHashSet>,
}

impl Problems<'_, '_> {
    pub fn report(&mut self, problem: Problem) {
        match problem.entity {
            Some(entity) => log::error!("entity {entity}: {}", problem.text),
            None => log::error!("{}", problem.text),
        }
        self.writer.write(problem);
    }

    /// Reports an error, but only the first of an entity's consecutive failures, since the caller
    /// retries in every step.
    pub fn report_once<T>(&mut self, entity: Entity, result: Result<T, impl Display>) -> Option<T> {
        match &result {
            Ok(_) => drop(self.failing.remove(&entity)),
            Err(cause) if self.failing.insert(entity) => {
                self.report(Problem::new(Some(entity), cause));
            }
            Err(_) => {}
        }
        result.ok()
    }
}
