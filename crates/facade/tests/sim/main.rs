//! The whole simulation, as a game uses it.
#![cfg(feature = "sim")]

mod control;
mod detail;
mod guardian;
mod loading;
mod own_nodes;
mod patches;
mod releases;
mod saves;
mod stage;
