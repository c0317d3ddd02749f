//! Running tasks, and the values of conditions.

use serde::{Deserialize, Serialize};

use super::state::Values;
use super::{DeclaredState, RunningTask};
use crate::base::{ActorId, Actors, Held, Holds, SnapshotError, Ticket};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Section {
    tasks: Vec<RunningTask>,
    held: Vec<Held<Ticket>>,
    /// Each with its actor and the hash of its name.
    conditions: Vec<((Option<ActorId>, u64), Values)>,
}

impl Section {
    pub fn of(state: &DeclaredState) -> Self {
        Self {
            tasks: state.tasks().cloned().collect(),
            held: state.held.save(|_, ticket| *ticket),
            conditions: state.conditions.clone().into_iter().collect(),
        }
    }

    pub fn restore(self, actors: &mut Actors) -> Result<DeclaredState, SnapshotError> {
        Ok(DeclaredState {
            tasks: self
                .tasks
                .into_iter()
                .map(|task| (task.ticket, task))
                .collect(),
            held: Holds::restore(&self.held, actors, |_, ticket| *ticket)?,
            conditions: self.conditions.into_iter().collect(),
        })
    }
}
