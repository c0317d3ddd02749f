//! A floor plan of rectangles: rooms on a grid, the passages between them, and dead ends.

use skirmish::glam::{Vec2, Vec3, vec2};
use skirmish::navmesh::Level;

use super::random::Random;

/// Each is either an eighth wider than a body of any of the radii, or a tenth narrower.
const WIDTHS: [f32; 6] = [0.7, 1.0, 1.0, 1.4, 2.0, 3.0];
const WALL_HEIGHT: f32 = 3.0;
const STEP_RISE: f32 = 0.15;
const STEPS: u8 = 5;

#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub min: Vec2,
    pub max: Vec2,
    pub height: f32,
    /// Otherwise it is a plank, with a drop on either side.
    pub has_walls: bool,
}

impl Floor {
    fn between(corner: Vec2, opposite: Vec2, height: f32) -> Self {
        Self {
            min: corner.min(opposite),
            max: corner.max(opposite),
            height,
            has_walls: true,
        }
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        point.distance(point.clamp(self.min, self.max))
    }
}

/// A door, corridor, plank, stair or dead end.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// A dead end has the same room twice.
    pub rooms: [usize; 2],
    pub ends: [Vec2; 2],
    pub width: f32,
}

#[derive(Debug, Default)]
pub struct Building {
    pub rooms: Vec<Floor>,
    pub passages: Vec<Passage>,
    /// The floors of the rooms and the passages.
    pub floors: Vec<Floor>,
}

impl Building {
    pub fn new(random: &mut Random) -> Self {
        let (columns, rows) = (1 + random.below(3), 1 + random.below(2));
        // A lone room is large, and stands for open ground.
        let largest = if columns * rows == 1 { 25.0 } else { 9.0 };
        let (xs, zs) = (
            spans(columns, largest, random),
            spans(rows, largest, random),
        );
        let (mut building, mut height) = (Self::default(), 0.0);
        for (column, x) in xs.iter().enumerate() {
            if column > 0 && x[0] - xs[column - 1][1] > 2.0 && random.chance(0.4) {
                height += STEP_RISE * f32::from(STEPS);
            }
            let room = |z: &[f32; 2]| Floor::between(vec2(x[0], z[0]), vec2(x[1], z[1]), height);
            building.rooms.extend(zs.iter().map(room));
        }
        building.floors.clone_from(&building.rooms);
        for room in 0..columns * rows {
            let (column, row) = (room / rows, room % rows);
            if row + 1 < rows {
                building.join([room, room + 1], 1, random);
            }
            if column + 1 < columns && (row == 0 || random.chance(0.5)) {
                building.join([room, room + rows], 0, random);
            }
            if row == 0 && random.chance(0.4) {
                building.add_dead_end(room, random);
            }
        }
        building
    }

    /// Adds a passage along an axis, to the next room in that direction.
    fn join(&mut self, rooms: [usize; 2], axis: usize, random: &mut Random) {
        let ([from, to], width) = (rooms.map(|room| self.rooms[room]), random.pick(&WIDTHS));
        let mut ends = [from.max, to.min];
        let across = random.between(from.min[1 - axis] + 2.0, from.max[1 - axis] - 2.0);
        (ends[0][1 - axis], ends[1][1 - axis]) = (across, across);
        self.passages.push(Passage { rooms, ends, width });
        let is_level = from.height == to.height;
        let is_plank = is_level && ends[0].distance(ends[1]) > 2.0 && random.chance(0.25);
        let (steps, side) = (
            if is_level { 1 } else { STEPS },
            Vec2::AXES[1 - axis] * width / 2.0,
        );
        for step in 0..steps {
            let edge = |step: u8| match step {
                last if last == steps => ends[1],
                _ => ends[0] + (ends[1] - ends[0]) * f32::from(step) / f32::from(steps),
            };
            let height = to.height - STEP_RISE * f32::from(steps - 1 - step);
            self.floors.push(Floor {
                has_walls: !is_plank,
                ..Floor::between(edge(step) - side, edge(step + 1) + side, height)
            });
        }
    }

    fn add_dead_end(&mut self, room: usize, random: &mut Random) {
        let (floor, width) = (self.rooms[room], random.pick(&WIDTHS[..5]));
        let mouth = floor
            .min
            .with_x(random.between(floor.min.x + 2.0, floor.max.x - 2.0));
        let (end, side) = (
            mouth - Vec2::Y * random.between(3.0, 8.0),
            Vec2::X * width / 2.0,
        );
        self.floors
            .push(Floor::between(mouth - side, end + side, floor.height));
        self.passages.push(Passage {
            rooms: [room; 2],
            ends: [mouth, end],
            width,
        });
    }

    pub fn floor_at(&self, point: Vec2) -> Option<&Floor> {
        self.floors
            .iter()
            .find(|floor| floor.distance(point) == 0.0)
    }

    /// The edges between floor and no floor, each with its floor on the left as seen from above.
    pub fn edges(&self) -> Vec<([Vec2; 2], Floor)> {
        let mut edges = Vec::new();
        for floor in &self.floors {
            let (min, max) = (floor.min, floor.max);
            let corners = [min, min.with_y(max.y), max, min.with_x(max.x), min];
            for side in corners.windows(2) {
                let (start, along) = (side[0], (side[1] - side[0]).normalize());
                let length = start.distance(side[1]);
                let others = self.floors.iter().flat_map(|other| [other.min, other.max]);
                let mut cuts: Vec<f32> = others
                    .map(|corner| (corner - start).dot(along).clamp(0.0, length))
                    .collect();
                cuts.sort_by(f32::total_cmp);
                cuts.dedup_by(|next, kept| *next - *kept < 1.0e-3);
                for cut in cuts.windows(2) {
                    let ends = [cut[0], cut[1]].map(|distance| start + along * distance);
                    let outside = ends[0].midpoint(ends[1]) + along.perp() * 0.01;
                    if self.floor_at(outside).is_none() {
                        edges.push((ends, *floor));
                    }
                }
            }
        }
        edges
    }

    pub fn level(&self) -> Level {
        let walls = self
            .edges()
            .into_iter()
            .filter(|(_, floor)| floor.has_walls);
        let walls = Level::from_triangles(walls.flat_map(|(ends, floor)| {
            let [start, end] = ends.map(|end| Vec3::new(end.x, floor.height, end.y));
            let up = Vec3::Y * WALL_HEIGHT;
            [[start, start + up, end], [end, start + up, end + up]]
        }));
        let floor = |floor: &Floor| Level::floor(floor.min, floor.max, floor.height);
        self.floors.iter().map(floor).fold(walls, Level::and)
    }
}

/// Where the rooms start and end along an axis. Between them is a thin wall or a corridor's length.
fn spans(count: usize, largest: f32, random: &mut Random) -> Vec<[f32; 2]> {
    let mut start = 0.0;
    let span = |_| {
        let span = [start, start + random.between(0.66 * largest, largest)];
        let gap = if random.chance(0.5) {
            0.2
        } else {
            random.between(2.5, 8.0)
        };
        start = span[1] + gap;
        span
    };
    (0..count).map(span).collect()
}
