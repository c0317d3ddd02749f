//! Changing the level while it runs.

use super::{Sim, SimError};
use crate::defs::Game;
use crate::navmesh::Shape;
use crate::state::{ChunkId, Fixture, FixtureId, Ground};

impl<G: Game> Sim<G> {
    /// Puts an obstacle, a volume, a link or more scenery into the level. Rays meet it from the
    /// next step, and the navmeshes are rebuilt within [their budget](crate::Settings::tile_budget).
    ///
    /// # Errors
    /// If its shape is not valid, or the meshes are ready-made and so cannot be cut.
    pub fn add_fixture(&mut self, fixture: Fixture) -> Result<FixtureId, SimError> {
        Ok(self.stores.terrain.add(fixture)?)
    }

    /// Takes a fixture out of the level and returns it, unless it was gone.
    pub fn remove_fixture(&mut self, id: FixtureId) -> Option<Fixture> {
        self.stores.terrain.remove(id)
    }

    /// Gives an obstacle or a volume another place or shape. The same shape again costs nothing.
    ///
    /// # Errors
    /// If the fixture is gone or has no shape, or the shape is not valid.
    pub fn move_fixture(&mut self, id: FixtureId, shape: Shape) -> Result<(), SimError> {
        Ok(self.stores.terrain.reshape(id, shape)?)
    }

    /// Switches a link on or off, which rebuilds nothing.
    ///
    /// # Errors
    /// If the fixture is gone or is no link.
    pub fn set_link_enabled(&mut self, id: FixtureId, enabled: bool) -> Result<(), SimError> {
        Ok(self.stores.terrain.set_link_enabled(id, enabled)?)
    }

    /// Rebuilds every changed tile now, outside the budget, as when a level is being set up.
    pub fn finish_changes(&mut self) {
        self.stores.terrain.finish_changes();
    }

    /// Adds a chunk of a large world, which joins its neighbours at once.
    ///
    /// # Errors
    /// If it was baked with other settings, or overlaps a loaded chunk.
    pub fn load_chunk(&mut self, chunk: &Ground) -> Result<ChunkId, SimError> {
        Ok(self.stores.terrain.load(chunk)?)
    }

    /// Removes a chunk, and says whether it was loaded. Whoever stands on it waits for its return,
    /// with the [status](crate::ActorView::status) `GroundUnloaded`.
    pub fn unload_chunk(&mut self, id: ChunkId) -> bool {
        self.stores.terrain.unload(id)
    }
}
