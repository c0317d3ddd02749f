//! The state of one listener.

use crate::ActorId;
use crate::actor::{Actors, Handle};
use crate::config::ListenerConfig;
use crate::knowledge::LastPlaces;
use crate::memory::{Memory, Record, Trace, last_place};
use crate::watch::{Watch, Watches, position};

/// When a listener's sight is checked.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// Its last places, with those of the targets that are about to be forgotten.
    pub fn last_places_with(
        &self,
        actors: &Actors<Id>,
        is_forgotten: impl Fn(&Record<Id>) -> bool,
    ) -> LastPlaces<Id> {
        let mut places = self.memory.last_places.clone();
        let groups = self.memory.records.chunk_by(|a, b| a.target == b.target);
        groups
            .filter(|group| is_forgotten(&group[0]))
            .filter_map(|group| {
                last_place(group, |it| self.trace(it), None, self.schedule.last_check)
            })
            .for_each(|place| places.keep(place, actors));
        places
    }

    /// Marks targets as forgotten; the next update announces it.
    pub fn forget_where(&mut self, actors: &Actors<Id>, chosen: impl Fn(Id) -> bool) {
        self.memory.last_places = self.last_places_with(actors, |record| chosen(record.target));
        self.end_watches(|watch| chosen(watch.target));
        let records = self.memory.records.iter_mut();
        for record in records.filter(|record| chosen(record.target)) {
            record.handle = Handle::STALE;
        }
    }
}
