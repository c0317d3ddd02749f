//! The part of a controller that is plain data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{ActorId, ChangeCounts};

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
    pub seen: ChangeCounts,
    /// The count of removed actors when it last looked for them in its keys.
    pub removals: u32,
    /// How many points of the patrol route it has been handed.
    pub waypoints: u32,
    pub last_abort: Option<LastAbort>,
}
