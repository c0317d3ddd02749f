//! Joins a tile to its neighbours: every stretch of outline becomes a wall or a portal.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::PolygonIndex;
use super::ground::{Ground, Rim, rims_of};

use crate::tile::Area;

/// A tile numbers the portals of its +X border, its +Z border and its inside apart, so that
/// a neighbour's references into one group survive a change to another.
pub(crate) const NODE_GROUPS: usize = 3;
const INSIDE: usize = 2;

/// A stretch of a polygon's outline with one thing beyond it. The polygon is on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub start: Vec3,
    pub end: Vec3,
    pub beyond: PolygonIndex,
    pub area_beyond: Area,
    /// Whether it runs against the direction that the portal's owner has for it.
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

/// A tile that knows its neighbours.
#[derive(Debug)]
pub(crate) struct Tile {
    pub ground: Arc<Ground>,
    edges: Vec<Edge>,
    /// Where each polygon's edges start, and where the last one's end.
    edge_starts: Vec<u32>,
    /// The height of each polygon that is level, as most are. It saves reading their corners.
    levels: Vec<Option<f32>>,
    pub node_counts: [u32; NODE_GROUPS],
    /// Patches that touch: one of this tile, then a slot and a patch of that tile.
    pub(super) contacts: Vec<(u32, u32, u32)>,
}

/// A tile's slot and ground.
pub(super) type Placed<'a> = (u32, &'a Arc<Ground>);

impl Tile {
    pub(super) fn join(here: Placed, neighbours: [Option<Placed>; 4], climb: f32) -> Self {
        let (slot, ground) = here;
        let mut tile = Self {
            ground: Arc::clone(ground),
            edges: Vec::with_capacity(ground.mesh.corners.len()),
            edge_starts: vec![0],
            levels: Vec::with_capacity(ground.mesh.polygons.len()),
            node_counts: [0; NODE_GROUPS],
            contacts: Vec::new(),
        };
        let mut crossings = Vec::new();
        for (side, neighbour) in neighbours.into_iter().enumerate() {
            if let Some(neighbour) = neighbour {
                tile.cross_border(here, neighbour, side, climb, &mut crossings);
            }
        }
        crossings.sort_by_key(|(corner, _)| *corner);

        let mut nodes = vec![0; ground.mesh.corners.len()];
        for polygon in 0..ground.mesh.polygons.len() {
            for rim in rims_of(&ground.mesh, polygon) {
                if let Some(twin) = ground.twins[rim.corner as usize] {
                    tile.add_inner_portal(slot, rim, twin, &mut nodes);
                } else {
                    let from = crossings.partition_point(|(corner, _)| *corner < rim.corner);
                    let to = crossings.partition_point(|(corner, _)| *corner <= rim.corner);
                    tile.add_outer_edge(rim, &mut crossings[from..to]);
                }
            }
            tile.edge_starts.push(tile.edges.len() as u32);
            let (lowest, highest) = ground.mesh.height_range(polygon);
            tile.levels.push((lowest == highest).then_some(lowest));
        }
        tile.contacts.sort_unstable();
        tile.contacts.dedup();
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
        self.levels[polygon].unwrap_or_else(|| self.ground.mesh.height_at(polygon, xz))
    }

    pub fn polygon_count(&self) -> u32 {
        self.edge_starts.len() as u32 - 1
    }

    fn add_inner_portal(&mut self, slot: u32, rim: Rim, twin: Rim, nodes: &mut [u32]) {
        let [start, end] = self.ground.ends_of(rim);

        let reversed = twin.polygon < rim.polygon;
        if !reversed {
            for corner in [rim.corner, twin.corner] {
                nodes[corner as usize] = self.node_counts[INSIDE];
            }
            self.node_counts[INSIDE] += 1;
            let [near, far] = [rim, twin].map(|rim| self.ground.patches[rim.polygon as usize]);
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
            area_beyond: self.ground.mesh.polygons[twin.polygon as usize].area,
            reversed,
            node_group: slot * NODE_GROUPS as u32 + INSIDE as u32,
            node: nodes[rim.corner as usize],
        });
    }

    /// Adds an edge's portals to other tiles in order, with walls in the gaps.
    fn add_outer_edge(&mut self, rim: Rim, portals: &mut [(u32, Edge)]) {
        let [start, end] = self.ground.ends_of(rim);
        let along = |edge: &Edge| edge.start.xz().distance_squared(start.xz());
        portals.sort_by(|a, b| along(&a.1).total_cmp(&along(&b.1)));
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
        here: Placed,
        there: Placed,
        side: usize,
        climb: f32,
        crossings: &mut Vec<(u32, Edge)>,
    ) {
        // Both tiles work from the lower one's point of view, so that they agree to the bit.
        let (axis, reversed) = (side % 2, side >= 2);
        let (low, high) = if reversed {
            (there, here)
        } else {
            (here, there)
        };
        for (seam, node) in seams(low.1, high.1, axis, climb).into_iter().zip(0..) {
            let (near, far) = (usize::from(reversed), usize::from(!reversed));
            let polygon = seam.rims[far].polygon;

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
            crossings.push((seam.rims[near].corner, portal));

            if !reversed {
                self.node_counts[axis] += 1;
                let patch = here.1.patches[seam.rims[near].polygon as usize];
                self.contacts
                    .push((patch, there.0, there.1.patches[polygon as usize]));
            }
        }
    }
}

/// Where an edge of the lower tile meets one of the higher.
struct Seam {
    rims: [Rim; 2],
    /// In the direction of the lower tile's edge.
    ends: [Vec3; 2],
    /// The stretch of the border that it covers, rising.
    span: [f32; 2],
    step: f32,
}

fn seams(low: &Ground, high: &Ground, axis: usize, climb: f32) -> Vec<Seam> {
    let mut candidates = Vec::new();
    for &near in &low.borders[axis] {
        for &far in &high.borders[axis + 2] {
            candidates.extend(seam_between([low, high], [near, far], axis, climb));
        }
    }
    // Where two floors are both within a step, the closer one has the stretch.
    candidates.sort_by(|a, b| a.step.total_cmp(&b.step));
    let mut seams: Vec<Seam> = Vec::with_capacity(candidates.len());
    for seam in candidates {
        let taken = seams.iter().any(|other| {
            (0..2).any(|tile| other.rims[tile].corner == seam.rims[tile].corner)
                && other.span[0] < seam.span[1]
                && seam.span[0] < other.span[1]
        });
        if !taken {
            seams.push(seam);
        }
    }
    seams
}

fn seam_between(grounds: [&Ground; 2], rims: [Rim; 2], axis: usize, climb: f32) -> Option<Seam> {
    let along = if axis == 0 { 2 } else { 0 };
    let [a, b] = grounds[0].ends_of(rims[0]);
    let [c, d] = grounds[1].ends_of(rims[1]);
    let from = a[along].min(b[along]).max(c[along].min(d[along]));
    let to = a[along].max(b[along]).min(c[along].max(d[along]));
    if from >= to {
        return None;
    }
    let meet = |coordinate: f32| {
        let mut point = a;
        point[along] = coordinate;
        let [near, far] = [0, 1].map(|tile| {
            grounds[tile]
                .mesh
                .height_at(rims[tile].polygon as usize, point.xz())
        });
        (point.with_y(0.5 * (near + far)), (near - far).abs())
    };
    let [(first, first_step), (_, step), (last, last_step)] =
        [from, 0.5 * (from + to), to].map(meet);
    // Heights are least sure at corners, so the ends only rule out a ramp that crosses a floor.
    (step <= climb && first_step.max(last_step) <= 2.0 * climb).then_some(Seam {
        rims,
        ends: if a[along] < b[along] {
            [first, last]
        } else {
            [last, first]
        },
        span: [from, to],
        step,
    })
}
