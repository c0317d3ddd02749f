//! The whole simulation, as a game uses it.
#![cfg(feature = "sim")]

mod blender;
mod control;
mod defaults;
mod detail;
mod edits;
mod fuzz;
mod guardian;
mod lasting;
mod living;
mod loading;
mod observe;
mod own_nodes;
mod patches;
mod ranges;
mod releases;
mod saves;
mod sources;
mod stage;
mod typing;
mod workshop;
