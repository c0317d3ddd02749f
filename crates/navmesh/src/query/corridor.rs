//! Turns the result of a search into a path corridor, and straightens it.
//!
//! The corridor is cut into sections at each link and each change of cost. Each section is
//! straightened only over ground of its own cost, so it never enters ground that the search
//! avoided.

use glam::{Vec3, Vec3Swizzles};

use wide::f32x4;

use super::funnel::{FunnelPortal, Section};
use super::graph::{NodePool, SAMPLE_FRACTIONS, Traversal, Via, min_lane};
use super::path::{Path, PathLink, Portal, Travel, Waypoint};
use crate::filter::{Filter, GroundCost};
use crate::ids::{Location, PolygonIndex};
use crate::mesh::{Edge, LinkEnd, NavMesh};

/// Passes over the points where the cost changes or a wide link is crossed. Each moves by less than in the pass before.
const COST_CHANGE_PASSES: usize = 6;

/// Bisection steps to find where to cross a portal. They give a millimetre in 60 m.
const BISECTIONS: usize = 16;

/// What lies between two sections.
#[derive(Clone, Copy)]
enum Joint {
    /// A change of cost.
    CostChange(FunnelPortal),
    /// A link, entered at this end.
    Link(LinkEnd),
}

#[derive(Default)]
pub(super) struct Corridor {
    /// Only the first `joints.len() + 1` are in use. The rest are kept for their buffers.
    sections: Vec<Section>,
    joints: Vec<Joint>,
    /// The sum of the costs of the links, and of entering areas.
    joint_costs: f32,
    /// Pool entries from last to first, each with the sample that the path uses.
    chain: Vec<(u32, usize)>,
}

impl Corridor {
    fn sections(&self) -> &[Section] {
        &self.sections[..=self.joints.len()]
    }

    fn begin_section(
        &mut self,
        from: Vec3,
        polygon: PolygonIndex,
        cost: GroundCost,
    ) -> &mut Section {
        if self.sections.len() <= self.joints.len() {
            self.sections.push(Section::EMPTY);
        }
        let section = &mut self.sections[self.joints.len()];
        (section.from, section.first_polygon, section.cost) = (from, polygon, cost);
        section.portals.clear();
        section.corners.clear();
        section
    }

    /// Tries a straight line between two places. It succeeds if all the ground has this
    /// `area_cost`.
    pub fn try_straight(
        &mut self,
        mesh: &NavMesh,
        [from, to]: [Location; 2],
        area_cost: f32,
        filter: &Filter,
    ) -> bool {
        let start = from.polygon.index;
        let cost = filter.ground_cost(mesh.tiles.area(start));
        if cost.per_meter != area_cost {
            return false;
        }
        self.joints.clear();
        self.joint_costs = 0.0;
        let section = self.begin_section(from.position, start, cost);
        section.to = to.position;
        let open = |edge: &Edge| {
            mesh.allows_crossing(filter, edge) && filter.ground_cost(edge.area_beyond) == cost
        };
        let line = [from.position.xz(), to.position.xz()];
        let stop = mesh.tiles.raycast(start, line, open, |edge| {
            section.pass(FunnelPortal::of(edge))
        });
        stop.wall.is_none() && stop.polygon == to.polygon.index
    }

    /// Builds and straightens the corridor that leads to a pool entry.
    pub fn follow(
        &mut self,
        mesh: &NavMesh,
        pool: &NodePool,
        last: u32,
        (filter, traversal): (&Filter, Traversal),
    ) {
        let mut chain = std::mem::take(&mut self.chain);
        trace_back(mesh, pool, last, filter, &mut chain);
        self.joints.clear();
        for (index, sample) in chain.drain(..).rev() {
            let entry = &pool.list[index as usize];
            let position = entry.point(sample);
            let cost = match filter.is_uniform() {
                true => GroundCost::PLAIN,
                false => filter.ground_cost(mesh.tiles.area(entry.polygon)),
            };
            let current = self.joints.len();
            match entry.via {
                Via::Start => {}
                Via::Goal(_) => {
                    self.sections[current].to = position;
                    continue;
                }
                Via::Link(end) => {
                    self.sections[current].to = entrance(mesh, end, sample);
                    self.joints.push(Joint::Link(end));
                }
                Via::Portal(edge) => {
                    let before = pool.list[entry.parent as usize].polygon;
                    let portal = FunnelPortal::of(&mesh.tiles.edges(before)[edge as usize]);
                    if cost == self.sections[current].cost {
                        self.sections[current].portals.push(portal);
                        continue;
                    }
                    self.sections[current].to = position;
                    self.joints.push(Joint::CostChange(portal));
                }
            }
            self.begin_section(position, entry.polygon, cost);
        }
        self.chain = chain;
        for section in &mut self.sections[..=self.joints.len()] {
            section.string_pull(mesh, filter);
        }
        for _ in 0..COST_CHANGE_PASSES {
            if !self.optimize_joints(mesh, filter) {
                break;
            }
        }
        let costs = self.joints.iter().zip(self.sections.windows(2));
        let costs = costs.map(|(joint, pair)| match *joint {
            Joint::CostChange(_) => {
                traversal.toll(mesh, pair[0].first_polygon, pair[1].first_polygon)
            }
            Joint::Link(end) => traversal.link_cost(mesh, end, pair[0].to.distance(pair[1].from)),
        });
        self.joint_costs = costs.fold(0.0, |sum, cost| sum + cost);
    }

    /// Ends at another point of the last polygon, unless that would move a joint.
    pub fn try_move_end(&mut self, mesh: &NavMesh, to: Vec3, filter: &Filter) -> bool {
        let is_fixed = |joint: &Joint| matches!(*joint, Joint::Link(end) if mesh.links.of(end).generated.is_none());
        if !self.joints.iter().all(is_fixed) {
            return false;
        }
        let section = &mut self.sections[self.joints.len()];
        section.to = to;
        section.string_pull(mesh, filter);
        true
    }

    /// Slides each joint along its portal or its link's edges, to lower the total cost.
    fn optimize_joints(&mut self, mesh: &NavMesh, filter: &Filter) -> bool {
        let mut improved = false;
        for (index, joint) in self.joints.iter().enumerate() {
            let [near, far, ..] = &mut self.sections[index..] else {
                continue;
            };
            let edges = match *joint {
                Joint::CostChange(portal) => [portal.ends; 2],
                Joint::Link(end) if mesh.links.of(end).generated.is_some() => {
                    [end, end.opposite()].map(|it| mesh.links.of(end).edge(it.side()))
                }
                Joint::Link(_) => continue,
            };
            let cost = |near: &Section, far: &Section| {
                near.cost.per_meter * near.length()
                    + near.to.distance(far.from)
                    + far.cost.per_meter * far.length()
            };
            let (old, old_cost) = ([near.to, far.from], cost(near, far));
            let before = near.corners.last().map_or(near.from, |bend| bend.point);
            let after = far.corners.first().map_or(far.to, |bend| bend.point);
            let ends = [(before, near.cost.per_meter), (after, far.cost.per_meter)];
            let best = cheapest_crossing(edges, ends);
            // The full move may bring a corner into the path, and then half of it can still help.
            for points in [best, [0, 1].map(|it| best[it].midpoint(old[it])), old] {
                [near.to, far.from] = match joint {
                    Joint::CostChange(portal) => {
                        [mesh.tiles.locate(portal.beyond, points[0].xz()).position; 2]
                    }
                    Joint::Link(_) => points,
                };
                near.string_pull(mesh, filter);
                far.string_pull(mesh, filter);
                if cost(near, far) <= old_cost {
                    improved |= cost(near, far) < old_cost;
                    break;
                }
            }
        }
        improved
    }

    pub fn travel(&self) -> Travel {
        let mut travel = Travel {
            cost: 0.0,
            length: 0.0,
        };
        for section in self.sections() {
            let length = section.length();
            travel.length += length;
            travel.cost += length * section.cost.per_meter;
        }
        for pair in self.sections().windows(2) {
            travel.length += pair[0].to.distance(pair[1].from);
        }
        travel.cost += self.joint_costs;
        travel
    }

    pub fn to_path(&self, mesh: &NavMesh, expansions: u32) -> Path {
        let polygon_count = self
            .sections()
            .iter()
            .map(|section| section.portals.len() + 1)
            .sum();
        let mut polygons = Vec::with_capacity(polygon_count);
        let mut portals = Vec::with_capacity(polygon_count - 1);
        let mut waypoints =
            Vec::with_capacity(self.sections().iter().map(|it| it.corners.len() + 2).sum());
        let public = |portal: &FunnelPortal| Portal {
            left: portal.ends[0],
            right: portal.ends[1],
            link: None,
        };
        for (index, section) in self.sections().iter().enumerate() {
            let first = polygons.len();
            let waypoint = |position, polygon: usize, link| Waypoint {
                position,
                polygon_index: (first + polygon) as u32,
                link,
            };
            polygons.extend(
                (0..=section.portals.len())
                    .map(|it| mesh.tiles.reference(section.polygon_before(it))),
            );
            portals.extend(section.portals.iter().map(public));
            waypoints.push(waypoint(section.from, 0, None));
            waypoints.extend(
                section
                    .corners
                    .iter()
                    .map(|bend| waypoint(bend.point, bend.portal + 1, None)),
            );
            match self.joints.get(index) {
                Some(Joint::CostChange(portal)) => portals.push(public(portal)),
                Some(&Joint::Link(end)) => {
                    let status = mesh.links.of(end);
                    let link = Some(PathLink {
                        id: status.id,
                        kind: status.kind_at(end.side()),
                    });
                    portals.push(Portal {
                        left: section.to,
                        right: section.to,
                        link,
                    });
                    waypoints.push(waypoint(section.to, section.portals.len(), link));
                }
                None => waypoints.push(waypoint(section.to, section.portals.len(), None)),
            }
        }
        Path::new(waypoints, polygons, portals, self.travel(), expansions)
    }
}

/// Where a link is entered by a path that leaves it at one of the samples.
fn entrance(mesh: &NavMesh, end: LinkEnd, sample: usize) -> Vec3 {
    (mesh.links.of(end)).point_on(end.side(), SAMPLE_FRACTIONS.to_array()[sample])
}

fn trace_back(
    mesh: &NavMesh,
    pool: &NodePool,
    last: u32,
    filter: &Filter,
    chain: &mut Vec<(u32, usize)>,
) {
    let mut index = last;
    let mut next = pool.list[last as usize].ends[0];
    loop {
        let entry = &pool.list[index as usize];
        let mut sample = 0;
        // Where a portal is crossed matters only if the cost can change there.
        if matches!(entry.via, Via::Link(_)) || !filter.is_uniform() {
            let area_cost = f32x4::splat(mesh.area_cost_in(filter, entry.polygon));
            let costs = entry.costs + area_cost * entry.samples().distances_to(next);
            let is_least = |&cost: &f32| cost == min_lane(costs);
            sample = costs.to_array().iter().position(is_least).unwrap_or(0);
        }
        chain.push((index, sample));
        next = match entry.via {
            Via::Start => return,
            Via::Link(end) => entrance(mesh, end, sample),
            Via::Portal(_) | Via::Goal(_) => entry.point(sample),
        };
        index = entry.parent;
    }
}

/// The points, equally far along two edges, that make the cost of a path through both least. It
/// runs between two `ends`, each with the cost of a metre on its side.
fn cheapest_crossing(edges: [[Vec3; 2]; 2], ends: [(Vec3, f32); 2]) -> [Vec3; 2] {
    let [mut low, mut high] = [0, 1].map(|end| edges.map(|edge| edge[end]));
    let directions = edges.map(|[first, last]| last - first);
    let between = |low: [Vec3; 2], high: [Vec3; 2]| [0, 1].map(|it| low[it].midpoint(high[it]));
    for _ in 0..BISECTIONS {
        let middle = between(low, high);
        let [a, b] = [0, 1].map(|side| {
            let (end, area_cost) = ends[side];
            area_cost
                * (middle[side] - end)
                    .normalize_or_zero()
                    .dot(directions[side])
        });
        let across = (middle[1] - middle[0]).normalize_or_zero();
        let slope = a + b + across.dot(directions[1] - directions[0]);
        *(if slope > 0.0 { &mut high } else { &mut low }) = middle;
    }
    between(low, high)
}
