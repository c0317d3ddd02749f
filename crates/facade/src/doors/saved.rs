//! Doors that are being opened, or are waiting to shut.

use serde::{Deserialize, Serialize};

use super::Doors;
use super::system::Activity;
use crate::base::{ActorId, FixtureId, Ticket};
use crate::navmesh::DoorState;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Section {
    opening: Vec<Opening>,
    shutting: Vec<Shutting>,
}

#[derive(Serialize, Deserialize)]
struct Opening {
    door: FixtureId,
    actor: ActorId,
    seconds: f32,
    /// The animation's section holds the montage, and opens this again.
    ticket: Option<Ticket>,
}

#[derive(Serialize, Deserialize)]
struct Shutting {
    door: FixtureId,
    to: DoorState,
    seconds_left: f32,
    opener: Option<ActorId>,
}

impl Section {
    pub fn of(doors: &Doors) -> Self {
        let mut saved = Self::default();
        for (&door, &activity) in doors {
            match activity {
                Activity::Opening {
                    actor,
                    seconds,
                    ticket,
                } => saved.opening.push(Opening {
                    door,
                    actor,
                    seconds,
                    ticket,
                }),
                Activity::Shutting {
                    to,
                    seconds_left,
                    opener,
                } => saved.shutting.push(Shutting {
                    door,
                    to,
                    seconds_left,
                    opener,
                }),
            }
        }
        saved
    }

    /// The next step drops any whose door or actor is gone.
    pub fn restore(self) -> Doors {
        let opening = self.opening.into_iter().map(|it| {
            let activity = Activity::Opening {
                actor: it.actor,
                seconds: it.seconds,
                ticket: it.ticket,
            };
            (it.door, activity)
        });
        let shutting = self.shutting.into_iter().map(|it| {
            let activity = Activity::Shutting {
                to: it.to,
                seconds_left: it.seconds_left,
                opener: it.opener,
            };
            (it.door, activity)
        });
        opening.chain(shutting).collect()
    }
}
