//! Controllers, and everything else whose type depends on the game's.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Mind, Queries};
use crate::blackboard::{Blackboard, SyncedKeys};
use crate::bt_core::Brain;
use crate::defs::Game;
use crate::eqs::Scheduler;
use crate::gas_lite::Output;
use crate::geometry::ActorId;
use crate::state::slots::Slots;
use crate::state::{ControllerId, News};

/// The latest time that a decorator interrupted a brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LastAbort {
    /// Seconds from the start of the simulation.
    pub t: f64,
    /// The name, or else the description, of the node that the decorator is on.
    pub node: Arc<str>,
    /// The decorator's description.
    pub decorator: Arc<str>,
}

/// All of a controller that is plain data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Index into the archetypes.
    pub kind: u32,
    pub actor: Option<ActorId>,
    pub tickets: u64,
    /// Seconds since it last thought.
    pub waited: f32,
    /// The tick on which it last thought.
    pub thought: u64,
    pub seen: News,
    /// The count of removed actors when it last looked for them in its keys.
    pub removals: u32,
    /// How many points of the patrol route it has been handed.
    pub waypoints: u32,
    pub last_abort: Option<LastAbort>,
}

pub(crate) struct Controller<G: Game> {
    pub record: Record,
    pub brain: Option<Brain<Mind<G>>>,
    pub board: Blackboard<ActorId>,
}

impl<G: Game> Clone for Controller<G> {
    fn clone(&self) -> Self {
        Self {
            record: self.record.clone(),
            brain: self.brain.clone(),
            board: self.board.clone(),
        }
    }
}

pub(crate) struct Minds<G: Game> {
    pub controllers: Slots<ControllerId, Controller<G>>,
    pub synced: SyncedKeys<ActorId>,
    pub queries: Scheduler<Queries<G>>,
    /// Empty between calls, and kept for its memory.
    pub spare_outputs: Vec<Output<ActorId>>,
}

impl<G: Game> Default for Minds<G> {
    fn default() -> Self {
        Self {
            controllers: Slots::default(),
            synced: SyncedKeys::default(),
            queries: Scheduler::new(),
            spare_outputs: Vec::new(),
        }
    }
}

impl<G: Game> Clone for Minds<G> {
    fn clone(&self) -> Self {
        Self {
            controllers: self.controllers.clone(),
            synced: self.synced.clone(),
            queries: self.queries.clone(),
            spare_outputs: Vec::new(),
        }
    }
}
