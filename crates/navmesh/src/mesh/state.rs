//! The part of a mesh that depends on its history rather than on its tiles.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::landmark_cache::LandmarkCache;
use super::link_store::{LinkSlot, Links};
use super::navmesh::NavMesh;
use super::tiles::{Slot, Tiles};
use crate::collect::CollectByInserting;
use crate::flags::Flags;
use crate::link::Link;
use crate::tile::TileMesh;

/// Restoring this with the same tiles gives a mesh with the same references and query results.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(crate) struct MeshState<L = Link> {
    /// For each slot, its generation and the place of its tile.
    tiles: Vec<(u32, Option<[i32; 2]>)>,
    /// For each slot, its generation and its link.
    links: Vec<(u32, Option<L>)>,
    /// The area types whose flags are not the default.
    area_flags: Vec<(u8, Flags)>,
    landmark_countdown: u32,
    revision: u64,
}

#[cfg(feature = "serde")]
impl<L: Into<Link>> MeshState<L> {
    /// The same state, from a version with another form of link.
    pub(crate) fn upgraded(self) -> MeshState {
        let links = self
            .links
            .into_iter()
            .map(|(generation, link)| (generation, link.map(Into::into)));
        MeshState {
            tiles: self.tiles,
            links: links.collect(),
            area_flags: self.area_flags,
            landmark_countdown: self.landmark_countdown,
            revision: self.revision,
        }
    }
}

impl MeshState {
    /// Adapts the state to another bake of the level, and makes every polygon reference stale.
    /// Returns `None` if under three quarters of the tiles match, which suggests another level.
    pub(crate) fn moved_to(&self, meshes: &[Arc<TileMesh>]) -> Option<Self> {
        let filled = meshes.iter().filter(|mesh| !mesh.polygons.is_empty());
        let mut unplaced: BTreeSet<_> = filled
            .map(|mesh| mesh.coordinates.to_array())
            .collect_by_inserting();
        let now = unplaced.len();
        let before = self.tiles.iter().filter(|slot| slot.1.is_some()).count();
        let mut moved = self.clone();
        for (generation, place) in &mut moved.tiles {
            *generation = generation.wrapping_add(1);
            *place = place.filter(|place| unplaced.remove(place));
        }
        let kept = now - unplaced.len();
        moved
            .tiles
            .extend(unplaced.into_iter().map(|place| (0, Some(place))));
        moved.revision = self.revision.wrapping_add(1);
        (4 * kept >= 3 * now.max(before)).then_some(moved)
    }
}

impl NavMesh {
    pub(crate) fn mesh_state(&self) -> MeshState {
        let place = |slot: &Slot| Some(slot.tile.as_ref()?.topology.mesh.coordinates.to_array());
        let link = |slot: &LinkSlot| (slot.generation, slot.status.as_ref().map(|it| it.link));
        let area_flags = (0..=u8::MAX).zip(self.area_flags.iter().copied());
        MeshState {
            tiles: self
                .tiles
                .slots
                .iter()
                .map(|slot| (slot.generation, place(slot)))
                .collect(),
            links: self.links.slots.iter().map(link).collect(),
            area_flags: area_flags
                .filter(|&(_, flags)| flags != Flags::WALK)
                .collect(),
            landmark_countdown: self.landmark_countdown,
            revision: self.revision,
        }
    }

    /// Restores a saved state, given the tiles that it was saved with. An error changes nothing.
    pub(crate) fn restore_mesh_state(
        &mut self,
        state: &MeshState,
        meshes: impl IntoIterator<Item = impl Into<Arc<TileMesh>>>,
    ) -> Result<(), &'static str> {
        let meshes: BTreeMap<[i32; 2], Arc<TileMesh>> = meshes
            .into_iter()
            .map(Into::into)
            .filter(|mesh| !mesh.polygons.is_empty())
            .map(|mesh| (mesh.coordinates.to_array(), mesh))
            .collect_by_inserting();
        let mut tiles = Tiles::new(self.tiles.size, self.tiles.climb);
        for (&(generation, place), slot) in state.tiles.iter().zip(0..) {
            tiles.slots.push(Slot {
                generation,
                tile: None,
            });
            match place {
                Some(place) if tiles.grid.insert(place, slot).is_some() => {
                    return Err("it lists a tile twice");
                }
                Some(_) => {}
                None => tiles.free.extend([slot]),
            }
        }
        if !tiles.grid.keys().eq(meshes.keys()) {
            return Err("it was saved with other tiles");
        }
        tiles.join(meshes.into_values());

        let mut links = Links::default();
        for (&(generation, link), slot) in state.links.iter().zip(0..) {
            links.slots.push(LinkSlot {
                generation,
                status: None,
            });
            if let Some(link) = link {
                link.check()
                    .map_err(|_| "it has a link that is not valid")?;
                links.attach(slot, link, &tiles);
            } else {
                links.free.insert(slot);
            }
        }
        let mut area_flags = [Flags::WALK; 256];
        for &(area, flags) in &state.area_flags {
            area_flags[usize::from(area)] = flags;
        }
        if state.landmark_countdown > LandmarkCache::REFRESH_STEPS {
            return Err("its landmarks are further from ready than they can be");
        }

        self.tiles = Arc::new(tiles);
        self.links = Arc::new(links);
        self.area_flags = Arc::new(area_flags);
        self.derived = Arc::default();
        self.landmark_countdown = state.landmark_countdown;
        self.revision = state.revision;
        Ok(())
    }
}
