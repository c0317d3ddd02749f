#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Build a query | [`Query`], [`QueryOption`], [`Rules`], [`Projection`], [`Context`], [`Param`] |
//! | Generate points | [`Grid`], [`PathingGrid`], [`Circle`], [`Donut`], [`Cone`] |
//! | Generate actors | [`ActorsOfKind`], [`PerceivedActors`] |
//! | Test items | [`Distance`], [`Dot`], [`Trace`], [`Overlap`], [`Pathfinding`], [`Unclaimed`] |
//! | Run it | [`Request`], [`RunMode`], [`Runner`], [`Scheduler`], [`Claims`] |
//! | Read the result | [`Outcome`], [`Scored`], [`Report`] |
//! | Connect your world | [`Services`], [`Geometry`], [`Navigation`], [`Actors`], [`Perception`] |
//! | Add generators and tests | [`Generator`], [`Test`], [`Checker`], [`Scope`], [`Host`] |
//! | Save and restore | [`SchedulerState`], [`LastingState`] |
#![forbid(unsafe_code)]

mod builtin;
mod category;
mod check;
mod claims;
mod domain;
mod error;
#[cfg(feature = "serde")]
mod formats;
mod item;
mod macros;
mod outcome;
mod projection;
mod query;
mod random;
mod request;
mod rules;
mod run;
mod scheduler;
mod scope;
mod scoring;
mod setters;
mod setting;
mod table;
mod test_kind;
mod traits;
mod world;

pub use builtin::{
    actors::{ActorsOfKind, Composite, CurrentLocation, PerceivedActors},
    collision::{Overlap, Shape, Trace},
    grids::{Grid, PathingGrid},
    measures::{Distance, DistanceMode, Dot, DotMode, Random, Unclaimed},
    paths::{PathMode, Pathfinding, PathfindingBatch, Project},
    rings::{Circle, Cone, Donut, Rays},
    states::{Tags, Volume},
};
pub use category::Category;
pub use check::Checker;
pub use claims::{Claim, Claims};
pub use domain::{Domain, MAX_DISTANCE, MAX_SIZE};
pub use error::{Error, Location, Problem, RestoreError};
pub use glam;
pub use item::{Item, Items};
pub use outcome::{Fate, ItemReport, OptionReport, Outcome, Report, Scored, Status, TestReport};
pub use projection::{Onto, Projection};
pub use query::{DEFAULT_MAX_ITEMS, MAX_ITEMS, MAX_TESTS, Query, QueryBuilder, QueryOption};
pub use request::{Request, RunMode, Slot};
pub use rules::{
    Bound, Equation, Filter, FilterOperator, Normalization, Purpose, Reading, Rules, ScoreOperator,
};
pub use run::Runner;
pub use scheduler::{
    DEFAULT_BUDGET, Finished, LastingState, STATE_VERSION, Scheduler, SchedulerState, Sharing,
    Ticket,
};
pub use scope::{Directions, Members, Scope};
pub use setting::{Context, Direction, Flag, Name, Number, Param, Value};
pub use test_kind::TestKind;
pub use traits::{Generator, Test};
pub use world::{
    ActorId, Actors, Fan, Geometry, Ground, Heading, Host, Listening, Navigation, PathSize,
    Perception, Plain, Precision, Probe, Reach, Services, Solid, Symbol, VolumeSet, Volumes,
    Walker, World,
};
