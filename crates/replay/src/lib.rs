#![cfg_attr(feature = "sim", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "sim"), doc = "A visual debugger for game AI.")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Record, and write the page | [`Recorder`], [`Settings`] |
//! | Follow a running game, with the feature `live` | `Live`, `Message`, `Drag` |
//! | Describe a frame yourself | [`Frame`], [`Body`], [`Action`], [`Note`], [`Detail`], [`Section`] |
//! | Show a behaviour tree | [`Brain`], [`Tree`], [`TreeNode`], [`Abort`], [`WhyNot`] |
//! | Show a query's scores | [`Scoring`], [`ScoringTest`], [`ScoredItem`] |
//! | Draw overlays | [`Mark`], [`Shape`], [`Overlay`], [`Overlays`], [`Line`], [`Color`] |
//! | Draw the level | [`Terrain`], [`Walkable`], [`Link`], [`Obstacle`] |
#![forbid(unsafe_code)]

#[cfg(feature = "crowd")]
mod crowd;
mod frame;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "navmesh")]
mod navmesh;
mod page;
mod recorder;
#[cfg(feature = "sim")]
mod sim;
mod store;

#[cfg(feature = "crowd")]
pub use crowd::draw_agent;
pub use frame::{
    Abort, Action, Body, Brain, Color, Cone, Detail, Frame, Line, Link, LinkKind, Mark, Note,
    Obstacle, Overlay, Overlays, ScoredItem, Scoring, ScoringTest, Section, Shape, Terrain, Tree,
    TreeNode, Walkable, WhyNot,
};
pub use glam;
#[cfg(feature = "live")]
pub use live::{Drag, Live, Message};
pub use recorder::{Recorder, Settings};
#[cfg(feature = "sim")]
pub use sim::{draw_actor, draw_sim};
