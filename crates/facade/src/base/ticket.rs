//! Tickets, which name requests, and how requests end.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ActorId;

/// Names one request to one actor, to hear how it ended or to cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticket(u64);

impl Ticket {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The one focus that the game can set on an actor.
    pub(crate) const GAME_FOCUS: Self = Self(1);

    // Brains think in parallel, so each counts its own tickets; the lowest bit tells them from
    // the game's.
    pub(crate) fn next_of_brain(issued: &mut u64) -> Self {
        *issued += 1;
        Self(*issued << 1)
    }

    pub(crate) fn next_of_game(issued: &mut u64) -> Self {
        Self(Self::next_of_brain(issued).0 | 1)
    }

    pub(crate) fn is_of_game(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A point, or an actor wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    /// A fixed point.
    Point(Vec3),
    /// An actor's feet.
    Actor(ActorId),
}

impl Place {
    /// The actor, if it is one.
    pub fn actor(self) -> Option<ActorId> {
        match self {
            Self::Point(_) => None,
            Self::Actor(actor) => Some(actor),
        }
    }
}

impl From<Vec3> for Place {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<ActorId> for Place {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

/// How a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MoveOutcome {
    /// The actor is within the radius of its goal.
    Arrived,
    /// The actor is as near as it can get to a goal that cannot be reached.
    Partial,
    /// There is no route.
    NoRoute,
    /// The actor was boxed in for too long.
    Blocked,
    /// The actor that it was following was removed.
    GoalGone,
    /// Another move replaced it, or it was cancelled.
    Aborted,
    /// The actor cannot walk: it is dead or moved by the game alone, or a number is not finite.
    Unable,
    /// The actor came to where it last sensed the one that it was following, who is not there.
    GoalLost,
    /// The goal can be reached but others stand on it, and the actor has joined them.
    Gathered,
}

/// How a brain's request ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// A move ended.
    Moved(MoveOutcome),
    /// A query picked this.
    Found(Place),
    /// An ability or montage played to its end.
    Completed,
    /// An ability or montage was cut short.
    Interrupted,
    /// A query found nothing, or an ability or montage could not start.
    Failed,
}

impl Outcome {
    pub(crate) fn of_ending(is_interrupted: bool) -> Self {
        match is_interrupted {
            true => Self::Interrupted,
            false => Self::Completed,
        }
    }

    /// Whether a task that waited for it should succeed. A move that ends short does not.
    pub fn is_success(self) -> bool {
        use MoveOutcome::{Arrived, Gathered};
        matches!(
            self,
            Self::Moved(Arrived | Gathered) | Self::Found(_) | Self::Completed
        )
    }
}
