//! ORCA by `dodgy_2d`, a Rust port of RVO2, run as RVO2's simulator runs it.
//!
//! The port's own simulator compares every pair of agents, where RVO2 has a k-d tree. So that this
//! does not count against it, a grid finds the neighbours here. Like RVO2 it plans no routes, and is
//! given waypoints that are not timed.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Obstacle, Vec2};
use glam::Vec3;
use miette::{Result, miette};
use skirmish::navmesh::Filter;

use crate::field::{Field, PILLAR_HALF_WIDTH, RADIUS, SPEED, TICK, Walking};

// What our crowd uses for these walkers.
const NEIGHBORS: usize = 10;
const NEIGHBOR_RANGE: f32 = 6.0 + 2.0 * RADIUS;
const OPTIONS: AvoidanceOptions = AvoidanceOptions {
    obstacle_margin: RADIUS,
    time_horizon: 0.5,
    obstacle_time_horizon: 0.25,
};

/// From further than this, an agent cannot reach a pillar's corner within the horizon.
const PILLAR_RANGE: f32 =
    OPTIONS.obstacle_time_horizon * SPEED + RADIUS + PILLAR_HALF_WIDTH * std::f32::consts::SQRT_2;
/// An agent this near a waypoint heads for the next.
const WAYPOINT_RADIUS: f32 = 1.0;
const CELL_SIZE: f32 = NEIGHBOR_RANGE / 2.0;

pub struct Rvo {
    agents: Vec<Agent>,
    /// For each agent, its goal first and its next waypoint last.
    routes: Vec<Vec<Vec2>>,
    pillars: Vec<Obstacle>,
    pillar_grid: Grid,
    side: f32,
}

impl Rvo {
    pub const NAME: &'static str = "dodgy_2d, a port of RVO2";

    pub fn new(field: &Field) -> Result<Self> {
        let flat = |point: Vec3| Vec2::new(point.x, point.z);
        let mesh = field.level.bake()?;
        let routes = field.walkers.iter().map(|walker| {
            let route = mesh.find_path(walker.start, walker.goal, &Filter::new());
            let path = route
                .complete()
                .ok_or_else(|| miette!("a walker has no route"))?;
            Ok(path.points().skip(1).rev().map(flat).collect())
        });
        let agents = field.walkers.iter().map(|walker| Agent {
            position: flat(walker.start),
            velocity: Vec2::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        });
        let centers = field.pillars().map(flat);
        let pillars = centers.map(|center| {
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            let vertices = corners.map(|corner| center + Vec2::from(corner) * PILLAR_HALF_WIDTH);
            Obstacle::Closed {
                vertices: vertices.into(),
            }
        });
        Ok(Self {
            agents: agents.collect(),
            routes: routes.collect::<Result<_>>()?,
            pillars: pillars.collect(),
            pillar_grid: Grid::new(&field.pillars().map(flat).collect::<Vec<_>>(), field.side),
            side: field.side,
        })
    }
}

impl Walking for Rvo {
    fn tick(&mut self) {
        let positions: Vec<Vec2> = self.agents.iter().map(|agent| agent.position).collect();
        let grid = Grid::new(&positions, self.side);
        let (mut nearest, mut neighbors, mut pillars) = (Vec::new(), Vec::new(), Vec::new());
        let steer = |(index, (agent, route)): (usize, (&Agent, &mut Vec<Vec2>))| {
            if route.len() > 1 {
                route.pop_if(|next| next.distance(agent.position) < WAYPOINT_RADIUS);
            }
            let preferred = (route[route.len() - 1] - agent.position).normalize_or_zero() * SPEED;
            // One more, since it finds itself.
            grid.nearest(agent.position, NEIGHBOR_RANGE, NEIGHBORS + 1, &mut nearest);
            let others = nearest.iter().filter(|&&(_, other)| other != index);
            neighbors.clear();
            neighbors.extend(others.map(|&(_, other)| Cow::Borrowed(&self.agents[other])));
            self.pillar_grid
                .nearest(agent.position, PILLAR_RANGE, 1, &mut nearest);
            pillars.clear();
            pillars.extend(
                nearest
                    .iter()
                    .map(|&(_, pillar)| Cow::Borrowed(&self.pillars[pillar])),
            );
            agent.compute_avoiding_velocity(&neighbors, &pillars, preferred, SPEED, TICK, &OPTIONS)
        };
        let velocities: Vec<Vec2> = (self.agents.iter().zip(&mut self.routes).enumerate())
            .map(steer)
            .collect();
        for (agent, velocity) in self.agents.iter_mut().zip(velocities) {
            agent.velocity = velocity;
            agent.position += velocity * TICK;
        }
    }

    fn positions(&self) -> Vec<Vec3> {
        let positions = self.agents.iter().map(|agent| agent.position);
        positions.map(|at| Vec3::new(at.x, 0.0, at.y)).collect()
    }

    fn backlog(&self) -> usize {
        0
    }
}

/// Points with their indices, sorted by cell. Those outside the square count as at its edge.
struct Grid {
    width: usize,
    starts: Vec<usize>,
    points: Vec<(Vec2, usize)>,
}

impl Grid {
    fn new(points: &[Vec2], side: f32) -> Self {
        let width = (side / CELL_SIZE) as usize + 1;
        let cell_of = |point: Vec2| line_of(point.y, width) * width + line_of(point.x, width);
        let mut starts = vec![0; width * width + 1];
        points.iter().for_each(|&point| starts[cell_of(point)] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut sorted = vec![(Vec2::ZERO, 0); points.len()];
        for (index, &point) in points.iter().enumerate() {
            let start = &mut starts[cell_of(point)];
            *start -= 1;
            sorted[*start] = (point, index);
        }
        Self {
            width,
            starts,
            points: sorted,
        }
    }

    /// Finds up to `count` points within `range`, nearest first, as squared distance and index.
    fn nearest(&self, center: Vec2, range: f32, count: usize, found: &mut Vec<(f32, usize)>) {
        found.clear();
        let mut limit = range * range;
        let own_row = line_of(center.y, self.width);
        // As in RVO2, the range shrinks once enough are found, so the nearest rows go first.
        for step in [0, 1, -1, 2, -2] {
            let reach = limit.sqrt();
            let [rows, columns] = [center.y, center.x]
                .map(|at| [at - reach, at + reach].map(|end| line_of(end, self.width)));
            let row = own_row.wrapping_add_signed(step);
            if !(rows[0]..=rows[1]).contains(&row) {
                continue;
            }
            let [first, end] =
                [columns[0], columns[1] + 1].map(|column| self.starts[row * self.width + column]);
            for &(point, index) in &self.points[first..end] {
                let distance = point.distance_squared(center);
                if distance >= limit {
                    continue;
                }
                found.truncate(count - 1);
                let mut place = found.len();
                found.push((distance, index));
                while place > 0 && found[place - 1].0 > distance {
                    found.swap(place - 1, place);
                    place -= 1;
                }
                if found.len() == count {
                    limit = found[count - 1].0;
                }
            }
        }
    }
}

/// The row or column of a coordinate.
fn line_of(at: f32, width: usize) -> usize {
    ((at / CELL_SIZE) as usize).min(width - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_finds_what_sorting_all_the_points_does() {
        let field = Field::new(400, 8.0);
        let points: Vec<Vec2> = (field.walkers.iter())
            .map(|walker| Vec2::new(walker.start.x - 3.0, walker.start.z + 3.0))
            .collect();
        let (grid, mut found) = (Grid::new(&points, field.side), Vec::new());
        for &center in &points {
            let distances = points.iter().map(|point| point.distance_squared(center));
            let mut all: Vec<_> = distances
                .zip(0..)
                .filter(|it| it.0 < NEIGHBOR_RANGE * NEIGHBOR_RANGE)
                .collect();
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            all.truncate(NEIGHBORS);
            grid.nearest(center, NEIGHBOR_RANGE, NEIGHBORS, &mut found);
            assert_eq!(found, all);
        }
    }

    #[test]
    fn the_port_walks_at_nearly_its_top_speed_and_keeps_bodies_apart() {
        let field = Field::new(200, 16.0);
        let run = field.time(Rvo::new(&field).unwrap()).unwrap();
        // 200 agents for 4 s at 3.5 m/s would cover 2,800 m.
        assert!((2200.0..2800.0).contains(&run.work), "{}", run.work);
        assert!(run.crowding.unwrap().overlap < 0.2, "{:?}", run.crowding);
    }
}
