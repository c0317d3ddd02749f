//! The mesh as a graph.
//!
//! Its nodes are portals, the far ends of links, and goals. Each portal has four sample points, one
//! for each SIMD lane, and any two samples of a polygon are joined by a straight line. With one
//! sample, searches would often go the wrong way round an obstacle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use wide::f32x4;

use super::dead_ends::DeadEnds;
use crate::filter::Filter;
use crate::ids::PolygonIndex;
use crate::mesh::{Edge, LinkEnd, NavMesh, Numbering};

/// Where along a portal its samples are. Paths turn at corners, so two are close to the ends.
pub(super) const SAMPLE_FRACTIONS: f32x4 = f32x4::from_array([0.1, 0.36, 0.64, 0.9]);

/// A new cost must be lower by this factor. Otherwise rounding would reopen nodes again and again.
const MIN_IMPROVEMENT: f32x4 = f32x4::from_array([1.0 + 8.0 * f32::EPSILON; 4]);

const UNREACHED: f32x4 = f32x4::from_array([f32::INFINITY; 4]);

/// The four samples of a node, by axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Samples([f32x4; 3]);

impl Samples {
    #[inline]
    fn between([start, end]: [Vec3; 2]) -> Self {
        let span = end - start;
        Self(
            [0, 1, 2].map(|axis| {
                f32x4::splat(start[axis]) + f32x4::splat(span[axis]) * SAMPLE_FRACTIONS
            }),
        )
    }

    /// In the same order from either side.
    #[inline]
    pub fn on(edge: &Edge) -> Self {
        Self::between(ends_of(edge))
    }

    #[inline]
    pub fn sample(&self, index: usize) -> Vec3 {
        Vec3::from_array(self.0.map(|axis| axis.to_array()[index]))
    }

    #[inline]
    pub fn distances_to(&self, point: Vec3) -> f32x4 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.0[axis] - f32x4::splat(point[axis]));
        (x * x + y * y + z * z).sqrt()
    }
}

#[inline]
fn ends_of(edge: &Edge) -> [Vec3; 2] {
    if edge.reversed {
        [edge.end, edge.start]
    } else {
        [edge.start, edge.end]
    }
}

/// The least of four numbers, none of which is NaN.
///
/// Costs are sums of lengths times positive rates, so they are never NaN or -0. Only for those do
/// `fast_min` and `fast_max` differ between platforms.
#[inline]
pub(super) fn min_lane(values: f32x4) -> f32 {
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let [a, b, c, d] = values.to_array();
    lesser(lesser(a, c), lesser(b, d))
}

impl NavMesh {
    pub(super) fn numbering(&self) -> &Numbering {
        self.derived
            .numbering
            .get_or_init(|| Numbering::new(&self.tiles, &self.links))
    }
}

/// How a search came to a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Via {
    Start,
    /// Onto this edge of the polygon before.
    Portal(u32),
    /// Over a link, entered at this end.
    Link(LinkEnd),
    /// To the goal with this number.
    Goal(u32),
}

/// One route to a node. A node can have several, each the cheapest for some of its samples.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoolEntry {
    /// For each sample; infinite where an earlier entry was as cheap.
    pub costs: f32x4,
    /// The ends of a portal or of a link's far edge, or the same point twice.
    pub ends: [Vec3; 2],
    pub node: u32,
    /// The polygon to go on through.
    pub polygon: PolygonIndex,
    pub parent: u32,
    pub via: Via,
}

impl PoolEntry {
    #[inline]
    pub fn samples(&self) -> Samples {
        Samples::between(self.ends)
    }

    #[inline]
    pub fn point(&self, sample: usize) -> Vec3 {
        let [first, last] = self.ends;
        first + (last - first) * SAMPLE_FRACTIONS.to_array()[sample]
    }
}

/// The entries of a search. Each was the cheapest for some sample when it was added.
#[derive(Default)]
pub(super) struct NodePool {
    pub list: Vec<PoolEntry>,
    /// For each node, the least cost of each sample.
    best: Vec<f32x4>,
}

impl NodePool {
    /// Forgets the last search, in time that depends on that search and not on the mesh.
    fn clear(&mut self, nodes: u32) {
        for entry in self.list.drain(..) {
            self.best[entry.node as usize] = UNREACHED;
        }
        if self.best.len() < nodes as usize {
            self.best.resize(nodes as usize, UNREACHED);
        }
    }

    #[inline]
    fn offer(&mut self, entry: PoolEntry) {
        let best = &mut self.best[entry.node as usize];
        let better = (entry.costs * MIN_IMPROVEMENT).simd_lt(*best);
        if better.any() {
            *best = better.select(entry.costs, *best);
            self.list.push(PoolEntry {
                costs: better.select(entry.costs, UNREACHED),
                ..entry
            });
        }
    }

    pub fn best_at(&self, node: u32) -> f32x4 {
        self.best[node as usize]
    }

    /// Whether an entry is still the cheapest at any sample.
    #[inline]
    pub fn is_best(&self, index: u32) -> bool {
        let entry = &self.list[index as usize];
        entry.costs.simd_eq(self.best[entry.node as usize]).any()
    }
}

/// A place that a search looks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub polygon: PolygonIndex,
    pub position: Vec3,
    pub number: u32,
}

/// What a search may cross.
#[derive(Clone, Copy)]
pub(super) enum Traversal<'a> {
    /// What the filter allows, from the start outwards.
    Outward(&'a Filter),
    /// What the filter allows, for travel towards the start.
    Inward(&'a Filter),
    /// Everything, in both directions, at a cost of at most its length. No filter gives a lower
    /// cost.
    Unrestricted,
}

impl Traversal<'_> {
    /// What the traveller pays where the search goes from one polygon into another.
    #[inline]
    pub fn toll(self, mesh: &NavMesh, from: PolygonIndex, to: PolygonIndex) -> f32 {
        let area = |polygon| mesh.tiles.area(polygon);
        match self {
            Self::Outward(filter) if !filter.is_uniform() => filter.toll(area(from), area(to)),
            Self::Inward(filter) if !filter.is_uniform() => filter.toll(area(to), area(from)),
            _ => 0.0,
        }
    }

    /// The cost of a crossing of this length, where the search enters a link at `end`.
    pub fn link_cost(self, mesh: &NavMesh, end: LinkEnd, length: f32) -> f32 {
        let status = mesh.links.of(end);
        let (filter, entrance) = match self {
            Self::Outward(filter) => (filter, end),
            Self::Inward(filter) => (filter, end.opposite()),
            Self::Unrestricted => return status.cost(length).min(length),
        };
        let [from, to] = [end, end.opposite()].map(|end| mesh.links.polygon_at(end));
        status.cost(length)
            + filter.link_cost(status.kind_at(entrance.side()))
            + filter.wait_cost(status.id)
            + self.toll(mesh, from, to)
    }
}

/// Entries, cheapest first. The bits of a cost, which is never negative, sort as it does.
pub(super) type Queue = BinaryHeap<Reverse<u64>>;

/// What a flood does with an entry.
pub(super) enum Next {
    Expand,
    Skip,
    Stop,
}

#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    mesh: &'a NavMesh,
    numbering: &'a Numbering,
    traversal: Traversal<'a>,
    /// Sorted by polygon.
    goals: &'a [Goal],
    dead_ends: DeadEnds<'a>,
}

impl<'a> Graph<'a> {
    pub fn new(mesh: &'a NavMesh, traversal: Traversal<'a>, goals: &'a [Goal]) -> Self {
        Self {
            mesh,
            numbering: mesh.numbering(),
            traversal,
            goals,
            dead_ends: DeadEnds::default(),
        }
    }

    /// The same graph, less the portals of these dead ends.
    pub fn without(self, dead_ends: DeadEnds<'a>) -> Self {
        Self { dead_ends, ..self }
    }

    /// Starts a search, whose first entry has index 0.
    pub fn begin(&self, pool: &mut NodePool, polygon: PolygonIndex, position: Vec3) {
        let node = self.numbering.first_goal + self.goals.len() as u32;
        pool.clear(node + 1);
        let (costs, ends) = (f32x4::ZERO, [position; 2]);
        pool.offer(PoolEntry {
            costs,
            ends,
            node,
            polygon,
            parent: 0,
            via: Via::Start,
        });
    }

    fn filter(&self) -> Option<&'a Filter> {
        match self.traversal {
            Traversal::Outward(filter) | Traversal::Inward(filter) => Some(filter),
            Traversal::Unrestricted => None,
        }
    }

    /// Adds the entries that follow from one and improve on what is known.
    #[inline]
    pub fn expand(&self, pool: &mut NodePool, parent: u32) {
        let from = pool.list[parent as usize];
        let (mesh, filter) = (self.mesh, self.filter());
        let area_cost_in =
            |polygon| filter.map_or(1.0, |filter| mesh.area_cost_in(filter, polygon));
        let area_cost = f32x4::splat(area_cost_in(from.polygon));
        let (samples, costs) = (from.samples(), from.costs.to_array());
        let costs_to = |targets: Samples| {
            let by = |sample: usize| {
                f32x4::splat(costs[sample])
                    + area_cost * targets.distances_to(samples.sample(sample))
            };
            by(0).fast_min(by(1)).fast_min(by(2).fast_min(by(3)))
        };
        // Turning back only helps on cheaper ground, such as a road beside a wide field.
        let before = pool.list[from.parent as usize].polygon;
        let behind = match from.via {
            Via::Portal(_) if area_cost_in(before) <= area_cost_in(from.polygon) => before,
            _ => PolygonIndex::NONE,
        };
        for (edge, index) in mesh.tiles.edges(from.polygon).iter().zip(0..) {
            if !edge.beyond.exists()
                || edge.beyond == behind
                || filter.is_some_and(|filter| !mesh.allows_crossing(filter, edge))
            {
                continue;
            }
            let node = self.numbering.node_of(edge);
            if self.dead_ends.contains(node) {
                continue;
            }
            let ends = ends_of(edge);
            let toll = self.traversal.toll(mesh, from.polygon, edge.beyond);
            pool.offer(PoolEntry {
                costs: costs_to(Samples::between(ends)) + f32x4::splat(toll),
                ends,
                node,
                polygon: edge.beyond,
                parent,
                via: Via::Portal(index),
            });
        }
        let cost_to = |point: Vec3| min_lane(from.costs + area_cost * samples.distances_to(point));
        let first = self
            .goals
            .partition_point(|goal| goal.polygon < from.polygon);
        let here = self.goals[first..]
            .iter()
            .take_while(|goal| goal.polygon == from.polygon);
        for (
            &Goal {
                polygon,
                position,
                number,
            },
            index,
        ) in here.zip(first as u32..)
        {
            let (node, via) = (self.numbering.first_goal + index, Via::Goal(number));
            let costs = f32x4::splat(cost_to(position));
            pool.offer(PoolEntry {
                costs,
                ends: [position; 2],
                node,
                polygon,
                parent,
                via,
            });
        }
        if mesh.links.any_attached() {
            let ends = mesh.links.ends_in(from.polygon);
            for end in ends.filter(|&end| self.may_take(end)) {
                let [near, far] =
                    [end, end.opposite()].map(|it| mesh.links.of(end).edge(it.side()));
                let (entrances, exits) = (Samples::between(near), Samples::between(far));
                let crossings = [0, 1, 2, 3].map(|sample| {
                    let length = entrances.sample(sample).distance(exits.sample(sample));
                    self.traversal.link_cost(mesh, end, length)
                });
                pool.offer(PoolEntry {
                    costs: costs_to(entrances) + f32x4::from_array(crossings),
                    ends: far,
                    node: self.numbering.first_link + end.0,
                    polygon: mesh.links.polygon_at(end.opposite()),
                    parent,
                    via: Via::Link(end),
                });
            }
        }
    }

    /// Whether the search may enter a link at one of its ends.
    fn may_take(&self, end: LinkEnd) -> bool {
        let (filter, entrance) = match self.traversal {
            Traversal::Outward(filter) => (filter, end),
            Traversal::Inward(filter) => (filter, end.opposite()),
            Traversal::Unrestricted => return true,
        };
        let beyond = self.mesh.links.polygon_at(end.opposite());
        self.mesh.allows_link_from(filter, entrance) && self.mesh.allows_path_in(filter, beyond)
    }

    /// Dijkstra's search, after [`Self::begin`]. `visit` sees entries cheapest first, and each goal
    /// once.
    pub fn flood(
        &self,
        pool: &mut NodePool,
        queue: &mut Queue,
        mut visit: impl FnMut(&NodePool, u32) -> Next,
    ) {
        queue.clear();
        queue.push(Reverse(0));
        while let Some(Reverse(key)) = queue.pop() {
            let index = key as u32;
            if !pool.is_best(index) {
                continue;
            }
            let known = pool.list.len();
            match visit(pool, index) {
                Next::Expand => self.expand(pool, index),
                Next::Skip => continue,
                Next::Stop => return,
            }
            for (entry, index) in pool.list[known..].iter().zip(known as u64..) {
                queue.push(Reverse(
                    u64::from(min_lane(entry.costs).to_bits()) << 32 | index,
                ));
            }
        }
    }
}
