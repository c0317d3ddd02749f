//! What a snapshot keeps of the terrain: every change, and none of the baked ground.

use std::convert::Infallible;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::platforms::ExactPlatforms;
use super::{Fixture, FixtureId, PlacedFixture, Terrain, TerrainError};
use crate::base::Slots;
use crate::navmesh::{NavMesh, NavMeshState};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedTerrain {
    base: u64,
    chunks: Vec<u64>,
    meshes: Vec<NavMeshState>,
    fixtures: Arc<Slots<FixtureId, PlacedFixture>>,
    platforms: ExactPlatforms,
}

impl Terrain {
    pub fn save(&self) -> SavedTerrain {
        SavedTerrain {
            base: self.base.digest,
            chunks: self
                .chunks
                .iter()
                .map(|chunk| chunk.ground.digest)
                .collect(),
            meshes: self.meshes.iter().map(NavMesh::save_state).collect(),
            fixtures: self.fixtures.clone(),
            platforms: self.platforms.save(),
        }
    }

    /// This terrain as it was when `saved`, or why that takes other ground.
    pub fn restored(&self, saved: &SavedTerrain) -> Result<Self, String> {
        if saved.base != self.base.digest || saved.meshes.len() != self.meshes.len() {
            return Err("it was saved on another level, or one baked with other settings".into());
        }
        let chunks = saved.chunks.iter().map(|digest| {
            let loaded = self
                .chunks
                .iter()
                .find(|chunk| chunk.ground.digest == *digest);
            loaded
                .cloned()
                .ok_or("a chunk that it was saved with is not loaded")
        });
        let mut terrain = Self {
            chunks: Arc::new(chunks.collect::<Result<_, _>>()?),
            fixtures: saved.fixtures.clone(),
            colliders_are_stale: true,
            ..self.clone()
        };
        for (mesh, state) in terrain.meshes.iter_mut().zip(&saved.meshes) {
            mesh.restore_state(state)
                .map_err(|error| error.to_string())?;
        }
        for (_, placed) in Arc::make_mut(&mut terrain.fixtures).iter_mut() {
            placed.collider = placed.fixture.to_collider();
        }
        terrain.find_doors();
        let platforms = self.platforms.restored(&saved.platforms, &terrain.meshes);
        terrain.platforms = platforms.map_err(|error| error.to_string())?;
        terrain.refresh_colliders();
        Ok(terrain)
    }

    /// Whether the level is made of the pieces that it was `saved` with, wherever they now stand.
    pub fn has_pieces_of(&self, saved: &SavedTerrain) -> bool {
        !self.pieces.is_empty() && saved.base == self.base.digest
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    pub fn save_fixtures(&self) -> Slots<FixtureId, Fixture> {
        self.fixtures.map(|placed| placed.fixture.clone())
    }

    /// This ground with the `saved` fixtures in place of its own, and why any were left out.
    pub fn with_fixtures(&self, saved: &Slots<FixtureId, Fixture>) -> (Self, Vec<TerrainError>) {
        let mut terrain = self.clone();
        for (id, _) in self.fixtures.iter() {
            terrain.remove(id);
        }
        let mut refused = Vec::new();
        let Ok(fixtures) = saved.try_filter_map(|_, fixture| {
            let placed = PlacedFixture::new(fixture.clone(), &mut terrain.meshes);
            Ok::<_, Infallible>(placed.map_err(|error| refused.push(error)).ok())
        });
        terrain.fixtures = Arc::new(fixtures);
        terrain.find_doors();
        terrain.colliders_are_stale = true;
        terrain.finish_changes();
        (terrain, refused)
    }
}
