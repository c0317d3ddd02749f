//! A listener's senses and attitudes.

use crate::actor::{Actor, Actors, Handle};
use crate::stimulus::SenseSet;
use crate::{ActorId, Attitude, Sense, Senses, Team};

/// A listener's senses and its attitudes to particular actors.
#[derive(Clone, Debug)]
pub(crate) struct ListenerConfig<Id> {
    pub senses: Senses,
    pub enabled: SenseSet,
    /// Attitudes to particular actors, sorted by id.
    pub personal: Vec<(Id, Handle, Attitude)>,
}

impl<Id: ActorId> ListenerConfig<Id> {
    pub fn has(&self, sense: Sense) -> bool {
        self.enabled.contains(sense.into())
    }

    #[inline]
    pub fn team_attitude(&self, actors: &Actors<Id>, me: &Actor<Id>, theirs: Team) -> Attitude {
        match &self.senses.0.settings.attitudes {
            Some(attitudes) => attitudes.between(me.team, theirs),
            None => actors.common_attitude(me, theirs),
        }
    }

    #[inline]
    pub fn personal_attitude(&self, actors: &Actors<Id>, other: Id) -> Option<Attitude> {
        let index = self
            .personal
            .binary_search_by_key(&other, |entry| entry.0)
            .ok()?;
        let (_, handle, attitude) = self.personal[index];
        actors.resolve(handle).map(|_| attitude)
    }

    #[inline(always)]
    pub fn attitude(&self, actors: &Actors<Id>, me: &Actor<Id>, other: &Actor<Id>) -> Attitude {
        self.personal_attitude(actors, other.id)
            .unwrap_or_else(|| self.team_attitude(actors, me, other.team))
    }

    /// The attitude to an actor that may be unnamed or gone.
    pub fn attitude_to_id(
        &self,
        actors: &Actors<Id>,
        me: &Actor<Id>,
        other: Option<Id>,
    ) -> Attitude {
        let other = other.and_then(|id| actors.find(id));
        other.map_or(Attitude::Neutral, |other| self.attitude(actors, me, other))
    }
}
