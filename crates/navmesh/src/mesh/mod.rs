//! The mesh: tiles joined at their borders, links, and what is derived from them.

mod bounds_tree;
mod ground;
mod ids;
mod inspect;
mod islands;
mod join;
mod links;
mod prebuilt;
mod state;
mod tiles;

use std::sync::{Arc, OnceLock};

use glam::IVec2;

pub(crate) use bounds_tree::Bounds;
pub(crate) use ids::PolygonIndex;
pub use ids::{LinkId, Location, PolygonRef};
pub use inspect::{Polygon, Wall};
pub use islands::Island;
pub(crate) use islands::Regions;
pub(crate) use join::{Edge, NODE_GROUPS, Tile};
pub(crate) use links::Links;
pub use links::{Link, LinkError, LinkKind, LinkStatus};
pub use prebuilt::{Prebuilt, PrebuiltError};
pub(crate) use state::MeshState;
pub(crate) use tiles::Tiles;

use crate::change::Changes;
use crate::query::{Flags, LandmarkCache, Numbering};
use crate::tile::{Area, TileMesh};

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
    /// How many more calls of [`Self::refresh_landmarks`] it takes until searches use them.
    pub(crate) landmark_countdown: u32,
    revision: u64,
    /// `None` for a mesh of ready-made polygons.
    pub(crate) changes: Option<Arc<Changes>>,
}

/// Pure functions of the tiles and links, worked out when first needed. None needs saving.
#[derive(Debug, Default)]
pub(crate) struct Derived {
    pub regions: OnceLock<Regions>,
    pub numbering: OnceLock<Numbering>,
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
            changes: None,
        }
    }

    /// Adds or replaces tiles; one without polygons removes the tile at its coordinates.
    ///
    /// A tile equal to the one in place changes nothing, so references into it stay valid.
    pub(crate) fn replace_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = impl Into<Arc<TileMesh>>>,
    ) {
        let mut changed: Vec<Arc<TileMesh>> = tiles.into_iter().map(Into::into).collect();
        changed.retain(|tile| match self.tile_mesh(tile.coordinates) {
            Some(current) => current != tile,
            None => !tile.polygons.is_empty(),
        });
        if changed.is_empty() {
            return;
        }
        let places: Vec<IVec2> = changed.iter().map(|tile| tile.coordinates).collect();
        Arc::make_mut(&mut self.tiles).replace(changed);
        self.reattach_links(&places);
        self.note_new_shape();
    }

    /// The tiles in order of column, then row.
    pub(crate) fn tile_meshes(&self) -> impl Iterator<Item = &Arc<TileMesh>> {
        self.tiles.iter().map(|(_, tile)| &tile.ground.mesh)
    }

    pub(crate) fn tile_mesh(&self, coordinates: IVec2) -> Option<&Arc<TileMesh>> {
        let slot = self.tiles.slot_at(coordinates)?;
        Some(&self.tiles.tile(slot).ground.mesh)
    }

    /// A number that grows whenever tiles, links or flags change.
    ///
    /// While it stays the same no path can have been cut, and no partial path can complete.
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
            self.note_change();
        }
    }

    pub(crate) fn note_change(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    fn note_new_shape(&mut self) {
        self.note_change();
        self.derived = Arc::default();
        self.landmark_countdown = LandmarkCache::REFRESH_STEPS;
    }
}
