//! What the game asks an agent to do.

use glam::Vec3;

use crate::CrowdError;
use crate::error::{check_range, check_vector};

/// How the way to a goal is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Routing {
    /// By a route, which ends as near as it can if the goal is out of reach.
    #[default]
    AllowPartial,
    /// By a route all the way, or not at all.
    Complete,
    /// In a straight line, sliding along whatever wall is in the way.
    Straight,
}

/// An order to go somewhere. A bare `Vec3` converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MoveRequest {
    /// Where to. A goal off the surface is projected onto it.
    pub goal: Vec3,
    /// How near the agent's centre must come, seen from above, in metres. Default 0.1.
    pub acceptance_radius: f32,
    /// How the way is found.
    pub routing: Routing,
    /// Whether the agent settles for a place next to those who already fill the goal, and reports
    /// [`Gathered`](crate::EventKind::Gathered). Default true.
    pub gather: bool,
}

impl MoveRequest {
    /// A move to `goal`, with defaults for the rest.
    pub fn to(goal: Vec3) -> Self {
        Self {
            goal,
            acceptance_radius: 0.1,
            routing: Routing::AllowPartial,
            gather: true,
        }
    }

    /// Sets the acceptance radius.
    #[must_use]
    pub fn within(self, acceptance_radius: f32) -> Self {
        Self {
            acceptance_radius,
            ..self
        }
    }

    /// Sets how the way is found.
    #[must_use]
    pub fn routing(self, routing: Routing) -> Self {
        Self { routing, ..self }
    }

    /// Keeps the agent trying for the acceptance radius when others are in the way, as an
    /// attacker should.
    #[must_use]
    pub fn without_gathering(self) -> Self {
        Self {
            gather: false,
            ..self
        }
    }

    pub(crate) fn validate(&self) -> Result<(), CrowdError> {
        check_vector("goal", self.goal)?;
        check_range("acceptance_radius", self.acceptance_radius, 0.0, f32::MAX)
    }
}

impl From<Vec3> for MoveRequest {
    fn from(goal: Vec3) -> Self {
        Self::to(goal)
    }
}

/// A displacement that takes the place of steering for one step. It stops at other bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Drive {
    /// Slides along walls and follows the ground, as root motion does. Height is ignored.
    OnSurface(Vec3),
    /// Ignores the surface, as a knock-back off a ledge does. The agent walks back afterwards.
    Free(Vec3),
}

impl Drive {
    pub(crate) fn displacement(self) -> Vec3 {
        let (Self::OnSurface(displacement) | Self::Free(displacement)) = self;
        displacement
    }
}
