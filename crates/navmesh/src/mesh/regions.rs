//! A coarse graph of the mesh, which answers whether two places are connected.
//!
//! A patch is connected ground of one area type within one tile. Patches of the same type that
//! touch form a region, and regions that touch form an island.

use petgraph::unionfind::UnionFind;

use super::link_store::{LinkEnd, Links};
use super::tiles::Tiles;
use super::topology::number_sets;
use crate::ids::PolygonIndex;
use crate::tile::Area;

/// A directed edge of the region graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegionEdge {
    pub from: u32,
    pub to: u32,
    /// The end at which a link is entered, if it is one.
    pub link_end: Option<LinkEnd>,
}

#[derive(Debug)]
pub(crate) struct Regions {
    /// For each slot, where its patches start in `of_patch`.
    first_patches: Vec<u32>,
    of_patch: Vec<u32>,
    /// For each region, its area type and one of its polygons.
    pub(super) areas: Vec<(Area, PolygonIndex)>,
    pub(super) islands: Vec<u32>,
    /// Sorted.
    pub(super) edges: Vec<RegionEdge>,
}

impl Regions {
    pub fn new(tiles: &Tiles, links: &Links) -> Self {
        let mut first_patches = vec![0; tiles.slot_count()];
        let mut patch_areas = Vec::new();
        for (slot, tile) in tiles.iter() {
            first_patches[slot as usize] = patch_areas.len() as u32;
            let patches = tile.topology.patch_areas.iter();
            patch_areas
                .extend(patches.map(|&(area, polygon)| (area, PolygonIndex { slot, polygon })));
        }
        let mut sets = UnionFind::new(patch_areas.len());
        let mut borders = Vec::new();
        for (slot, tile) in tiles.iter() {
            for &(near, other, far) in &tile.contacts {
                let near = first_patches[slot as usize] + near;
                let far = first_patches[other as usize] + far;
                let [area, beyond] = [near, far].map(|patch| patch_areas[patch as usize].0);
                // In another tile, the same type of doorway may belong to another door.
                if area == beyond && !area.is_doorway() {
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
        let mut edges = Vec::new();
        for patches in borders {
            let [a, b] = patches.map(|patch| of_patch[patch as usize]);
            sets.union(a, b);
            edges.extend([(a, b), (b, a)].map(|(from, to)| RegionEdge {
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
            edges,
        }
        .with_links(tiles, links)
    }

    fn with_links(mut self, tiles: &Tiles, links: &Links) -> Self {
        for end in links.all_ends() {
            let [from, to] =
                [end, end.opposite()].map(|it| self.region(tiles, links.polygon_at(it)));
            self.edges.push(RegionEdge {
                from,
                to,
                link_end: Some(end),
            });
        }
        self.edges.retain(|edge| edge.from != edge.to);
        self.edges.sort_unstable();
        self.edges.dedup();
        self
    }

    #[inline]
    pub fn region(&self, tiles: &Tiles, index: PolygonIndex) -> u32 {
        let patch = tiles.tile(index.slot).topology.patches[index.polygon as usize];
        self.of_patch[(self.first_patches[index.slot as usize] + patch) as usize]
    }
}
