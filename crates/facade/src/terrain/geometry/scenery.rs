//! A level's triangles, with what each is to walk on and what each blocks.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Channels, Collider, Colliders, Geometry};
use crate::import::{Mesh, Part};
use crate::navmesh::{Area, Level};

/// What a triangle is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Surface {
    /// Its type of ground, or `None` if nobody may stand on it. Default: plain ground.
    pub area: Option<Area>,
    /// The channels that it blocks. Default: all.
    pub blocks: Channels,
}

impl Surface {
    /// A surface from its two fields.
    pub fn new(area: Option<Area>, blocks: Channels) -> Self {
        Self { area, blocks }
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::new(Some(Area::default()), Channels::all())
    }
}

/// The triangles of a level, anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenery {
    faces: Vec<([Vec3; 3], Surface)>,
}

impl Scenery {
    /// An imported file, with a surface for each of its named parts.
    pub fn from_mesh(mesh: &Mesh, surface_of: impl FnMut(&Part) -> Surface) -> Self {
        let surfaces: Vec<_> = mesh.parts().iter().map(surface_of).collect();
        let surfaces = mesh
            .triangle_parts()
            .iter()
            .map(|&part| surfaces[part as usize]);
        mesh.triangle_positions().zip(surfaces).collect()
    }

    /// Each triangle with its surface.
    pub fn faces(&self) -> &[([Vec3; 3], Surface)] {
        &self.faces
    }

    /// The same triangles, for the navmesh crate.
    pub fn to_level(&self) -> Level {
        Level::from_triangles(self.faces.iter().map(|(corners, _)| *corners))
            .with_areas(|index| self.faces[index].1.area)
    }

    /// The same triangles, for rays and sweeps outside a simulation.
    pub fn to_geometry(&self) -> impl Geometry + use<> {
        Colliders::new([(0, Arc::new(self.to_collider()))])
    }

    pub(crate) fn to_collider(&self) -> Collider {
        Collider::new(
            self.faces
                .iter()
                .map(|(corners, surface)| (*corners, surface.blocks)),
        )
    }
}

impl FromIterator<([Vec3; 3], Surface)> for Scenery {
    fn from_iter<Faces: IntoIterator<Item = ([Vec3; 3], Surface)>>(faces: Faces) -> Self {
        let faces = faces.into_iter().collect();
        Self { faces }
    }
}

/// Every triangle blocks all channels, and one with a bad index is left out.
impl From<&Level> for Scenery {
    fn from(level: &Level) -> Self {
        let faces = level.triangles().iter().zip(level.areas());
        let faces = faces.filter_map(|(indices, area)| {
            let [a, b, c] = indices.map(|index| level.vertices().get(index as usize).copied());
            Some(([a?, b?, c?], Surface::new(*area, Channels::all())))
        });
        faces.collect()
    }
}

impl From<Level> for Scenery {
    fn from(level: Level) -> Self {
        Self::from(&level)
    }
}
