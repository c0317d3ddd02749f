//! One place in cover, and how it serves against threats.

use glam::Vec3;

use super::body::{Body, CHEST, EYES, KNEES, Stance};
use super::raycast::Raycast;
use crate::error::Error;
use crate::pose::Pose;

/// How far a body steps aside to peek round a corner, in radii.
const PEEK_STEP: f32 = 2.0;

/// How far the shoulders and the knees lie to each side, in radii.
const HALF_WIDTH: f32 = 0.75;

/// How much of a body a wall hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum CoverHeight {
    /// It hides a crouched body.
    Low,
    /// It hides a standing body.
    High,
}

/// A way to look and fire from cover. Left and right are those of a body that faces the wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Peek {
    /// By standing up.
    Over,
    /// By a step of one body's width to the left.
    Left,
    /// By a step of one body's width to the right.
    Right,
}

/// The ways to peek that a place has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Peeks {
    /// Whether it has [`Peek::Over`].
    pub over: bool,
    /// Whether it has [`Peek::Left`].
    pub left: bool,
    /// Whether it has [`Peek::Right`].
    pub right: bool,
}

impl Peeks {
    /// Those that it has, in the order over, left, right.
    pub fn iter(self) -> impl Iterator<Item = Peek> {
        let all = [
            (self.over, Peek::Over),
            (self.left, Peek::Left),
            (self.right, Peek::Right),
        ];
        all.into_iter()
            .filter_map(|(has, peek)| has.then_some(peek))
    }
}

/// How well a place hides a body that is not peeking, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protection {
    /// No threat sees its head, shoulders, chest or knees.
    Hidden,
    /// A threat sees some of those, but not the chest.
    Partial,
    /// A threat sees its chest, from the side, from behind or from above. It is time to move.
    Flanked,
}

/// A place in cover.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "CoverPoint")]
pub struct Cover {
    /// Where the feet are. It faces the wall, which is the direction that it protects from.
    pub pose: Pose,
    /// Low or high.
    pub height: CoverHeight,
    /// Where one can fire from it.
    pub peeks: Peeks,
    /// The body that it was found for.
    pub body: Body,
}

impl Cover {
    /// The stance that hides a body here.
    pub fn stance(&self) -> Stance {
        match self.height {
            CoverHeight::Low => Stance::Crouched,
            CoverHeight::High => Stance::Standing,
        }
    }

    /// Where the feet are during a peek, and in which stance.
    pub fn peek_position(&self, peek: Peek) -> (Vec3, Stance) {
        let step = self.pose.right() * (PEEK_STEP * self.body.radius);
        match peek {
            Peek::Over => (self.pose.position, Stance::Standing),
            Peek::Left => (self.pose.position - step, self.stance()),
            Peek::Right => (self.pose.position + step, self.stance()),
        }
    }

    /// Where the eyes are during a peek.
    pub fn peek_eyes(&self, peek: Peek) -> Vec3 {
        let (feet, stance) = self.peek_position(peek);
        feet + Vec3::Y * (EYES * self.body.height_in(stance))
    }

    /// The first of its peeks from which a ray reaches the point `target`.
    pub fn line_of_fire(&self, target: Vec3, rays: &(impl Raycast + ?Sized)) -> Option<Peek> {
        self.peeks
            .iter()
            .find(|&peek| !rays.is_blocked(self.peek_eyes(peek), target))
    }

    /// How well it hides a body from the worst of some threats, given by the positions of their
    /// eyes. Each costs up to six rays.
    pub fn protection(&self, threats: &[Vec3], rays: &(impl Raycast + ?Sized)) -> Protection {
        if self.is_flanked(threats, rays) {
            Protection::Flanked
        } else if threats.iter().any(|&eyes| self.shows_outline(eyes, rays)) {
            Protection::Partial
        } else {
            Protection::Hidden
        }
    }

    /// Whether [`Self::protection`] is [`Protection::Flanked`], for one ray to each threat.
    pub fn is_flanked(&self, threats: &[Vec3], rays: &(impl Raycast + ?Sized)) -> bool {
        let chest = self.point_of_body(CHEST);
        threats.iter().any(|&eyes| !rays.is_blocked(eyes, chest))
    }

    /// Whether [`Self::protection`] is [`Protection::Hidden`].
    pub fn hides_from(&self, threats: &[Vec3], rays: &(impl Raycast + ?Sized)) -> bool {
        self.protection(threats, rays) == Protection::Hidden
    }

    /// The middle of the hiding body, at a fraction of its height.
    fn point_of_body(&self, fraction: f32) -> Vec3 {
        self.pose.position + Vec3::Y * self.body.height_in(self.stance()) * fraction
    }

    /// Whether the head, a shoulder or a knee can be seen from `eyes`.
    fn shows_outline(&self, eyes: Vec3, rays: &(impl Raycast + ?Sized)) -> bool {
        let feet = self.pose.position;
        let side = Pose::new(feet, eyes - feet).right() * (HALF_WIDTH * self.body.radius);
        let [head, chest, knees] = [EYES, CHEST, KNEES].map(|part| self.point_of_body(part));
        let outline = [head, chest - side, chest + side, knees - side, knees + side];
        outline.iter().any(|&point| !rays.is_blocked(eyes, point))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.pose.validate()?;
        self.body.validate()
    }
}
