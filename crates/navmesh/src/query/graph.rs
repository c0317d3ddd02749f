//! The mesh as a graph.
//!
//! Its nodes are portals, the far ends of links, and goals. A portal can be crossed at four spots,
//! which one SIMD instruction handles together; any two spots of a polygon are joined by a straight
//! line. One spot would often choose the wrong way round an obstacle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use wide::f32x4;

use super::Filter;
use crate::mesh::{Edge, NODE_GROUPS, NavMesh, PolygonIndex};

/// Where along a portal its spots are. Paths turn at corners, so two are close to the ends.
const SHARES: f32x4 = f32x4::from_array([0.1, 0.36, 0.64, 0.9]);

/// Ways that are equal but for rounding would have the same ground searched again and again.
const WORTHWHILE: f32x4 = f32x4::from_array([1.0 + 8.0 * f32::EPSILON; 4]);

const UNREACHED: f32x4 = f32x4::from_array([f32::INFINITY; 4]);

/// The four spots of a node, by axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spots([f32x4; 3]);

impl Spots {
    #[inline]
    fn between([start, end]: [Vec3; 2]) -> Self {
        let span = end - start;
        Self([0, 1, 2].map(|axis| f32x4::splat(start[axis]) + f32x4::splat(span[axis]) * SHARES))
    }

    /// In the same order from either side.
    #[inline]
    pub fn on(edge: &Edge) -> Self {
        Self::between(ends_of(edge))
    }

    #[inline]
    pub fn spot(&self, index: usize) -> Vec3 {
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
pub(super) fn least(values: f32x4) -> f32 {
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let [a, b, c, d] = values.to_array();
    lesser(lesser(a, c), lesser(b, d))
}

/// Gives every node a number from 0: portals tile by tile, then links, then goals.
#[derive(Debug)]
pub(crate) struct Numbering {
    group_starts: Vec<u32>,
    pub(super) first_link: u32,
    first_goal: u32,
}

impl Numbering {
    fn new(mesh: &NavMesh) -> Self {
        let mut group_starts = vec![0; mesh.tiles.slot_count() * NODE_GROUPS];
        let mut count = 0;
        for (slot, tile) in mesh.tiles.iter() {
            for (group, nodes) in tile.node_counts.into_iter().enumerate() {
                group_starts[slot as usize * NODE_GROUPS + group] = count;
                count += nodes;
            }
        }
        let first_goal = count + 2 * mesh.links.slot_count() as u32;
        Self {
            group_starts,
            first_link: count,
            first_goal,
        }
    }

    #[inline]
    pub(super) fn node_of(&self, portal: &Edge) -> u32 {
        self.group_starts[portal.node_group as usize] + portal.node
    }
}

impl NavMesh {
    pub(super) fn numbering(&self) -> &Numbering {
        self.derived.numbering.get_or_init(|| Numbering::new(self))
    }
}

/// How a search came to a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Via {
    Start,
    /// Onto this edge of the polygon before.
    Portal(u32),
    /// Over a link, entered at this numbered end.
    Link(u32),
    /// To the goal with this number.
    Goal(u32),
}

/// One way of coming to a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// For each spot; infinite where an earlier arrival was as cheap.
    pub costs: f32x4,
    /// Those of a portal, or twice the same point.
    pub ends: [Vec3; 2],
    pub node: u32,
    /// The polygon to go on through.
    pub polygon: PolygonIndex,
    pub parent: u32,
    pub via: Via,
}

impl Arrival {
    #[inline]
    pub fn spots(&self) -> Spots {
        Spots::between(self.ends)
    }
}

/// Every arrival of a search that was the cheapest at some spot when it was made.
#[derive(Default)]
pub(super) struct Arrivals {
    pub list: Vec<Arrival>,
    /// For each node, the least cost of each spot.
    best: Vec<f32x4>,
}

impl Arrivals {
    /// Forgets the last search, in time that depends on that search and not on the mesh.
    fn clear(&mut self, nodes: u32) {
        for arrival in self.list.drain(..) {
            self.best[arrival.node as usize] = UNREACHED;
        }
        if self.best.len() < nodes as usize {
            self.best.resize(nodes as usize, UNREACHED);
        }
    }

    #[inline]
    fn offer(&mut self, arrival: Arrival) {
        let best = &mut self.best[arrival.node as usize];
        let better = (arrival.costs * WORTHWHILE).simd_lt(*best);
        if better.any() {
            *best = better.select(arrival.costs, *best);
            self.list.push(Arrival {
                costs: better.select(arrival.costs, UNREACHED),
                ..arrival
            });
        }
    }

    pub fn best_at(&self, node: u32) -> f32x4 {
        self.best[node as usize]
    }

    /// Whether an arrival is still the cheapest at any spot.
    #[inline]
    pub fn is_best(&self, index: u32) -> bool {
        let arrival = &self.list[index as usize];
        arrival
            .costs
            .simd_eq(self.best[arrival.node as usize])
            .any()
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
pub(super) enum Rules<'a> {
    /// What the filter allows, from the start outwards.
    Outward(&'a Filter),
    /// What the filter allows, for travel towards the start.
    Inward(&'a Filter),
    /// Everything, both ways, for no more than its length: no filter makes a way shorter.
    Unrestricted,
}

/// Arrivals, cheapest first. The bits of a cost, which is never negative, sort as it does.
pub(super) type Queue = BinaryHeap<Reverse<u64>>;

/// What a flood does with an arrival.
pub(super) enum Next {
    Expand,
    Skip,
    Stop,
}

#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    mesh: &'a NavMesh,
    numbering: &'a Numbering,
    rules: Rules<'a>,
    /// Sorted by polygon.
    goals: &'a [Goal],
}

impl<'a> Graph<'a> {
    pub fn new(mesh: &'a NavMesh, rules: Rules<'a>, goals: &'a [Goal]) -> Self {
        Self {
            mesh,
            numbering: mesh.numbering(),
            rules,
            goals,
        }
    }

    /// Starts a search, whose first arrival has index 0.
    pub fn begin(&self, arrivals: &mut Arrivals, polygon: PolygonIndex, position: Vec3) {
        let node = self.numbering.first_goal + self.goals.len() as u32;
        arrivals.clear(node + 1);
        let (costs, ends) = (f32x4::ZERO, [position; 2]);
        arrivals.offer(Arrival {
            costs,
            ends,
            node,
            polygon,
            parent: 0,
            via: Via::Start,
        });
    }

    fn filter(&self) -> Option<&'a Filter> {
        match self.rules {
            Rules::Outward(filter) | Rules::Inward(filter) => Some(filter),
            Rules::Unrestricted => None,
        }
    }

    /// Adds the arrivals that follow from one and improve on what is known.
    #[inline]
    pub fn expand(&self, arrivals: &mut Arrivals, parent: u32) {
        let from = arrivals.list[parent as usize];
        let (mesh, filter) = (self.mesh, self.filter());
        let rate_in = |polygon| filter.map_or(1.0, |filter| mesh.rate_in(filter, polygon));
        let rate = f32x4::splat(rate_in(from.polygon));
        let (spots, costs) = (from.spots(), from.costs.to_array());
        // Turning back pays only on cheaper ground, such as a road beside a wide field.
        let before = arrivals.list[from.parent as usize].polygon;
        let behind = match from.via {
            Via::Portal(_) if rate_in(before) <= rate_in(from.polygon) => before,
            _ => PolygonIndex::NONE,
        };
        for (edge, index) in mesh.tiles.edges(from.polygon).iter().zip(0..) {
            if !edge.beyond.exists()
                || edge.beyond == behind
                || filter.is_some_and(|filter| !mesh.allows_area(filter, edge.area_beyond))
            {
                continue;
            }
            let ends = ends_of(edge);
            let targets = Spots::between(ends);
            let by = |spot: usize| {
                f32x4::splat(costs[spot]) + rate * targets.distances_to(spots.spot(spot))
            };
            arrivals.offer(Arrival {
                costs: by(0).fast_min(by(1)).fast_min(by(2).fast_min(by(3))),
                ends,
                node: self.numbering.node_of(edge),
                polygon: edge.beyond,
                parent,
                via: Via::Portal(index),
            });
        }
        let cost_to = |point: Vec3| least(from.costs + rate * spots.distances_to(point));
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
            arrivals.offer(Arrival {
                costs,
                ends: [position; 2],
                node,
                polygon,
                parent,
                via,
            });
        }
        if mesh.links.any_attached() {
            for end in mesh.links.ends_in(from.polygon) {
                let Some(toll) = self.toll(end) else { continue };
                let (_, near, far) = mesh.links.end(end);
                arrivals.offer(Arrival {
                    costs: f32x4::splat(cost_to(near.position) + toll),
                    ends: [far.position; 2],
                    node: self.numbering.first_link + end,
                    polygon: far.polygon.index,
                    parent,
                    via: Via::Link(end),
                });
            }
        }
    }

    /// The cost of a link from one of its ends, if it may be taken.
    fn toll(&self, end: u32) -> Option<f32> {
        let (status, near, far) = self.mesh.links.end(end);
        let (filter, entrance) = match self.rules {
            Rules::Outward(filter) => (filter, end),
            Rules::Inward(filter) => (filter, end ^ 1),
            Rules::Unrestricted => {
                return Some(status.cost().min(near.position.distance(far.position)));
            }
        };
        let beyond = self.mesh.tiles.area(far.polygon.index);
        let allowed =
            self.mesh.allows_link_from(filter, entrance) && self.mesh.allows_area(filter, beyond);
        allowed.then(|| status.cost())
    }

    /// Dijkstra's search from a begun start. `visit` sees arrivals cheapest first, and a goal once.
    pub fn flood(
        &self,
        arrivals: &mut Arrivals,
        queue: &mut Queue,
        mut visit: impl FnMut(&Arrivals, u32) -> Next,
    ) {
        queue.clear();
        queue.push(Reverse(0));
        while let Some(Reverse(key)) = queue.pop() {
            let index = key as u32;
            if !arrivals.is_best(index) {
                continue;
            }
            let known = arrivals.list.len();
            match visit(arrivals, index) {
                Next::Expand => self.expand(arrivals, index),
                Next::Skip => continue,
                Next::Stop => return,
            }
            for (arrival, index) in arrivals.list[known..].iter().zip(known as u64..) {
                queue.push(Reverse(
                    u64::from(least(arrival.costs).to_bits()) << 32 | index,
                ));
            }
        }
    }
}
