//! The store of tiles, indexed by grid coordinates and by slot.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};

use super::join::{Edge, Tile};
use super::topology::{SIDES, Topology};
use crate::collect::CollectByInserting;
use crate::ids::{Location, PolygonIndex, PolygonRef};
use crate::tile::{Area, TileMesh};

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub generation: u32,
    pub tile: Option<Arc<Tile>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    pub size: f32,
    pub climb: f32,
    pub(super) slots: Vec<Slot>,
    pub(super) free: BTreeSet<u32>,
    pub(super) grid: BTreeMap<[i32; 2], u32>,
}

impl Tiles {
    pub(super) fn new(size: f32, climb: f32) -> Self {
        Self {
            size,
            climb,
            slots: Vec::new(),
            free: BTreeSet::new(),
            grid: BTreeMap::new(),
        }
    }

    /// Puts tiles in place, or takes them out if they are empty.
    pub(super) fn replace(&mut self, meshes: Vec<Arc<TileMesh>>) {
        let meshes: BTreeMap<_, _> = meshes
            .into_iter()
            .map(|mesh| (mesh.coordinates.to_array(), mesh))
            .collect_by_inserting();
        for (&place, mesh) in &meshes {
            if let Some(index) = self.grid.remove(&place) {
                let slot = &mut self.slots[index as usize];
                *slot = Slot {
                    generation: slot.generation.wrapping_add(1),
                    tile: None,
                };
                self.free.insert(index);
            }
            if !mesh.polygons.is_empty() {
                let index = self.free.pop_first().unwrap_or_else(|| {
                    self.slots.push(Slot::default());
                    self.slots.len() as u32 - 1
                });
                self.grid.insert(place, index);
            }
        }
        self.join(meshes.into_values());
    }

    /// Stores these tiles in the slots that `grid` names, and reconnects their neighbours.
    pub(super) fn join(&mut self, meshes: impl Iterator<Item = Arc<TileMesh>>) {
        let mut topologies = BTreeMap::new();
        let mut touched = BTreeSet::new();
        for mesh in meshes {
            touched.extend(
                SIDES
                    .iter()
                    .filter_map(|&side| self.slot_at(mesh.coordinates + side)),
            );
            if let Some(slot) = self.slot_at(mesh.coordinates) {
                touched.insert(slot);
                topologies.insert(slot, Arc::new(Topology::new(mesh, self.size)));
            }
        }
        for slot in touched {
            let placed = |slot: u32| {
                (
                    slot,
                    topologies
                        .get(&slot)
                        .unwrap_or_else(|| &self.tile(slot).topology),
                )
            };
            let here = placed(slot);
            let neighbours =
                SIDES.map(|side| self.slot_at(here.1.mesh.coordinates + side).map(placed));
            let tile = Tile::join(here, neighbours, self.climb);
            self.slots[slot as usize].tile = Some(Arc::new(tile));
        }
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn slot_at(&self, coordinates: IVec2) -> Option<u32> {
        self.grid.get(&coordinates.to_array()).copied()
    }

    /// In grid order. Slot order would depend on the history of changes.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Tile)> {
        self.grid.values().map(|&slot| (slot, self.tile(slot)))
    }

    /// The coordinates of the first and last tile that a square touches.
    pub fn places_around(&self, centre: Vec2, radius: f32) -> [IVec2; 2] {
        [centre - radius, centre + radius].map(|corner| (corner / self.size).floor().as_ivec2())
    }

    /// Visits the tiles that a square touches, skipping empty columns however large it is.
    pub fn visit_around(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(u32, &Tile)) {
        let [low, high] = self.places_around(centre, radius);
        if low == high {
            return (self.slot_at(low).into_iter()).for_each(|slot| visit(slot, self.tile(slot)));
        }
        let mut from = low.to_array();
        'seek: while from <= high.to_array() {
            for (&[column, row], &slot) in self.grid.range(from..) {
                if [column, row] > high.to_array() {
                    return;
                }
                if row < low.y || row > high.y {
                    from = [
                        if row < low.y {
                            column
                        } else {
                            column.saturating_add(1)
                        },
                        low.y,
                    ];
                    continue 'seek;
                }
                visit(slot, self.tile(slot));
            }
            return;
        }
    }

    #[inline]
    pub fn tile(&self, slot: u32) -> &Tile {
        self.slots[slot as usize]
            .tile
            .as_deref()
            .expect("the grid and edges name only full slots")
    }

    #[inline]
    pub fn resolve(&self, polygon: PolygonRef) -> Option<PolygonIndex> {
        let slot = self.slots.get(polygon.index.slot as usize)?;
        let exists = polygon.index.polygon < slot.tile.as_ref()?.polygon_count();
        (exists && slot.generation == polygon.generation).then_some(polygon.index)
    }

    /// The polygon of a location that is neither stale nor at a non-finite position.
    #[inline]
    pub fn resolve_location(&self, location: Location) -> Option<PolygonIndex> {
        self.resolve(location.polygon)
            .filter(|_| location.position.is_finite())
    }

    #[inline]
    pub fn reference(&self, index: PolygonIndex) -> PolygonRef {
        PolygonRef {
            index,
            generation: self.slots[index.slot as usize].generation,
        }
    }

    #[inline]
    pub fn edges(&self, index: PolygonIndex) -> &[Edge] {
        self.tile(index.slot).edges(index.polygon)
    }

    #[inline]
    pub fn area(&self, index: PolygonIndex) -> Area {
        self.tile(index.slot).topology.mesh.polygons[index.polygon as usize].area
    }

    /// The point on the ground of a polygon.
    #[inline]
    pub fn locate(&self, index: PolygonIndex, xz: Vec2) -> Location {
        let height = self.tile(index.slot).height_at(index.polygon, xz);
        Location {
            position: Vec3::new(xz.x, height, xz.y),
            polygon: self.reference(index),
        }
    }
}
