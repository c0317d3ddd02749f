//! A surface of one-metre squares, drawn in text: a user's own, as simple as can be.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec3, Vec3Swizzles};
use skirmish_crowd::{Layer, RouteEnd, RouteSearch, Spot, Surface, Wall, Waypoint};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Rows run along X; `.` is walkable.
pub struct Yard(pub &'static [&'static str]);

fn square(point: Vec3) -> IVec2 {
    point.xz().floor().as_ivec2()
}

fn middle(square: IVec2) -> Vec3 {
    Vec3::new(square.x as f32 + 0.5, 0.0, square.y as f32 + 0.5)
}

impl Yard {
    fn is_open(&self, square: IVec2) -> bool {
        let row = self.0.get(square.y as usize);
        row.and_then(|row| row.as_bytes().get(square.x as usize)) == Some(&b'.')
    }

    pub fn holds(&self, point: Vec3) -> bool {
        self.is_open(square(point))
    }

    pub fn middles(&self) -> impl Iterator<Item = Vec3> {
        let (rows, columns) = (self.0.len() as i32, self.0[0].len() as i32);
        let squares = (0..rows).flat_map(move |z| (0..columns).map(move |x| IVec2::new(x, z)));
        squares.filter(|&square| self.is_open(square)).map(middle)
    }
}

impl Surface for Yard {
    fn locate(&self, _: Layer, point: Vec3, range: f32) -> Option<Spot> {
        let point = point.with_y(0.0);
        if self.holds(point) {
            return Some(Spot::at(point));
        }
        let half = Vec3::new(0.499, 0.0, 0.499);
        let nearest = self
            .middles()
            .map(|middle| point.clamp(middle - half, middle + half));
        let nearest = nearest.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
        (nearest.distance(point) <= range).then_some(Spot::at(nearest))
    }

    fn slide(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        let straight = self.cast(layer, from, to);
        let across = self.cast(layer, straight, straight.position.with_x(to.x));
        self.cast(layer, across, across.position.with_z(to.z))
    }

    fn cast(&self, _: Layer, from: Spot, to: Vec3) -> Spot {
        let to = to.with_y(0.0);
        let strides = (from.position.distance(to) / 0.02).ceil() as u32;
        let points =
            (1..strides).map(|stride| from.position.lerp(to, stride as f32 / strides as f32));
        points
            .chain([to])
            .take_while(|&point| self.holds(point))
            .last()
            .map_or(from, Spot::at)
    }

    fn walls(&self, _: Layer, around: Spot, range: f32, visit: &mut dyn FnMut(Wall)) {
        for middle in self
            .middles()
            .filter(|middle| middle.distance(around.position) < range + 1.0)
        {
            for side in SIDES
                .into_iter()
                .filter(|&side| !self.is_open(square(middle) + side))
            {
                let outward = Vec3::new(side.x as f32, 0.0, side.y as f32) / 2.0;
                let along = Vec3::Y.cross(outward);
                visit(Wall {
                    start: middle + outward - along,
                    end: middle + outward + along,
                });
            }
        }
    }

    fn route(&self, _: Layer, from: Spot, to: Spot, turns: &mut Vec<Waypoint>) -> RouteSearch {
        let start = square(from.position);
        let (mut parents, mut open) = (
            BTreeMap::from([(start.to_array(), None)]),
            VecDeque::from([start]),
        );
        while let Some(at) = open.pop_front() {
            for next in SIDES
                .map(|side| at + side)
                .into_iter()
                .filter(|&next| self.is_open(next))
            {
                parents.entry(next.to_array()).or_insert_with(|| {
                    open.push_back(next);
                    Some(at)
                });
            }
        }
        let goal = square(to.position);
        let last = parents
            .keys()
            .map(|&key| IVec2::from(key))
            .min_by_key(|at| at.distance_squared(goal))
            .unwrap();
        let trail = std::iter::successors(Some(last), |at| parents[&at.to_array()]);
        turns.extend(
            trail
                .filter(|&at| at != start && at != last)
                .map(|at| Waypoint::corner(middle(at))),
        );
        turns.reverse();
        let end = if last == goal {
            RouteEnd::Goal
        } else {
            RouteEnd::Partial(Spot::at(middle(last)))
        };
        RouteSearch {
            end,
            work: parents.len() as u32,
        }
    }
}
