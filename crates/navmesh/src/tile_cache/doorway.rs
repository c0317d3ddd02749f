//! The ground that a shut door blocks.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::shape::ConvexVolume;
use crate::bake::Plan;
use crate::tile::Area;

/// A door's shape, grown by the body.
pub(crate) struct Doorway<'a> {
    pub(super) volume: &'a ConvexVolume,
    pub(super) clearance: f64,
    pub(super) plan: &'a Plan,
}

impl Doorway<'_> {
    /// The polygons' outlines stray from the doorway's by less than this many cells.
    const OUTLINE_ERROR: f64 = 2.0;

    /// Whether a body that stood at a point would touch the door.
    pub fn holds(&self, point: Vec3) -> bool {
        self.reaches(point, 0.0, 0.0)
    }

    /// Whether a point is near enough to be in one of the doorway's polygons.
    pub fn borders(&self, point: Vec3) -> bool {
        self.reaches(point, Self::OUTLINE_ERROR, self.plan.joining_height())
    }

    /// The center and half the side of a square that holds all that it borders.
    pub fn square(&self) -> (Vec2, f32) {
        let [min, max] = self.bounds();
        (min.midpoint(max), 0.5 * (max - min).max_element())
    }

    fn bounds(&self) -> [Vec2; 2] {
        (self.volume).bounds(self.clearance + Self::OUTLINE_ERROR * self.plan.cell_size)
    }

    fn heights(&self) -> [f32; 2] {
        let body = self.plan.settings.agent_height;
        // A floor that is flush with the top is above the door.
        [self.volume.bottom - body, self.volume.top - 0.002]
    }

    fn reaches(&self, point: Vec3, cells: f64, metres_up: f32) -> bool {
        let (margin, [low, high]) = (cells * self.plan.cell_size, self.heights());
        (low - metres_up..high + metres_up).contains(&point.y)
            && (self.volume).reaches(point.xz().as_dvec2(), self.clearance + margin)
    }

    fn may_touch(&self, other: &Self) -> bool {
        let ([min, max], [other_min, other_max]) = (self.bounds(), other.bounds());
        let ([low, high], [other_low, other_high]) = (self.heights(), other.heights());
        min.cmple(other_max).all()
            && other_min.cmple(max).all()
            && low < other_high
            && other_low < high
    }

    /// An order that does not depend on when doors were added.
    pub(super) fn rank(&self) -> [u32; 5] {
        let [min, max] = self.bounds();
        [min.x, min.y, max.x, max.y, self.volume.bottom].map(f32::to_bits)
    }
}

/// Gives doorways that touch different area types, so that no polygon lies across two. Each type
/// is one bit, and ground where they overlap takes both.
pub(super) fn area_types(doorways: &[Doorway]) -> Vec<Area> {
    let mut bits: Vec<u8> = Vec::new();
    for doorway in doorways {
        let earlier = doorways.iter().zip(&bits);
        let near = earlier.filter(|(other, _)| doorway.may_touch(other));
        let taken = near.fold(0_u8, |taken, (_, bit)| taken | bit);
        // A fifth that touches the other four shares polygons, which then need both doors open.
        bits.push(1 << taken.trailing_ones().min(3));
    }
    bits.into_iter().map(Area::doorway).collect()
}
