//! How far a simulation has come.

use serde::{Deserialize, Serialize};

use super::ActorId;

/// How far the simulation has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// Steps begun.
    pub tick: u64,
    /// The length of the latest step.
    pub dt: f32,
    /// In a step that is half taken, the actors whose montages passed something, in order.
    pub half_step: Option<Vec<ActorId>>,
    /// The tickets given to the game.
    pub tickets: u64,
    /// The actors removed, so that a brain knows when to look for stale ones.
    pub removals: u32,
    /// The brains started, which gives each its own random stream.
    pub brains: u64,
    pub totals: Totals,
    /// A hash of every event reported.
    pub history: u64,
    /// A change of team has woken every brain since they last thought. It only saves work.
    #[serde(skip)]
    pub are_brains_woken: bool,
}

/// Counts of what has been reported since the start, through saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// [`Hit`](crate::EventKind::Hit) events.
    pub hits: u64,
    /// [`Died`](crate::EventKind::Died) events.
    pub deaths: u64,
}
