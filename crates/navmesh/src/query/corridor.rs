//! Turns the result of a search into a path corridor, and straightens it.
//!
//! The corridor is cut into sections at each link and each change of cost. Each section is
//! straightened only over ground of its own cost, so it never enters ground that the search
//! avoided.

use glam::{Vec3, Vec3Swizzles};

use wide::f32x4;

use super::funnel::{FunnelPortal, Section};
use super::graph::{NodePool, Via, min_lane};
use super::path::{Path, PathLink, Portal, Travel, Waypoint};
use crate::filter::Filter;
use crate::ids::{Location, PolygonIndex};
use crate::mesh::{Edge, NavMesh};

/// Passes over the points where the cost changes. Each moves by less than in the pass before.
const COST_CHANGE_PASSES: usize = 6;

/// Bisection steps to find where to cross a portal. They give a millimetre in 60 m.
const BISECTIONS: usize = 16;

/// What lies between two sections.
#[derive(Clone, Copy)]
enum Joint {
    /// A change of cost.
    CostChange(FunnelPortal),
    /// A link, entered at this numbered end.
    Link(u32),
}

#[derive(Default)]
pub(super) struct Corridor {
    /// Only the first `joints.len() + 1` are in use. The rest are kept for their buffers.
    sections: Vec<Section>,
    joints: Vec<Joint>,
    /// Pool entries from last to first, each with the sample point that the path uses.
    chain: Vec<(u32, Vec3)>,
}

impl Corridor {
    fn sections(&self) -> &[Section] {
        &self.sections[..=self.joints.len()]
    }

    fn begin_section(&mut self, from: Vec3, polygon: PolygonIndex, area_cost: f32) -> &mut Section {
        if self.sections.len() <= self.joints.len() {
            self.sections.push(Section::EMPTY);
        }
        let section = &mut self.sections[self.joints.len()];
        (section.from, section.first_polygon, section.area_cost) = (from, polygon, area_cost);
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
        if filter.cost(mesh.tiles.area(start)) != area_cost {
            return false;
        }
        self.joints.clear();
        let section = self.begin_section(from.position, start, area_cost);
        section.to = to.position;
        let open = |edge: &Edge| {
            mesh.allows_crossing(filter, edge) && filter.cost(edge.area_beyond) == area_cost
        };
        let line = [from.position.xz(), to.position.xz()];
        let stop = mesh.tiles.raycast(start, line, open, |edge| {
            section.pass(FunnelPortal::of(edge))
        });
        stop.wall.is_none() && stop.polygon == to.polygon.index
    }

    /// Builds and straightens the corridor that leads to a pool entry.
    pub fn follow(&mut self, mesh: &NavMesh, pool: &NodePool, last: u32, filter: &Filter) {
        let mut chain = std::mem::take(&mut self.chain);
        trace_back(mesh, pool, last, filter, &mut chain);
        self.joints.clear();
        for (index, position) in chain.drain(..).rev() {
            let entry = &pool.list[index as usize];
            let area_cost = mesh.area_cost_in(filter, entry.polygon);
            let current = self.joints.len();
            match entry.via {
                Via::Start => {}
                Via::Goal(_) => {
                    self.sections[current].to = position;
                    continue;
                }
                Via::Link(end) => {
                    self.sections[current].to = mesh.links.end(end).1.position;
                    self.joints.push(Joint::Link(end));
                }
                Via::Portal(edge) => {
                    let before = pool.list[entry.parent as usize].polygon;
                    let portal = FunnelPortal::of(&mesh.tiles.edges(before)[edge as usize]);
                    if area_cost == self.sections[current].area_cost {
                        self.sections[current].portals.push(portal);
                        continue;
                    }
                    self.sections[current].to = position;
                    self.joints.push(Joint::CostChange(portal));
                }
            }
            self.begin_section(position, entry.polygon, area_cost);
        }
        self.chain = chain;
        for section in &mut self.sections[..=self.joints.len()] {
            section.string_pull(mesh, filter);
        }
        for _ in 0..COST_CHANGE_PASSES {
            if !self.optimize_cost_changes(mesh, filter) {
                break;
            }
        }
    }

    /// Ends at another point of the last polygon, unless that would move a change of cost.
    pub fn try_move_end(&mut self, mesh: &NavMesh, to: Vec3, filter: &Filter) -> bool {
        if self
            .joints
            .iter()
            .any(|joint| matches!(joint, Joint::CostChange(_)))
        {
            return false;
        }
        let section = &mut self.sections[self.joints.len()];
        section.to = to;
        section.string_pull(mesh, filter);
        true
    }

    /// Slides each point where the cost changes along its portal, to lower the total cost.
    fn optimize_cost_changes(&mut self, mesh: &NavMesh, filter: &Filter) -> bool {
        let mut improved = false;
        for (index, joint) in self.joints.iter().enumerate() {
            let (Joint::CostChange(portal), [near, far, ..]) = (joint, &mut self.sections[index..])
            else {
                continue;
            };
            let cost = |near: &Section, far: &Section| {
                near.area_cost * near.length() + far.area_cost * far.length()
            };
            let (old_point, old_cost) = (near.to, cost(near, far));
            let before = near.corners.last().map_or(near.from, |bend| bend.point);
            let after = far.corners.first().map_or(far.to, |bend| bend.point);
            let best =
                cheapest_crossing(portal, [(before, near.area_cost), (after, far.area_cost)]);
            // The full move may bring a corner into the path, and then half of it can still help.
            for point in [best, best.midpoint(old_point), old_point] {
                let on_ground = mesh.tiles.locate(portal.beyond, point.xz()).position;
                (near.to, far.from) = (on_ground, on_ground);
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

    pub fn travel(&self, mesh: &NavMesh) -> Travel {
        let mut travel = Travel {
            cost: 0.0,
            length: 0.0,
        };
        for section in self.sections() {
            let length = section.length();
            travel.length += length;
            travel.cost += length * section.area_cost;
        }
        for joint in &self.joints {
            if let Joint::Link(end) = *joint {
                let (status, near, far) = mesh.links.end(end);
                travel.length += near.position.distance(far.position);
                travel.cost += status.cost();
            }
        }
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
                    let status = mesh.links.end(end).0;
                    let link = Some(PathLink {
                        id: status.id,
                        kind: status.link.kind,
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
        Path::new(waypoints, polygons, portals, self.travel(mesh), expansions)
    }
}

fn trace_back(
    mesh: &NavMesh,
    pool: &NodePool,
    last: u32,
    filter: &Filter,
    chain: &mut Vec<(u32, Vec3)>,
) {
    let mut index = last;
    let mut next = pool.list[last as usize].ends[0];
    loop {
        let entry = &pool.list[index as usize];
        let mut position = entry.ends[0];
        // Where a portal is crossed matters only if the cost can change there.
        if matches!(entry.via, Via::Portal(_)) && !filter.is_uniform() {
            let (samples, area_cost) = (entry.samples(), mesh.area_cost_in(filter, entry.polygon));
            let costs = entry.costs + f32x4::splat(area_cost) * samples.distances_to(next);
            let cheapest = costs
                .to_array()
                .iter()
                .position(|&cost| cost == min_lane(costs));
            position = samples.sample(cheapest.unwrap_or(0));
        }
        chain.push((index, position));
        next = match entry.via {
            Via::Start => return,
            Via::Link(end) => mesh.links.end(end).1.position,
            Via::Portal(_) | Via::Goal(_) => position,
        };
        index = entry.parent;
    }
}

/// The point of a portal that makes the weighted distances to two points least.
fn cheapest_crossing(portal: &FunnelPortal, ends: [(Vec3, f32); 2]) -> Vec3 {
    let [mut low, mut high] = portal.ends;
    let direction = high - low;
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        let [a, b] = ends
            .map(|(end, area_cost)| area_cost * (middle - end).normalize_or_zero().dot(direction));
        *(if a + b > 0.0 { &mut high } else { &mut low }) = middle;
    }
    low.midpoint(high)
}
