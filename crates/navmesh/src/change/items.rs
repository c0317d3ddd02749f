//! Adding, moving and removing obstacles, volumes and geometry.

use std::sync::Arc;

use crate::bake::{Facets, Level, Scope};
use crate::mesh::NavMesh;
use crate::tile::Area;
use crate::tile_cache::{ChangeError, Request, Shape};

macro_rules! id {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub(super) u64);

        impl $name {
            /// The id as one integer, for code that stores it without knowing its type.
            pub fn to_bits(self) -> u64 {
                self.0
            }

            /// The id that [`to_bits`](Self::to_bits) was called on.
            pub fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    };
}

id! {
    /// An obstacle of a mesh. Ids are never used again, so that of a removed one stays stale.
    ObstacleId
}
id! {
    /// A volume of a mesh. Ids are never used again, so that of a removed one stays stale.
    VolumeId
}
id! {
    /// A door of a mesh. Ids are never used again, so that of a removed one stays stale.
    DoorId
}
id! {
    /// Geometry added to a mesh. Ids are never used again, so that of a removed piece stays stale.
    GeometryId
}

impl NavMesh {
    /// Adds an obstacle, which cuts the ground within the agent's radius of it.
    ///
    /// Like every change of shape, it shows once [`Self::update`] has rebuilt its tiles.
    ///
    /// # Errors
    /// If the shape is not valid, or the mesh is ready-made.
    #[doc(alias("carve"))]
    pub fn add_obstacle(&mut self, shape: Shape) -> Result<ObstacleId, ChangeError> {
        self.tile_cache_mut()?
            .set_edit(None, Request::Obstacle(shape))
            .map(ObstacleId)
    }

    /// Gives an obstacle another place or shape. The same shape again costs nothing.
    ///
    /// # Errors
    /// If the shape is not valid, or the id is stale.
    pub fn move_obstacle(&mut self, id: ObstacleId, shape: Shape) -> Result<(), ChangeError> {
        if *self.obstacle(id).ok_or(ChangeError::Stale)? != shape {
            self.tile_cache_mut()?
                .set_edit(Some(id.0), Request::Obstacle(shape))?;
        }
        Ok(())
    }

    /// Removes an obstacle and returns its shape, unless the id is stale.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Option<Shape> {
        let shape = self.obstacle(id)?.clone();
        self.tile_cache_mut()
            .ok()?
            .remove_edit(id.0)
            .and(Some(shape))
    }

    /// An obstacle's shape, unless the id is stale.
    pub fn obstacle(&self, id: ObstacleId) -> Option<&Shape> {
        match self.request(id.0)? {
            Request::Obstacle(shape) => Some(shape),
            _ => None,
        }
    }

    /// The obstacles, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Shape)> {
        self.requests()
            .filter_map(|(id, _)| Some((ObstacleId(id), self.obstacle(ObstacleId(id))?)))
    }

    /// Adds a volume, which gives the ground in it an area type. Where volumes overlap, the
    /// highest type wins.
    ///
    /// # Errors
    /// If the shape is not valid, or the mesh is ready-made.
    #[doc(alias("NavModifierVolume", "mark_area"))]
    pub fn add_volume(&mut self, shape: Shape, area: Area) -> Result<VolumeId, ChangeError> {
        self.tile_cache_mut()?
            .set_edit(None, Request::Volume(shape, area))
            .map(VolumeId)
    }

    /// Gives a volume another place or shape. The same shape again costs nothing.
    ///
    /// # Errors
    /// If the shape is not valid, or the id is stale.
    pub fn move_volume(&mut self, id: VolumeId, shape: Shape) -> Result<(), ChangeError> {
        let (old, area) = self.volume(id).ok_or(ChangeError::Stale)?;
        if *old != shape {
            self.tile_cache_mut()?
                .set_edit(Some(id.0), Request::Volume(shape, area))?;
        }
        Ok(())
    }

    /// Removes a volume and returns its shape, unless the id is stale.
    pub fn remove_volume(&mut self, id: VolumeId) -> Option<Shape> {
        let shape = self.volume(id)?.0.clone();
        self.tile_cache_mut()
            .ok()?
            .remove_edit(id.0)
            .and(Some(shape))
    }

    /// A volume's shape and area type, unless the id is stale.
    pub fn volume(&self, id: VolumeId) -> Option<(&Shape, Area)> {
        match self.request(id.0)? {
            Request::Volume(shape, area) => Some((shape, *area)),
            _ => None,
        }
    }

    /// The volumes, oldest first.
    pub fn volumes(&self) -> impl Iterator<Item = (VolumeId, &Shape, Area)> {
        self.requests().filter_map(|(id, _)| {
            self.volume(VolumeId(id))
                .map(|(shape, area)| (VolumeId(id), shape, area))
        })
    }

    /// Adds triangles to the level, such as a bridge or a wall that can fall. Unlike an obstacle
    /// they can be walked on, and their tiles are baked anew, which costs several times as much.
    ///
    /// # Errors
    /// If the triangles are not valid, or the mesh is ready-made, or it came from a file and
    /// [`Self::attach_level`] has not given it its level.
    pub fn add_geometry(&mut self, geometry: &Level) -> Result<GeometryId, ChangeError> {
        let facets = Facets::new(geometry, Scope::Addition, &self.tile_cache()?.plan)?;
        self.tile_cache_mut()?
            .set_edit(None, Request::Geometry(facets.all))
            .map(GeometryId)
    }

    /// Removes added geometry, and says whether it was there.
    pub fn remove_geometry(&mut self, id: GeometryId) -> bool {
        matches!(self.request(id.0), Some(Request::Geometry(_)))
            && self
                .tile_cache_mut()
                .is_ok_and(|cache| cache.remove_edit(id.0).is_some())
    }

    /// Gives a mesh from a file the level that it was baked from, so that it takes added geometry.
    ///
    /// # Errors
    /// If it is another level, or the mesh is not from one bake.
    pub fn attach_level(&mut self, level: &Level) -> Result<(), ChangeError> {
        let mut chunk = self.only_chunk()?.as_ref().clone();
        let facets = Facets::new(level, Scope::Level, &chunk.plan)?;
        if chunk.level_digest != Some(facets.digest) {
            return Err(ChangeError::WrongLevel);
        }
        chunk.level = Some(Arc::new(facets));
        if let Some(loaded) = self.tile_cache_mut()?.chunks.get_mut(&chunk.id) {
            loaded.chunk = Arc::new(chunk);
        }
        Ok(())
    }

    pub(crate) fn requests(&self) -> impl Iterator<Item = (u64, &Request)> {
        self.cache
            .iter()
            .flat_map(|cache| cache.edits.by_id())
            .map(|(&id, edit)| (id, &edit.request))
    }
}
