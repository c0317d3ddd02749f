//! An agent's dealings with one link, from its place in the queue to its landing.

use glam::Vec3;

use crate::link::{LinkRules, LinkStyle};
use crate::plane::flat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// It is too far off for the queue to slow it.
    Approaching,
    /// It is walking up to its place in the queue.
    MovingUp,
    Standing,
    /// It is its turn, and it is walking to the link.
    Admitted,
    Crossing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub link: u64,
    /// They are read in every step until it sets off, and then kept.
    pub rules: LinkRules,
    pub entry: Vec3,
    pub exit: Vec3,
    /// The corners of its path, once it has set off.
    pub via: [Vec3; 2],
    /// Its top speed when it set off.
    pub walk_speed: f32,
    pub stage: Stage,
    /// The tick at which it joined the queue.
    pub since: u64,
    /// The seconds that those ahead of it will take.
    pub wait: f32,
    /// The seconds that it adds to the wait of those behind it.
    pub delay: f32,
    /// Its queue does not move, because a body stands on an end of the link.
    pub is_stalled: bool,
    /// It is to fall off its ladder in the next step.
    pub is_letting_go: bool,
}

impl Passage {
    pub fn new(link: u64, [entry, exit]: [Vec3; 2], tick: u64) -> Self {
        Self {
            link,
            rules: LinkRules::default(),
            entry,
            exit,
            via: [entry, exit],
            walk_speed: 0.0,
            stage: Stage::Approaching,
            since: tick,
            wait: 0.0,
            delay: 0.0,
            is_stalled: false,
            is_letting_go: false,
        }
    }

    pub fn is_queued(&self) -> bool {
        matches!(self.stage, Stage::MovingUp | Stage::Standing)
    }

    pub fn is_passing(&self) -> bool {
        matches!(self.stage, Stage::Admitted | Stage::Crossing)
    }

    /// Whether its wait counts towards being blocked. A crowded platform will come again.
    pub fn is_stuck(&self) -> bool {
        self.is_stalled && !self.is_boarding()
    }

    pub fn is_boarding(&self) -> bool {
        self.rules.stop.is_some_and(|stop| stop.is_boarding)
    }

    pub fn is_alighting(&self) -> bool {
        self.rules.stop.is_some_and(|stop| !stop.is_boarding)
    }

    /// The way that an agent at `position` should face, which may be none.
    pub fn facing(&self, position: Vec3) -> Option<glam::Vec2> {
        /// Nearer than this, in metres, the smallest step would swing the direction round.
        const TOO_NEAR: f32 = 0.1;
        let across = flat(self.exit - self.entry);
        let way = match self.stage {
            Stage::Standing => flat(self.entry - position),
            // A ladder is faced on the way down too.
            Stage::Crossing
                if self.rules.style == LinkStyle::Ladder && self.exit.y < self.entry.y =>
            {
                -across
            }
            Stage::Crossing => across,
            _ => return None,
        };
        (way.length() >= TOO_NEAR).then(|| way.normalize())
    }
}
