//! Which ground is connected to which, without searching polygons.

use std::cell::RefCell;

use super::navmesh::NavMesh;
use super::regions::Regions;
use crate::filter::Filter;
use crate::ids::{Location, PolygonIndex, PolygonRef};

/// Ground that is connected without using links. Islands are numbered from 0, and are renumbered
/// after each change to the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("ConnectedComponent"))]
pub struct Island(pub u32);

/// The regions that a flood fill has reached, as marks and as a list.
#[derive(Default)]
struct Reached {
    marks: Vec<bool>,
    list: Vec<u32>,
}

thread_local! {
    static REACHED: RefCell<Reached> = RefCell::default();
}

impl Regions {
    #[inline]
    fn allows(&self, mesh: &NavMesh, filter: &Filter, region: u32) -> bool {
        let (area, polygon) = self.areas[region as usize];
        mesh.allows_path(filter, polygon, area)
    }

    /// Marks the regions that can be reached from one, and stops early at `goal`.
    fn flood_fill(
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
            let first = self.edges.partition_point(|edge| edge.from < region);
            for edge in self.edges[first..]
                .iter()
                .take_while(|it| it.from == region)
            {
                if !reached.marks[edge.to as usize]
                    && self.allows(mesh, filter, edge.to)
                    && edge
                        .link_end
                        .is_none_or(|end| mesh.allows_link_from(filter, end))
                {
                    reached.marks[edge.to as usize] = true;
                    reached.list.push(edge.to);
                    if goal == Some(edge.to) {
                        return;
                    }
                }
            }
        }
    }
}

impl NavMesh {
    pub(crate) fn regions(&self) -> &Regions {
        self.derived
            .regions
            .get_or_init(|| Regions::new(&self.tiles, &self.links))
    }

    /// The island that a polygon is part of, or `None` if the reference is stale.
    pub fn island(&self, polygon: PolygonRef) -> Option<Island> {
        Some(self.island_of(self.tiles.resolve(polygon)?))
    }

    pub(super) fn island_of(&self, index: PolygonIndex) -> Island {
        let regions = self.regions();
        Island(regions.islands[regions.region(&self.tiles, index) as usize])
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
    #[doc(alias("is_reachable"))]
    pub fn connected(&self, from: Location, to: Location, filter: &Filter) -> bool {
        let ends = self
            .tiles
            .resolve_location(from)
            .zip(self.tiles.resolve_location(to));
        let Some((from, to)) = ends else { return false };
        let regions = self.regions();
        let (from, to) = (
            regions.region(&self.tiles, from),
            regions.region(&self.tiles, to),
        );
        if [from, to]
            .iter()
            .any(|&end| !regions.allows(self, filter, end))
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
            regions.flood_fill(self, from, Some(to), filter, reached);
            reached.marks[to as usize]
        })
    }

    /// Calls `ask` with a predicate that says whether a polygon can be reached from `from`.
    pub(crate) fn with_reachable<T>(
        &self,
        from: PolygonIndex,
        filter: &Filter,
        ask: impl FnOnce(&dyn Fn(PolygonIndex) -> bool) -> T,
    ) -> T {
        let regions = self.regions();
        REACHED.with_borrow_mut(|reached| {
            regions.flood_fill(
                self,
                regions.region(&self.tiles, from),
                None,
                filter,
                reached,
            );
            ask(&|polygon| reached.marks[regions.region(&self.tiles, polygon) as usize])
        })
    }
}
