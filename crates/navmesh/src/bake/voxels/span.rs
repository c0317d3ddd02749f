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

/// The extremes of a column's spans, gathered as they are added. Most columns have one floor at
/// most, and this finds it without sorting them.
#[derive(Clone, Copy)]
// Without padding, a column and the head of its list take 24 bytes instead of 32.
#[repr(Rust, packed(4))]
pub(super) struct Summary {
    /// The highest span that faces up: its top, and in the low 16 bits its [`SurfaceKind::rank`].
    /// These sort as the pair of top and kind does.
    surface: i64,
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
        surface: (-FAR as i64) << 16 | FORBIDDEN as i64,
        lowest_surface: FAR,
        highest_bottom: -FAR,
        highest_top: -FAR,
    };

    /// Adds a span that faces up, and returns its top.
    #[inline]
    pub fn add_surface(&mut self, top: i32, rank: u16) -> i32 {
        self.surface = (i64::from(top) << 16 | i64::from(rank)).max(self.surface);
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

    fn highest_surface(&self) -> i32 {
        (self.surface >> 16) as i32
    }

    /// Whether some span starts so far above a surface that an agent might fit between the two.
    #[inline]
    pub fn may_have_ceiling(&self, plan: &Plan) -> bool {
        self.highest_bottom.max(self.highest_surface()) - self.lowest_surface
            >= plan.height - plan.ceiling_slack
    }

    /// The height and area of the floor on top of all the spans. Clutter within a climb of the
    /// highest surface is stepped onto.
    #[inline]
    pub fn top_floor(&self, plan: &Plan) -> Option<(i32, Area)> {
        let area = u8::try_from(self.surface as u16).ok()?;
        let top = self.highest_top.max(self.highest_surface());
        (top - self.highest_surface() <= plan.climb).then_some((top, Area(area)))
    }
}
