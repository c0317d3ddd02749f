//! Tests of the public API.

mod abilities;
mod attributes;
mod building;
mod curves;
mod custom;
mod effects;
mod guardian;
mod loadouts;
mod properties;
mod reused_ids;
mod saving;
mod scene;
mod sounds;
mod tags;
mod targets;
