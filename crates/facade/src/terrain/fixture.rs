//! What can be put into a level while it runs, on every mesh at once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Channels, Collider, Door, Prism, Scenery, TerrainError};
use crate::navmesh::{
    Area, DoorId, DoorState, GeometryId, Link, LinkId, NavMesh, ObstacleId, Shape, VolumeId,
};

/// A change to the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fixture {
    /// Cuts the navmeshes, and blocks these channels.
    Obstacle(Shape, Channels),
    /// Gives the ground in it another area type.
    Volume(Shape, Area),
    /// Joins two points.
    Link(Link),
    /// More triangles, such as a bridge, which can be walked on.
    Scenery(Arc<Scenery>),
    /// Blocks bodies and rays unless it is open, and is opened by those who may.
    Door(Door),
}

/// What one mesh knows a fixture by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Handle {
    Obstacle(ObstacleId),
    Volume(VolumeId),
    Link(LinkId),
    Scenery(GeometryId),
    Door(DoorId),
}

impl Fixture {
    /// Whether it is the other fixture, though a door may have been opened or shut since.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Door(door), Self::Door(other)) => {
                let state = other.state;
                Door {
                    state,
                    ..door.clone()
                } == *other
            }
            _ => self == other,
        }
    }

    /// Adds it to a mesh that is only there to check it.
    pub(crate) fn try_on(&self, mesh: &mut NavMesh) -> Result<(), TerrainError> {
        self.add_to(mesh).map(drop)
    }

    pub(super) fn add_to(&self, mesh: &mut NavMesh) -> Result<Handle, TerrainError> {
        Ok(match self {
            Self::Obstacle(shape, _) => Handle::Obstacle(mesh.add_obstacle(shape.clone())?),
            Self::Volume(shape, area) => Handle::Volume(mesh.add_volume(shape.clone(), *area)?),
            Self::Link(link) => Handle::Link(mesh.add_link(*link)?),
            Self::Scenery(scenery) => Handle::Scenery(mesh.add_geometry(&scenery.to_level())?),
            Self::Door(door) => Handle::Door(mesh.add_door(door.on_mesh())?),
        })
    }

    pub(super) fn to_collider(&self) -> Option<Arc<Collider>> {
        let solid = |shape, channels: Channels| {
            let faces = || Collider::new(Prism::of(shape).triangles().map(|it| (it, channels)));
            (!channels.is_empty()).then(faces)
        };
        Some(Arc::new(match self {
            Self::Obstacle(shape, channels) => solid(shape, *channels)?,
            Self::Door(door) if door.state != DoorState::Open => solid(&door.shape, door.blocks)?,
            Self::Scenery(scenery) => scenery.to_collider(),
            _ => return None,
        }))
    }
}

impl Handle {
    pub fn remove_from(self, mesh: &mut NavMesh) {
        match self {
            Self::Obstacle(id) => drop(mesh.remove_obstacle(id)),
            Self::Volume(id) => drop(mesh.remove_volume(id)),
            Self::Link(id) => drop(mesh.remove_link(id)),
            Self::Scenery(id) => drop(mesh.remove_geometry(id)),
            Self::Door(id) => drop(mesh.remove_door(id)),
        }
    }
}

/// A fixture that is in the level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlacedFixture {
    pub fixture: Fixture,
    /// One for each mesh.
    pub(super) handles: Vec<Handle>,
    #[serde(skip)]
    pub(super) collider: Option<Arc<Collider>>,
}

impl PlacedFixture {
    /// Adds a fixture to all meshes, or to none.
    pub(super) fn new(fixture: Fixture, meshes: &mut [NavMesh]) -> Result<Self, TerrainError> {
        let mut handles = Vec::new();
        for index in 0..meshes.len() {
            match fixture.add_to(&mut meshes[index]) {
                Ok(handle) => handles.push(handle),
                Err(error) => {
                    (handles.into_iter().zip(meshes))
                        .for_each(|(handle, mesh)| handle.remove_from(mesh));
                    return Err(error);
                }
            }
        }
        Ok(Self {
            collider: fixture.to_collider(),
            fixture,
            handles,
        })
    }
}
