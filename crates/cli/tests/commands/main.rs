//! The commands, run as a user runs them.

mod bake;
mod crowd;
mod folder;
mod path;
mod query;
mod scenarios;
