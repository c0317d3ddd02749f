//! Connects a tile to its neighbours, and splits each polygon's outline into walls and portals.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::topology::{HalfEdge, Topology, Twin, half_edges_of};
use crate::ids::PolygonIndex;
use crate::sort_key;
use crate::tile::Area;

/// A tile numbers its portals in three groups: its +X border, its +Z border and its interior. A
/// neighbour's references into one group then stay valid when another group changes.
pub(crate) const NODE_GROUPS: usize = 3;
const INSIDE: usize = 2;

/// A part of a polygon's outline: a wall, or a portal to one neighbour. The polygon is on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub start: Vec3,
    pub end: Vec3,
    pub beyond: PolygonIndex,
    pub area_beyond: Area,
    /// Whether it runs opposite to the same portal in the polygon that numbered it.
    pub reversed: bool,
    /// The slot of the tile that owns the portal times [`NODE_GROUPS`], plus the group.
    pub node_group: u32,
    /// The portal's number within the group.
    pub node: u32,
}

impl Edge {
    fn wall(start: Vec3, end: Vec3) -> Self {
        Self {
            start,
            end,
            beyond: PolygonIndex::NONE,
            area_beyond: Area(0),

            reversed: false,
            node_group: 0,
            node: 0,
        }
    }
}

/// A tile with its portals to the neighbouring tiles.
#[derive(Debug)]
pub(crate) struct Tile {
    pub topology: Arc<Topology>,
    edges: Vec<Edge>,
    /// Where each polygon's edges start, and where the last one's end.
    edge_starts: Vec<u32>,
    /// The height of each horizontal polygon. Most are horizontal, and this saves reading their
    /// corners.
    levels: Vec<Option<f32>>,
    pub node_counts: [u32; NODE_GROUPS],
    /// Patches that touch: one of this tile, then a slot and a patch of that tile.
    pub(super) contacts: Vec<(u32, u32, u32)>,
}

/// A tile's slot and topology.
pub(super) type TileInSlot<'a> = (u32, &'a Arc<Topology>);

impl Tile {
    pub(super) fn join(here: TileInSlot, neighbours: [Option<TileInSlot>; 4], climb: f32) -> Self {
        let (slot, topology) = here;
        let mut tile = Self {
            topology: Arc::clone(topology),
            edges: Vec::new(),
            edge_starts: Vec::with_capacity(topology.mesh.polygons.len() + 1),
            levels: Vec::with_capacity(topology.mesh.polygons.len()),
            node_counts: [0; NODE_GROUPS],
            contacts: Vec::new(),
        };
        tile.edge_starts.push(0);
        let mut crossings = Vec::new();
        for (side, neighbour) in neighbours.into_iter().enumerate() {
            if let Some(neighbour) = neighbour {
                tile.cross_border(here, neighbour, side, climb, &mut crossings);
            }
        }
        crossings.sort_by_cached_key(|&(corner, _)| u64::from(corner));
        // Each portal can split a wall in two.
        tile.edges
            .reserve_exact(topology.mesh.corners.len() + 2 * crossings.len());

        let mut nodes = vec![0; topology.mesh.corners.len()];
        for polygon in 0..topology.mesh.polygons.len() {
            for half_edge in half_edges_of(&topology.mesh, polygon) {
                if let Some(twin) = topology.twins[half_edge.corner as usize] {
                    tile.add_inner_portal(slot, half_edge, twin, &mut nodes);
                } else {
                    let from = crossings.partition_point(|(corner, _)| *corner < half_edge.corner);
                    let to = crossings.partition_point(|(corner, _)| *corner <= half_edge.corner);
                    tile.add_outer_edge(half_edge, &mut crossings[from..to]);
                }
            }
            tile.edge_starts.push(tile.edges.len() as u32);
            let (lowest, highest) = topology.mesh.height_range(polygon);
            tile.levels.push((lowest == highest).then_some(lowest));
        }
        tile.contacts.sort_unstable();
        tile.contacts.dedup();
        tile.contacts.shrink_to_fit();
        tile.edges.shrink_to_fit();
        tile
    }

    #[inline]
    pub fn edges(&self, polygon: u32) -> &[Edge] {
        let range = &self.edge_starts[polygon as usize..][..2];
        &self.edges[range[0] as usize..range[1] as usize]
    }

    #[inline]
    pub fn height_at(&self, polygon: u32, xz: Vec2) -> f32 {
        let polygon = polygon as usize;
        self.levels[polygon].unwrap_or_else(|| self.topology.mesh.height_at(polygon, xz))
    }

    pub fn polygon_count(&self) -> u32 {
        self.edge_starts.len() as u32 - 1
    }

    fn add_inner_portal(&mut self, slot: u32, half_edge: HalfEdge, twin: Twin, nodes: &mut [u32]) {
        let [start, end] = self.topology.ends_of(half_edge);

        let reversed = twin.polygon < half_edge.polygon;
        if !reversed {
            for corner in [half_edge.corner, twin.corner] {
                nodes[corner as usize] = self.node_counts[INSIDE];
            }
            self.node_counts[INSIDE] += 1;
            let [near, far] = [half_edge.polygon, twin.polygon]
                .map(|polygon| self.topology.patches[polygon as usize]);
            if near != far {
                self.contacts.push((near, slot, far));
            }
        }
        self.edges.push(Edge {
            start,
            end,
            beyond: PolygonIndex {
                slot,
                polygon: twin.polygon,
            },
            area_beyond: self.topology.mesh.polygons[twin.polygon as usize].area,
            reversed,
            node_group: slot * NODE_GROUPS as u32 + INSIDE as u32,
            node: nodes[half_edge.corner as usize],
        });
    }

    /// Adds an edge's portals to other tiles in order, with walls in the gaps.
    fn add_outer_edge(&mut self, half_edge: HalfEdge, portals: &mut [(u32, Edge)]) {
        let [start, end] = self.topology.ends_of(half_edge);
        let along = |edge: &Edge| edge.start.xz().distance_squared(start.xz());
        portals.sort_by_cached_key(|portal| sort_key::of_length(along(&portal.1)));
        let mut reached = start;
        for &(_, portal) in &*portals {
            if portal.start.xz() != reached.xz() {
                self.edges.push(Edge::wall(reached, portal.start));
            }
            self.edges.push(portal);
            reached = portal.end;
        }
        if reached.xz() != end.xz() {
            self.edges.push(Edge::wall(reached, end));
        }
    }

    /// Lists the portals to one neighbour, each with the corner at which its edge starts.
    fn cross_border(
        &mut self,
        here: TileInSlot,
        there: TileInSlot,
        side: usize,
        climb: f32,
        crossings: &mut Vec<(u32, Edge)>,
    ) {
        // Both tiles compute this from the side with the lower coordinate, so they get the same
        // bits.
        let (axis, reversed) = (side % 2, side >= 2);
        let (low, high) = if reversed {
            (there, here)
        } else {
            (here, there)
        };
        for (seam, node) in seams(low.1, high.1, axis, climb).into_iter().zip(0..) {
            let (near, far) = (usize::from(reversed), usize::from(!reversed));
            let polygon = seam.half_edges[far].polygon;

            let portal = Edge {
                start: seam.ends[near],
                end: seam.ends[far],
                beyond: PolygonIndex {
                    slot: there.0,
                    polygon,
                },
                area_beyond: there.1.mesh.polygons[polygon as usize].area,
                reversed,
                node_group: low.0 * NODE_GROUPS as u32 + axis as u32,
                node,
            };
            crossings.push((seam.half_edges[near].corner, portal));

            if !reversed {
                self.node_counts[axis] += 1;
                let patch = here.1.patches[seam.half_edges[near].polygon as usize];
                self.contacts
                    .push((patch, there.0, there.1.patches[polygon as usize]));
            }
        }
    }
}

/// The overlap of two border edges. The lower tile is the one with the lower coordinate.
struct Seam {
    half_edges: [HalfEdge; 2],
    /// In the direction of the lower tile's edge.
    ends: [Vec3; 2],
    /// The interval that it covers along the border.
    span: [f32; 2],
    step: f32,
}

fn seams(low: &Topology, high: &Topology, axis: usize, climb: f32) -> Vec<Seam> {
    let mut candidates = Vec::new();
    for &near in &low.borders[axis] {
        for &far in &high.borders[axis + 2] {
            candidates.extend(seam_between([low, high], [near, far], axis, climb));
        }
    }
    // Where two floors are both within a step, the one that is closer in height is connected.
    candidates.sort_by_cached_key(|seam| sort_key::of_length(seam.step));
    let mut seams: Vec<Seam> = Vec::with_capacity(candidates.len());
    for seam in candidates {
        let taken = seams.iter().any(|other| {
            (0..2).any(|tile| other.half_edges[tile].corner == seam.half_edges[tile].corner)
                && other.span[0] < seam.span[1]
                && seam.span[0] < other.span[1]
        });
        if !taken {
            seams.push(seam);
        }
    }
    seams
}

fn seam_between(
    topologies: [&Topology; 2],
    half_edges: [HalfEdge; 2],
    axis: usize,
    climb: f32,
) -> Option<Seam> {
    let along = if axis == 0 { 2 } else { 0 };
    let [a, b] = topologies[0].ends_of(half_edges[0]);
    let [c, d] = topologies[1].ends_of(half_edges[1]);
    let from = a[along].min(b[along]).max(c[along].min(d[along]));
    let to = a[along].max(b[along]).min(c[along].max(d[along]));
    if from >= to {
        return None;
    }
    let meet = |coordinate: f32| {
        let mut point = a;
        point[along] = coordinate;
        let [near, far] = [0, 1].map(|tile| {
            topologies[tile]
                .mesh
                .height_at(half_edges[tile].polygon as usize, point.xz())
        });
        (point.with_y(0.5 * (near + far)), (near - far).abs())
    };
    let [(first, first_step), (_, step), (last, last_step)] =
        [from, 0.5 * (from + to), to].map(meet);
    // Heights are least accurate at corners, so the ends get a looser limit. It still rejects a
    // ramp that crosses a floor.
    (step <= climb && first_step.max(last_step) <= 2.0 * climb).then_some(Seam {
        half_edges,
        ends: if a[along] < b[along] {
            [first, last]
        } else {
            [last, first]
        },
        span: [from, to],
        step,
    })
}
