#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod actor_sync;
mod actors;
mod bindings;
mod blend;
mod convert;
mod data;
mod doors;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod interpolation;
mod level;
#[cfg(feature = "live")]
mod live;
mod loading;
mod messages;
mod motion;
mod objects;
mod obstacles;
mod platforms;
mod plugin;
mod poses;
mod runtime;
mod schedule;
mod step;
mod velocity;

pub use actors::{Actor, ActorState};
pub use convert::{ToBevy, ToSkirmish};
pub use doors::Door;
pub use game::BevyGame;
#[cfg(feature = "gizmos")]
pub use gizmos::{DebugOverlays, Overlays, SkirmishGizmos};
pub use level::{LevelGeometry, NotLevelGeometry};
#[cfg(feature = "live")]
pub use live::LiveDebugger;
pub use messages::{ActorMessage, Died, GameCommand, Hit, Problem, Reloaded};
pub use objects::SmartObject;
pub use obstacles::Obstacle;
pub use platforms::MovingPlatform;
pub use plugin::SkirmishPlugin;
pub use runtime::{Skirmish, Status};
pub use schedule::SkirmishSystems;
pub use skirmish::{self, glam};
#[cfg(feature = "live")]
pub use skirmish_replay as replay;

/// What most games need.
pub mod prelude {
    pub use skirmish::EventKind;
    pub use skirmish::navmesh::DoorState;

    pub use crate::{
        Actor, ActorMessage, ActorState, Died, Door, Hit, LevelGeometry, MovingPlatform,
        NotLevelGeometry, Obstacle, Skirmish, SkirmishPlugin, SkirmishSystems, SmartObject, ToBevy,
        ToSkirmish,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{DebugOverlays, Overlays};
}
