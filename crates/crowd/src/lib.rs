#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Make a crowd | [`Crowd`], [`CrowdSettings`], [`AgentSettings`], [`Avoidance`] |
//! | Give orders | [`AgentId`], [`MoveRequest`], [`Drive`], [`Pace`] |
//! | Read the result | [`AgentView`], [`Status`], [`Event`], [`AvoidanceReport`] |
//! | Connect your ground | [`Surface`], [`OpenGround`], [`Layer`] |
#![forbid(unsafe_code)]

mod agent;
mod avoidance;
mod contacts;
mod context;
mod crowd;
mod detail;
mod drive;
mod error;
mod explain;
mod grid;
mod id;
mod index;
mod limits;
mod link;
mod link_orders;
mod link_view;
mod motion;
mod movement;
mod navigation;
mod neighbors;
mod parallel;
mod peer;
mod plane;
mod platform;
mod proximity;
mod query;
mod report;
mod request;
#[cfg(feature = "serde")]
mod save;
mod schedule;
mod settings;
mod state;
mod step;
mod surface;
mod traversal;
mod view;

pub use crowd::Crowd;
pub use detail::Pace;
pub use error::CrowdError;
pub use explain::{AvoidanceReport, Constraint, Sample};
pub use id::AgentId;
pub use limits::{MAX_AGENTS, MAX_COORDINATE, STATE_VERSION};
pub use link::{LinkRules, LinkStyle, QueueCost};
pub use platform::{PlatformCall, PlatformPose, PlatformStop};
pub use query::SweepHit;
pub use report::{Crossing, Event, EventKind, Status};
pub use request::{Drive, MoveRequest, Routing};
pub use settings::{
    AgentSettings, Avoidance, Control, CrowdSettings, Groups, LinkTraversal, Quality,
};
pub use surface::{
    Layer, OpenGround, RouteEnd, RouteSearch, Spot, Surface, UNKNOWN_REVISION, Wall, Waypoint,
};
pub use view::AgentView;
pub use {glam, parry3d};
