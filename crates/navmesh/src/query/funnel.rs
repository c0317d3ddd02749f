//! Pulls a walk over ground of one cost taut.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Filter;
use crate::mesh::{Edge, NavMesh, PolygonIndex};
use crate::plane::{leftness, nearest_on_segment, rounding_at};

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// A portal on a walk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    /// Left, then right.
    pub posts: [Vec3; 2],
    pub beyond: PolygonIndex,
}

impl Gate {
    #[inline]
    pub fn of(edge: &Edge) -> Self {
        Self {
            posts: [edge.end, edge.start],
            beyond: edge.beyond,
        }
    }

    fn touches(&self, point: Vec2) -> bool {
        let nearest = nearest_on_segment(self.posts[LEFT], self.posts[RIGHT], point);
        nearest.xz().distance(point) <= rounding_at(point)
    }
}

/// A bend round the post of a gate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub point: Vec3,
    pub gate: usize,
    side: usize,
}

/// A walk over ground of one cost.
#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub from: Vec3,
    pub to: Vec3,
    /// The cost of a metre.
    pub rate: f32,
    pub first_polygon: PolygonIndex,
    pub gates: Vec<Gate>,
    pub turns: Vec<Turn>,
    /// Where the gates are rewritten.
    spare: Vec<Gate>,
}

impl Leg {
    pub const EMPTY: Self = Self {
        from: Vec3::ZERO,
        to: Vec3::ZERO,
        rate: 1.0,
        first_polygon: PolygonIndex::NONE,
        gates: Vec::new(),
        turns: Vec::new(),
        spare: Vec::new(),
    };

    /// The polygon that is left by a gate, or the last one for the number of gates.
    pub fn polygon_before(&self, gate: usize) -> PolygonIndex {
        gate.checked_sub(1)
            .map_or(self.first_polygon, |before| self.gates[before].beyond)
    }

    /// Goes through a gate, which undoes the last one if it leads back.
    pub fn pass(&mut self, gate: Gate) {
        match self.gates.len().checked_sub(1) {
            Some(last) if self.polygon_before(last) == gate.beyond => self.gates.truncate(last),
            _ => self.gates.push(gate),
        }
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.turns.iter().map(|turn| turn.point).chain([self.to])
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
    /// The gates alone would hold the line at corners that merely lie between polygons, so they
    /// are moved to the other side of each such corner until only real ones are left.
    pub fn pull_taut(&mut self, mesh: &NavMesh, filter: &Filter) {
        self.find_turns();
        let mut length = f64::INFINITY;
        while self.slip_free_corners(mesh, filter) {
            self.find_turns();
            let before = std::mem::replace(&mut length, self.level_length());
            if length >= before {
                break;
            }
        }
        for turn in &mut self.turns {
            turn.point = mesh
                .tiles
                .locate(self.gates[turn.gate].beyond, turn.point.xz())
                .position;
        }
    }

    /// Whether an edge leads to more ground of this leg's cost.
    #[inline]
    fn may_cross(&self, mesh: &NavMesh, filter: &Filter, edge: &Edge) -> bool {
        mesh.allows_crossing(filter, edge) && filter.cost(edge.area_beyond) == self.rate
    }

    /// The funnel algorithm: the shortest line through the gates.
    fn find_turns(&mut self) {
        self.turns.clear();
        let (mut apex, goal) = (self.from.xz(), self.to.xz());
        // A gate that an end lies on holds nothing, and rounding could put the end beyond it.
        let end = self.gates.len()
            - self
                .gates
                .iter()
                .rev()
                .take_while(|it| it.touches(goal))
                .count();
        let mut next = self.gates[..end]
            .iter()
            .take_while(|gate| gate.touches(apex))
            .count();
        let gates = &self.gates[..end];
        let posts = |index: usize| {
            gates
                .get(index)
                .map_or([goal; 2], |it| it.posts.map(Vec3::xz))
        };
        let mut before = apex;
        'apex: while next < end {
            if posts(next).contains(&apex) {
                next += 1;
                continue;
            }
            let mut sides = posts(next).map(|post| (post - apex, next));
            for index in next + 1..=end {
                for (side, sign) in [(LEFT, -1.0), (RIGHT, 1.0)] {
                    let offset = posts(index)[side] - apex;
                    if sign * leftness(sides[side].0, offset) < 0.0 {
                        continue;
                    }
                    let (limit, gate) = sides[1 - side];
                    if sign * leftness(limit, offset) <= 0.0 {
                        sides[side] = (offset, index);
                        continue;
                    }
                    if gate == end {
                        break 'apex;
                    }
                    let turn = Turn {
                        point: gates[gate].posts[1 - side],
                        gate,
                        side: 1 - side,
                    };
                    if is_straight([before, apex, turn.point.xz()]) && self.turns.pop().is_some() {
                        apex = before;
                    }
                    self.turns.push(turn);
                    (before, apex, next) = (apex, turn.point.xz(), gate + 1);
                    continue 'apex;
                }
            }
            break;
        }
        if is_straight([before, apex, goal]) {
            self.turns.pop();
        }
    }

    /// Reroutes the gates round each turn that has open ground on its other side too.
    fn slip_free_corners(&mut self, mesh: &NavMesh, filter: &Filter) -> bool {
        let mut rewritten = std::mem::take(&mut self.spare);
        rewritten.clear();
        let (mut copied, mut slipped) = (0, false);
        for turn in &self.turns {
            let corner = turn.point.xz();
            let on_corner = |gate: &&Gate| gate.posts[turn.side].xz() == corner;
            let first = turn.gate
                - self.gates[..turn.gate]
                    .iter()
                    .rev()
                    .take_while(on_corner)
                    .count();
            let end = turn.gate + self.gates[turn.gate..].iter().take_while(on_corner).count();
            // Neighbouring turns can share a gate or a polygon; the later waits for the next pass.
            if slipped && first <= copied {
                continue;
            }
            let kept = rewritten.len();
            rewritten.extend_from_slice(&self.gates[copied..first]);
            let ends = [first, end].map(|gate| self.polygon_before(gate));
            if self.go_round(mesh, filter, (corner, 1 - turn.side), ends, &mut rewritten) {
                (copied, slipped) = (end, true);
            } else {
                rewritten.truncate(kept);
            }
        }
        if slipped {
            rewritten.extend_from_slice(&self.gates[copied..]);
            std::mem::swap(&mut self.gates, &mut rewritten);
        }
        self.spare = rewritten;
        slipped
    }

    /// Adds the gates that lead from one polygon to another with a corner on the given side.
    fn go_round(
        &self,
        mesh: &NavMesh,
        filter: &Filter,
        (corner, side): (Vec2, usize),
        [first, last]: [PolygonIndex; 2],
        gates: &mut Vec<Gate>,
    ) -> bool {
        let mut polygon = first;
        while polygon != last {
            let edges = mesh.tiles.edges(polygon);
            let edge = edges
                .iter()
                .find(|edge| Gate::of(edge).posts[side].xz() == corner);
            match edge {
                Some(edge) if self.may_cross(mesh, filter, edge) && edge.beyond != first => {
                    gates.push(Gate::of(edge));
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
        && leftness(line, middle - before).abs() <= 0.25 * rounding_at(middle) * line.length()
}
