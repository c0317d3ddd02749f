//! The state of one listener.

use crate::actor::{Actor, Actors, Handle};
use crate::memory::{Memory, Record, Trace};
use crate::sight::{Watch, Watches, position};
use crate::stimulus::SenseSet;
use crate::{ActorId, Attitude, Sense, Senses, Team};

/// When a listener's sight is checked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Schedule {
    /// Updates from one check to the next; at least 1.
    pub interval: u32,
    /// Staggers listeners that share an interval.
    pub phase: u32,
    /// Its settings changed, so the next update checks whatever the interval.
    pub forced: bool,
    pub last_check: f64,
}

impl Schedule {
    #[inline]
    pub fn is_due(&self, update: u64) -> bool {
        self.interval == 1
            || self.forced
            || update
                .wrapping_add(self.phase.into())
                .is_multiple_of(self.interval.into())
    }
}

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

    #[inline]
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

#[derive(Clone, Debug)]
pub(crate) struct Listener<Id> {
    pub config: ListenerConfig<Id>,
    pub schedule: Schedule,
    pub watches: Watches<Id>,
    pub memory: Memory<Id>,
}

impl<Id: ActorId> Listener<Id> {
    /// One of its records, up to date.
    #[inline]
    pub fn trace(&self, record: &Record<Id>) -> Trace {
        let watch = record
            .trace
            .is_in_sight()
            .then(|| position(&self.watches, record.target));
        let sighting = watch.and_then(|index| self.watches[index.ok()?].sighting);
        record.trace.after(sighting)
    }

    pub fn end_watches(&mut self, chosen: impl Fn(&Watch<Id>) -> bool) {
        if self.watches.iter().any(&chosen) {
            let ending = self.watches.iter().filter(|watch| chosen(watch));
            ending.for_each(|watch| self.memory.store_sighting(watch));
            self.watches.retain(|watch| !chosen(watch));
        }
    }

    /// Marks targets as forgotten; the next update announces it.
    pub fn forget_where(&mut self, chosen: impl Fn(Id) -> bool) {
        self.end_watches(|watch| chosen(watch.target));
        for record in self
            .memory
            .records
            .iter_mut()
            .filter(|record| chosen(record.target))
        {
            record.handle = Handle::STALE;
        }
    }
}
