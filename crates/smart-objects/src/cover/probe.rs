//! Measures the cover at one point, with rays.

use glam::Vec3;

use super::body::{CHEST, EYES};
use super::place::{Cover, CoverHeight, Peek, Peeks};
use super::raycast::Raycast;
use super::settings::CoverSettings;
use crate::pose::Pose;

/// The rays that must be stopped, in radii to the side. The outer ones fail most, so go first.
const COLUMNS: [f32; 5] = [-1.0, 1.0, 0.0, -0.5, 0.5];

/// Rows of rays up to the crouched height, and as many from there to the full height.
const ROWS: u32 = 5;

/// The top row is this fraction of its height, so that a wall of just that height counts.
const TOP: f32 = 0.998;

/// The cosine of the most that a wall may be turned from its edge. A navmesh cuts corners at 45°.
const MIN_ALIGNMENT: f32 = 0.5;

pub(super) struct Probe<'a, R: ?Sized> {
    pub rays: &'a R,
    pub settings: &'a CoverSettings,
}

impl<R: Raycast + ?Sized> Probe<'_, R> {
    /// The cover at a point of an edge, where `outward` leads off the walkable ground.
    pub fn cover_at(&self, point: Vec3, outward: Vec3) -> Option<Cover> {
        let body = self.settings.body;
        let facing = self.facing(Pose::new(point, outward))?;
        // A navmesh only approximates the floor, and a wall's height is measured from the floor.
        let floor = self.floor_at(point);
        let pose = Pose::new(floor.unwrap_or(point), facing);
        if !self.hides(pose, 0.0, body.crouched_height) {
            return None;
        }
        let height = if self.hides(pose, body.crouched_height, body.height) {
            CoverHeight::High
        } else {
            CoverHeight::Low
        };
        let cover = Cover {
            pose,
            height,
            peeks: Peeks::default(),
            body,
        };
        let can_step = |peek| {
            // Where the rays know no floor at all, they cannot show a drop either.
            let has_floor =
                || floor.is_none() || self.floor_at(cover.peek_position(peek).0).is_some();
            self.can_fire(&cover, peek) && self.has_room(&cover, peek) && has_floor()
        };
        let peeks = Peeks {
            over: height == CoverHeight::Low && self.can_fire(&cover, Peek::Over),
            left: can_step(Peek::Left),
            right: can_step(Peek::Right),
        };
        Some(Cover { peeks, ..cover })
    }

    /// The direction straight at the wall, from two hits on it. An edge gives it only roughly.
    fn facing(&self, rough: Pose) -> Option<Vec3> {
        let body = self.settings.body;
        let way = rough.forward() * self.settings.wall_reach();
        let hit = |side: f32| {
            let from = rough.transform_point(Vec3::new(side, CHEST * body.crouched_height, 0.0));
            Some(from + way * self.rays.cast(from, from + way)?)
        };
        let (left, right) = (hit(-0.5 * body.radius)?, hit(0.5 * body.radius)?);
        let facing = Vec3::Y.cross(right - left).try_normalize()?;
        (facing.dot(rough.forward()) >= MIN_ALIGNMENT).then_some(facing)
    }

    fn floor_at(&self, point: Vec3) -> Option<Vec3> {
        let range = 0.5 * self.settings.body.crouched_height;
        let fraction = self
            .rays
            .cast(point + Vec3::Y * range, point - Vec3::Y * range)?;
        (fraction > 0.0).then(|| point + Vec3::Y * (range * (1.0 - 2.0 * fraction)))
    }

    /// Whether the wall stops every ray across the body's width, between two heights.
    fn hides(&self, pose: Pose, bottom: f32, top: f32) -> bool {
        let way = pose.forward() * self.settings.wall_reach();
        let side = pose.right() * self.settings.body.radius;
        (1..=ROWS).rev().all(|row| {
            let height = (bottom + (top - bottom) * row as f32 / ROWS as f32) * TOP;
            COLUMNS.iter().all(|&column| {
                let from = pose.position + Vec3::Y * height + side * column;
                self.rays.is_blocked(from, from + way)
            })
        })
    }

    fn can_fire(&self, cover: &Cover, peek: Peek) -> bool {
        let eyes = cover.peek_eyes(peek);
        let way = cover.pose.forward() * self.settings.firing_room();
        !self.rays.is_blocked(eyes, eyes + way)
    }

    /// Whether the body can step aside, as far as its outer shoulder.
    fn has_room(&self, cover: &Cover, peek: Peek) -> bool {
        let (feet, stance) = cover.peek_position(peek);
        let step = feet - cover.pose.position;
        let way = step + step.normalize_or_zero() * cover.body.radius;
        let heights = [
            CHEST * cover.body.crouched_height,
            EYES * cover.body.height_in(stance),
        ];
        heights.into_iter().all(|height| {
            let from = cover.pose.position + Vec3::Y * height;
            !self.rays.is_blocked(from, from + way)
        })
    }
}
