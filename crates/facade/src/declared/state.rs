//! The tasks that the game is running, and the values that it has given conditions.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{DeclaredCondition, TaskRequest};
use crate::base::{
    ActorId, Actors, Arguments, Clock, EventKind, EventQueue, Holds, Outcome, Ticket,
};

/// A declared task that the game has been handed and has not finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunningTask {
    /// For [`Sim::finish_task`](crate::Sim::finish_task).
    pub ticket: Ticket,
    /// Whose task it is.
    pub actor: ActorId,
    /// The declared name.
    pub name: Arc<str>,
    /// The value of each declared parameter.
    pub arguments: Arguments,
    /// Seconds from the start of the simulation.
    pub started: f64,
}

/// What the game has set for one condition, oldest first.
pub(super) type Values = Vec<(Arguments, bool)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DeclaredState {
    /// By the game's ticket. A brain's tickets are unique only within that brain.
    pub(super) tasks: BTreeMap<Ticket, RunningTask>,
    /// The game's ticket for each of a brain's.
    pub(super) held: Holds<Ticket>,
    /// By actor, with `None` for everyone, and by the hash of the name.
    pub(super) conditions: BTreeMap<(Option<ActorId>, u64), Values>,
}

fn contains(all: &Arguments, some: &Arguments) -> bool {
    some.iter()
        .all(|(name, value)| all.get(name) == Some(value))
}

impl DeclaredState {
    pub fn tasks(&self) -> impl Iterator<Item = &RunningTask> {
        self.tasks.values()
    }

    pub fn apply(
        &mut self,
        id: ActorId,
        request: TaskRequest,
        clock: &mut Clock,
        events: &mut EventQueue,
    ) {
        let (ticket, name, arguments) = (
            Ticket::next_of_game(&mut clock.tickets),
            request.name,
            request.arguments,
        );
        self.held.set(id, request.ticket, ticket);
        let task = RunningTask {
            ticket,
            actor: id,
            name: name.clone(),
            arguments: arguments.clone(),
            started: events.now,
        };
        self.tasks.insert(ticket, task);
        events.record(
            id,
            EventKind::TaskStarted {
                ticket,
                name,
                arguments,
            },
        );
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket, events: &mut EventQueue) {
        if let Some(ticket) = self.held.take(id, ticket)
            && let Some(RunningTask { name, .. }) = self.tasks.remove(&ticket)
        {
            events.record(id, EventKind::TaskAborted { ticket, name });
        }
    }

    /// Returns `None` if the task is not running.
    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome, actors: &mut Actors) -> Option<()> {
        let id = self.tasks.remove(&ticket)?.actor;
        let (of_brain, _) = self.held.take_where(id, |_, held| *held == ticket)?;
        actors[id].conclude(of_brain, outcome);
        Some(())
    }

    /// The actor's own value wins over everyone's, and a later one over an earlier one.
    pub fn condition(
        &self,
        id: ActorId,
        condition: &DeclaredCondition,
        arguments: &Arguments,
    ) -> bool {
        let set = [Some(id), None].into_iter().find_map(|owner| {
            let values = self.conditions.get(&(owner, condition.hash))?;
            values.iter().rfind(|(given, _)| contains(arguments, given))
        });
        set.map_or(condition.default, |(_, value)| *value)
    }

    pub fn set_condition(
        &mut self,
        owner: Option<ActorId>,
        condition: &DeclaredCondition,
        arguments: Arguments,
        value: bool,
    ) {
        let values = self.conditions.entry((owner, condition.hash)).or_default();
        values.retain(|(given, _)| !contains(given, &arguments));
        values.push((arguments, value));
    }

    pub fn remove_actor(&mut self, id: ActorId) {
        let own = (Some(id), 0)..=(Some(id), u64::MAX);
        self.conditions.extract_if(own, |_, _| true).for_each(drop);
    }
}
