//! One agent's move in a step, while contacts may still change it.

use glam::Vec2;

use crate::agent::{Agent, Footing};
use crate::plane::{flat, lift};
use crate::{Layer, Spot, Surface};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub start: Spot,
    pub end: Spot,
    /// The velocity before any contact.
    pub velocity: Vec2,
    /// The furthest that `end` may be from `start`.
    pub reach: f32,
    /// The layer it keeps to, unless it is off the surface.
    pub layer: Option<Layer>,
    /// It is not pushed, since only its own move has been checked against walls.
    pub pinned: bool,
    /// Another body is about to touch it, so it may not rest.
    pub is_disturbed: bool,
}

impl Motion {
    #[inline]
    pub fn still(agent: &Agent, reach: f32) -> Self {
        let start = Spot {
            position: agent.origin(),
            ..agent.spot
        };
        Self {
            start,
            end: start,
            velocity: Vec2::ZERO,
            reach,
            layer: matches!(agent.footing, Footing::On).then_some(agent.settings.layer),
            pinned: false,
            is_disturbed: false,
        }
    }

    /// For one who is left out of the step.
    pub fn pinned_at(position: Vec2) -> Self {
        let start = Spot::at(lift(position));
        Self {
            start,
            end: start,
            pinned: true,
            ..Self::default()
        }
    }

    /// Moves the end, as far as walls allow.
    pub fn shift<S: Surface + ?Sized>(&mut self, offset: Vec2, surface: &S) {
        let target = self.end.position + lift(offset);
        match self.layer {
            Some(layer) => self.end = surface.slide(layer, self.end, target),
            None => self.end.position = target,
        }
    }

    #[inline]
    pub fn travel(&self) -> Vec2 {
        flat(self.end.position - self.start.position)
    }
}
