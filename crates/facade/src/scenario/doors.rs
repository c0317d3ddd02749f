//! A door in a scenario's `fixtures`.

use serde::Deserialize;

use crate::base::Fault;
use crate::catalog::Catalog;
use crate::navmesh::{DoorState, Shape};
use crate::terrain::{Channels, Door, Opening};

/// A door, gate or force field.
#[derive(Deserialize)]
pub(super) struct DoorDef {
    /// What it fills when it is shut.
    shape: Shape,
    /// `Open`, `Shut` or `Locked`. Default `Shut`.
    #[serde(default)]
    state: DoorState,
    /// One of a filter's `keys`, which opens it when it is locked. By default none does.
    key: Option<String>,
    /// How an actor opens it. Default `Time(0.5)`.
    #[serde(default)]
    opening: Opening,
    /// How many seconds after it was opened it goes back to how it was. By default it stays open.
    shuts_after: Option<f32>,
    /// The channels that it stops unless it is open. Default: all.
    blocks: Option<Vec<String>>,
}

impl DoorDef {
    pub fn check(
        self,
        catalog: &Catalog,
        channels: impl FnOnce(Option<Vec<String>>) -> Result<Channels, Fault>,
    ) -> Result<Door, Fault> {
        let door = Door {
            shape: self.shape,
            state: self.state,
            key: self.key,
            opening: self.opening,
            shuts_after: self.shuts_after,
            blocks: channels(self.blocks)?,
        };
        catalog.check_door(&door).map(|()| door)
    }
}
