//! A simulation's level and navmeshes as terrain.

use skirmish::navmesh::{NavMesh, Shape};
use skirmish::{Fixture, Scenery, World};

use crate::{Terrain, Walkable};

/// What differs whenever the terrain does, and is cheap to compare in every frame.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stamp {
    revisions: Vec<u64>,
    faces: Vec<usize>,
    obstacles: Vec<Shape>,
}

impl Stamp {
    pub fn of(world: World<'_>) -> Self {
        Self {
            revisions: world.meshes().iter().map(NavMesh::revision).collect(),
            faces: scenery(world).map(|part| part.faces().len()).collect(),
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

fn obstacles(world: World<'_>) -> impl Iterator<Item = &Shape> {
    world.fixtures().filter_map(|(_, fixture)| match fixture {
        Fixture::Obstacle(shape, _) => Some(shape),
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
        Self {
            triangles: faces.map(|(corners, _)| *corners).collect(),
            meshes: meshes.collect(),
            obstacles: obstacles(world).map(Into::into).collect(),
            area_names: catalog
                .areas()
                .map(|(name, area)| (area.0, name.to_owned()))
                .collect(),
        }
    }
}
