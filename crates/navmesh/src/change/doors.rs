//! Adding, removing, opening and shutting doors.

use super::items::DoorId;
use crate::mesh::NavMesh;
use crate::tile_cache::{ChangeError, Door, DoorState, Request};

impl NavMesh {
    /// Adds a door. It shows once [`Self::update`] has rebuilt its tiles.
    ///
    /// The ground within the agent's radius of it takes an area type for which
    /// [`is_doorway`](crate::Area::is_doorway) holds. No generated link passes through it.
    ///
    /// # Errors
    /// If the shape is not valid, or the mesh is ready-made.
    pub fn add_door(&mut self, door: Door) -> Result<DoorId, ChangeError> {
        let id = self.tile_cache_mut()?.set_edit(None, Request::Door(door))?;
        self.invalidate_derived();
        Ok(DoorId(id))
    }

    /// Opens, shuts or locks a door, at once and without rebuilding anything.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_door_state(&mut self, id: DoorId, state: DoorState) -> Result<(), ChangeError> {
        let mut door = self.door(id).ok_or(ChangeError::Stale)?.clone();
        if std::mem::replace(&mut door.state, state) != state {
            self.tile_cache_mut()?
                .replace_in_place(id.0, Request::Door(door))?;
            self.bump_revision();
        }
        Ok(())
    }

    /// Removes a door and returns it, unless the id is stale.
    pub fn remove_door(&mut self, id: DoorId) -> Option<Door> {
        let door = self.door(id)?.clone();
        self.tile_cache_mut().ok()?.remove_edit(id.0);
        self.invalidate_derived();
        Some(door)
    }

    /// A door, unless the id is stale.
    pub fn door(&self, id: DoorId) -> Option<&Door> {
        match self.request(id.0)? {
            Request::Door(door) => Some(door),
            _ => None,
        }
    }

    /// The doors, oldest first.
    pub fn doors(&self) -> impl Iterator<Item = (DoorId, &Door)> {
        self.requests()
            .filter_map(|(id, _)| Some((DoorId(id), self.door(DoorId(id))?)))
    }
}
