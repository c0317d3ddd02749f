//! The squares by which cover is found and replaced.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// A rectangle of whole squares on a fixed grid, seen from above, with every floor in it.
///
/// Each square's cover is worked out by itself, so a level has the same cover whether it is done at
/// once or region by region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first and the last square.
    min: IVec2,
    max: IVec2,
}

impl Region {
    /// The side of a square, in metres.
    pub const SQUARE_SIZE: f32 = 16.0;

    /// The whole world.
    pub const ALL: Self = Self {
        min: IVec2::MIN,
        max: IVec2::MAX,
    };

    /// The squares that touch the box between two opposite corners.
    pub fn covering(corner: Vec3, opposite: Vec3) -> Self {
        let (a, b) = (square_of(corner), square_of(opposite));
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    /// Whether a point lies in it.
    pub fn contains(self, point: Vec3) -> bool {
        let square = square_of(point);
        square.cmpge(self.min).all() && square.cmple(self.max).all()
    }

    /// Whether it shares a square with another.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Its lowest and highest X and Z.
    pub fn bounds(self) -> (Vec2, Vec2) {
        let (min, max) = (self.min.as_vec2(), self.max.as_vec2() + 1.0);
        (min * Self::SQUARE_SIZE, max * Self::SQUARE_SIZE)
    }
}

pub(super) fn square_of(point: Vec3) -> IVec2 {
    (point.xz() / Region::SQUARE_SIZE).floor().as_ivec2()
}
