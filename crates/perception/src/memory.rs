//! A listener's stimuli: storing, ageing and forgetting them.

use crate::actor::{Actors, BloomFilter, Handle};
use crate::knowledge::{LastPlace, LastPlaces};
use crate::senses::CheckedSenses;
use crate::sorted;
use crate::watch::{Sighting, Watch};
use crate::{ActorId, Cause, Event, Pose, Sense, Stimulus, Tag};
use glam::Vec3;

/// A listener's memory grows by at least this many records at a time.
const FEW_RECORDS: usize = 3;

/// A stimulus as stored. It has a timestamp rather than an age, so ageing costs nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trace {
    pub sense: Sense,
    pub sensed: bool,
    pub expired: bool,
    pub strength: f32,
    pub location: Vec3,
    /// Only sight tells these two.
    pub velocity: Vec3,
    pub forward: Vec3,
    pub receiver_location: Vec3,
    pub tag: Tag,
    pub born: f64,
}

impl Trace {
    pub fn new(sense: Sense, location: Vec3, receiver_location: Vec3, now: f64) -> Self {
        let tag = Tag::NONE;
        Self {
            sense,
            sensed: true,
            expired: false,
            strength: 1.0,
            location,
            velocity: Vec3::ZERO,
            forward: Vec3::NEG_Z,
            receiver_location,
            tag,
            born: now,
        }
    }

    #[inline]
    pub fn after(mut self, sighting: Option<Sighting>) -> Self {
        if let Some(Sighting { pose, eye }) = sighting {
            (self.location, self.receiver_location) = (pose.position, eye);
            (self.velocity, self.forward) = (pose.velocity, pose.forward);
        }
        self
    }

    #[inline]
    pub fn is_in_sight(&self) -> bool {
        self.sense == Sense::Sight && self.sensed
    }

    #[inline]
    pub fn age(&self, now: f64) -> f32 {
        if self.is_in_sight() {
            0.0
        } else {
            (now - self.born) as f32
        }
    }

    #[inline]
    pub fn stimulus(&self, profile: &CheckedSenses, now: f64) -> Stimulus {
        let Self {
            sense,
            sensed,
            expired,
            strength,
            location,
            receiver_location,
            tag,
            ..
        } = *self;
        let (age, max_age) = (self.age(now), profile.max_age(sense));
        Stimulus {
            sense,
            sensed,
            expired,
            strength,
            location,
            receiver_location,
            tag,
            age,
            max_age,
        }
    }

    /// A moment just before it expires, allowing for the rounding of its age.
    fn deadline(&self, profile: &CheckedSenses) -> f64 {
        let max_age = f64::from(profile.max_age(self.sense));
        if self.expired || self.is_in_sight() || max_age == 0.0 {
            return f64::INFINITY;
        }
        self.born + max_age * (1.0 - 1e-6)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<Id> {
    pub target: Id,
    /// Stale if the record is only waiting for the next update to announce that it is forgotten.
    pub handle: Handle,
    pub trace: Trace,
}

/// The stimulus that says where a target is: the dominant sense's while that is active, otherwise
/// the youngest. `traces` are in order of sense, which breaks ties.
pub(crate) fn deciding(
    traces: impl Iterator<Item = Trace>,
    dominant: Option<Sense>,
) -> Option<Trace> {
    let rank = |trace: &Trace| {
        let leads = Some(trace.sense) == dominant && trace.sensed;
        (leads, trace.is_in_sight(), trace.born, trace.sensed)
    };
    traces
        .filter(|trace| trace.sense != Sense::Prediction)
        .reduce(|best, next| {
            if rank(&next) > rank(&best) {
                next
            } else {
                best
            }
        })
}

/// What one target's records come to. `read` brings one up to date, and a target that is in sight
/// was last sensed at `seen_at`.
pub(crate) fn last_place<Id: Copy>(
    group: &[Record<Id>],
    read: impl Fn(&Record<Id>) -> Trace,
    dominant: Option<Sense>,
    seen_at: f64,
) -> Option<LastPlace<Id>> {
    let decides = deciding(group.iter().map(&read), dominant)?;
    let times = group
        .iter()
        .filter_map(|Record { trace, .. }| match trace.sense {
            Sense::Prediction => None,
            _ if trace.is_in_sight() => Some(seen_at),
            _ => Some(trace.born),
        });
    Some(LastPlace {
        target: group[0].target,
        handle: group[0].handle,
        pose: Pose {
            position: decides.location,
            velocity: decides.velocity,
            // Sight comes first, if there is any.
            forward: read(&group[0]).forward,
        },
        sense: decides.sense,
        time: times.reduce(f64::max)?,
    })
}

/// Where one listener's events go in one update.
pub(crate) struct EventWriter<'a, Id> {
    pub listener: Id,
    pub profile: &'a CheckedSenses,
    pub now: f64,
    pub events: &'a mut Vec<Event<Id>>,
}

impl<Id: Copy> EventWriter<'_, Id> {
    pub fn updated(&mut self, target: Option<Id>, trace: &Trace, cause: Cause) {
        let stimulus = trace.stimulus(self.profile, self.now);
        self.events.push(Event::TargetUpdated {
            listener: self.listener,
            target,
            stimulus,
            cause,
        });
    }

    fn lose(&mut self, record: &mut Record<Id>) {
        record.trace = Trace {
            sensed: false,
            strength: 0.0,
            born: self.now,
            ..record.trace
        };
        self.updated(Some(record.target), &record.trace, Cause::Lost);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Memory<Id> {
    /// Sorted by target, then sense.
    pub records: Vec<Record<Id>>,
    /// Nothing expires before this time.
    pub next_expiry: f64,
    /// The slots of the targets, so that most listeners can ignore most removals.
    pub slots: BloomFilter,
    pub last_places: LastPlaces<Id>,
}

impl<Id: ActorId> Memory<Id> {
    pub fn new(records: Vec<Record<Id>>) -> Self {
        Self {
            records,
            next_expiry: f64::NEG_INFINITY,
            slots: BloomFilter::ALL,
            last_places: LastPlaces::default(),
        }
    }

    fn position(&self, target: Id, sense: Sense) -> Result<usize, usize> {
        sorted::search(&self.records, (target, sense), |record| {
            (record.target, record.trace.sense)
        })
    }

    pub fn about(&self, target: Id) -> &[Record<Id>] {
        let first = sorted::partition_point(&self.records, |record| record.target < target);
        let rest = &self.records[first..];
        &rest[..rest
            .iter()
            .take_while(|record| record.target == target)
            .count()]
    }

    pub fn store(&mut self, record: Record<Id>, profile: &CheckedSenses) {
        self.next_expiry = self.next_expiry.min(record.trace.deadline(profile));
        self.slots.insert(record.handle.slot);
        match self.position(record.target, record.trace.sense) {
            Ok(index) => self.records[index] = record,
            Err(index) => {
                // Most listeners know of a few targets, and a record is large.
                if self.records.len() == self.records.capacity() {
                    self.records
                        .reserve_exact((self.records.len() / 2).max(FEW_RECORDS));
                }
                self.records.insert(index, record);
            }
        }
    }

    /// Copies the latest sighting into the stimulus, before its watch ends.
    pub fn store_sighting(&mut self, watch: &Watch<Id>) {
        if let Ok(index) = self.position(watch.target, Sense::Sight) {
            let trace = &mut self.records[index].trace;
            *trace = trace.after(watch.sighting);
        }
    }

    pub fn lose_sight(&mut self, watch: &mut Watch<Id>, writer: &mut EventWriter<Id>) {
        self.store_sighting(watch);
        watch.sighting = None;
        if let Ok(index) = self.position(watch.target, Sense::Sight) {
            writer.lose(&mut self.records[index]);
            self.next_expiry = self
                .next_expiry
                .min(self.records[index].trace.deadline(writer.profile));
        }
    }

    /// Drops targets that were removed or forgotten since the last update. Those in sight were
    /// last seen at `seen_at`.
    pub fn purge(&mut self, actors: &Actors<Id>, seen_at: f64, writer: &mut EventWriter<Id>) {
        self.forget_where(actors, seen_at, writer, |group| {
            actors.resolve(group[0].handle).is_none()
        });
    }

    /// Expires stimuli, and forgets targets whose stimuli have all expired.
    pub fn expire(&mut self, actors: &Actors<Id>, writer: &mut EventWriter<Id>) {
        let (profile, now) = (writer.profile, writer.now);
        self.next_expiry = f64::INFINITY;
        for Record { target, trace, .. } in &mut self.records {
            if trace.deadline(profile) <= now && trace.age(now) >= profile.max_age(trace.sense) {
                (trace.sensed, trace.expired) = (false, true);
                writer.updated(Some(*target), trace, Cause::Expired);
            }
            self.next_expiry = self.next_expiry.min(trace.deadline(profile));
        }
        if profile.settings.forget_stale {
            self.forget_where(actors, now, writer, |group| {
                group.iter().all(|record| record.trace.expired)
            });
        }
    }

    fn forget_where(
        &mut self,
        actors: &Actors<Id>,
        seen_at: f64,
        writer: &mut EventWriter<Id>,
        is_gone: impl Fn(&[Record<Id>]) -> bool,
    ) {
        let mut any = false;
        for group in self.records.chunk_by_mut(|a, b| a.target == b.target) {
            if is_gone(group) {
                if let Some(place) = last_place(group, |record| record.trace, None, seen_at) {
                    self.last_places.keep(place, actors);
                }
                if group[0].trace.is_in_sight() {
                    writer.lose(&mut group[0]);
                }
                writer.events.push(Event::Forgotten {
                    listener: writer.listener,
                    target: group[0].target,
                });
                group
                    .iter_mut()
                    .for_each(|record| record.handle = Handle::STALE);
                any = true;
            }
        }
        if any {
            self.records.retain(|record| record.handle != Handle::STALE);
        }
        self.slots = BloomFilter::default();
        for record in &self.records {
            self.slots.insert(record.handle.slot);
        }
    }
}
