#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod actor;
mod budget;
mod error;
mod event;
mod grid;
mod listener;
mod memory;
mod pose;
mod report;
mod senses;
mod setters;
mod settings;
mod sight;
mod sighting;
mod stimulus;
mod team;
mod view;
mod world;

pub use budget::RayBudget;
pub use error::{Error, RestoreError, SettingsError};
pub use event::{Cause, Event, Targets};
pub use glam;
pub use pose::Pose;
pub use report::{Broadcast, Damage, Noise};
pub use senses::{MAX_SAMPLE_POINTS, Senses, Source};
pub use settings::{
    AwarenessSettings, HearingSettings, ListenerSettings, ReportSettings, SightSettings,
    SourceSettings, TouchSettings,
};
pub use stimulus::{Sense, Stimulus, Tag};
pub use team::{Affiliation, Attitude, AttitudeRule, Attitudes, NO_TEAM, Team};
pub use view::{Cone, LineOfSight, OpenGround, Ray, Verdict};
pub use world::{LastingState, Perception, PerceptionState, STATE_VERSION, UpdateStats};

/// What the game's name for an actor must be. Integers and most engines' entity ids qualify.
pub trait ActorId: Copy + Ord + std::hash::Hash + std::fmt::Debug + Send + Sync {}

impl<T: Copy + Ord + std::hash::Hash + std::fmt::Debug + Send + Sync> ActorId for T {}
