//! Converts a simulation's level and navmeshes to [`Terrain`](crate::Terrain).

use skirmish::navmesh::{Area, DoorState, NavMesh, Shape};
use skirmish::{Fixture, Scenery, World};

use crate::{Terrain, Walkable};

/// Changes whenever the terrain does, and is cheap to compare in every frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Revision {
    revisions: Vec<u64>,
    /// The address and the length of each part's faces. The addresses tell apart two bakes whose
    /// counts are the same.
    faces: Vec<(usize, usize)>,
    obstacles: Vec<Shape>,
}

impl Revision {
    pub fn of(world: World<'_>) -> Self {
        Self {
            revisions: world.meshes().iter().map(NavMesh::revision).collect(),
            faces: scenery(world)
                .map(|part| (part.faces().as_ptr().addr(), part.faces().len()))
                .collect(),
            obstacles: obstacles(world).cloned().collect(),
        }
    }
}

fn scenery(world: World<'_>) -> impl Iterator<Item = &Scenery> {
    let added = world.fixtures().filter_map(|(_, fixture)| match fixture {
        Fixture::Scenery(scenery) => Some(&**scenery),
        _ => None,
    });
    world.scenery().chain(added)
}

/// A door counts unless it is open.
fn obstacles(world: World<'_>) -> impl Iterator<Item = &Shape> {
    world.fixtures().filter_map(|(_, fixture)| match fixture {
        Fixture::Obstacle(shape, _) => Some(shape),
        Fixture::Door(door) if door.state != DoorState::Open => Some(&door.shape),
        _ => None,
    })
}

impl From<World<'_>> for Terrain {
    fn from(world: World<'_>) -> Self {
        let catalog = world.catalog();
        let meshes = catalog.meshes().zip(world.meshes());
        let meshes = meshes.map(|((name, _), mesh)| Walkable {
            name: name.to_owned(),
            ..mesh.into()
        });
        let faces = scenery(world).flat_map(Scenery::faces);
        let doorways = (0..=u8::MAX).map(Area).filter(|area| area.is_doorway());
        let has_doors = world.meshes().iter().any(|it| it.doors().next().is_some());
        let doorways = doorways.filter(|_| has_doors).map(|area| ("Doorway", area));
        Self {
            triangles: faces.map(|(corners, _)| *corners).collect(),
            meshes: meshes.collect(),
            obstacles: obstacles(world).map(Into::into).collect(),
            area_names: doorways
                .chain(catalog.areas())
                .map(|(name, area)| (area.0, name.to_owned()))
                .collect(),
        }
    }
}
