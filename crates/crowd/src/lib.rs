#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agent;
mod avoidance;
mod contacts;
mod crowd;
mod error;
mod grid;
mod motion;
mod navigation;
mod neighbors;
mod parallel;
mod peer;
mod plane;
mod query;
mod report;
mod request;
mod settings;
mod state;
mod step;
mod surface;
mod view;

pub use avoidance::{AvoidanceReport, Constraint, Sample};
pub use crowd::Crowd;
pub use error::CrowdError;
pub use query::SweepHit;
pub use report::{Crossing, Event, EventKind, Status};
pub use request::{Drive, MoveRequest, Routing};
pub use settings::{
    AgentSettings, Avoidance, Control, CrowdSettings, Groups, LinkTraversal, MAX_COORDINATE,
    Quality,
};
pub use state::{AgentId, MAX_AGENTS, STATE_VERSION};
pub use surface::{Layer, OpenGround, RouteEnd, RouteSearch, Spot, Surface, Wall, Waypoint};
pub use view::AgentView;
pub use {glam, parry3d};
