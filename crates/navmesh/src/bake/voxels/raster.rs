//! Stage 2: rasterization. Each triangle adds a fragment to every column that it passes through.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{DVec3, IVec2, Vec3Swizzles};

use super::clipping::{
    Bounds, WIDTH, cells_between, centres_within, clip, for_each_row, limit, round,
};
use super::span::{Span, Summary, SurfaceKind};
use crate::bake::facets::{Face, Facet};
use crate::bake::heightfield::NONE;
use crate::bake::plan::{CELL, Plan, Rectangle};

#[derive(Clone, Copy, Debug)]
pub(super) struct Fragment {
    pub span: Span,
    /// The lowest X and Z, then the highest, that it covers within the cell. Erosion uses it to
    /// measure from the wall itself, and not from the wall's cell.
    pub extent: [u16; 4],
    /// Its place in [`Raster::facets`].
    facet: u32,
    next: u32,
}

pub(super) struct Raster<'a> {
    facets: Vec<&'a Facet>,
    window: Rectangle,
    width: usize,
    /// The head of each column's linked list of fragments.
    heads: Vec<u32>,
    fragments: Vec<Fragment>,
    /// For each column.
    pub summaries: Vec<Summary>,
    /// Holds every cell with a [`SurfaceKind::Underside`].
    pub undersides: Rectangle,
}

/// A triangle's plane, as a height for each cell's centre.
struct Plane {
    through: DVec3,
    rise_x: f64,
    rise_z: f64,
    /// From a cell's centre to its lowest corner.
    half_cell_drop: f64,
}

impl Plane {
    /// `None` for one that is upright.
    fn new(through: DVec3, normal: DVec3) -> Option<Self> {
        (normal.y != 0.0).then(|| {
            let (rise_x, rise_z) = (-normal.x / normal.y, -normal.z / normal.y);
            let half_cell_drop = (rise_x.abs() + rise_z.abs()) * WIDTH / 2.0;
            Self {
                through,
                rise_x,
                rise_z,
                // A sliver's plane can be steep after snapping.
                half_cell_drop: limit(half_cell_drop, 0.0, f64::from(1 << 24)),
            }
        })
    }

    fn heights_in_row(&self, z: i32) -> impl Fn(i32) -> f64 {
        let centre = |cell: i32| f64::from(cell * CELL + CELL / 2);
        let (start, rise, from) = (
            self.through.y + self.rise_z * (centre(z) - self.through.z),
            self.rise_x,
            self.through.x,
        );
        move |x| start + rise * (centre(x) - from)
    }
}

/// The part of a triangle that lies in one row of cells.
struct Strip {
    bounds: Bounds,
    z: i32,
    cells: Range<i32>,
    /// The cells whose centre line enters or leaves a solid through it, and which of the two.
    pierced: Range<i32>,
    entering: i8,
}

impl<'a> Raster<'a> {
    pub fn new(window: Rectangle) -> Self {
        let columns = window.count() as usize;
        let width = (window.max.x - window.min.x + 1) as usize;
        Self {
            facets: Vec::new(),
            window,
            width,
            heads: vec![NONE; columns],
            fragments: Vec::with_capacity(4 * columns),
            summaries: vec![Summary::EMPTY; columns],
            undersides: Rectangle::EMPTY,
        }
    }

    /// In no particular order.
    #[inline]
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Fragment> {
        let at = |index: u32| self.fragments.get(index as usize);
        std::iter::successors(at(self.heads[column]), move |fragment| at(fragment.next))
    }

    /// The height of a fragment as a ceiling over stairs or a ramp.
    ///
    /// A floor's height is that of the highest step in its cell. Under a ceiling that slopes with
    /// the stairs, it must be set against the ceiling's highest point there, and not its lowest.
    pub fn ceiling(&self, fragment: &Fragment, cell: IVec2, plan: &Plan) -> i32 {
        let (facet, bottom) = (self.facets[fragment.facet as usize], fragment.span.bottom);
        if facet.face == Face::Steep {
            return bottom;
        }
        let [a, b, c] = facet.corners.map(|corner| corner.as_dvec3());
        Plane::new(a, (b - a).cross(c - a)).map_or(bottom, |plane| {
            let highest = plane.heights_in_row(cell.y)(cell.x) + plane.half_cell_drop;
            round(limit(
                highest,
                bottom.into(),
                (bottom + plan.ceiling_slack).into(),
            ))
        })
    }

    /// Adds the corners of a fragment's part below a height, relative to its cell's least corner.
    pub fn outline(&self, fragment: &Fragment, cell: IVec2, below: i32, points: &mut Vec<IVec2>) {
        let corners = self.facets[fragment.facet as usize].corners;
        let (mut row, mut piece) = (ArrayVec::<_, 6>::new(), ArrayVec::<_, 12>::new());
        clip::<2>(&corners.map(|it| it.as_dvec3()), cell.y, |it| row.push(it));
        clip::<0>(&row, cell.x, |it| piece.push(it));
        let mut add = |point: DVec3| {
            let within = IVec2::new(round(point.x), round(point.z)) - cell * CELL;
            points.push(within.clamp(IVec2::ZERO, IVec2::splat(CELL)));
        };
        let (Some(mut from), below) = (piece.last().copied(), f64::from(below)) else {
            return;
        };
        for to in piece {
            if (from.y <= below) != (to.y <= below) {
                add(from + (to - from) * ((below - from.y) / (to.y - from.y)));
            }
            if to.y <= below {
                add(to);
            }
            from = to;
        }
    }

    pub fn add(&mut self, facet: &'a Facet) {
        self.facets.push(facet);
        let corners @ [a, b, c] = facet.corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        let plane = Plane::new(a, normal);
        let level_kind = match facet.face {
            Face::Steep => None,
            Face::Walkable(area) => Some(SurfaceKind::Walkable(area)),
            Face::Forbidden => Some(SurfaceKind::Forbidden),
            Face::Underside if facet.bounds_solid => Some(SurfaceKind::Obstruction),
            Face::Underside => Some(SurfaceKind::Underside),
        };
        let Rectangle { min, max } = self.window;
        let (near, far) = (a.min(b).min(c).z, a.max(b).max(c).z);
        let rows = cells_between(near, far, normal.z, min.y, max.y);
        for_each_row(corners, rows, |z, bounds| {
            let cells = cells_between(bounds.min.x, bounds.max.x, normal.x, min.x, max.x);
            if cells.is_empty() {
                return;
            }
            let mut strip = Strip {
                bounds,
                z,
                cells,
                pierced: 0..0,
                entering: if normal.y < 0.0 { 1 } else { -1 },
            };
            if facet.bounds_solid && plane.is_some() {
                let [a, b, c] = facet.corners.map(|corner| corner.xz());
                strip.pierced = centres_within(
                    if normal.y < 0.0 { [a, b, c] } else { [a, c, b] },
                    z,
                    strip.cells.clone(),
                );
            }
            match (level_kind, &plane) {
                (None, _) => self.add_steep(&strip, &corners),
                (Some(kind), Some(plane)) => self.add_level(&strip, plane, kind),
                // A sliver that snapping closed. Its neighbours now cover its place.
                (Some(_), None) => {}
            }
        });
    }

    fn add_steep(&mut self, strip: &Strip, triangle: &[DVec3; 3]) {
        let mut corners = ArrayVec::<_, 6>::new();
        for (column, x) in self.columns_of(strip).zip(strip.cells.clone()) {
            let left = f64::from(x) * WIDTH;
            let mut bounds = strip.bounds;
            if bounds.min.x < left || bounds.max.x > left + WIDTH {
                if corners.is_empty() {
                    clip::<2>(triangle, strip.z, |point| corners.push(point));
                }
                bounds = Bounds::EMPTY;
                clip::<0>(&corners, x, |point| bounds.add(point));
            }
            if bounds.is_empty() {
                continue;
            }
            let span = Span {
                bottom: round(bounds.min.y),
                top: round(bounds.max.y),
                kind: SurfaceKind::Obstruction,
                entering: if strip.pierced.contains(&x) {
                    strip.entering
                } else {
                    0
                },
            };
            self.summaries[column].add_obstruction(&span);
            let next = std::mem::replace(&mut self.heads[column], self.fragments.len() as u32);
            self.fragments.push(Fragment {
                span,
                extent: bounds.extent_in(IVec2::new(x, strip.z)),
                facet: self.facets.len() as u32 - 1,
                next,
            });
        }
    }

    /// The fast path for flat and gently sloping triangles: the plane gives heights without
    /// clipping.
    #[inline]
    fn add_level(&mut self, strip: &Strip, plane: &Plane, kind: SurfaceKind) {
        let Bounds { min, max } = strip.bounds;
        let Range { start, end } = strip.cells;
        let (depth, lowest) = (round(plane.half_cell_drop), round(min.y));
        let (least, most) = (min.y - plane.half_cell_drop, max.y);
        let within = |at: f64, cell: i32| (round(at) - cell * CELL).clamp(0, CELL) as u16;
        let extent = [
            0,
            within(min.z, strip.z),
            CELL as u16,
            within(max.z, strip.z),
        ];
        let height_at = plane.heights_in_row(strip.z);
        let (facet, first) = (self.facets.len() as u32 - 1, self.fragments.len());
        let columns = self.columns_of(strip);
        let heads = self.heads[columns.clone()].iter_mut().enumerate();
        self.fragments.extend(heads.map(move |(index, head)| {
            // The height at the centre, not the highest in the cell, or slopes would float.
            let top = round(limit(height_at(start + index as i32), least, most));
            let span = Span {
                bottom: (top - depth).max(lowest).min(top),
                top,
                kind,
                entering: 0,
            };
            let next = std::mem::replace(head, (first + index) as u32);
            Fragment {
                span,
                extent,
                facet,
                next,
            }
        }));
        let added = &mut self.fragments[first..];
        let spans = added.iter().map(|fragment| &fragment.span);
        Summary::add_each(&mut self.summaries[columns], spans, kind);
        added[0].extent[0] = within(min.x, start);
        added[added.len() - 1].extent[2] = within(max.x, end - 1);
        for x in strip.pierced.clone() {
            added[(x - start) as usize].span.entering = strip.entering;
        }
        if kind == SurfaceKind::Underside {
            self.undersides = self.undersides.union(Rectangle {
                min: IVec2::new(start, strip.z),
                max: IVec2::new(end - 1, strip.z),
            });
        }
    }

    fn columns_of(&self, strip: &Strip) -> Range<usize> {
        let first = (strip.z - self.window.min.y) as usize * self.width
            + (strip.cells.start - self.window.min.x) as usize;
        first..first + strip.cells.len()
    }
}
