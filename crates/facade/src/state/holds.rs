//! Everything that has been asked of an actor and not yet released.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Contest, Move, Outcome, Place, Pool, Ticket};
use crate::eqs;
use crate::gas_lite::RunId;
use crate::motion_warp::TargetId;

/// Something to turn towards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Focus {
    pub place: Place,
    /// The interpolation speed. By default the archetype's.
    pub speed: Option<f32>,
}

/// What becomes of a query's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delivery {
    /// The index of the key that takes it.
    pub into: Option<u8>,
    pub clear_on_fail: bool,
    /// Set if the query picks a target.
    pub contest: Option<Contest>,
}

/// What a ticket stands for, until it is released.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hold {
    Move(Move),
    Query(eqs::Ticket, Delivery),
    Ability(RunId),
    Montage,
    Focus(Focus),
    Strafe {
        /// The index of a loose tag that goes with it.
        tag: Option<u32>,
    },
    Claim,
    WarpTarget(TargetId),
    Token(Pool, Arc<str>),
    /// It has ended, and the brain has yet to hear.
    Done(Outcome),
}

/// What every step asks of an actor's holds, kept beside them so that it need not read them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gist {
    /// The latest focus, or else the goal of a strafing move.
    pub focus: Option<Focus>,
    /// The goal of the move.
    pub goal: Option<Place>,
    pub tracks_goal: bool,
    pub is_strafing: bool,
    has_outcome: bool,
}

impl Gist {
    fn of(list: &[(Ticket, Hold)]) -> Self {
        let (mut gist, mut faced_goal) = (Self::default(), None);
        for (_, hold) in list {
            match hold {
                Hold::Move(walk) => {
                    (gist.goal, gist.tracks_goal) = (Some(walk.goal), walk.track_goal);
                    faced_goal = walk.strafe.then_some(Focus {
                        place: walk.goal,
                        speed: None,
                    });
                }
                Hold::Focus(focus) => gist.focus = Some(*focus),
                Hold::Strafe { .. } => gist.is_strafing = true,
                Hold::Done(_) => gist.has_outcome = true,
                _ => {}
            }
        }
        gist.focus = gist.focus.or(faced_goal);
        gist
    }
}

/// One actor's holds, oldest first. At most one is a move.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Holds {
    list: Vec<(Ticket, Hold)>,
    #[serde(skip)]
    gist: Gist,
}

impl<'de> Deserialize<'de> for Holds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::deserialize(deserializer)?;
        let gist = Gist::of(&list);
        Ok(Self { list, gist })
    }
}

impl Holds {
    pub fn gist(&self) -> &Gist {
        &self.gist
    }

    pub fn iter(&self) -> std::slice::Iter<'_, (Ticket, Hold)> {
        self.list.iter()
    }

    /// The one way to change them, so that the gist is never stale.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Vec<(Ticket, Hold)>) -> T) -> T {
        let result = change(&mut self.list);
        self.gist = Gist::of(&self.list);
        result
    }

    pub fn push(&mut self, ticket: Ticket, hold: Hold) {
        self.edit(|list| list.push((ticket, hold)));
    }

    /// Changes what a ticket stands for, and says whether it is held.
    pub fn replace(&mut self, ticket: Ticket, hold: Hold) -> bool {
        let index = self.position(ticket);
        index
            .map(|index| self.edit(|list| list[index].1 = hold))
            .is_some()
    }

    pub fn take(&mut self, ticket: Ticket) -> Option<Hold> {
        let index = self.position(ticket)?;
        Some(self.edit(|list| list.remove(index).1))
    }

    fn position(&self, ticket: Ticket) -> Option<usize> {
        self.iter().position(|(held, _)| *held == ticket)
    }

    pub fn get(&self, ticket: Ticket) -> Option<&Hold> {
        Some(&self.list[self.position(ticket)?].1)
    }

    /// The first ticket whose hold is `wanted`.
    pub fn ticket_where(&self, wanted: impl Fn(&Hold) -> bool) -> Option<Ticket> {
        self.iter()
            .find_map(|(ticket, hold)| wanted(hold).then_some(*ticket))
    }

    pub fn outcome(&self, ticket: Ticket) -> Option<Outcome> {
        match self.gist.has_outcome.then(|| self.get(ticket))?? {
            Hold::Done(outcome) => Some(*outcome),
            _ => None,
        }
    }

    pub fn walk(&self) -> Option<(Ticket, &Move)> {
        self.iter().find_map(|(ticket, hold)| match hold {
            Hold::Move(walk) => Some((*ticket, walk)),
            _ => None,
        })
    }

    pub fn focus_of(&self, ticket: Ticket) -> Option<Place> {
        match self.get(ticket)? {
            Hold::Focus(focus) => Some(focus.place),
            _ => None,
        }
    }
}
