//! Montages on links, and falling bodies.

use serde::{Deserialize, Serialize};

use super::{Fall, TraversalState};
use crate::base::ActorId;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Section {
    animated: Vec<ActorId>,
    falls: Vec<(ActorId, Fall)>,
}

impl Section {
    pub fn of(state: &TraversalState) -> Self {
        Self {
            animated: state.animated.iter().copied().collect(),
            falls: state.falls.iter().map(|(id, fall)| (*id, *fall)).collect(),
        }
    }

    /// An actor that is not there is dropped in the next step.
    pub fn restore(self) -> TraversalState {
        TraversalState {
            animated: self.animated.into_iter().collect(),
            falls: self.falls.into_iter().collect(),
        }
    }
}
