//! Which ground is connected to which, without searching polygons.
//!
//! Each tile knows its patches of one area type. Those that touch make up regions, and regions
//! that touch make up islands. Only the few regions are searched when a filter or a link matters.

use std::cell::RefCell;

use petgraph::unionfind::UnionFind;

use super::ground::number_sets;
use super::{Location, NavMesh, PolygonIndex, PolygonRef};
use crate::query::Filter;
use crate::tile::Area;

/// Ground that is all connected on foot, without links. Islands are numbered from 0, and anew
/// after each change to the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Island(pub u32);

/// A way from one region into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Passage {
    from: u32,
    to: u32,
    /// The end at which a link is entered, if it is one.
    link_end: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Regions {
    /// For each slot, where its patches start in `of_patch`.
    first_patches: Vec<u32>,
    of_patch: Vec<u32>,
    areas: Vec<Area>,
    islands: Vec<u32>,
    /// Sorted.
    passages: Vec<Passage>,
}

/// The regions that a search of them has reached, as marks and as a list.
#[derive(Default)]
struct Reached {
    marks: Vec<bool>,
    list: Vec<u32>,
}

thread_local! {
    static REACHED: RefCell<Reached> = RefCell::default();
}

impl Regions {
    fn new(mesh: &NavMesh) -> Self {
        let mut first_patches = vec![0; mesh.tiles.slot_count()];
        let mut patch_areas = Vec::new();
        for (slot, tile) in mesh.tiles.iter() {
            first_patches[slot as usize] = patch_areas.len() as u32;
            patch_areas.extend_from_slice(&tile.ground.patch_areas);
        }
        let mut sets = UnionFind::new(patch_areas.len());
        let mut borders = Vec::new();
        for (slot, tile) in mesh.tiles.iter() {
            for &(near, other, far) in &tile.contacts {
                let near = first_patches[slot as usize] + near;
                let far = first_patches[other as usize] + far;
                if patch_areas[near as usize] == patch_areas[far as usize] {
                    sets.union(near, far);
                } else {
                    borders.push([near, far]);
                }
            }
        }
        let of_patch = number_sets(sets);
        let mut areas = Vec::new();
        for (&region, &area) in of_patch.iter().zip(&patch_areas) {
            if region as usize == areas.len() {
                areas.push(area);
            }
        }
        let mut sets = UnionFind::new(areas.len());
        let mut passages = Vec::new();
        for patches in borders {
            let [a, b] = patches.map(|patch| of_patch[patch as usize]);
            sets.union(a, b);
            passages.extend([(a, b), (b, a)].map(|(from, to)| Passage {
                from,
                to,
                link_end: None,
            }));
        }
        let islands = number_sets(sets);
        Self {
            first_patches,
            of_patch,
            areas,
            islands,
            passages,
        }
        .with_links(mesh)
    }

    fn with_links(mut self, mesh: &NavMesh) -> Self {
        for status in mesh.links.iter() {
            let Some(ends) = status.ends() else { continue };
            let [from, to] = ends.map(|end| self.region(mesh, end.polygon.index));
            let end = 2 * status.id.slot;
            self.passages.push(Passage {
                from,
                to,
                link_end: Some(end),
            });
            self.passages.push(Passage {
                from: to,
                to: from,
                link_end: Some(end + 1),
            });
        }
        self.passages.retain(|passage| passage.from != passage.to);
        self.passages.sort_unstable();
        self.passages.dedup();
        self
    }

    #[inline]
    fn region(&self, mesh: &NavMesh, index: PolygonIndex) -> u32 {
        let patch = mesh.tiles.tile(index.slot).ground.patches[index.polygon as usize];
        self.of_patch[(self.first_patches[index.slot as usize] + patch) as usize]
    }

    /// Marks the regions that can be reached from one, and stops early at `goal`.
    fn spread(
        &self,
        mesh: &NavMesh,
        from: u32,
        goal: Option<u32>,
        filter: &Filter,
        reached: &mut Reached,
    ) {
        for region in reached.list.drain(..) {
            reached.marks[region as usize] = false;
        }
        if reached.marks.len() < self.areas.len() {
            reached.marks.resize(self.areas.len(), false);
        }
        reached.marks[from as usize] = true;
        reached.list.push(from);
        let mut next = 0;
        while let Some(&region) = reached.list.get(next) {
            next += 1;
            let first = self
                .passages
                .partition_point(|passage| passage.from < region);
            for passage in self.passages[first..]
                .iter()
                .take_while(|it| it.from == region)
            {
                if !reached.marks[passage.to as usize]
                    && mesh.allows_area(filter, self.areas[passage.to as usize])
                    && passage
                        .link_end
                        .is_none_or(|end| mesh.allows_link_from(filter, end))
                {
                    reached.marks[passage.to as usize] = true;
                    reached.list.push(passage.to);
                    if goal == Some(passage.to) {
                        return;
                    }
                }
            }
        }
    }
}

impl NavMesh {
    pub(crate) fn regions(&self) -> &Regions {
        self.derived.regions.get_or_init(|| Regions::new(self))
    }

    /// The island that a polygon is part of, or `None` if the reference is stale.
    pub fn island(&self, polygon: PolygonRef) -> Option<Island> {
        Some(self.island_of(self.tiles.resolve(polygon)?))
    }

    pub(super) fn island_of(&self, index: PolygonIndex) -> Island {
        let regions = self.regions();
        Island(regions.islands[regions.region(self, index) as usize])
    }

    /// How many islands there are.
    pub fn island_count(&self) -> usize {
        self.regions()
            .islands
            .iter()
            .max()
            .map_or(0, |&last| last as usize + 1)
    }

    /// Whether a complete path leads from one place to another, links included. No polygons are
    /// searched. A stale location is connected to nothing.
    pub fn connected(&self, from: Location, to: Location, filter: &Filter) -> bool {
        let ends = self
            .tiles
            .resolve_location(from)
            .zip(self.tiles.resolve_location(to));
        let Some((from, to)) = ends else { return false };
        let regions = self.regions();
        let (from, to) = (regions.region(self, from), regions.region(self, to));
        if [from, to]
            .iter()
            .any(|&end| !self.allows_area(filter, regions.areas[end as usize]))
        {
            return false;
        }
        if from == to {
            return true;
        }
        let apart = regions.islands[from as usize] != regions.islands[to as usize];
        if apart && !self.links.any_attached() {
            return false;
        }
        REACHED.with_borrow_mut(|reached| {
            regions.spread(self, from, Some(to), filter, reached);
            reached.marks[to as usize]
        })
    }

    /// Lends `ask` a test of whether a polygon can be reached from `from`.
    pub(crate) fn with_reachable<T>(
        &self,
        from: PolygonIndex,
        filter: &Filter,
        ask: impl FnOnce(&dyn Fn(PolygonIndex) -> bool) -> T,
    ) -> T {
        let regions = self.regions();
        REACHED.with_borrow_mut(|reached| {
            regions.spread(self, regions.region(self, from), None, filter, reached);
            ask(&|polygon| reached.marks[regions.region(self, polygon) as usize])
        })
    }
}
