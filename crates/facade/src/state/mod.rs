//! Everything that changes as a simulation runs, apart from the brains.

mod actor;
mod actor_view;
mod animation;
mod bodies;
mod contest;
mod event;
mod holds;
mod projectile;
mod request;
mod settings;
pub(crate) mod slots;
mod terrain;
mod tokens;
mod world;

use serde::{Deserialize, Serialize};

pub(crate) use actor::{Actor, News};
pub use actor::{ControllerId, Wanted};
pub use actor_view::{ActorView, Animation, MontageLayer};
pub(crate) use animation::{Asker, KnockBack, OpenWindow, Performance};
pub(crate) use bodies::Bodies;
pub(crate) use contest::Contest;
pub(crate) use event::Journal;
pub use event::{Event, EventKind};
pub(crate) use holds::{Delivery, Focus, Hold, Holds};
pub use projectile::Projectile;
pub(crate) use projectile::Projectiles;
pub use request::{Move, MoveOutcome, Outcome, Place, Ticket};
pub use settings::{DetailBand, Settings};
pub use terrain::{ChunkId, Fixture, FixtureId, Ground, Piece, TerrainError};
pub(crate) use terrain::{SavedTerrain, Terrain};
pub(crate) use tokens::{Claim as TokenClaim, Pool, Standing, Tokens};
pub use world::World;

use crate::geometry::ActorId;
use crate::perception::Perception;

pub(crate) type Actors = slots::Slots<ActorId, Actor>;
pub(crate) type Abilities = crate::gas_lite::System<ActorId>;

#[derive(Clone)]
pub(crate) struct Stores {
    pub clock: Clock,
    pub settings: Settings,
    pub terrain: Terrain,
    pub actors: Actors,
    pub bodies: Bodies,
    pub perception: Perception<ActorId>,
    pub abilities: Abilities,
    pub tokens: Tokens,
    pub projectiles: Projectiles,
    pub journal: Journal,
}

/// How far the simulation has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// Steps begun.
    pub tick: u64,
    /// The length of the latest step.
    pub dt: f32,
    /// The step that is half taken, if one is.
    pub half_step: Option<HalfStep>,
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
    /// [`EventKind::Hit`]s.
    pub hits: u64,
    /// [`EventKind::Died`]s.
    pub deaths: u64,
}

/// What the first half of a step leaves for the second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HalfStep {
    /// The actors whose montages passed something, in order.
    pub performers: Vec<ActorId>,
}
