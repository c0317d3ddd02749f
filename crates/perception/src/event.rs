//! What an update reports.

use crate::{Discovery, Stimulus};
use glam::Vec3;
use smallvec::SmallVec;

/// A change in what a listener perceives.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Event<Id> {
    /// One stimulus changed.
    TargetUpdated {
        /// Who perceives.
        listener: Id,
        /// Who is perceived; `None` for a report that names nobody.
        target: Option<Id>,
        /// The stimulus as it now is.
        stimulus: Stimulus,
        /// Why.
        cause: Cause,
    },
    /// The awareness meter for a target rose past its first threshold.
    Suspected {
        /// Who perceives.
        listener: Id,
        /// Who was glimpsed.
        target: Id,
        /// Where.
        location: Vec3,
    },
    /// A target left the listener's memory.
    Forgotten {
        /// Who forgot.
        listener: Id,
        /// Who is forgotten.
        target: Id,
    },
    /// Ends a listener's events in an update in which it had a `TargetUpdated`.
    Updated {
        /// Who perceives.
        listener: Id,
        /// The targets of those events, each once, in order.
        targets: Targets<Id>,
    },
    /// The listener is the first of its team to see a [noticeable](crate::Noticeable) thing.
    Noticed {
        /// Who found it.
        listener: Id,
        /// What, and where.
        discovery: Discovery<Id>,
    },
}

impl<Id: Copy> Event<Id> {
    /// The listener that it happened to.
    pub fn listener(&self) -> Id {
        match *self {
            Self::TargetUpdated { listener, .. }
            | Self::Suspected { listener, .. }
            | Self::Forgotten { listener, .. }
            | Self::Noticed { listener, .. }
            | Self::Updated { listener, .. } => listener,
        }
    }
}

/// Why a stimulus changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cause {
    /// The target came into sight.
    Gained,
    /// The target left sight.
    Lost,
    /// A report was delivered.
    Reported,
    /// The stimulus reached its `max_age`.
    Expired,
}

/// A list of ids, read as a slice. Short ones need no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Targets<Id>(pub(crate) SmallVec<[Id; 8]>);

impl<Id> std::ops::Deref for Targets<Id> {
    type Target = [Id];

    fn deref(&self) -> &[Id] {
        &self.0
    }
}
