//! Stage 2: each triangle leaves a fragment in every column that it passes through.

use arrayvec::ArrayVec;
use glam::{DVec3, I64Vec2, IVec2, Vec3Swizzles};

use crate::bake::facets::{Face, Facet};
use crate::bake::ground::NONE;
use crate::bake::plan::{CELL, Rectangle};
use crate::tile::Area;

const WIDTH: f64 = CELL as f64;

/// Of two surfaces at one height, the greater counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Matter {
    Walkable(Area),
    /// Level, but not to be walked on, even where it lies flush with a floor.
    Forbidden,
    Obstruction,
    /// Going up the column's centre line, a solid starts (1) or ends (-1) here.
    Skin(i8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fragment {
    pub bottom: i32,
    pub top: i32,
    pub matter: Matter,
    /// The least X and Z, then the greatest, that it covers within the cell. This is what lets
    /// erosion measure from the wall itself, and not from the cell that the wall is in.
    pub extent: [u16; 4],
    next: u32,
}

pub(super) struct Raster {
    window: Rectangle,
    width: usize,
    /// The latest fragment of each column, which leads to the others.
    heads: Vec<u32>,
    fragments: Vec<Fragment>,
}

/// Cheaper than `floor` where that is a library call. Values are far inside the range of `i32`.
fn round_down(value: f64) -> i32 {
    let truncated = value as i32;
    truncated - i32::from(f64::from(truncated) > value)
}

fn round(value: f64) -> i32 {
    round_down(value + 0.5)
}

/// Cheaper than `clamp`, and values are never NaN.
fn limit(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value < low { low } else { value };
    if raised > high { high } else { raised }
}

/// The cells that an interval covers along one axis, within the window's `first..=last`.
///
/// A wall exactly between two cells goes to the one behind it, so the floor in front keeps its cell.
fn cells_between(low: f64, high: f64, facing: f64, first: i32, last: i32) -> std::ops::Range<i32> {
    let (mut from, mut to) = (round_down(low / WIDTH), -round_down(-high / WIDTH));
    if from == to {
        if facing > 0.0 { from -= 1 } else { to += 1 }
    }
    from.max(first)..to.min(last + 1)
}

/// Visits, in order, the corners of the part of a convex polygon that lies in one row or column.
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
        [min.x, min.y, max.x, max.y].map(|offset| (limit(offset, 0.0, WIDTH) + 0.5) as u16)
    }
}

/// A triangle's plane, as a height for each cell's centre.
struct Plane {
    through: DVec3,
    rise_x: f64,
    rise_z: f64,
}

impl Plane {
    fn height_at(&self, cell: IVec2) -> f64 {
        let offset = (cell.as_dvec2() + 0.5) * WIDTH - self.through.xz();
        self.through.y + self.rise_z * offset.y + self.rise_x * offset.x
    }
}

impl Raster {
    pub fn new(window: Rectangle) -> Self {
        let columns = window.count() as usize;
        let width = (window.max.x - window.min.x + 1) as usize;
        Self {
            window,
            width,
            heads: vec![NONE; columns],
            fragments: Vec::with_capacity(2 * columns),
        }
    }

    /// In no particular order.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Fragment> {
        let at = |index: u32| self.fragments.get(index as usize);
        std::iter::successors(at(self.heads[column]), move |fragment| at(fragment.next))
    }

    pub fn add(&mut self, facet: &Facet) {
        let corners @ [a, b, c] = facet.corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        let plane = (normal.y != 0.0).then(|| Plane {
            through: a,
            rise_x: -normal.x / normal.y,
            rise_z: -normal.z / normal.y,
        });
        let Rectangle { min, max } = self.window;
        for z in cells_between(
            a.z.min(b.z).min(c.z),
            a.z.max(b.z).max(c.z),
            normal.z,
            min.y,
            max.y,
        ) {
            let (mut strip, mut bounds) = (ArrayVec::<DVec3, 6>::new(), Bounds::EMPTY);
            clip::<2>(&corners, z, |point| {
                strip.push(point);
                bounds.add(point);
            });
            if bounds.is_empty() {
                continue;
            }
            let row = cells_between(bounds.min.x, bounds.max.x, normal.x, min.x, max.x);
            match (facet.face, &plane) {
                (Face::Steep, _) => self.add_steep(&strip, z, row.clone()),
                (face, Some(plane)) => self.add_level(plane, face, &bounds, z, row.clone()),
                // A sliver that snapping closed. Its neighbours now cover its place.
                (_, None) => {}
            }
            if let (true, Some(plane)) = (facet.bounds_solid, &plane) {
                self.add_skin(facet, plane, if normal.y < 0.0 { 1 } else { -1 }, z, row);
            }
        }
    }

    fn add_steep(&mut self, strip: &[DVec3], z: i32, row: std::ops::Range<i32>) {
        for x in row {
            let mut bounds = Bounds::EMPTY;
            clip::<0>(strip, x, |point| bounds.add(point));
            if !bounds.is_empty() {
                let cell = IVec2::new(x, z);
                self.push(
                    cell,
                    round(bounds.min.y),
                    round(bounds.max.y),
                    Matter::Obstruction,
                    bounds.extent_in(cell),
                );
            }
        }
    }

    /// Most of a level is of this kind, and its plane gives its heights without clipping.
    fn add_level(
        &mut self,
        plane: &Plane,
        face: Face,
        strip: &Bounds,
        z: i32,
        row: std::ops::Range<i32>,
    ) {
        let matter = match face {
            Face::Walkable(area) => Matter::Walkable(area),
            Face::Forbidden => Matter::Forbidden,
            _ => Matter::Obstruction,
        };
        let sag = round((plane.rise_x.abs() + plane.rise_z.abs()) * WIDTH / 2.0);
        let lowest = round(strip.min.y);
        let [_, near, _, far] = strip.extent_in(IVec2::new(0, z));
        let (left, right) = (round(strip.min.x), round(strip.max.x));
        for x in row {
            let cell = IVec2::new(x, z);
            // The height at the centre, not the highest in the cell, or slopes would float.
            let top = round(limit(
                plane.height_at(cell),
                strip.min.y - f64::from(sag),
                strip.max.y,
            ));
            let [left, right] = [left, right].map(|side| (side - x * CELL).clamp(0, CELL) as u16);
            self.push(
                cell,
                top.saturating_sub(sag).max(lowest).min(top),
                top,
                matter,
                [left, near, right, far],
            );
        }
    }

    fn add_skin(
        &mut self,
        facet: &Facet,
        plane: &Plane,
        entering: i8,
        z: i32,
        row: std::ops::Range<i32>,
    ) {
        let [a, b, c] = facet.corners.map(|corner| corner.xz().as_i64vec2());
        let [a, b, c] = if entering > 0 { [a, b, c] } else { [a, c, b] };
        for x in row {
            let cell = IVec2::new(x, z);
            let centre = (cell * CELL + CELL / 2).as_i64vec2();
            // A centre on an edge belongs to exactly one of the two triangles that share it.
            let inside = |from: I64Vec2, to: I64Vec2| {
                (to - from).perp_dot(centre - from) >= i64::from(from.to_array() < to.to_array())
            };
            if inside(a, b) && inside(b, c) && inside(c, a) {
                let height = round(plane.height_at(cell));
                self.push(cell, height, height, Matter::Skin(entering), [0; 4]);
            }
        }
    }

    fn push(&mut self, cell: IVec2, bottom: i32, top: i32, matter: Matter, extent: [u16; 4]) {
        let local = cell - self.window.min;
        let head = &mut self.heads[local.y as usize * self.width + local.x as usize];
        let next = std::mem::replace(head, self.fragments.len() as u32);
        self.fragments.push(Fragment {
            bottom,
            top,
            matter,
            extent,
            next,
        });
    }
}
