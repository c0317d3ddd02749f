//! The adjacency of one tile's polygons, which does not depend on the neighbouring tiles.

use std::sync::Arc;

use glam::{IVec2, Vec3};
use petgraph::unionfind::UnionFind;

use super::bounds_tree::{Bounds, BoundsTree};
use crate::tile::{Area, TileMesh};

/// The steps to a tile's neighbours. Side `s` faces side `s ^ 2` of the neighbour.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The edge of a polygon that starts at one of its corners.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfEdge {
    pub polygon: u32,
    /// An index into [`TileMesh::corners`].
    pub corner: u32,
    /// Indices into [`TileMesh::vertices`].
    pub ends: [u32; 2],
}

/// A [`HalfEdge`] without its ends, which are those of the opposite one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Twin {
    pub polygon: u32,
    pub corner: u32,
}

impl HalfEdge {
    fn as_twin(self) -> Twin {
        Twin {
            polygon: self.polygon,
            corner: self.corner,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Topology {
    pub mesh: Arc<TileMesh>,
    pub tree: BoundsTree,
    /// For each polygon, its patch: the connected ground of one area type within this tile.
    pub patches: Vec<u32>,
    /// For each patch, its area type and its first polygon.
    pub patch_areas: Vec<(Area, u32)>,
    /// For each corner's edge, the opposite half-edge in the adjacent polygon of this tile.
    pub(super) twins: Vec<Option<Twin>>,
    /// The edges that lie on each side of the tile.
    pub(super) borders: [Vec<HalfEdge>; 4],
}

impl Topology {
    pub(super) fn new(mesh: Arc<TileMesh>, tile_size: f32) -> Self {
        let mut half_edges: Vec<HalfEdge> = Vec::with_capacity(mesh.corners.len());
        for polygon in 0..mesh.polygons.len() {
            half_edges.extend(half_edges_of(&mesh, polygon));
        }
        let key = |&HalfEdge { ends: [a, b], .. }: &HalfEdge| {
            u64::from(a.min(b)) << 32 | u64::from(a.max(b))
        };
        half_edges.sort_unstable_by_key(|it| u128::from(key(it)) << 32 | u128::from(it.corner));

        let mut twins = vec![None; mesh.corners.len()];
        let mut borders: [Vec<HalfEdge>; 4] = Default::default();
        let mut sets = UnionFind::<u32>::new(mesh.polygons.len());
        let area = |half_edge: HalfEdge| mesh.polygons[half_edge.polygon as usize].area;
        for sharing in half_edges.chunk_by(|a, b| key(a) == key(b)) {
            match *sharing {
                [a, b] if a.ends != b.ends && a.polygon != b.polygon => {
                    twins[a.corner as usize] = Some(b.as_twin());
                    twins[b.corner as usize] = Some(a.as_twin());
                    if area(a) == area(b) {
                        sets.union(a.polygon, b.polygon);
                    }
                }
                [half_edge] => {
                    if let Some(side) = side_of(&mesh, half_edge, tile_size) {
                        borders[side].push(half_edge);
                    }
                }
                _ => {}
            }
        }

        borders.iter_mut().for_each(Vec::shrink_to_fit);

        let patches = number_sets(sets);
        let mut patch_areas = Vec::new();
        for ((polygon, &patch), index) in mesh.polygons.iter().zip(&patches).zip(0..) {
            if patch as usize == patch_areas.len() {
                patch_areas.push((polygon.area, index));
            }
        }
        let tree = BoundsTree::new((0..mesh.polygons.len()).map(|index| bounds_of(&mesh, index)));
        Self {
            mesh,
            tree,
            patches,
            patch_areas,
            twins,
            borders,
        }
    }

    pub(super) fn ends_of(&self, half_edge: HalfEdge) -> [Vec3; 2] {
        half_edge
            .ends
            .map(|vertex| self.mesh.vertices[vertex as usize])
    }
}

/// Labels each element with its set, counting sets from 0 in the order of their first elements.
pub(super) fn number_sets(sets: UnionFind<u32>) -> Vec<u32> {
    let mut labels = sets.into_labeling();
    let mut numbers = vec![None; labels.len()];
    let mut count = 0;
    for label in &mut labels {
        *label = *numbers[*label as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    labels
}

pub(super) fn half_edges_of(mesh: &TileMesh, polygon: usize) -> impl Iterator<Item = HalfEdge> {
    let corners = mesh.corner_indices(polygon);
    let first = mesh.polygons[polygon].first_corner;
    (0..corners.len()).map(move |index| HalfEdge {
        polygon: polygon as u32,
        corner: first + index as u32,
        ends: [corners[index], corners[(index + 1) % corners.len()]],
    })
}

fn side_of(mesh: &TileMesh, half_edge: HalfEdge, tile_size: f32) -> Option<usize> {
    let [start, end] = half_edge.ends.map(|vertex| mesh.vertices[vertex as usize]);
    let low = mesh.coordinates.as_vec2() * tile_size;
    let high = (mesh.coordinates + 1).as_vec2() * tile_size;
    [
        start.x == high.x && end.x == high.x && start.z > end.z,
        start.z == high.y && end.z == high.y && start.x < end.x,
        start.x == low.x && end.x == low.x && start.z < end.z,
        start.z == low.y && end.z == low.y && start.x > end.x,
    ]
    .iter()
    .position(|&on_side| on_side)
}

fn bounds_of(mesh: &TileMesh, polygon: usize) -> Bounds {
    let corners = mesh.corner_indices(polygon).iter();
    let mut bounds = Bounds::around(corners.map(|&corner| mesh.vertices[corner as usize]));
    (bounds.min.y, bounds.max.y) = mesh.height_range(polygon);
    bounds
}
