//! Baking, changes at run time, files and saved states, as a user sees them.

mod changes;
mod clearance;
mod doors;
mod errors;
mod files;
mod ground;
mod jump_properties;
mod jumps;
mod limits;
mod pieces;
mod properties;
mod scenes;
mod solids;
mod states;
mod streaming;
mod windings;
