//! What a real game asks of the simulation: several targets, weapons, streaming and every node.
#![cfg(feature = "sim")]

mod ambush;
mod bodies;
mod conditions;
mod crouching;
mod declared;
mod distant;
mod doors;
mod grenades;
mod guns;
mod hearing;
mod jumps;
mod keep;
mod knowledge;
mod links;
mod nesting;
mod nodes;
mod platforms;
mod props;
mod ranged;
mod sizes;
#[allow(dead_code, reason = "the other test binary uses the rest")]
#[path = "../sim/stage.rs"]
mod stage;
mod stealth;
mod streaming;
mod summons;
mod suspicion;
mod targets;
mod tokens;
mod weapons;
