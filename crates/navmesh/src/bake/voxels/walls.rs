//! The exact outline of the wall or drop at each boundary edge, computed on demand.

use std::ops::Range;

use glam::{IVec2, Vec2};
use wide::f32x4;

use super::erode::{Boundary, BoundaryEdge};
use super::fragments::{Fragment, Raster};
use super::span::SurfaceKind;
use crate::bake::heightfield::{CORNERS, Heightfield, SIDES};
use crate::bake::plan::{CELL, Plan};

/// A stretch of a wall or of the edge of a drop, seen from above, relative to a cell's centre.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    start: Vec2,
    span: Vec2,
    per_length_squared: f32,
}

impl Wall {
    /// Between two points that are relative to the cell's least corner.
    pub fn new([start, end]: [IVec2; 2]) -> Self {
        let span = (end - start).as_vec2();
        Self {
            start: (start - CELL / 2).as_vec2(),
            span,
            per_length_squared: 1.0 / span.length_squared().max(1.0),
        }
    }

    /// From a point to the nearest point of the wall.
    #[inline]
    pub fn offset_from(&self, point: Vec2) -> Vec2 {
        let start = self.start - point;
        start + self.span * (-start.dot(self.span) * self.per_length_squared).clamp(0.0, 1.0)
    }

    /// The same for four points, as their X and their Y. Only the sign of a zero can differ.
    #[inline]
    pub fn offsets_from(&self, [x, y]: [f32x4; 2]) -> [f32x4; 2] {
        let (x, y) = (self.start.x - x, self.start.y - y);
        let along = -(x * self.span.x + y * self.span.y) * self.per_length_squared;
        let along = along.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        [x + along * self.span.x, y + along * self.span.y]
    }
}

/// The walls of one boundary edge, relative to its cell.
#[derive(Clone)]
struct Traced {
    walls: Range<usize>,
    /// From a floor within a climb of this height, they are only a step.
    top: i32,
}

pub(super) struct Walls<'a> {
    raster: &'a Raster,
    boundary: &'a Boundary,
    plan: &'a Plan,
    traced: Vec<Option<Traced>>,
    walls: Vec<Wall>,
    around: Vec<Wall>,
    points: Vec<IVec2>,
    hull: Vec<IVec2>,
    /// The floor whose ground `hull` outlines, if any. A floor can have a drop on several sides.
    hull_of: Option<usize>,
}

impl<'a> Walls<'a> {
    pub fn new(raster: &'a Raster, boundary: &'a Boundary, plan: &'a Plan) -> Self {
        Self {
            raster,
            boundary,
            plan,
            traced: vec![None; boundary.all.len()],
            walls: Vec::with_capacity(boundary.all.len()),
            around: Vec::with_capacity(32),
            points: Vec::with_capacity(32),
            hull: Vec::with_capacity(32),
            hull_of: None,
        }
    }

    /// The walls near a floor. `None` if any is nearer its centre than `least`.
    pub fn around(
        &mut self,
        field: &Heightfield,
        cell: IVec2,
        floor: usize,
        least: f32,
    ) -> Option<&[Wall]> {
        self.around.clear();
        let highest_step = field.floors[floor].height + self.plan.climb;
        for index in self.boundary.near(floor) {
            let edge = self.boundary.all[index];
            let traced = match self.traced[index].clone() {
                Some(traced) => traced,
                None => {
                    let traced = self.trace(field, edge);
                    self.traced[index].insert(traced).clone()
                }
            };
            if traced.top <= highest_step {
                continue;
            }
            let offset = ((edge.cell - cell) * CELL).as_vec2();
            for mut wall in self.walls[traced.walls].iter().copied() {
                wall.start += offset;
                if wall.offset_from(Vec2::ZERO).length_squared() < least * least {
                    return None;
                }
                self.around.push(wall);
            }
        }
        Some(&self.around)
    }

    fn trace(&mut self, field: &Heightfield, edge: BoundaryEdge) -> Traced {
        let first = self.walls.len();
        let top = self.trace_wall(field, edge).unwrap_or_else(|| {
            self.trace_drop(field, edge);
            i32::MAX
        });
        Traced {
            walls: first..self.walls.len(),
            top,
        }
    }

    /// Outlines what is in the body's way in the cell beyond a boundary edge, and returns its top.
    /// `None` if nothing is, or if the ground ends before it.
    fn trace_wall(&mut self, field: &Heightfield, edge: BoundaryEdge) -> Option<i32> {
        let (raster, plan) = (self.raster, self.plan);
        let (beyond, feet) = (
            edge.cell + SIDES[edge.side],
            field.floors[edge.floor].height,
        );
        let fragments = || raster.column(field.column_at(beyond));
        fragments().find(|it| it.span.is_within(plan.climb, feet))?;
        let head = feet + plan.height;
        let mut top = None;
        self.points.clear();
        for fragment @ Fragment { span, .. } in fragments() {
            let span_top = match span.kind {
                SurfaceKind::Forbidden if span.top >= feet => i32::MAX,
                _ => span.top,
            };
            if span_top > feet + plan.climb
                && span.bottom < head
                && raster.ceiling(&fragment, beyond, plan) < head
            {
                raster.outline(&fragment, beyond, head, &mut self.points);
                top = top.max(Some(span_top));
            }
        }
        let top = top?;
        convex_hull(&mut self.points, &mut self.hull);
        self.hull_of = None;
        let edges = edges(&self.hull).map(|ends| ends.map(|end| end + SIDES[edge.side] * CELL));
        self.walls.extend(edges.map(Wall::new));
        (!self.hull.is_empty()).then_some(top)
    }

    /// Outlines where the ground ends within the boundary edge's own cell.
    fn trace_drop(&mut self, field: &Heightfield, edge: BoundaryEdge) {
        if self.hull_of.replace(edge.floor) != Some(edge.floor) {
            let feet = field.floors[edge.floor].height;
            self.points.clear();
            for fragment in self.raster.column(field.column_at(edge.cell)) {
                if fragment.span.is_surface_of(feet, self.plan) {
                    self.raster
                        .outline(&fragment, edge.cell, i32::MAX, &mut self.points);
                }
            }
            convex_hull(&mut self.points, &mut self.hull);
        }
        let ends_of = |side: usize| [(side + 3) % 4, side].map(|corner| CORNERS[corner] * CELL);
        let lies_on = |ends: &[IVec2; 2], side: usize| {
            let line = ends_of(side)[0][side % 2];
            ends.iter().all(|end| end[side % 2] == line)
        };
        // The ground goes on past the other sides of the cell, or they are boundary edges of their
        // own.
        let is_edge = |ends: &[IVec2; 2]| {
            self.hull.len() < 3 || (0..4).all(|side| side == edge.side || !lies_on(ends, side))
        };
        self.walls
            .extend(edges(&self.hull).filter(is_edge).map(Wall::new));
        if self.hull.is_empty() {
            self.walls.push(Wall::new(ends_of(edge.side)));
        }
    }
}

/// A hull of one or two points has one edge.
fn edges(hull: &[IVec2]) -> impl Iterator<Item = [IVec2; 2]> {
    let count = if hull.len() == 2 { 1 } else { hull.len() };
    (0..count).map(|index| [hull[index], hull[(index + 1) % hull.len()]])
}

/// Andrew's monotone chain. The points lie within one cell.
fn convex_hull(points: &mut Vec<IVec2>, hull: &mut Vec<IVec2>) {
    points.sort_unstable_by_key(|point| point.x << 16 | point.y);
    points.dedup();
    hull.clear();
    if points.len() < 3 {
        hull.extend_from_slice(points);
        return;
    }
    for _ in 0..2 {
        let first = hull.len();
        for &point in &*points {
            while let [.., a, b] = hull[first..]
                && (b - a).perp_dot(point - a) <= 0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
}
