//! String pulling: the funnel algorithm, over ground of one cost.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::filter::{Filter, GroundCost};
use crate::ids::PolygonIndex;
use crate::mesh::{Edge, NavMesh};
use crate::plane::{cross_2d, nearest_on_segment, tolerance_at};

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// A portal of a corridor.
#[derive(Clone, Copy, Debug)]
pub(super) struct FunnelPortal {
    /// Left, then right.
    pub ends: [Vec3; 2],
    pub beyond: PolygonIndex,
}

impl FunnelPortal {
    #[inline]
    pub fn of(edge: &Edge) -> Self {
        Self {
            ends: [edge.end, edge.start],
            beyond: edge.beyond,
        }
    }

    fn touches(&self, point: Vec2) -> bool {
        let nearest = nearest_on_segment(self.ends[LEFT], self.ends[RIGHT], point);
        nearest.xz().distance(point) <= tolerance_at(point)
    }
}

/// A corner of the path, at one end of a portal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub point: Vec3,
    pub portal: usize,
    side: usize,
}

/// A part of a corridor that has one area cost and no link.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub from: Vec3,
    pub to: Vec3,
    pub cost: GroundCost,
    pub first_polygon: PolygonIndex,
    pub portals: Vec<FunnelPortal>,
    pub corners: Vec<Corner>,
    /// A buffer for rewriting the portals.
    spare: Vec<FunnelPortal>,
}

impl Section {
    pub const EMPTY: Self = Self {
        from: Vec3::ZERO,
        to: Vec3::ZERO,
        cost: GroundCost::PLAIN,
        first_polygon: PolygonIndex::NONE,
        portals: Vec::new(),
        corners: Vec::new(),
        spare: Vec::new(),
    };

    /// The polygon before a portal. For the number of portals, it is the last polygon.
    pub fn polygon_before(&self, portal: usize) -> PolygonIndex {
        portal
            .checked_sub(1)
            .map_or(self.first_polygon, |before| self.portals[before].beyond)
    }

    /// Goes through a portal, which undoes the last one if it leads back.
    pub fn pass(&mut self, portal: FunnelPortal) {
        match self.portals.len().checked_sub(1) {
            Some(last) if self.polygon_before(last) == portal.beyond => self.portals.truncate(last),
            _ => self.portals.push(portal),
        }
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().map(|bend| bend.point).chain([self.to])
    }

    pub fn length(&self) -> f32 {
        let add = |(sum, last): (f32, Vec3), point: Vec3| (sum + last.distance(point), point);
        self.points().fold((0.0, self.from), add).0
    }

    fn level_length(&self) -> f64 {
        let add = |(sum, last): (f64, Vec3), point: Vec3| {
            (sum + (point - last).xz().as_dvec2().length(), point)
        };
        self.points().fold((0.0, self.from), add).0
    }

    /// Finds the shortest line that passes the same obstacles on the same sides.
    ///
    /// The funnel alone would bend the path at vertices in open ground. So the corridor is rerouted
    /// to the other side of each such vertex, until only real corners are left.
    pub fn string_pull(&mut self, mesh: &NavMesh, filter: &Filter) {
        self.run_funnel();
        let mut length = f64::INFINITY;
        while self.bypass_inner_vertices(mesh, filter) {
            self.run_funnel();
            let before = std::mem::replace(&mut length, self.level_length());
            if length >= before {
                break;
            }
        }
        for bend in &mut self.corners {
            bend.point = mesh
                .tiles
                .locate(self.portals[bend.portal].beyond, bend.point.xz())
                .position;
        }
    }

    /// Whether an edge leads to more ground of this section's cost.
    #[inline]
    fn may_cross(&self, mesh: &NavMesh, filter: &Filter, edge: &Edge) -> bool {
        mesh.allows_crossing(filter, edge) && filter.ground_cost(edge.area_beyond) == self.cost
    }

    /// The funnel algorithm: the shortest line through the portals.
    fn run_funnel(&mut self) {
        self.corners.clear();
        let (mut apex, goal) = (self.from.xz(), self.to.xz());
        // A portal that an end lies on is skipped, since rounding could put the end beyond it.
        let end = self.portals.len()
            - self
                .portals
                .iter()
                .rev()
                .take_while(|it| it.touches(goal))
                .count();
        let mut next = self.portals[..end]
            .iter()
            .take_while(|portal| portal.touches(apex))
            .count();
        let portals = &self.portals[..end];
        let ends = |index: usize| {
            portals
                .get(index)
                .map_or([goal; 2], |it| it.ends.map(Vec3::xz))
        };
        let mut before = apex;
        'apex: while next < end {
            if ends(next).contains(&apex) {
                next += 1;
                continue;
            }
            let mut sides = ends(next).map(|end| (end - apex, next));
            for index in next + 1..=end {
                for (side, sign) in [(LEFT, -1.0), (RIGHT, 1.0)] {
                    let offset = ends(index)[side] - apex;
                    if sign * cross_2d(sides[side].0, offset) < 0.0 {
                        continue;
                    }
                    let (limit, portal) = sides[1 - side];
                    if sign * cross_2d(limit, offset) <= 0.0 {
                        sides[side] = (offset, index);
                        continue;
                    }
                    if portal == end {
                        break 'apex;
                    }
                    let bend = Corner {
                        point: portals[portal].ends[1 - side],
                        portal,
                        side: 1 - side,
                    };
                    if is_straight([before, apex, bend.point.xz()]) && self.corners.pop().is_some()
                    {
                        apex = before;
                    }
                    self.corners.push(bend);
                    (before, apex, next) = (apex, bend.point.xz(), portal + 1);
                    continue 'apex;
                }
            }
            break;
        }
        if is_straight([before, apex, goal]) {
            self.corners.pop();
        }
    }

    /// Reroutes the corridor round each corner that has open ground on its other side too.
    fn bypass_inner_vertices(&mut self, mesh: &NavMesh, filter: &Filter) -> bool {
        let mut rewritten = std::mem::take(&mut self.spare);
        rewritten.clear();
        let (mut copied, mut rerouted) = (0, false);
        for bend in &self.corners {
            let corner = bend.point.xz();
            let on_corner = |portal: &&FunnelPortal| portal.ends[bend.side].xz() == corner;
            let first = bend.portal
                - self.portals[..bend.portal]
                    .iter()
                    .rev()
                    .take_while(on_corner)
                    .count();
            let end = bend.portal
                + self.portals[bend.portal..]
                    .iter()
                    .take_while(on_corner)
                    .count();
            // Neighbouring turns can share a portal or a polygon; the later waits for the next
            // pass.
            if rerouted && first <= copied {
                continue;
            }
            let kept = rewritten.len();
            rewritten.extend_from_slice(&self.portals[copied..first]);
            let ends = [first, end].map(|portal| self.polygon_before(portal));
            if self.walk_around_vertex(mesh, filter, (corner, 1 - bend.side), ends, &mut rewritten)
            {
                (copied, rerouted) = (end, true);
            } else {
                rewritten.truncate(kept);
            }
        }
        if rerouted {
            rewritten.extend_from_slice(&self.portals[copied..]);
            std::mem::swap(&mut self.portals, &mut rewritten);
        }
        self.spare = rewritten;
        rerouted
    }

    /// Adds the portals that lead from one polygon to another with a corner on the given side.
    fn walk_around_vertex(
        &self,
        mesh: &NavMesh,
        filter: &Filter,
        (corner, side): (Vec2, usize),
        [first, last]: [PolygonIndex; 2],
        portals: &mut Vec<FunnelPortal>,
    ) -> bool {
        let mut polygon = first;
        while polygon != last {
            let edges = mesh.tiles.edges(polygon);
            let edge = edges
                .iter()
                .find(|edge| FunnelPortal::of(edge).ends[side].xz() == corner);
            match edge {
                Some(edge) if self.may_cross(mesh, filter, edge) && edge.beyond != first => {
                    portals.push(FunnelPortal::of(edge));
                    polygon = edge.beyond;
                }
                _ => return false,
            }
        }
        true
    }
}

/// Whether the middle point is on the line between the others, but for rounding.
fn is_straight([before, middle, after]: [Vec2; 3]) -> bool {
    let line = after - before;
    (middle - before).dot(after - middle) >= 0.0
        && cross_2d(line, middle - before).abs() <= 0.25 * tolerance_at(middle) * line.length()
}
