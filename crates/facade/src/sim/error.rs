//! Why a call was refused.

use crate::base::{ActorId, ControllerId, Fault};
use crate::crowd::CrowdError;
use crate::gas_lite::{CannotActivate, Refusal};
use crate::perception;
use crate::terrain::TerrainError;

/// Why a [`Sim`](super::Sim) refused a call. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// A name is unknown, or a number is out of range.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// The actor has been removed.
    #[error("there is no actor {0}")]
    UnknownActor(ActorId),
    /// The controller has been removed.
    #[error("there is no such controller")]
    UnknownController(ControllerId),
    /// The call needs a controller with a tree, or a living actor.
    #[error("actor {actor} {lack}")]
    Unfit {
        /// The actor.
        actor: ActorId,
        /// What it lacks.
        lack: &'static str,
    },
    /// A step was begun while one was half taken, or finished while none was.
    #[error("`begin_step` and `finish_step` must take turns")]
    OutOfStep,
    /// The level refused a change.
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    /// The crowd refused a body or a pose.
    #[error(transparent)]
    Crowd(#[from] CrowdError),
    /// The senses refused a report or a setting.
    #[error(transparent)]
    Perception(#[from] perception::Error<ActorId>),
    /// An effect, an event or a tag was refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// An ability cannot start.
    #[error(transparent)]
    CannotActivate(#[from] CannotActivate),
}

/// Passes a point that the crowd can hold.
pub(super) fn check_point(field: &str, point: glam::Vec3) -> Result<(), Fault> {
    let fits = point
        .abs()
        .cmple(glam::Vec3::splat(crate::crowd::MAX_COORDINATE))
        .all();
    let refusal = || {
        Fault::about(
            field,
            format!("`{field}` is {point}, but must be finite and within 1,000 km"),
        )
    };
    fits.then_some(()).ok_or_else(refusal)
}
