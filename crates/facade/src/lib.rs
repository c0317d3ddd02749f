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
#[cfg(feature = "smart-objects")]
pub use skirmish_smart_objects as smart_objects;
#[cfg(feature = "squad")]
pub use skirmish_squad as squad;

pub mod adapters;
#[cfg(feature = "sim")]
mod animation;
#[cfg(feature = "sim")]
mod base;
#[cfg(feature = "sim")]
mod brain;
#[cfg(feature = "sim")]
mod catalog;
#[cfg(feature = "sim")]
mod combat;
#[cfg(feature = "sim")]
mod declared;
#[cfg(feature = "sim")]
mod doors;
#[cfg(feature = "sim")]
pub mod load;
#[cfg(feature = "sim")]
mod movement;
#[cfg(feature = "sim")]
pub mod nodes;
#[cfg(feature = "sim")]
mod objects;
#[cfg(feature = "sim")]
mod queries;
#[cfg(feature = "sim")]
mod save;
#[cfg(feature = "sim")]
pub mod scenario;
#[cfg(feature = "sim")]
mod senses;
#[cfg(feature = "sim")]
mod sim;
#[cfg(feature = "sim")]
mod squads;
#[cfg(feature = "sim")]
mod terrain;
#[cfg(feature = "sim")]
mod tokens;
#[cfg(feature = "sim")]
mod traversal;
#[cfg(feature = "sim")]
mod world;

#[cfg(feature = "sim")]
pub use self::{
    adapters::crowd_navmesh::{PlatformRoute, PlatformWaypoint, Service},
    animation::{
        Animation, Clip, MontageDef, MontageHandle, MontageLayer, Notify, SoundDef, SoundHandle,
        Window,
    },
    base::{
        ActorId, Archetype, Arguments, AutoPossess, Body, ChangeCounts, ControllerId,
        CrouchSettings, DefinitionError, DefinitionErrors, DetailBand, DoorPhase, Event, EventKind,
        Fault, LinkCrossing, Loss, Migration, MoveOutcome, Outcome, Place, PlatformId, Section,
        Settings, SnapshotError, Ticket, Totals,
    },
    brain::{Blueprint, CommandCodec, Definitions, Game, GameData},
    catalog::Catalog,
    combat::{
        BlastDef, Bystanders, CombatDef, Grip, GripKey, LineOfFire, NearMissDef, NoiseDef,
        PendingBlast, Projectile, ProjectileDef, Spread, WeaponDef,
    },
    declared::{ConditionDef, DeclaredCondition, DeclaredTask, RunningTask, TaskDef},
    movement::{Move, Wanted},
    objects::{HeldCover, ObjectDef, SlotBehavior, SlotDef, SlotUsers},
    queries::TargetRules,
    senses::{BODY_TAG, Belief, VisibilityVolume, VisibilityVolumeId},
    sim::{ControllerView, ExplainedQuery, Phase, Report, Sim, SimError, Spawn},
    squads::{FormationSlot, Role, SearchPlan, SquadDef, SquadId},
    terrain::{
        Channels, ChunkId, Door, FilterDef, FilterId, Fixture, FixtureId, Geometry, Ground,
        Opening, Piece, Platform, Probe, Scenery, Solid, Surface, TerrainError,
    },
    tokens::TokenPool,
    world::{ActorView, ObjectView, PlatformView, SlotView, SquadView, World, show_number},
};
#[cfg(feature = "sim")]
pub use parry3d;
