//! The commands, run as a user runs them.

mod bake;
mod crowd;
mod declared;
mod folder;
mod path;
mod query;
mod scenarios;
