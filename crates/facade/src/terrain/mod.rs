//! The level as it stands: its navmeshes, its colliders, and the pieces, chunks and fixtures
//! in it.

mod definitions;
mod door;
mod error;
mod exact;
mod filter;
mod fixture;
mod geometry;
mod ground;
mod piece;
pub(crate) mod platforms;
pub(crate) mod saved;
mod sizes;

pub(crate) use self::definitions::{TerrainDefs, TerrainDraft};
pub(crate) use self::door::Doorway;
pub use self::door::{Door, Opening};
pub use self::error::TerrainError;
pub(crate) use self::exact::SavedTerrain;
pub use self::filter::{FilterDef, FilterId};
pub use self::fixture::Fixture;
pub(crate) use self::fixture::PlacedFixture;
pub use self::geometry::{Channels, Geometry, Probe, Scenery, Solid, Surface};
pub(crate) use self::geometry::{Collider, Colliders, Prism};
pub use self::ground::Ground;
pub use self::piece::Piece;
pub use self::platforms::Platform;
pub(crate) use self::sizes::{
    DEFAULT_MESH, agent_of, are_near_in_size, meshes_for, name_meshes, nearest_mesh,
};

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::fixture::Handle;
use self::piece::Placed;
use self::platforms::Platforms;
pub use crate::base::FixtureId;
use crate::base::SlotId;
use crate::base::Slots;
use crate::navmesh::{self, DoorState, NavMesh, Shape};

/// More changes of fixtures than this at once are quicker, and give a better tree, by a rebuild.
const MOST_EDITS: usize = 1000;

/// A loaded chunk. It is a hash of the chunk's ground, so it is the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkId(u64);

impl ChunkId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

#[derive(Clone, Debug)]
struct Chunk {
    ground: Ground,
    /// What each mesh knows it by, unless it has no ground for that size of body.
    handles: Vec<Option<navmesh::ChunkId>>,
}

/// All but the meshes is shared between clones until it changes, which keeps rollback cheap.
#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    meshes: Vec<NavMesh>,
    base: Arc<Ground>,
    /// They count as part of `base`, and towards its digest.
    pieces: Arc<BTreeMap<u64, Arc<Placed>>>,
    chunks: Arc<Vec<Chunk>>,
    fixtures: Arc<Slots<FixtureId, PlacedFixture>>,
    /// Those of the fixtures that are doors, which are looked at in every step.
    doors: Arc<BTreeMap<FixtureId, Doorway>>,
    platforms: Platforms,
    colliders: Arc<Colliders>,
    /// Grows whenever the colliders change. It is not saved.
    collider_revision: u64,
    /// Many changes in one tick share one rebuild of the colliders' tree.
    colliders_are_stale: bool,
    /// The fixtures whose colliders have changed since the last refresh. They need no rebuild.
    changed_fixtures: Vec<FixtureId>,
}

impl Terrain {
    pub fn new(base: &Ground) -> Self {
        let mut terrain = Self {
            meshes: base.meshes.clone(),
            base: Arc::new(base.clone()),
            pieces: Arc::default(),
            chunks: Arc::default(),
            fixtures: Arc::default(),
            doors: Arc::default(),
            platforms: Platforms::default(),
            colliders: Arc::default(),
            collider_revision: 0,
            colliders_are_stale: true,
            changed_fixtures: Vec::new(),
        };
        terrain.finish_changes();
        terrain
    }

    pub fn meshes(&self) -> &[NavMesh] {
        &self.meshes
    }

    pub fn colliders(&self) -> &Colliders {
        &self.colliders
    }

    pub fn collider_revision(&self) -> u64 {
        self.collider_revision
    }

    pub fn fixtures(&self) -> impl Iterator<Item = (FixtureId, &Fixture)> {
        self.fixtures
            .iter()
            .map(|(id, placed)| (id, &placed.fixture))
    }

    pub fn link_fixture(&self, mesh: usize, link: navmesh::LinkId) -> Option<FixtureId> {
        let is_it = |placed: &PlacedFixture| matches!(placed.handles.get(mesh), Some(Handle::Link(id)) if *id == link);
        self.fixtures
            .iter()
            .find_map(|(id, placed)| is_it(placed).then_some(id))
    }

    fn grounds(&self) -> impl Iterator<Item = &Ground> {
        std::iter::once(&*self.base).chain(self.chunks.iter().map(|chunk| &chunk.ground))
    }

    pub fn scenery(&self) -> impl Iterator<Item = &Scenery> {
        let pieces = self.pieces.values().map(|placed| &placed.scenery);
        pieces.chain(self.grounds().map(Ground::scenery))
    }

    /// Rebuilds up to `tiles` tiles of each mesh.
    pub fn update(&mut self, tiles: usize) {
        for mesh in &mut self.meshes {
            mesh.update(tiles);
        }
        self.refresh_colliders();
        self.connect_platforms();
    }

    pub fn finish_changes(&mut self) {
        if !self.platforms.nav.is_empty() {
            // Their stops look for ground that is up to date, and then cut it.
            self.meshes.iter_mut().for_each(NavMesh::finish_changes);
            self.refresh_colliders();
            self.connect_platforms();
        }
        for mesh in &mut self.meshes {
            mesh.finish_changes();
            mesh.prepare();
        }
        self.refresh_colliders();
    }

    pub fn refresh_colliders(&mut self) {
        let changed = std::mem::take(&mut self.changed_fixtures);
        self.collider_revision += u64::from(self.colliders_are_stale || !changed.is_empty());
        // The fixtures' colliders come after those of the ground, the chunks and the pieces.
        let first = self.grounds().count() + self.pieces.len();
        if std::mem::take(&mut self.colliders_are_stale) || changed.len() > MOST_EDITS {
            let fixed = self.grounds().map(|ground| ground.collider.clone());
            let pieces = self.pieces.values().map(|placed| placed.collider.clone());
            let placed = self
                .fixtures
                .iter()
                .filter_map(|(id, placed)| Some((first + id.slot(), placed.collider.clone()?)));
            self.colliders = Arc::new(Colliders::new(
                fixed.chain(pieces).enumerate().chain(placed),
            ));
            return self.place_platform_colliders();
        }
        // In order, so that a fixture that took over a slot comes after the one that left it.
        for id in changed {
            let collider = self
                .fixtures
                .get(id)
                .and_then(|placed| placed.collider.clone());
            Arc::make_mut(&mut self.colliders).set(first + id.slot(), collider);
        }
    }

    pub fn add(&mut self, fixture: Fixture) -> Result<FixtureId, TerrainError> {
        let placed = PlacedFixture::new(fixture, &mut self.meshes)?;
        let id = Arc::make_mut(&mut self.fixtures).insert(placed);
        self.note_change(id);
        Ok(id)
    }

    pub fn add_proxy(&mut self, fixture: Fixture) -> Result<FixtureId, TerrainError> {
        let id = self.add(fixture)?;
        let fixtures = Arc::make_mut(&mut self.fixtures);
        if let Some(placed) = fixtures.take(id) {
            fixtures.set(id.marked(), placed);
        }
        self.note_change(id);
        self.note_change(id.marked());
        Ok(id.marked())
    }

    pub fn remove(&mut self, id: FixtureId) -> Option<Fixture> {
        let placed = Arc::make_mut(&mut self.fixtures).remove(id)?;
        for (handle, mesh) in placed.handles.iter().zip(&mut self.meshes) {
            handle.remove_from(mesh);
        }
        self.note_change(id);
        Some(placed.fixture)
    }

    /// After a fixture has come or gone.
    fn note_change(&mut self, id: FixtureId) {
        self.changed_fixtures.push(id);
        if let Some(doorway) = self.door(id).map(Doorway::of) {
            Arc::make_mut(&mut self.doors).insert(id, doorway);
        } else if self.doors.contains_key(&id) {
            Arc::make_mut(&mut self.doors).remove(&id);
        }
    }

    /// After all the fixtures have been replaced.
    fn find_doors(&mut self) {
        let ids = self.fixtures.iter().map(|(id, _)| id);
        self.doors = Arc::new(
            ids.filter_map(|id| Some((id, Doorway::of(self.door(id)?))))
                .collect(),
        );
    }

    pub fn door(&self, id: FixtureId) -> Option<&Door> {
        match &self.fixtures.get(id)?.fixture {
            Fixture::Door(door) => Some(door),
            _ => None,
        }
    }

    pub fn doors(&self) -> impl Iterator<Item = (FixtureId, &Door)> {
        (self.doors.keys()).filter_map(|&id| Some((id, self.door(id)?)))
    }

    pub fn doorways(&self) -> impl Iterator<Item = (FixtureId, &Door, &Doorway)> {
        (self.doors.iter()).filter_map(|(&id, doorway)| Some((id, self.door(id)?, doorway)))
    }

    pub fn doorway(&self, id: FixtureId) -> Option<(&Door, &Doorway)> {
        self.door(id).zip(self.doors.get(&id))
    }

    /// Changes a door for paths and rays at once, whoever is in it. Other fixtures are left alone.
    pub fn set_door_state(&mut self, id: FixtureId, state: DoorState) {
        let Some(placed) = Arc::make_mut(&mut self.fixtures).get_mut(id) else {
            return;
        };
        if let Fixture::Door(door) = &mut placed.fixture {
            door.state = state;
        }
        for (handle, mesh) in placed.handles.iter().zip(&mut self.meshes) {
            if let Handle::Door(door) = *handle {
                // A handle is never stale.
                _ = mesh.set_door_state(door, state);
            }
        }
        placed.collider = placed.fixture.to_collider();
        self.changed_fixtures.push(id);
        self.refresh_colliders();
    }

    pub fn reshape(&mut self, id: FixtureId, shape: Shape) -> Result<(), TerrainError> {
        let placed = Arc::make_mut(&mut self.fixtures).get_mut(id);
        let placed = placed.ok_or(TerrainError::NoSuchFixture)?;
        let (Fixture::Obstacle(held, _) | Fixture::Volume(held, _)) = &mut placed.fixture else {
            return Err(TerrainError::NoSuchFixture);
        };
        if *held == shape {
            return Ok(());
        }
        for (handle, mesh) in placed.handles.iter().zip(&mut self.meshes) {
            match *handle {
                Handle::Obstacle(id) => mesh.move_obstacle(id, shape.clone())?,
                Handle::Volume(id) => mesh.move_volume(id, shape.clone())?,
                Handle::Link(_) | Handle::Scenery(_) | Handle::Door(_) => {}
            }
        }
        *held = shape;
        placed.collider = placed.fixture.to_collider();
        self.changed_fixtures.push(id);
        Ok(())
    }

    pub fn set_link_enabled(&mut self, id: FixtureId, enabled: bool) -> Result<(), TerrainError> {
        let placed = Arc::make_mut(&mut self.fixtures).get_mut(id);
        let Some(PlacedFixture {
            fixture: Fixture::Link(link),
            handles,
            ..
        }) = placed
        else {
            return Err(TerrainError::NoSuchFixture);
        };
        link.enabled = enabled;
        for (handle, mesh) in handles.iter().zip(&mut self.meshes) {
            if let Handle::Link(id) = *handle {
                mesh.set_link_enabled(id, enabled);
            }
        }
        Ok(())
    }

    pub fn load(&mut self, ground: &Ground) -> Result<ChunkId, TerrainError> {
        TerrainError::unless_count(ground.meshes.len(), self.meshes.len())?;
        // On copies, so that one mesh's refusal leaves the others as they were.
        let mut meshes = self.meshes.clone();
        let pairs = meshes.iter_mut().zip(&ground.meshes);
        let handles = pairs.map(|(mesh, chunk)| {
            let has_ground = chunk.chunks().next().is_some() || chunk.polygon_count() > 0;
            has_ground.then(|| mesh.load_chunk(chunk)).transpose()
        });
        let chunk = Chunk {
            handles: handles.collect::<Result<_, _>>()?,
            ground: ground.clone(),
        };
        self.meshes = meshes;
        Arc::make_mut(&mut self.chunks).push(chunk);
        self.colliders_are_stale = true;
        Ok(ChunkId(ground.digest))
    }

    pub fn unload(&mut self, id: ChunkId) -> bool {
        let Some(index) = self
            .chunks
            .iter()
            .position(|chunk| chunk.ground.digest == id.0)
        else {
            return false;
        };
        let chunk = Arc::make_mut(&mut self.chunks).remove(index);
        for (handle, mesh) in chunk.handles.into_iter().zip(&mut self.meshes) {
            handle.map(|handle| mesh.unload_chunk(handle));
        }
        self.colliders_are_stale = true;
        true
    }
}
