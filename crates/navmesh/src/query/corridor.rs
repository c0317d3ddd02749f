//! From the arrivals of a search to a taut path.
//!
//! The way is cut into legs at each link and each change of cost, and each leg is straightened
//! only over ground of its own cost. So straightening never enters ground that the search avoided.

use glam::{Vec3, Vec3Swizzles};

use wide::f32x4;

use super::funnel::{Gate, Leg};
use super::graph::{Arrivals, Via, least};
use super::{Filter, Path, PathLink, Portal, Travel, Waypoint};
use crate::mesh::{Edge, Location, NavMesh, PolygonIndex};

/// Passes over the points where the cost changes. Each moves by less than in the pass before.
const REFRACTION_PASSES: usize = 6;

/// Halvings of a portal in search of the best place to cross: to a millimetre in 60 m.
const BISECTIONS: usize = 16;

/// What lies between two legs.
#[derive(Clone, Copy)]
enum Joint {
    /// A change of cost.
    Gate(Gate),
    /// A link, entered at this numbered end.
    Link(u32),
}

#[derive(Default)]
pub(super) struct Corridor {
    /// One more than there are joints are in use. The rest keep their memory for later.
    legs: Vec<Leg>,
    joints: Vec<Joint>,
    /// Arrivals from last to first, each with the spot by which the way passes it.
    chain: Vec<(u32, Vec3)>,
}

impl Corridor {
    fn legs(&self) -> &[Leg] {
        &self.legs[..=self.joints.len()]
    }

    fn begin_leg(&mut self, from: Vec3, polygon: PolygonIndex, rate: f32) -> &mut Leg {
        if self.legs.len() <= self.joints.len() {
            self.legs.push(Leg::EMPTY);
        }
        let leg = &mut self.legs[self.joints.len()];
        (leg.from, leg.first_polygon, leg.rate) = (from, polygon, rate);
        leg.gates.clear();
        leg.turns.clear();
        leg
    }

    /// Becomes the straight line between two places, if that is all open ground of cost `rate`.
    pub fn try_straight(
        &mut self,
        mesh: &NavMesh,
        [from, to]: [Location; 2],
        rate: f32,
        filter: &Filter,
    ) -> bool {
        let start = from.polygon.index;
        if filter.cost(mesh.tiles.area(start)) != rate {
            return false;
        }
        self.joints.clear();
        let leg = self.begin_leg(from.position, start, rate);
        leg.to = to.position;
        let open = |edge: &Edge| {
            mesh.allows_crossing(filter, edge) && filter.cost(edge.area_beyond) == rate
        };
        let line = [from.position.xz(), to.position.xz()];
        let stop = mesh
            .tiles
            .trace(start, line, open, |edge| leg.pass(Gate::of(edge)));
        stop.wall.is_none() && stop.polygon == to.polygon.index
    }

    /// Becomes the taut form of the way by which a search came to an arrival.
    pub fn follow(&mut self, mesh: &NavMesh, arrivals: &Arrivals, last: u32, filter: &Filter) {
        let mut chain = std::mem::take(&mut self.chain);
        trace_back(mesh, arrivals, last, filter, &mut chain);
        self.joints.clear();
        for (index, position) in chain.drain(..).rev() {
            let arrival = &arrivals.list[index as usize];
            let rate = mesh.rate_in(filter, arrival.polygon);
            let current = self.joints.len();
            match arrival.via {
                Via::Start => {}
                Via::Goal(_) => {
                    self.legs[current].to = position;
                    continue;
                }
                Via::Link(end) => {
                    self.legs[current].to = mesh.links.end(end).1.position;
                    self.joints.push(Joint::Link(end));
                }
                Via::Portal(edge) => {
                    let before = arrivals.list[arrival.parent as usize].polygon;
                    let gate = Gate::of(&mesh.tiles.edges(before)[edge as usize]);
                    if rate == self.legs[current].rate {
                        self.legs[current].gates.push(gate);
                        continue;
                    }
                    self.legs[current].to = position;
                    self.joints.push(Joint::Gate(gate));
                }
            }
            self.begin_leg(position, arrival.polygon, rate);
        }
        self.chain = chain;
        for leg in &mut self.legs[..=self.joints.len()] {
            leg.pull_taut(mesh, filter);
        }
        for _ in 0..REFRACTION_PASSES {
            if !self.refract(mesh, filter) {
                break;
            }
        }
    }

    /// Ends at another point of the last polygon, unless that would move a change of cost.
    pub fn try_move_end(&mut self, mesh: &NavMesh, to: Vec3, filter: &Filter) -> bool {
        if self
            .joints
            .iter()
            .any(|joint| matches!(joint, Joint::Gate(_)))
        {
            return false;
        }
        let leg = &mut self.legs[self.joints.len()];
        leg.to = to;
        leg.pull_taut(mesh, filter);
        true
    }

    /// Slides each point where the cost changes along its portal, as light bends at glass.
    fn refract(&mut self, mesh: &NavMesh, filter: &Filter) -> bool {
        let mut improved = false;
        for (index, joint) in self.joints.iter().enumerate() {
            let (Joint::Gate(gate), [near, far, ..]) = (joint, &mut self.legs[index..]) else {
                continue;
            };
            let cost = |near: &Leg, far: &Leg| near.rate * near.length() + far.rate * far.length();
            let (old_point, old_cost) = (near.to, cost(near, far));
            let before = near.turns.last().map_or(near.from, |turn| turn.point);
            let after = far.turns.first().map_or(far.to, |turn| turn.point);
            let best = cheapest_crossing(gate, [(before, near.rate), (after, far.rate)]);
            // A corner may come into the way, and then a shorter move can still pay.
            for point in [best, best.midpoint(old_point), old_point] {
                let on_ground = mesh.tiles.locate(gate.beyond, point.xz()).position;
                (near.to, far.from) = (on_ground, on_ground);
                near.pull_taut(mesh, filter);
                far.pull_taut(mesh, filter);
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
        for leg in self.legs() {
            let length = leg.length();
            travel.length += length;
            travel.cost += length * leg.rate;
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
        let polygon_count = self.legs().iter().map(|leg| leg.gates.len() + 1).sum();
        let mut polygons = Vec::with_capacity(polygon_count);
        let mut portals = Vec::with_capacity(polygon_count - 1);
        let mut waypoints =
            Vec::with_capacity(self.legs().iter().map(|it| it.turns.len() + 2).sum());
        let portal = |gate: &Gate| Portal {
            left: gate.posts[0],
            right: gate.posts[1],
            link: None,
        };
        for (index, leg) in self.legs().iter().enumerate() {
            let first = polygons.len();
            let waypoint = |position, polygon: usize, link| Waypoint {
                position,
                polygon_index: (first + polygon) as u32,
                link,
            };
            polygons.extend(
                (0..=leg.gates.len()).map(|it| mesh.tiles.reference(leg.polygon_before(it))),
            );
            portals.extend(leg.gates.iter().map(portal));
            waypoints.push(waypoint(leg.from, 0, None));
            waypoints.extend(
                leg.turns
                    .iter()
                    .map(|turn| waypoint(turn.point, turn.gate + 1, None)),
            );
            match self.joints.get(index) {
                Some(Joint::Gate(gate)) => portals.push(portal(gate)),
                Some(&Joint::Link(end)) => {
                    let status = mesh.links.end(end).0;
                    let link = Some(PathLink {
                        id: status.id,
                        kind: status.link.kind,
                    });
                    portals.push(Portal {
                        left: leg.to,
                        right: leg.to,
                        link,
                    });
                    waypoints.push(waypoint(leg.to, leg.gates.len(), link));
                }
                None => waypoints.push(waypoint(leg.to, leg.gates.len(), None)),
            }
        }
        Path::new(waypoints, polygons, portals, self.travel(mesh), expansions)
    }
}

fn trace_back(
    mesh: &NavMesh,
    arrivals: &Arrivals,
    last: u32,
    filter: &Filter,
    chain: &mut Vec<(u32, Vec3)>,
) {
    let mut index = last;
    let mut next = arrivals.list[last as usize].ends[0];
    loop {
        let arrival = &arrivals.list[index as usize];
        let mut position = arrival.ends[0];
        // Where a portal is crossed matters only if the cost can change there.
        if matches!(arrival.via, Via::Portal(_)) && !filter.is_uniform() {
            let (spots, rate) = (arrival.spots(), mesh.rate_in(filter, arrival.polygon));
            let costs = arrival.costs + f32x4::splat(rate) * spots.distances_to(next);
            let cheapest = costs
                .to_array()
                .iter()
                .position(|&cost| cost == least(costs));
            position = spots.spot(cheapest.unwrap_or(0));
        }
        chain.push((index, position));
        next = match arrival.via {
            Via::Start => return,
            Via::Link(end) => mesh.links.end(end).1.position,
            Via::Portal(_) | Via::Goal(_) => position,
        };
        index = arrival.parent;
    }
}

/// The point of a gate that makes the weighted distances to two points least.
fn cheapest_crossing(gate: &Gate, ends: [(Vec3, f32); 2]) -> Vec3 {
    let [mut low, mut high] = gate.posts;
    let direction = high - low;
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        let [a, b] =
            ends.map(|(end, rate)| rate * (middle - end).normalize_or_zero().dot(direction));
        *(if a + b > 0.0 { &mut high } else { &mut low }) = middle;
    }
    low.midpoint(high)
}
