//! The heights that a triangle fills in one column, and what all those of a column add up to.

use crate::bake::plan::Plan;
use crate::tile::Area;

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

    /// A number that sorts as the kinds that face up do. The others have none.
    pub fn rank(self) -> Option<u16> {
        match self {
            Self::Walkable(area) => Some(area.0.into()),
            Self::Forbidden => Some(FORBIDDEN),
            Self::Underside | Self::Obstruction => None,
        }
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

/// A span that faces up: its top, and in the low 16 bits its [`SurfaceKind::rank`]. These sort as
/// the pair of top and kind does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Surface(i64);

impl Surface {
    pub const NONE: Self = Self::new(-FAR, FORBIDDEN);

    #[inline]
    pub const fn new(top: i32, rank: u16) -> Self {
        Self((top as i64) << 16 | rank as i64)
    }

    fn top(self) -> i32 {
        (self.0 >> 16) as i32
    }

    /// The area of a floor at some height on top of it. Clutter within a climb is stepped onto.
    #[inline]
    pub fn area_at(self, height: i32, plan: &Plan) -> Option<Area> {
        let area = u8::try_from(self.0 as u16).ok()?;
        (height - self.top() <= plan.climb).then_some(Area(area))
    }
}

/// The extremes of a column's spans, gathered as they are added. Most columns have one floor at
/// most, and this finds it without sorting them.
#[derive(Clone, Copy)]
// Without padding, a column and the head of its list take 24 bytes instead of 32.
#[repr(Rust, packed(4))]
pub(super) struct Summary {
    /// The highest span that faces up.
    surface: Surface,
    lowest_surface: i32,
    /// This and the next are of the spans that do not face up.
    highest_bottom: i32,
    highest_top: i32,
}

const FORBIDDEN: u16 = 256;
/// Beyond any height, and small enough that the difference of two never overflows.
const FAR: i32 = i32::MAX / 2;

impl Summary {
    pub const EMPTY: Self = Self {
        surface: Surface::NONE,
        lowest_surface: FAR,
        highest_bottom: -FAR,
        highest_top: -FAR,
    };

    /// Adds a span that faces up, and returns its top.
    #[inline]
    pub fn add_surface(&mut self, top: i32, rank: u16) -> i32 {
        self.surface = Surface(Surface::new(top, rank).0.max(self.surface.0));
        self.lowest_surface = self.lowest_surface.min(top);
        top
    }

    /// Adds a span that does not face up, and returns its top.
    #[inline]
    pub fn add_obstruction(&mut self, bottom: i32, top: i32) -> i32 {
        self.highest_bottom = self.highest_bottom.max(bottom);
        self.highest_top = self.highest_top.max(top);
        top
    }

    /// Whether some span starts so far above a surface that an agent might fit between the two.
    #[inline]
    pub fn may_have_ceiling(&self, plan: &Plan) -> bool {
        self.highest_bottom.max(self.surface.top()) - self.lowest_surface
            >= plan.height - plan.ceiling_slack
    }

    /// The height and area of the floor on top of all the spans.
    #[inline]
    pub fn top_floor(&self, plan: &Plan) -> Option<(i32, Area)> {
        let top = self.highest_top.max(self.surface.top());
        Some((top, self.surface.area_at(top, plan)?))
    }
}
