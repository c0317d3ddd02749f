//! Why a call was refused.

use glam::Vec3;

use crate::{AgentId, MAX_AGENTS, MAX_COORDINATE};

/// Bad input. No other agent is affected by it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// The agent was removed, or belongs to another crowd.
    #[error("{0} is not in the crowd")]
    StaleAgent(AgentId),
    /// A number is outside its documented range.
    #[error("`{name}` is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The field or argument.
        name: &'static str,
        /// What it was.
        value: f32,
        /// The least it may be.
        min: f32,
        /// The most it may be.
        max: f32,
    },
    /// A vector is not finite, or is past [`MAX_COORDINATE`].
    #[error("`{name}` is {value}, but must be finite and within {MAX_COORDINATE} of zero")]
    BadVector {
        /// The field or argument.
        name: &'static str,
        /// What it was.
        value: Vec3,
    },
    /// The crowd already has [`MAX_AGENTS`].
    #[error("a crowd holds at most {MAX_AGENTS} agents")]
    Full,
    /// A move was asked of a body with [`Control::Game`](crate::Control::Game).
    #[error("{0} is moved by the game, not by the crowd")]
    NotSteered(AgentId),
    /// The goal of an agent without a move request was updated.
    #[error("{0} has no move request")]
    NoRequest(AgentId),
    /// A link was finished by an agent that is not on one.
    #[error("{0} is not on a link")]
    NotOnLink(AgentId),
    /// A saved crowd is damaged, or is from a later version.
    #[error("the saved crowd does not fit: {0}")]
    BadState(&'static str),
}

pub(crate) fn check_range(
    name: &'static str,
    value: f32,
    min: f32,
    max: f32,
) -> Result<(), CrowdError> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(CrowdError::OutOfRange {
            name,
            value,
            min,
            max,
        })
    }
}

pub(crate) fn check_vector(name: &'static str, value: Vec3) -> Result<(), CrowdError> {
    if value.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        Ok(())
    } else {
        Err(CrowdError::BadVector { name, value })
    }
}
