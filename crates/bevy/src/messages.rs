//! What the plugin tells the game.

use std::fmt::Display;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish::{EventKind, Game, Loss};

/// Anything that happened to an actor, in order. Either entity may have been despawned since.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorMessage {
    /// Who did it, or whom it befell.
    pub entity: Entity,
    /// The entity of the event's `target`, if it has one.
    pub target: Option<Entity>,
    /// What happened.
    pub kind: EventKind,
}

/// One actor took health from another. It comes as an [`ActorMessage`] too.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Who struck.
    pub attacker: Entity,
    /// Who was struck.
    pub victim: Entity,
    /// The health that was lost.
    pub damage: f32,
}

/// An actor died. It stays until the game despawns it. It comes as an [`ActorMessage`] too.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Died {
    /// Who.
    pub entity: Entity,
}

/// What one of the game's own nodes asked of it.
#[derive(Message)]
#[non_exhaustive]
pub struct GameCommand<G: Game> {
    /// Whose tree the node is in.
    pub entity: Entity,
    /// What it asked.
    pub command: G::Command,
}

/// Changed data files have taken effect: look up anew any tag, attribute or key that the game has
/// kept. It also comes, with no losses, once the navmeshes show a change of level geometry.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// What was dropped or started afresh.
    pub losses: Vec<Loss>,
}

/// Something was refused, and the rest goes on without it. It is also logged as an error.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The actor, obstacle or piece of the level at fault.
    pub entity: Option<Entity>,
    /// What, and why. Mistakes in data files are a line each, from `file:line:column`.
    pub text: String,
}

impl Problem {
    pub(crate) fn new(entity: Option<Entity>, cause: impl Display) -> Self {
        let text = cause.to_string();
        Self { entity, text }
    }
}

/// The cause of a [`Problem`].
pub(crate) type Refusal = Box<dyn std::error::Error>;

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

    /// For what is tried in every step: only the first of a run of failures is reported.
    pub fn unless_refused<T>(
        &mut self,
        entity: Entity,
        result: Result<T, impl Display>,
    ) -> Option<T> {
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
