//! Bakes the meshes that a catalog names.

use glam::Vec3;

use super::Catalog;
use crate::navmesh::{BakeError, BakeProgress, BakeSettings, NavMesh};
use crate::terrain::{Ground, Scenery, TerrainError};

impl Ground {
    /// Bakes a whole level.
    ///
    /// # Errors
    /// If a triangle is not finite, the level is too large, or a mesh comes out empty.
    pub fn bake(catalog: &Catalog, scenery: impl Into<Scenery>) -> Result<Self, TerrainError> {
        Self::bake_with(catalog, scenery, None, |_| {})
    }

    /// Bakes the part of a level between two corners, if given, and tells of each tile's
    /// `progress`. Chunks that are to be [streamed](crate::Sim::load_chunk) need bounds that lie
    /// on tile borders, and scenery that reaches a little past them.
    ///
    /// # Errors
    /// As [`bake`](Self::bake).
    pub fn bake_with(
        catalog: &Catalog,
        scenery: impl Into<Scenery>,
        bounds: Option<[Vec3; 2]>,
        mut progress: impl FnMut(BakeProgress) + Send,
    ) -> Result<Self, TerrainError> {
        let scenery = scenery.into();
        let level = scenery.to_level();
        Self::bake_each(catalog, scenery, |settings| {
            settings.bounds = bounds.or(settings.bounds);
            Ok(NavMesh::bake_with_progress(&level, settings, &mut progress)?.0)
        })
    }

    /// Has `bake` make each mesh from its settings, which it may change first.
    ///
    /// # Errors
    /// If a bake fails. Where the definitions name no meshes, one that comes out empty is an error
    /// only if all do, so that a body that fits nowhere spoils the level for nobody else.
    pub fn bake_each(
        catalog: &Catalog,
        scenery: impl Into<Scenery>,
        mut bake: impl FnMut(&mut BakeSettings) -> Result<NavMesh, BakeError>,
    ) -> Result<Self, TerrainError> {
        let (mut meshes, mut empty) = (Vec::new(), Vec::new());
        for (name, settings) in catalog.meshes() {
            let mut settings = *settings;
            let mesh = match bake(&mut settings) {
                Err(error @ BakeError::Empty(_)) if !catalog.terrain.names_its_meshes => {
                    empty.push(TerrainError::bake(name, error));
                    NavMesh::empty(&settings)
                }
                baked => baked,
            };
            meshes.push(mesh.map_err(|error| TerrainError::bake(name, error))?);
        }
        if empty.len() == meshes.len() {
            return Err(empty.swap_remove(0));
        }
        Self::from_meshes(catalog, meshes, scenery)
    }

    /// Ground with nothing in it, for a world that is made of streamed chunks or of
    /// [pieces](crate::Sim::set_piece).
    ///
    /// # Errors
    /// If the settings of a mesh are not valid.
    pub fn empty(catalog: &Catalog) -> Result<Self, TerrainError> {
        let meshes = catalog.meshes().map(|(name, settings)| {
            NavMesh::empty(settings).map_err(|error| TerrainError::bake(name, error))
        });
        Self::from_meshes(
            catalog,
            meshes.collect::<Result<_, _>>()?,
            Scenery::default(),
        )
    }

    /// Meshes that were baked before, in the order of [`Catalog::meshes`]. The scenery only
    /// answers rays, so it may be empty where the game's physics does that. Definitions that name
    /// no meshes take any number, and each archetype walks on the one nearest to its size.
    ///
    /// # Errors
    /// If there are more or fewer meshes than the definitions name.
    pub fn from_meshes(
        catalog: &Catalog,
        meshes: Vec<NavMesh>,
        scenery: impl Into<Scenery>,
    ) -> Result<Self, TerrainError> {
        catalog.terrain.check_mesh_count(meshes.len())?;
        Ok(Self::new(meshes, scenery.into()))
    }
}
