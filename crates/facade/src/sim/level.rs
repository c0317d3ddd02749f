//! Changing the level while it runs.

use super::{Sim, SimError};
use crate::brain::Game;
use crate::navmesh::{DoorState, Shape};
use crate::terrain::{ChunkId, Fixture, FixtureId, Ground, Piece};

impl<G: Game> Sim<G> {
    /// Puts an obstacle, a volume, a link, a door or more scenery into the level. Rays meet it from the
    /// next step, and the navmeshes are rebuilt within [their budget](crate::Settings::tile_budget).
    ///
    /// # Errors
    /// If its shape is not valid, or the meshes are ready-made and so cannot be cut, or a door
    /// has a time out of range, or a montage or key that the definitions lack.
    pub fn add_fixture(&mut self, fixture: Fixture) -> Result<FixtureId, SimError> {
        self.check_fixture(&fixture)?;
        Ok(self.stores.terrain.add(fixture)?)
    }

    /// As [`add_fixture`](Self::add_fixture), for a fixture that stands for an object of the
    /// engine's. After a restore, [`FixtureId::is_proxy`] tells a plugin which fixtures it must
    /// match with objects or remove.
    ///
    /// # Errors
    /// As [`add_fixture`](Self::add_fixture).
    pub fn add_proxy(&mut self, fixture: Fixture) -> Result<FixtureId, SimError> {
        self.check_fixture(&fixture)?;
        Ok(self.stores.terrain.add_proxy(fixture)?)
    }

    fn check_fixture(&self, fixture: &Fixture) -> Result<(), SimError> {
        match fixture {
            Fixture::Door(door) => Ok(self.definitions.check_door(door)?),
            _ => Ok(()),
        }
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

    /// Opens, shuts or locks a door, which rebuilds nothing. Returns false if a body is in the
    /// doorway: the door then stays open until it is clear, and takes this state by itself.
    ///
    /// # Errors
    /// If the fixture is gone or is no door.
    pub fn set_door(&mut self, id: FixtureId, state: DoorState) -> Result<bool, SimError> {
        Ok(self.stores.doors(&self.definitions).set(id, state)?)
    }

    /// Rebuilds every changed tile now, outside the budget, as when a level is being set up.
    /// If a tree takes cover, that is brought up to date too.
    pub fn finish_changes(&mut self) {
        self.stores.terrain.finish_changes();
        self.find_cover(self.stores.terrain.meshes());
    }

    /// Adds a piece to a level that began as [`Ground::empty`], in place of any with the same
    /// `key`. Rays meet it from the next step, and the tiles whose triangles changed are baked
    /// within [their budget](crate::Settings::tile_budget).
    ///
    /// A save holds no pieces. It restores on the same ones, whatever their keys and history. If
    /// one stands elsewhere, or tiles were waiting, routes are planned again.
    ///
    /// # Errors
    /// If a triangle is not finite or lies over a loaded chunk, or the level was baked whole.
    pub fn set_piece(&mut self, key: u64, piece: Piece) -> Result<(), SimError> {
        Ok(self.stores.terrain.set_piece(key, piece)?)
    }

    /// Takes a piece out of the level, and says whether it was there.
    pub fn remove_piece(&mut self, key: u64) -> bool {
        self.stores.terrain.remove_piece(key)
    }

    /// The piece with this key.
    pub fn piece(&self, key: u64) -> Option<&Piece> {
        self.stores.terrain.piece(key)
    }

    /// The pieces of the level, in order of key.
    pub fn pieces(&self) -> impl Iterator<Item = (u64, &Piece)> {
        self.stores.terrain.pieces()
    }

    /// Whether the navmeshes show every piece as it now is.
    pub fn are_pieces_baked(&self) -> bool {
        let mut meshes = self.stores.terrain.meshes().iter();
        meshes.all(|mesh| mesh.pending_piece_tiles() == 0)
    }

    /// Checks that the pieces, once they are baked, leave room to stand.
    ///
    /// # Errors
    /// The one that [`Ground::bake`] gives for such a level, which says what to change.
    pub fn check_pieces(&self) -> Result<(), SimError> {
        Ok(self.definitions.check_pieces(&self.stores.terrain)?)
    }

    /// Adds a chunk of a large world, which joins its neighbours at once.
    ///
    /// # Errors
    /// If it was baked with other settings, or overlaps a loaded chunk.
    pub fn load_chunk(&mut self, chunk: &Ground) -> Result<ChunkId, SimError> {
        let id = self.stores.terrain.load(chunk)?;
        if self.definitions.behaviors.takes_cover.contains(&true) {
            self.stores.terrain.refresh_colliders();
            self.find_cover(chunk.meshes());
        }
        Ok(id)
    }

    /// Removes a chunk, and says whether it was loaded. Whoever stands on it waits for its return,
    /// with the [status](crate::ActorView::status) `GroundUnloaded`.
    pub fn unload_chunk(&mut self, id: ChunkId) -> bool {
        self.stores.terrain.unload(id)
    }
}
