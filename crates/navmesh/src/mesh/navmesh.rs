//! The `NavMesh` type, and the changes that every other module goes through.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::landmark_cache::LandmarkCache;
use super::link_store::Links;
use super::numbering::Numbering;
use super::regions::Regions;
use super::tiles::Tiles;
use crate::flags::Flags;
use crate::ids::PolygonIndex;
use crate::tile::{Area, TileMesh};
use crate::tile_cache::TileCache;

/// The surface that an agent's centre may stand on, as convex polygons.
///
/// Queries take `&self` and may run in parallel. A clone shares everything with the original
/// until one of them changes.
#[derive(Clone, Debug)]
pub struct NavMesh {
    pub(crate) tiles: Arc<Tiles>,
    pub(crate) links: Arc<Links>,
    pub(crate) area_flags: Arc<[Flags; 256]>,
    pub(crate) derived: Arc<Derived>,
    /// How many more calls of [`Self::refresh_landmarks`] are needed before searches use landmarks.
    pub(crate) landmark_countdown: u32,
    pub(super) revision: u64,
    /// `None` for a mesh of ready-made polygons.
    pub(crate) cache: Option<Arc<TileCache>>,
}

/// Each polygon in a doorway, with the id of its door. Where two doors meet, it has both.
pub(crate) type Doorways = BTreeSet<(PolygonIndex, u64)>;

/// Caches that depend only on the tiles, links and doorways. They are filled on first use and never saved.
#[derive(Debug, Default)]
pub(crate) struct Derived {
    pub regions: OnceLock<Regions>,
    pub numbering: OnceLock<Numbering>,
    pub doorways: OnceLock<Doorways>,
    pub landmarks: LandmarkCache,
}

impl NavMesh {
    /// Joins tiles wherever their heights at a border differ by at most `climb`.
    ///
    /// An infinite `tile_size` stands for one tile at (0, 0) that holds everything.
    pub(crate) fn from_tiles(
        tile_size: f32,
        climb: f32,
        tiles: impl IntoIterator<Item = impl Into<Arc<TileMesh>>>,
    ) -> Self {
        let mut joined = Tiles::new(tile_size, climb);
        joined.replace(tiles.into_iter().map(Into::into).collect());
        Self {
            tiles: Arc::new(joined),
            links: Arc::default(),
            area_flags: Arc::new([Flags::WALK; 256]),
            derived: Arc::default(),
            landmark_countdown: 0,
            revision: 0,
            cache: None,
        }
    }

    /// Adds or replaces tiles; one without polygons removes the tile at its coordinates.
    ///
    /// A tile equal to the one in place changes nothing, so references into it stay valid.
    /// Returns the places of the others.
    pub(crate) fn replace_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = impl Into<Arc<TileMesh>>>,
    ) -> Vec<IVec2> {
        let mut changed: Vec<Arc<TileMesh>> = tiles.into_iter().map(Into::into).collect();
        changed.retain(|tile| match self.tile_mesh(tile.coordinates) {
            Some(current) => current != tile,
            None => !tile.polygons.is_empty(),
        });
        if changed.is_empty() {
            return Vec::new();
        }
        let places: Vec<IVec2> = changed.iter().map(|tile| tile.coordinates).collect();
        Arc::make_mut(&mut self.tiles).replace(changed);
        for slot in self.links.slots_near(&places) {
            let links = Arc::make_mut(&mut self.links);
            if let Some(link) = links.detach(slot, &self.tiles) {
                links.attach(slot, link, &self.tiles);
            }
        }
        self.invalidate_derived();
        places
    }

    /// The tiles in order of column, then row.
    pub(crate) fn tile_meshes(&self) -> impl Iterator<Item = &Arc<TileMesh>> {
        self.tiles.iter().map(|(_, tile)| &tile.topology.mesh)
    }

    pub(crate) fn tile_mesh(&self, coordinates: IVec2) -> Option<&Arc<TileMesh>> {
        let slot = self.tiles.slot_at(coordinates)?;
        Some(&self.tiles.tile(slot).topology.mesh)
    }

    /// A number that grows whenever tiles, links or flags change.
    ///
    /// While it stays the same, every path stays valid and no partial path can become complete.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The flags that filters see on ground of this type: [`Flags::WALK`] unless changed.
    pub fn area_flags(&self, area: Area) -> Flags {
        self.area_flags[usize::from(area.0)]
    }

    /// Sets the flags of all ground of one type, at once and without rebuilding anything.
    pub fn set_area_flags(&mut self, area: Area, flags: Flags) {
        if self.area_flags(area) != flags {
            Arc::make_mut(&mut self.area_flags)[usize::from(area.0)] = flags;
            self.bump_revision();
        }
    }

    pub(crate) fn bump_revision(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    pub(crate) fn invalidate_derived(&mut self) {
        self.bump_revision();
        self.derived = Arc::default();
        self.landmark_countdown = LandmarkCache::REFRESH_STEPS;
    }
}
