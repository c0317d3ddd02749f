//! What can be put into a level while it runs, on every mesh at once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Channels, Collider, Prism, Scenery, TerrainError};
use crate::base::slot_id;
use crate::navmesh::{Area, GeometryId, Link, LinkId, NavMesh, ObstacleId, Shape, VolumeId};

slot_id! {
    /// One fixture of a [`Sim`](crate::Sim). It goes stale when the fixture is removed.
    FixtureId
}

impl FixtureId {
    /// The mark is in the id, so that every form of save keeps it.
    const PROXY: u32 = 1 << 31;

    /// Whether it came from [`Sim::add_proxy`](crate::Sim::add_proxy).
    pub fn is_proxy(self) -> bool {
        self.number & Self::PROXY != 0
    }

    /// The id that [`Sim::add_fixture`](crate::Sim::add_fixture) would have given in its place.
    pub fn unmarked(self) -> Self {
        let number = self.number & !Self::PROXY;
        Self { number, ..self }
    }

    pub(super) fn marked(self) -> Self {
        let number = self.number | Self::PROXY;
        Self { number, ..self }
    }
}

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
}

/// What one mesh knows a fixture by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Handle {
    Obstacle(ObstacleId),
    Volume(VolumeId),
    Link(LinkId),
    Scenery(GeometryId),
}

impl Fixture {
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
        })
    }

    pub(super) fn to_collider(&self) -> Option<Arc<Collider>> {
        Some(Arc::new(match self {
            Self::Obstacle(shape, channels) if !channels.is_empty() => {
                Collider::new(Prism::of(shape).triangles().map(|face| (face, *channels)))
            }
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
