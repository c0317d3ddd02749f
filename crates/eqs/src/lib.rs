#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod builtin;
mod check;
mod claims;
mod error;
mod extend;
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
mod setting;
mod table;
mod world;
#[cfg(feature = "serde")]
mod written;

pub use builtin::{
    actors::{ActorsOfKind, Composite, CurrentLocation, PerceivedActors},
    collision::{Overlap, Shape, Trace},
    grids::{Grid, PathingGrid},
    measures::{Distance, DistanceMode, Dot, DotMode, Random, Unclaimed},
    paths::{PathMode, Pathfinding, PathfindingBatch, Project},
    rings::{Circle, Cone, Donut, Rays},
    states::{Tags, Volume},
};
pub use check::{Category, Checker, Domain, MAX_DISTANCE, MAX_SIZE};
pub use claims::{Claim, Claims};
pub use error::{Error, Location, Problem, RestoreError};
pub use extend::{Generator, Test, TestKind};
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
pub use world::{
    ActorId, Actors, Fan, Geometry, Ground, Heading, Host, Listening, Navigation, PathSize,
    Perception, Plain, Precision, Probe, Reach, Services, Solid, Symbol, VolumeSet, Volumes,
    Walker, World,
};
