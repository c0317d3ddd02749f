//! The mesh as a graph. Its nodes are a few points on each portal, the far ends of links and the
//! goals; any two nodes of a polygon are joined by a straight line.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::Filter;
use crate::mesh::{Edge, NODE_GROUPS, NavMesh, PolygonIndex};

/// Metres of portal for each node. More nodes choose better between ways round an obstacle.
const NODE_SPACING: f32 = 4.0;
const MOST_NODES_ON_PORTAL: u8 = 3;

pub(crate) fn nodes_on_portal(start: Vec3, end: Vec3) -> u8 {
    ((start.xz().distance(end.xz()) / NODE_SPACING).ceil() as u8).clamp(1, MOST_NODES_ON_PORTAL)
}

/// Gives every node a number from 0: portals tile by tile, then links, then goals.
#[derive(Debug)]
pub(crate) struct Numbering {
    group_starts: Vec<u32>,
    pub(super) first_link: u32,
    pub(super) first_goal: u32,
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

    /// The nodes of an edge, with their positions.
    #[inline]
    pub(super) fn nodes_on(&self, edge: &Edge) -> impl Iterator<Item = (u32, Vec3)> + use<> {
        let first = self.group_starts[edge.node_group as usize] + edge.first_node;
        let (start, end) = if edge.reversed {
            (edge.end, edge.start)
        } else {
            (edge.start, edge.end)
        };
        let step = (end - start) * (1.0 / f32::from(edge.node_count));
        (0..edge.node_count).map(move |index| {
            (
                first + u32::from(index),
                start + step * (f32::from(index) + 0.5),
            )
        })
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
    pub position: Vec3,
    pub cost: f32,
    pub node: u32,
    /// The polygon to go on through. Turning back into the one before never pays.
    pub polygon: PolygonIndex,
    pub parent: u32,
    pub via: Via,
}

/// Every arrival of a search that was the cheapest at its node when it was made.
#[derive(Default)]
pub(super) struct Arrivals {
    pub list: Vec<Arrival>,
    /// For each node, the cost of its best arrival.
    costs: Vec<f32>,
}

impl Arrivals {
    /// Forgets the last search, in time that depends on that search and not on the mesh.
    pub fn clear(&mut self, nodes: u32) {
        for arrival in self.list.drain(..) {
            self.costs[arrival.node as usize] = f32::INFINITY;
        }
        if self.costs.len() < nodes as usize {
            self.costs.resize(nodes as usize, f32::INFINITY);
        }
    }

    #[inline]
    fn offer(&mut self, arrival: Arrival) {
        let best = &mut self.costs[arrival.node as usize];
        if arrival.cost < *best {
            *best = arrival.cost;
            self.list.push(arrival);
        }
    }

    #[inline]
    pub fn is_best(&self, index: u32) -> bool {
        let arrival = &self.list[index as usize];
        arrival.cost <= self.costs[arrival.node as usize]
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
    /// Everything, both ways, at a cost of 1: no filter makes a way shorter than this.
    Unrestricted,
}

/// Arrivals, cheapest first. The bits of a cost, which is never negative, sort as it does.
pub(super) type Queue = BinaryHeap<Reverse<u64>>;

#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub mesh: &'a NavMesh,
    pub numbering: &'a Numbering,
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
        arrivals.offer(Arrival {
            position,
            cost: 0.0,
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
        let rate = filter.map_or(1.0, |filter| filter.cost(mesh.tiles.area(from.polygon)));
        let cost_to = |point: Vec3| from.cost + rate * from.position.distance(point);
        let behind = match from.via {
            Via::Portal(_) => arrivals.list[from.parent as usize].polygon,
            _ => PolygonIndex::NONE,
        };
        for (edge, index) in mesh.tiles.edges(from.polygon).iter().zip(0..) {
            if !edge.beyond.exists()
                || edge.beyond == behind
                || filter.is_some_and(|filter| !mesh.allows_area(filter, edge.area_beyond))
            {
                continue;
            }
            for (node, position) in self.numbering.nodes_on(edge) {
                let (cost, via) = (cost_to(position), Via::Portal(index));
                arrivals.offer(Arrival {
                    position,
                    cost,
                    node,
                    polygon: edge.beyond,
                    parent,
                    via,
                });
            }
        }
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
            arrivals.offer(Arrival {
                position,
                cost: cost_to(position),
                node,
                polygon,
                parent,
                via,
            });
        }
        if mesh.links.any_attached() {
            for end in mesh
                .links
                .ends_in(from.polygon)
                .filter(|&end| self.may_enter_link(end))
            {
                let (status, near, far) = mesh.links.end(end);
                arrivals.offer(Arrival {
                    position: far.position,
                    cost: cost_to(near.position) + status.cost(),
                    node: self.numbering.first_link + end,
                    polygon: far.polygon.index,
                    parent,
                    via: Via::Link(end),
                });
            }
        }
    }

    fn may_enter_link(&self, end: u32) -> bool {
        let (filter, entrance) = match self.rules {
            Rules::Outward(filter) => (filter, end),
            Rules::Inward(filter) => (filter, end ^ 1),
            Rules::Unrestricted => return true,
        };
        let beyond = self
            .mesh
            .tiles
            .area(self.mesh.links.end(end).2.polygon.index);
        self.mesh.allows_link_from(filter, entrance) && self.mesh.allows_area(filter, beyond)
    }

    /// Dijkstra's search from a begun start. `settle` sees each node once, cheapest first.
    pub fn flood(
        &self,
        arrivals: &mut Arrivals,
        queue: &mut Queue,
        mut settle: impl FnMut(&Arrivals, u32) -> Next,
    ) {
        queue.clear();
        queue.push(Reverse(0));
        while let Some(Reverse(key)) = queue.pop() {
            let index = key as u32;
            if !arrivals.is_best(index) {
                continue;
            }
            let known = arrivals.list.len();
            match settle(arrivals, index) {
                Next::Expand => self.expand(arrivals, index),
                Next::Skip => continue,
                Next::Stop => return,
            }
            for (arrival, index) in arrivals.list[known..].iter().zip(known as u64..) {
                queue.push(Reverse(u64::from(arrival.cost.to_bits()) << 32 | index));
            }
        }
    }
}

/// What a flood does after settling a node.
pub(super) enum Next {
    Expand,
    Skip,
    Stop,
}
