//! Controllers and their trees: how they are defined, what they can read and what they can ask for.

mod actions;
mod blueprint;
mod commands;
mod controller;
mod decision_maker;
mod deck_navigation;
mod definitions;
mod game;
mod keys;
mod objects;
mod query_world;
mod record;
mod request;
pub(crate) mod saved;
mod squads;
mod step;
mod think;
mod tree_builder;

pub use self::actions::{BoundQuery, PlaceKey};
pub use self::blueprint::Blueprint;
pub(crate) use self::blueprint::query_fault;
pub(crate) use self::commands::{PendingCommands, SavedCommands};
pub(crate) use self::controller::{AnyControllers, Brains, Controller};
pub use self::decision_maker::DecisionMaker;
pub(crate) use self::definitions::Behaviors;
pub use self::definitions::Definitions;
pub use self::game::{CommandCodec, Game, GameData};
pub(crate) use self::keys::{Renumbering, renumber};
pub use self::query_world::{Queries, QueryWorld};
pub(crate) use self::query_world::{item_known_to, item_of};
pub use self::record::LastAbort;
pub(crate) use self::record::Record;
pub(crate) use self::request::{Request, RequestBatch, sort_by_actor};
pub(crate) use self::step::think_all;
pub use self::think::{Mind, Think};
pub use self::tree_builder::{
    AnyCondition, AnyDecorator, AnyService, Bind, Call, Node, TreeBuilder,
};
