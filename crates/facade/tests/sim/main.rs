//! The whole simulation, as a game uses it.
#![cfg(feature = "sim")]

mod blender;
mod control;
mod defaults;
mod detail;
mod fuzz;
mod guardian;
mod lasting;
mod loading;
mod observe;
mod own_nodes;
mod patches;
mod ranges;
mod releases;
mod saves;
mod stage;
mod typing;
mod workshop;
