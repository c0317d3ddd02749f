//! Stage 2: rasterization. Each triangle adds a fragment to every column that it passes through.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{DVec3, IVec2, Vec3Swizzles};

use crate::bake::facets::{Face, Facet};
use crate::bake::heightfield::NONE;
use crate::bake::plan::{CELL, Plan, Rectangle};
use crate::tile::Area;

const WIDTH: f64 = CELL as f64;

/// If two surfaces are at one height, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SurfaceKind {
    Walkable(Area),
    /// Level, but not to be walked on, even where it lies flush with a floor.
    Forbidden,
    /// Level, facing down, and no part of a solid.
    Underside,
    Obstruction,
}

impl SurfaceKind {
    pub fn faces_up(self) -> bool {
        matches!(self, Self::Walkable(_) | Self::Forbidden)
    }
}

/// The heights and the kind of a fragment, without its extent within the cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub bottom: i32,
    pub top: i32,
    pub kind: SurfaceKind,
    /// Going up the column's centre line, a solid starts (1) or ends (-1) here.
    pub entering: i8,
}

impl Span {
    pub fn is_within(self, distance: i32, height: i32) -> bool {
        self.top >= height - distance && self.bottom <= height + distance
    }

    /// Whether it is ground that is part of the floor at this height.
    pub fn is_surface_of(self, height: i32, plan: &Plan) -> bool {
        matches!(self.kind, SurfaceKind::Walkable(_))
            && (height - plan.climb..=height).contains(&self.top)
    }
}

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
    /// Holds every cell with a [`SurfaceKind::Underside`].
    pub undersides: Rectangle,
}

/// Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits, far faster than `round` does.
fn round(value: f64) -> i32 {
    (value + 6_755_399_441_055_744.0).to_bits() as i32
}

fn round_down(value: f64) -> i32 {
    let nearest = round(value);
    nearest - i32::from(f64::from(nearest) > value)
}

/// Cheaper than `clamp`, and values are never NaN.
fn limit(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value < low { low } else { value };
    if raised > high { high } else { raised }
}

/// The cells that an interval covers along one axis, within the window's `first..=last`.
///
/// A wall exactly between two cells goes to the one behind it, so the floor in front keeps its cell.
fn cells_between(low: f64, high: f64, facing: f64, first: i32, last: i32) -> Range<i32> {
    let (mut from, mut to) = (round_down(low / WIDTH), -round_down(-high / WIDTH));
    if from == to {
        if facing > 0.0 { from -= 1 } else { to += 1 }
    }
    from.max(first)..to.min(last + 1)
}

/// Visits, in order, the corners of the part of a convex polygon that lies in one row or column.
#[inline]
fn clip<const AXIS: usize>(polygon: &[DVec3], cell: i32, mut visit: impl FnMut(DVec3)) {
    let low = f64::from(cell) * WIDTH;
    let high = low + WIDTH;
    let Some(mut from) = polygon.last().copied() else {
        return;
    };
    for &to in polygon {
        let (start, end) = (from[AXIS], to[AXIS]);
        if !(start < low && end < low || start > high && end > high) {
            let crossing = |line: f64| {
                let mut point = from + (to - from) * ((line - start) / (end - start));
                point[AXIS] = line;
                point
            };
            if start < low || start > high {
                visit(crossing(limit(start, low, high)));
            }
            visit(if end < low || end > high {
                crossing(limit(end, low, high))
            } else {
                to
            });
        }
        from = to;
    }
}

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    const EMPTY: Self = Self {
        min: DVec3::MAX,
        max: DVec3::MIN,
    };

    fn add(&mut self, point: DVec3) {
        self.min = self.min.min(point);
        self.max = self.max.max(point);
    }

    fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    fn extent_in(&self, cell: IVec2) -> [u16; 4] {
        let corner = cell.as_dvec2() * WIDTH;
        let (min, max) = (self.min.xz() - corner, self.max.xz() - corner);
        [min.x, min.y, max.x, max.y].map(|offset| round(offset).clamp(0, CELL) as u16)
    }
}

/// A triangle's plane, as a height for each cell's centre.
struct Plane {
    through: DVec3,
    rise_x: f64,
    rise_z: f64,
}

impl Plane {
    /// `None` for one that is upright.
    fn new(through: DVec3, normal: DVec3) -> Option<Self> {
        (normal.y != 0.0).then(|| Self {
            through,
            rise_x: -normal.x / normal.y,
            rise_z: -normal.z / normal.y,
        })
    }

    /// From a cell's centre to its lowest corner. A sliver's plane can be steep after snapping.
    fn half_cell_drop(&self) -> f64 {
        let half_cell_drop = (self.rise_x.abs() + self.rise_z.abs()) * WIDTH / 2.0;
        limit(half_cell_drop, 0.0, f64::from(1 << 24))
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
    corners: ArrayVec<DVec3, 6>,
    bounds: Bounds,
    z: i32,
    cells: Range<i32>,
    /// The cells whose centre line enters or leaves a solid through it, and which of the two.
    pierced: Range<i32>,
    entering: i8,
}

impl Strip {
    fn entering_at(&self, x: i32) -> i8 {
        if self.pierced.contains(&x) {
            self.entering
        } else {
            0
        }
    }
}

/// Those of some cells in a row whose centres a triangle covers, seen from above.
///
/// A centre on an edge belongs to exactly one of the two triangles that share it.
fn centres_within(anticlockwise: [IVec2; 3], z: i32, mut cells: Range<i32>) -> Range<i32> {
    let [a, b, c] = anticlockwise.map(|corner| corner.as_i64vec2());
    let is_covered = |x: i32| {
        let centre = (IVec2::new(x, z) * CELL + CELL / 2).as_i64vec2();
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| {
            (to - from).perp_dot(centre - from) >= i64::from((from.x, from.y) < (to.x, to.y))
        })
    };
    while !cells.is_empty() && !is_covered(cells.start) {
        cells.start += 1;
    }
    while cells.len() > 1 && !is_covered(cells.end - 1) {
        cells.end -= 1;
    }
    cells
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
            let highest = plane.heights_in_row(cell.y)(cell.x) + plane.half_cell_drop();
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
        let Rectangle { min, max } = self.window;
        for z in cells_between(
            a.z.min(b.z).min(c.z),
            a.z.max(b.z).max(c.z),
            normal.z,
            min.y,
            max.y,
        ) {
            let (mut clipped, mut bounds) = (ArrayVec::new(), Bounds::EMPTY);
            clip::<2>(&corners, z, |point| {
                clipped.push(point);
                bounds.add(point);
            });
            if bounds.is_empty() {
                continue;
            }
            let cells = cells_between(bounds.min.x, bounds.max.x, normal.x, min.x, max.x);
            if cells.is_empty() {
                continue;
            }
            let mut strip = Strip {
                corners: clipped,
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
            match (facet.face, &plane) {
                (Face::Steep, _) => self.add_steep(&strip),
                (Face::Walkable(area), Some(plane)) => {
                    self.add_level(&strip, plane, SurfaceKind::Walkable(area))
                }
                (Face::Forbidden, Some(plane)) => {
                    self.add_level(&strip, plane, SurfaceKind::Forbidden)
                }
                (Face::Underside, Some(plane)) if facet.bounds_solid => {
                    self.add_level(&strip, plane, SurfaceKind::Obstruction)
                }
                (Face::Underside, Some(plane)) => {
                    self.undersides = self.undersides.union(Rectangle {
                        min: IVec2::new(strip.cells.start, z),
                        max: IVec2::new(strip.cells.end - 1, z),
                    });
                    self.add_level(&strip, plane, SurfaceKind::Underside)
                }
                // A sliver that snapping closed. Its neighbours now cover its place.
                (_, None) => {}
            }
        }
    }

    fn add_steep(&mut self, strip: &Strip) {
        for (column, x) in (self.first_column(strip)..).zip(strip.cells.clone()) {
            let left = f64::from(x) * WIDTH;
            let mut bounds = strip.bounds;
            if bounds.min.x < left || bounds.max.x > left + WIDTH {
                bounds = Bounds::EMPTY;
                clip::<0>(&strip.corners, x, |point| bounds.add(point));
            }
            if !bounds.is_empty() {
                let span = Span {
                    bottom: round(bounds.min.y),
                    top: round(bounds.max.y),
                    kind: SurfaceKind::Obstruction,
                    entering: strip.entering_at(x),
                };
                self.push(column, span, bounds.extent_in(IVec2::new(x, strip.z)));
            }
        }
    }

    /// The fast path for flat and gently sloping triangles: the plane gives heights without
    /// clipping.
    fn add_level(&mut self, strip: &Strip, plane: &Plane, kind: SurfaceKind) {
        let Bounds { min, max } = strip.bounds;
        let half_cell_drop = plane.half_cell_drop();
        let (depth, lowest, left, right) = (
            round(half_cell_drop),
            round(min.y),
            round(min.x),
            round(max.x),
        );
        let [_, near, _, far] = strip.bounds.extent_in(IVec2::new(0, strip.z));
        let height_at = plane.heights_in_row(strip.z);
        for (column, x) in (self.first_column(strip)..).zip(strip.cells.clone()) {
            // The height at the centre, not the highest in the cell, or slopes would float.
            let top = round(limit(height_at(x), min.y - half_cell_drop, max.y));
            let span = Span {
                bottom: (top - depth).max(lowest).min(top),
                top,
                kind,
                entering: strip.entering_at(x),
            };
            let within = |side: i32| (side - x * CELL).clamp(0, CELL) as u16;
            self.push(column, span, [within(left), near, within(right), far]);
        }
    }

    fn first_column(&self, strip: &Strip) -> usize {
        (strip.z - self.window.min.y) as usize * self.width
            + (strip.cells.start - self.window.min.x) as usize
    }

    #[inline]
    fn push(&mut self, column: usize, span: Span, extent: [u16; 4]) {
        let next = std::mem::replace(&mut self.heads[column], self.fragments.len() as u32);
        self.fragments.push(Fragment {
            span,
            extent,
            facet: self.facets.len() as u32 - 1,
            next,
        });
    }
}
