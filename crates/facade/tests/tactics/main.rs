//! Smart objects, cover and squads in a simulation.
#![cfg(feature = "sim")]

mod cover;
mod firefight;
mod formations;
mod generated_cover;
mod markers;
mod objects;
mod scene;
mod squads;
#[allow(dead_code, reason = "the other test binaries use the rest")]
#[path = "../sim/stage.rs"]
mod stage;
mod village;
