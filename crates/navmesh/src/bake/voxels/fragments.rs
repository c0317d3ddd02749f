//! The fragments that rasterization leaves in the columns of a tile.
//!
//! Most fragments are never read again, since a column's summary is enough. So a fragment stores
//! only its top and its links, and shares the rest with the others of its strip.

use arrayvec::ArrayVec;
use glam::{DVec3, IVec2};

use super::clipping::{Row, clip, limit, round};
use super::plane::Plane;
use super::span::{Span, Summary, SurfaceKind};
use crate::bake::facets::{Face, Facet};
use crate::bake::heightfield::NONE;
use crate::bake::plan::{CELL, Plan, Rectangle};

/// The part of a triangle that lies in one column.
#[derive(Clone, Copy)]
pub(super) struct Fragment<'a> {
    pub span: Span,
    strip: &'a Strip,
}

impl Fragment<'_> {
    /// The lowest and the highest X and Z that it covers within its cell. Erosion uses them to
    /// measure from the wall itself, and not from the wall's cell.
    #[inline]
    pub fn extent(&self, cell: IVec2) -> [IVec2; 2] {
        let within = |at: IVec2| (at - cell * CELL).clamp(IVec2::ZERO, IVec2::splat(CELL));
        [within(self.strip.min), within(self.strip.max)]
    }
}

/// The part of a level triangle that lies in one row of cells, or of a steep one in one cell.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    /// The corners of a box around it, seen from above. The box may reach past the row.
    pub min: IVec2,
    pub max: IVec2,
    /// A fragment reaches this far below its top, but not below `lowest`.
    pub depth: i32,
    pub lowest: i32,
    /// Its place in [`Raster::facets`].
    pub facet: u32,
    /// The columns whose centre line enters or leaves a solid through it: the low bits of the first
    /// one's index, and their number.
    pub pierced: [u16; 2],
    /// As [`Span::entering`], in those columns.
    pub entering: i8,
    pub kind: SurfaceKind,
}

/// A fragment in its column's linked list.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub top: i32,
    pub strip: u32,
    pub next: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub summary: Summary,
    pub first_entry: u32,
}

impl Column {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first_entry == NONE
    }
}

#[derive(Default)]
pub(super) struct Raster {
    pub facets: Vec<Facet>,
    pub window: Rectangle,
    pub width: usize,
    pub columns: Vec<Column>,
    /// Only the first `strip_count` are in use. Filling a slice is faster than pushing.
    pub strips: Vec<Strip>,
    pub strip_count: usize,
    /// Only the first `entry_count` are in use.
    pub entries: Vec<Entry>,
    pub entry_count: usize,
    /// Holds every cell with a [`SurfaceKind::Underside`].
    pub undersides: Rectangle,
    /// A buffer for the rows of one triangle.
    pub rows: Vec<Row>,
}

impl Raster {
    /// Empties it, and moves it to another window.
    pub fn reset(&mut self, window: Rectangle) {
        let empty = Column {
            summary: Summary::EMPTY,
            first_entry: NONE,
        };
        self.facets.clear();
        self.window = window;
        self.width = (window.max.x - window.min.x + 1) as usize;
        self.columns.clear();
        self.columns.resize(window.count() as usize, empty);
        // Growing a step at a time would copy them, and leave holes in the heap.
        self.strips
            .reserve(self.columns.len().saturating_sub(self.strips.len()));
        self.entries
            .reserve((4 * self.columns.len()).saturating_sub(self.entries.len()));
        (self.strip_count, self.entry_count) = (0, 0);
        self.undersides = Rectangle::EMPTY;
    }

    /// In no particular order.
    #[inline]
    pub fn column(&self, column: usize) -> impl Iterator<Item = Fragment<'_>> {
        let (strips, entries) = (self.strips.as_slice(), self.entries.as_slice());
        let mut next = self.columns[column].first_entry;
        std::iter::from_fn(move || {
            let entry = entries.get(next as usize)?;
            let (strip, top) = (&strips[entry.strip as usize], entry.top);
            next = entry.next;
            let is_pierced = (column as u16).wrapping_sub(strip.pierced[0]) < strip.pierced[1];
            let span = Span {
                bottom: (top - strip.depth).max(strip.lowest).min(top),
                top,
                kind: strip.kind,
                entering: if is_pierced { strip.entering } else { 0 },
            };
            Some(Fragment { span, strip })
        })
    }

    /// The height of a fragment as a ceiling over stairs or a ramp.
    ///
    /// A floor's height is that of the highest step in its cell. Under a ceiling that slopes with
    /// the stairs, it must be set against the ceiling's highest point there, and not its lowest.
    pub fn ceiling(&self, fragment: &Fragment, cell: IVec2, plan: &Plan) -> i32 {
        let (facet, bottom) = (
            &self.facets[fragment.strip.facet as usize],
            fragment.span.bottom,
        );
        if facet.face == Face::Steep {
            return bottom;
        }
        let [a, b, c] = facet.corners.map(|corner| corner.as_dvec3());
        Plane::new(a, (b - a).cross(c - a)).map_or(bottom, |plane| {
            let highest = plane.heights_from(cell)() + plane.half_cell_drop;
            round(limit(
                highest,
                bottom.into(),
                (bottom + plan.ceiling_slack).into(),
            ))
        })
    }

    /// Adds the corners of a fragment's part below a height, relative to its cell's least corner.
    pub fn outline(&self, fragment: &Fragment, cell: IVec2, below: i32, points: &mut Vec<IVec2>) {
        let corners = self.facets[fragment.strip.facet as usize].corners;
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
}
