#![cfg_attr(feature = "sim", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "sim"), doc = "Enemy AI for any engine or game server.")]
#![forbid(unsafe_code)]

pub use glam;
#[cfg(feature = "blackboard")]
pub use skirmish_blackboard as blackboard;
#[cfg(feature = "bt-core")]
pub use skirmish_bt_core as bt_core;
#[cfg(feature = "crowd")]
pub use skirmish_crowd as crowd;
#[cfg(feature = "eqs")]
pub use skirmish_eqs as eqs;
#[cfg(feature = "gas-lite")]
pub use skirmish_gas_lite as gas_lite;
#[cfg(feature = "import")]
pub use skirmish_import as import;
#[cfg(feature = "motion-warp")]
pub use skirmish_motion_warp as motion_warp;
#[cfg(feature = "navmesh")]
pub use skirmish_navmesh as navmesh;
#[cfg(feature = "perception")]
pub use skirmish_perception as perception;

pub mod adapters;
#[cfg(feature = "sim")]
mod commands;
#[cfg(feature = "sim")]
mod defs;
#[cfg(feature = "sim")]
mod geometry;
#[cfg(feature = "sim")]
pub mod load;
#[cfg(feature = "sim")]
pub mod nodes;
#[cfg(feature = "sim")]
mod phases;
#[cfg(feature = "sim")]
pub mod scenario;
#[cfg(feature = "sim")]
mod sim;
#[cfg(feature = "sim")]
mod snapshot;
#[cfg(feature = "sim")]
mod state;

#[cfg(feature = "sim")]
pub use self::{
    defs::{
        Archetype, AutoPossess, BlastDef, Body, Catalog, Clip, CombatDef, DefinitionError,
        DefinitionErrors, Fault, FilterDef, FilterId, Game, Grip, GripKey, MontageDef, Notify,
        ProjectileDef, Section, SoundDef, WeaponDef, Window,
    },
    geometry::{ActorId, Channels, Geometry, Probe, Scenery, Solid, Surface},
    nodes::{Blueprint, Definitions},
    phases::report::Report,
    sim::{ControllerView, ExplainedQuery, Sim, SimError, Spawn},
    snapshot::{Loss, Migration, SnapshotError},
    state::{
        ActorView, Animation, ChunkId, ControllerId, DetailBand, Event, EventKind, Fixture,
        FixtureId, Ground, MontageLayer, Move, MoveOutcome, Outcome, Piece, Place, Projectile,
        Settings, TerrainError, Ticket, Totals, Wanted, World,
    },
};
#[cfg(feature = "sim")]
pub use parry3d;
