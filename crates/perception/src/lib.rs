#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Describe senses | [`ListenerSettings`], [`SightSettings`], [`HearingSettings`], [`Senses`] |
//! | Describe what is seen | [`SourceSettings`], [`Source`], [`Noticeable`], [`Attitudes`] |
//! | Run it | [`Perception`], [`Pose`], [`RayBudget`] |
//! | Report what happened | [`Noise`], [`Damage`], [`Broadcast`] |
//! | Read the result | [`Event`], [`Stimulus`], [`LastKnown`], [`Suspicion`], [`Verdict`] |
//! | Connect your world | [`LineOfSight`], [`Acoustics`] |
//! | Save and restore | [`PerceptionState`], [`LastingState`] |
#![forbid(unsafe_code)]

mod acoustics;
mod actor;
mod budget;
mod config;
mod error;
mod event;
mod grid;
mod hearing;
mod id;
mod knowledge;
mod limits;
mod listener;
mod memory;
mod noticeable;
mod pose;
mod report;
mod senses;
mod setters;
mod settings;
mod sight;
mod sighting;
mod sorted;
mod stimulus;
mod team;
mod view;
mod watch;
mod world;

pub use acoustics::{Acoustics, SoundPath, SoundRay};
pub use budget::RayBudget;
pub use error::{Error, RestoreError, SettingsError};
pub use event::{Cause, Event, Targets};
pub use glam;
pub use id::ActorId;
pub use knowledge::{LastKnown, Suspicion};
pub use limits::{MAX_SAMPLE_POINTS, STATE_VERSION};
pub use noticeable::{Discovery, Noticeable, NoticeableId};
pub use pose::Pose;
pub use report::{Broadcast, Damage, Noise};
pub use senses::{Senses, Source};
pub use settings::{
    AwarenessSettings, HearingSettings, ListenerSettings, OcclusionSettings, ReportSettings,
    SightSettings, SourceSettings, TouchSettings,
};
pub use stimulus::{Sense, Stimulus, Tag};
pub use team::{Affiliation, Attitude, AttitudeRule, Attitudes, NO_TEAM, Team};
pub use view::{Cone, LineOfSight, OpenGround, Ray, Verdict};
pub use world::{LastingState, Perception, PerceptionState, UpdateStats};
