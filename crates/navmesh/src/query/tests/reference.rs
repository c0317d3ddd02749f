//! Slow and simple answers, worked out from a plan without the mesh.

use glam::{Vec2, Vec3Swizzles};

use super::plan::Plan;
use crate::{Filter, Link};

/// How far into a wall a line may stray by rounding.
const GRAZE: f32 = 2e-5;

/// Dijkstra's search from node 0 to node 1.
fn dijkstra(count: usize, cost: impl Fn(usize, usize) -> Option<f32>) -> Option<f32> {
    let mut costs = vec![f32::INFINITY; count];
    let mut open: Vec<usize> = (0..count).collect();
    costs[0] = 0.0;
    loop {
        open.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
        let node = open.pop().filter(|&node| costs[node].is_finite())?;
        if node == 1 {
            return Some(costs[1]);
        }
        for &next in &open {
            costs[next] = costs[next].min(costs[node] + cost(node, next).unwrap_or(f32::INFINITY));
        }
    }
}

fn samples(from: Vec2, to: Vec2) -> impl ExactSizeIterator<Item = Vec2> {
    let count = (from.distance(to) * 200.0) as u32 + 1;
    (0..count).map(move |index| from.lerp(to, (index as f32 + 0.5) / count as f32))
}

impl Plan {
    /// The cells that hold a point, or that it is on the edge of.
    fn cells_at(&self, point: Vec2) -> impl Iterator<Item = (i32, i32)> {
        let [low, high] = [point - GRAZE, point + GRAZE].map(|it| it.floor().as_ivec2());
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| (x, z)))
    }

    pub fn holds(&self, point: Vec2) -> bool {
        self.cells_at(point).any(|(x, z)| self.area(x, z).is_some())
    }

    /// Whether a line stays on the ground: tested between each two grid lines that it crosses.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let mut cuts = vec![0.0, 1.0];
        for axis in 0..2 {
            let (start, span) = (from[axis], to[axis] - from[axis]);
            let lines = (0..=self.rows.len().max(self.rows[0].len())).map(|line| line as f32);
            cuts.extend(
                lines
                    .map(|line| (line - start) / span)
                    .filter(|cut| (0.0..1.0).contains(cut)),
            );
        }
        cuts.sort_by(f32::total_cmp);
        cuts.windows(2)
            .all(|pair| self.holds(from.lerp(to, pair[0].midpoint(pair[1]))))
    }

    /// The least that a line can cost, taking the cheaper side where it runs along an edge.
    pub fn cost_of_line(&self, from: Vec2, to: Vec2, filter: &Filter) -> f32 {
        let rate = |point| {
            let areas = self.cells_at(point).filter_map(|(x, z)| self.area(x, z));
            areas
                .map(|area| filter.cost(area))
                .fold(f32::INFINITY, f32::min)
        };
        from.distance(to) * samples(from, to).map(rate).sum::<f32>()
            / samples(from, to).len() as f32
    }

    pub fn walls_at_corner(&self, corner: Vec2) -> usize {
        self.cells_at(corner)
            .filter(|&(x, z)| self.area(x, z).is_none())
            .count()
    }

    /// The true shortest length, by way of the corners that can see each other.
    pub fn shortest(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let side = self.rows.len() as i32;
        let corners = (0..side * side).map(|it| Vec2::new((it % side) as f32, (it / side) as f32));
        let mut points = vec![from, to];
        points.extend(corners.filter(|&corner| self.walls_at_corner(corner) == 1));
        dijkstra(points.len(), |a, b| {
            self.is_clear(points[a], points[b])
                .then(|| points[a].distance(points[b]))
        })
    }

    /// The least cost by way of links and of four points on each edge between two cells.
    pub fn cheapest(&self, from: Vec2, to: Vec2, links: &[Link], filter: &Filter) -> Option<f32> {
        let cell = |point: Vec2| point.floor().as_ivec2();
        let ends = links
            .iter()
            .flat_map(|link| [link.start.xz(), link.end.xz()]);
        let mut nodes: Vec<_> = [from, to]
            .into_iter()
            .chain(ends)
            .map(|it| (it, [cell(it); 2]))
            .collect();
        for (x, z, _) in self.cells() {
            let corner = Vec2::new(x as f32, z as f32);
            for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
                let cells = [cell(corner), cell(corner - across)];
                nodes.extend([0.1, 0.36, 0.64, 0.9].map(|share| (corner + along * share, cells)));
            }
        }
        let rate = |cell: &glam::IVec2| {
            self.area(cell.x, cell.y)
                .map_or(f32::INFINITY, |it| filter.cost(it))
        };
        nodes.retain(|(_, cells)| cells.iter().all(|cell| self.area(cell.x, cell.y).is_some()));
        dijkstra(nodes.len(), |a, b| {
            let ((start, here), (end, there)) = (nodes[a], nodes[b]);
            let shared = here.iter().filter(|cell| there.contains(cell));
            let walks = shared.map(|cell| rate(cell) * start.distance(end));
            let link = (a >= 2 && a ^ 1 == b)
                .then(|| links.get(a / 2 - 1))
                .flatten();
            let open = link.filter(|link| link.enabled && (link.two_way || a < b));
            walks
                .chain(open.map(|link| link.cost.unwrap_or(start.distance(end))))
                .reduce(f32::min)
        })
    }
}
