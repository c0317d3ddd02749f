//! A game's own state machine or planner, in place of a tree.

use serde::{Deserialize, Serialize};

use super::{Blueprint, Call, Game, Mind, Node, TreeBuilder};
use crate::base::{Fault, Ticket};
use crate::bt_core::{Memory, Outcome, Status, Task};

/// Drives actors through the same reads and requests as a tree's nodes. It thinks in parallel with
/// the trees, and each actor's state is cloned and saved with the simulation.
///
/// `examples/state_machine.rs` is a sentry written as a Rust enum.
#[doc(alias = "StateTree", alias = "state machine", alias = "planner")]
pub trait DecisionMaker<G: Game = ()>: Send + Sync + 'static {
    /// What it keeps for each actor. It starts at its default.
    type State: Memory;

    /// Called on each of an actor's thinks, `dt` seconds after the one before. It is called for the
    /// dead too. Any ticket that is still open when the brain stops or restarts is released.
    fn think(&self, call: &mut Call<'_, '_, G>, state: &mut Self::State, dt: f32);
}

impl<G: Game> Blueprint<G> {
    /// Adds a decision-maker on the keys of `schema`. Archetypes and `RunBehavior` name it as they
    /// would a tree. `make` looks up the names that it needs, once all are known.
    pub fn decision_maker<'s, D: DecisionMaker<G>>(
        &mut self,
        name: &str,
        schema: impl Into<Option<&'s str>>,
        make: impl FnOnce(&mut TreeBuilder<'_, G>) -> Result<D, Fault> + 'static,
    ) -> &mut Self {
        let own_name = name.to_owned();
        self.tree(name, schema, move |tree| {
            let made = make(tree);
            let task = tree
                .note(made)
                .map(|made| Node::task(DecisionTask(own_name, made)));
            Node::sequence(task)
        })
    }
}

/// A task that never ends, with the decision-maker's name.
struct DecisionTask<D>(String, D);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Run<State> {
    state: State,
    /// Those that may still be open.
    tickets: Vec<Ticket>,
}

impl<G: Game, D: DecisionMaker<G>> Task<Mind<G>> for DecisionTask<D> {
    type Memory = Run<D::State>;

    fn describe(&self) -> String {
        self.0.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, run: &mut Self::Memory) -> Status {
        self.tick(call, run, 0.0)
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, run: &mut Self::Memory, dt: f32) -> Status {
        run.tickets
            .retain(|ticket| call.me.actor.tickets.contains(ticket));
        let mut issued = call.record.tickets;
        self.1.think(call, &mut run.state, dt);
        while issued < call.record.tickets {
            run.tickets.push(Ticket::next_of_brain(&mut issued));
        }
        Status::InProgress
    }

    // Even while a timer of the decision-maker's runs.
    fn ticks(&self) -> bool {
        true
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, run: &mut Self::Memory, _: Outcome) {
        run.tickets
            .drain(..)
            .rev()
            .for_each(|ticket| call.release(ticket));
    }
}
