//! The system sets, by which a game orders its own systems.

use bevy_ecs::prelude::*;

/// The system sets of a step, which run in this order in `FixedUpdate`, and that of interpolation.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkirmishSystems {
    /// Syncs the simulation with the data files, level geometry, obstacles, and actors that were
    /// added, removed or moved.
    TakeIn,
    /// Agents sense, think and steer, and the transforms of those that Skirmish moves are written.
    Think,
    /// Empty: for the game's systems that move `External` and `Steered` bodies.
    Move,
    /// Reads those bodies, sweeps weapons, applies effects and writes the messages.
    Fight,
    /// In `PostUpdate`, before transforms are propagated: interpolates the transforms that Skirmish
    /// writes between their last two steps, until the next frame starts. Run a camera that follows
    /// an agent after it.
    Interpolate,
}
